package synth

// A feature is one reason for a rule to fail on another page.
type feature uint8

const (
	// What the selector depends on.
	byTag feature = iota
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
	wholeList
	lateOnPage
	unlikeTuple
	unlikeData

	// What else matches.
	repeated
	emptyMatches
	missedSimilar
	missedLikely
	doubtfulMatches
	shortList
	mixedContent
	oddValues

	featureCount
)

// weights is the cost of one unit of each feature. See docs/benchmarks.md for how they were set.
var weights = [featureCount]float64{
	byMainHeading:       0.05,
	byRoleName:          0.40,
	byRoleWord:          0.25,
	byRoleLink:          0.15,
	byOwnLabel:          0.45,
	looseLabel:          0.50,
	firstOnly:           0.80,
	bareAnchor:          0.25,
	namedAnchor:         0.10,
	inDigression:        1.20,
	byTag:               0.15,
	byTestID:            0.30,
	byItemprop:          0.45,
	byID:                0.50,
	byClass:             0.40,
	byLayoutName:        1.25,
	byUtilityClass:      1.35,
	byStem:              0.75,
	byOpaqueName:        2.30,
	byStateClass:        2.20,
	byRecordName:        4.00,
	byVocabulary:        0.50,
	byAttributeValue:    1.20,
	byAttributePresence: 0.65,
	byPresentation:      1.50,
	byLinkPattern:       0.75,
	byLabel:             1.30,
	byWeakLabel:         1.60,
	byColumn:            0.85,
	byEdge:              1.80,
	byPosition:          2.05,
	byParent:            0.50,
	bySibling:           0.90,
	byExclusion:         0.80,
	byContent:           1.15,
	byUnion:             1.50,
	longName:            0.03,
	extraStep:           0.10,
	farAnchor:           0.20,
	vague:               2.00,

	readOwnText:       0.55,
	readFollowingText: 0.60,
	readLines:         1.00,
	readOmitting:      0.90,
	readJSON:          3.95,
	readAttribute:     2.00,
	readMetadata:      2.55,
	readCut:           1.05,
	readLongCut:       1.45,
	readInexact:       1.00,

	inAside:      0.90,
	inHidden:     0.65,
	inHead:       2.00,
	notHeading:   0.10,
	innerWrapper: 0.00,
	wholeList:    1.50,
	lateOnPage:   0.05,
	unlikeData:   2.10,
	unlikeTuple:  2.10,

	repeated:        0.60,
	emptyMatches:    0.25,
	missedSimilar:   3.00,
	missedLikely:    0.50,
	doubtfulMatches: 1.90,
	shortList:       0.45,
	mixedContent:    1.30,
	oddValues:       0.80,
}

// features is how much of each feature a rule has.
type features [featureCount]float64

func (t *features) cost() float64 {
	total := 0.0
	for i, amount := range t {
		total += amount * weights[i]
	}
	return total
}
