package synth

// A factor is one reason for a rule to fail on another page.
type factor uint8

const (
	// What the selector depends on.
	byTag factor = iota
	byTestID
	byItemprop
	byID
	byClass
	byLayoutName
	byUtilityClass
	byStem
	byOpaqueName
	byStateClass
	byRecordName
	byVocabulary
	byAttributeValue
	byAttributePresence
	byPresentation
	byLinkPattern
	byLabel
	byWeakLabel
	byColumn
	byEdge
	byPosition
	byParent
	bySibling
	byExclusion
	byContent
	byUnion
	longName
	extraStep
	farAnchor
	vague

	// How the value is read.
	readOwnText
	readFollowingText
	readLines
	readOmitting
	readAttribute
	readJSON
	readMetadata
	readCut
	readLongCut
	readInexact

	// Where the example stands.
	inAside
	inHidden
	inHead
	notHeading
	innerWrapper
	lateOnPage
	unlikeTuple
	unlikeData

	// What else matches.
	repeated
	emptyMatches
	missedKin
	missedLikelyKin
	doubtfulKin
	shortList
	mixedContent
	oddValues
	splitList

	factors
)

// weights is the cost of one unit of each factor.
var weights = [factors]float64{
	byTag:               0.25,
	byTestID:            0.2,
	byItemprop:          0.2,
	byID:                0.45,
	byClass:             0.45,
	byLayoutName:        0.7,
	byUtilityClass:      1.1,
	byStem:              0.7,
	byOpaqueName:        1.7,
	byStateClass:        2.2,
	byRecordName:        4.0,
	byVocabulary:        0.5,
	byAttributeValue:    0.9,
	byAttributePresence: 0.9,
	byPresentation:      1.5,
	byLinkPattern:       0.8,
	byLabel:             1.0,
	byWeakLabel:         2.0,
	byColumn:            0.8,
	byEdge:              1.4,
	byPosition:          2.0,
	byParent:            0.35,
	bySibling:           0.8,
	byExclusion:         0.8,
	byContent:           1.0,
	byUnion:             1.5,
	longName:            0.05,
	extraStep:           0.1,
	farAnchor:           0.02,
	vague:               3.0,

	readOwnText:       0.5,
	readFollowingText: 0.6,
	readLines:         0.8,
	readOmitting:      0.9,
	readJSON:          4.5,
	readAttribute:     1.5,
	readMetadata:      2.5,
	readCut:           1.2,
	readLongCut:       1.5,
	readInexact:       0.8,

	inAside:      0.9,
	inHidden:     0.8,
	inHead:       2.0,
	notHeading:   0.3,
	innerWrapper: 0.1,
	lateOnPage:   0.2,
	unlikeData:   0.9,
	unlikeTuple:  2.0,

	repeated:        0.5,
	emptyMatches:    0.2,
	missedKin:       3.0,
	missedLikelyKin: 0.8,
	doubtfulKin:     1.5,
	shortList:       0.5,
	mixedContent:    1.0,
	oddValues:       1.0,
	splitList:       1.0,
}

// A tally is how much of each factor a rule has.
type tally [factors]float64

func (t *tally) add(other *tally) {
	for i, amount := range other {
		t[i] += amount
	}
}

func (t *tally) cost() float64 {
	total := 0.0
	for i, amount := range t {
		total += amount * weights[i]
	}
	return total
}
