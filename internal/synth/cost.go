package synth

// A factor is one reason for a rule to fail on another page.
type factor uint8

const (
	// What the selector depends on.
	byTag factor = iota
	byMainHeading
	byRoleName
	byRoleWord
	byRoleLink
	byOwnLabel
	looseLabel
	firstOnly
	namedAnchor
	bareAnchor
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
	inDigression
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
	byMainHeading:       0.05,
	byRoleName:          0.45,
	byRoleWord:          0.35,
	byRoleLink:          0.07,
	byOwnLabel:          0.45,
	looseLabel:          0.5,
	firstOnly:           0.8,
	bareAnchor:          0.25,
	namedAnchor:         0.08,
	inDigression:        1.2,
	byTag:               0.15,
	byTestID:            0.3,
	byItemprop:          0.4,
	byID:                0.5,
	byClass:             0.4,
	byLayoutName:        1.05,
	byUtilityClass:      1.35,
	byStem:              0.75,
	byOpaqueName:        2.3,
	byStateClass:        2.20,
	byRecordName:        4.00,
	byVocabulary:        0.49,
	byAttributeValue:    1.2,
	byAttributePresence: 0.63,
	byPresentation:      1.50,
	byLinkPattern:       0.76,
	byLabel:             1.2,
	byWeakLabel:         1.60,
	byColumn:            0.84,
	byEdge:              1.78,
	byPosition:          2.03,
	byParent:            0.5,
	bySibling:           0.91,
	byExclusion:         0.8,
	byContent:           1.14,
	byUnion:             1.52,
	longName:            0.02,
	extraStep:           0.19,
	farAnchor:           0.15,
	vague:               2.00,

	readOwnText:       0.53,
	readFollowingText: 0.62,
	readLines:         0.81,
	readOmitting:      0.91,
	readJSON:          3.94,
	readAttribute:     2.0,
	readMetadata:      2.54,
	readCut:           1.05,
	readLongCut:       1.43,
	readInexact:       1.0,

	inAside:      0.89,
	inHidden:     0.67,
	inHead:       1.99,
	notHeading:   0.11,
	innerWrapper: 0.02,
	lateOnPage:   0.07,
	unlikeData:   1.6,
	unlikeTuple:  2.10,

	repeated:        0.61,
	emptyMatches:    0.23,
	missedKin:       3.00,
	missedLikelyKin: 0.82,
	doubtfulKin:     1.47,
	shortList:       0.46,
	mixedContent:    1.00,
	oddValues:       1.00,
	splitList:       1.00,
}

// A tally is how much of each factor a rule has.
type tally [factors]float64

func (t *tally) cost() float64 {
	total := 0.0
	for i, amount := range t {
		total += amount * weights[i]
	}
	return total
}
