// Package score says how likely a rule is to hold on a site's other pages. It
// describes any rule by features, and weighs those with two fitted models: one ranks
// rules against each other, and one gives a rule's confidence.
package score

// A Feature is one thing about a rule that bears on whether it holds.
type Feature uint8

// The features.
const (
	// What the selector tests for.
	ByTag Feature = iota
	ByMainHeading
	ByTestID
	NameEchoesLabel // a tested name repeats the caption or the header
	ByPreferred     // what the user vouches for
	ByDataType      // a script's type says that it holds JSON
	ByItemprop
	ByRoleName // a name with a common field's word in it
	ByRoleWord // that word alone
	ByRoleLink // that word in a link
	ByID
	ByClass
	ByLayoutName
	ByUtilityClass
	ByStem // the readable start of a generated name
	ByOpaqueName
	ByStateClass
	ByRecordName
	ByNumberedName // "score-2" or "row_14", which counts or states a value
	ByVocabulary
	ByKindOfElement // role or type
	ByAttributeValue
	ByAttributePresence
	ByPresentation
	ByChosenState // checked, selected or current
	ByLinkPattern
	ByOwnLink     // a part of a link that only links of one text have
	ByDeepLink    // a folder of a link below the first
	ByOwnLabel    // a control's fixed text
	ByOwnLinkText // the text of a link that seems fixed
	ByLabel
	ByPairedLabel // words that make a pair with the value, among like pairs
	ByWeakLabel   // words before the value that may be no label
	ByColumn
	ByEdge
	ByPosition
	ByParent
	BySibling
	ByExclusion
	ByContent
	ByUnion
	LabelOnAncestor  // any text of the ancestor would pass, the value's too
	LabelAsSubstring // longer labels would pass, the more so the shorter it is
	LabelByPattern
	LabelIsSubject // the label is in the title, so it is a value of this record
	FirstOnly      // a second link after the label would be lost
	BareAnchor
	LongName
	ExtraStep
	FarAnchor
	Vague // how little the tests say about the element

	// How the value is read.
	ReadOwnText
	ReadFollowingText
	ReadLines
	ReadOmitting
	ReadAttribute
	ReadJSON
	ReadMetadata
	FigureFromData // structured data writes a number or a code alike on every page
	ProseFromData  // and has a long text without the page's additions
	ListFromData   // but often writes a list's items otherwise than the page
	ReadCut
	CutAtWords // the marker may be this record's words
	CutFromLongText
	CutAroundElement // a narrower element holds just the value
	ReadState
	IgnoresState // reads the markup of a control whose state is the example
	ReadInexact

	// Where the example stands.
	InAside
	InHidden
	InHead
	InOption
	InQuotation
	WholeList    // a list of one item has that item's text, but only on this page
	WrapsValue   // an element inside has the same text
	WrapsLink    // other pages may have several links there
	CellOfLinks  // the same, after a caption
	AmongItsLike // one of several like siblings, as in a menu or a trail
	Uncaptioned
	IgnoresCaption // it has a caption, which the selector neither tests for nor repeats
	FarFromHeading
	LateOnPage
	UnlikeTuple
	UnlikeData

	// What else the rule matches.
	Repeated
	MissedSimilar
	MissedLikely
	DoubtfulMatches
	ShortList
	PatternSelects // a vague selector leaves it to a pattern to pick the items
	MixedContent
	OddValues

	// What the rule finds on pages without examples, as shares of those.
	SampleEmpty
	SampleAbsent // nothing, on a page without the caption
	SampleSeveral
	SampleOdd
	SampleLength
	SampleElsewhere
	SampleOtherLabel
	SampleConstant
	SampleDissent

	// The task, which is the same for all its rules. These and the rest bear on confidence alone.
	Always
	MorePages
	WithSamples
	IsList
	TypedWhole  // every value is an example, so nothing shows how the list varies
	BeyondTyped // most values are examples, so the rest may have been left out on purpose
	ShortValue
	Stated // the page's structured data has the value too

	// How the rule stands among its rivals.
	Cost   // what the ranking makes of it
	Behind // how much more that is than for the best
	RivalValues
	RivalPlace
	LeftOutLookalikes
	UnlikeValues
	RivalByChance // the same, for a value so short that it may be another one
	OtherPlaces   // in how many other places the examples stand

	count
)

// Features is how much of each feature a rule has.
type Features [count]float64

// If is the amount of a feature that a rule either has or lacks.
func If(has bool) float64 {
	if has {
		return 1
	}
	return 0
}

// WithoutSamples returns the features that the rule would have without pages without examples.
func (f Features) WithoutSamples() Features {
	clear(f[SampleEmpty : SampleDissent+1])
	f[WithSamples] = 0
	return f
}

// TakeSelector replaces the features that a rule has from its selector.
func (f *Features) TakeSelector(from *Features) { copy(f[:Vague+1], from[:]) }
