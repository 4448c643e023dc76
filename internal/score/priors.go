package score

// A definition names a feature, and says what is believed of it before any fit.
type definition struct {
	name string
	// cost and doubt are where the fit starts for ranking and for confidence. A feature
	// that the corpus says little about stays near them.
	cost, doubt float64
	// strength is how far a test of this kind alone says what an element is, from 0 to 1.
	strength float64
}

var table = [count]definition{
	ByTag:               {name: "by_tag", cost: 0.15, strength: 0.05},
	ByMainHeading:       {name: "by_main_heading", cost: 0.05, strength: 0.8},
	ByTestID:            {name: "by_test_id", cost: 0.3, strength: 0.85},
	NameEchoesLabel:     {name: "name_echoes_label", cost: -0.3},
	ByPreferred:         {name: "by_preferred", cost: 0.05, strength: 0.95},
	ByDataType:          {name: "by_data_type", cost: 0.05, strength: 0.9},
	ByItemprop:          {name: "by_itemprop", cost: 0.45, strength: 0.85},
	ByRoleName:          {name: "by_role_name", cost: 0.4, strength: 0.85},
	ByRoleWord:          {name: "by_role_word", cost: 0.25, strength: 0.8},
	ByRoleLink:          {name: "by_role_link", cost: 0.15, strength: 0.8},
	ByID:                {name: "by_id", cost: 0.5, strength: 0.85},
	ByClass:             {name: "by_class", cost: 0.4, strength: 0.75},
	ByLayoutName:        {name: "by_layout_name", cost: 1.25, strength: 0.35},
	ByUtilityClass:      {name: "by_utility_class", cost: 1.35, strength: 0.2},
	ByStem:              {name: "by_stem", cost: 0.75, strength: 0.65},
	ByOpaqueName:        {name: "by_opaque_name", cost: 2.3, strength: 0.55},
	ByStateClass:        {name: "by_state_class", cost: 2.2, strength: 0.2},
	ByRecordName:        {name: "by_record_name", cost: 4, strength: 0.5},
	ByNumberedName:      {name: "by_numbered_name", cost: 2.1, strength: 0.5},
	ByVocabulary:        {name: "by_vocabulary", cost: 0.5, strength: 0.75},
	ByKindOfElement:     {name: "by_kind_of_element", cost: 0.5, strength: 0.25},
	ByAttributeValue:    {name: "by_attribute_value", cost: 1.2, strength: 0.6},
	ByAttributePresence: {name: "by_attribute_presence", cost: 0.65, strength: 0.4},
	ByPresentation:      {name: "by_presentation", cost: 1.5, strength: 0.25},
	ByChosenState:       {name: "by_chosen_state", cost: 1.2, strength: 0.6},
	ByLinkPattern:       {name: "by_link_pattern", cost: 0.75, strength: 0.5},
	ByOwnLink:           {name: "by_own_link", cost: 1.2},
	ByDeepLink:          {name: "by_deep_link", cost: 1},
	ByOwnLabel:          {name: "by_own_label", cost: 0.45, strength: 0.9},
	ByOwnLinkText:       {name: "by_own_link_text", cost: 1.6, strength: 0.9},
	ByLabel:             {name: "by_label", cost: 1.1, strength: 0.9},
	ByPairedLabel:       {name: "by_paired_label", cost: 1.25, strength: 0.85},
	ByWeakLabel:         {name: "by_weak_label", cost: 1.6, strength: 0.5},
	ByColumn:            {name: "by_column", cost: 0.85, strength: 0.3},
	ByEdge:              {name: "by_edge", cost: 1.8},
	ByPosition:          {name: "by_position", cost: 2.05},
	ByParent:            {name: "by_parent", cost: 0.5},
	BySibling:           {name: "by_sibling", cost: 0.9},
	ByExclusion:         {name: "by_exclusion", cost: 0.8},
	ByContent:           {name: "by_content", cost: 1.15},
	ByUnion:             {name: "by_union", cost: 1.5},
	LabelOnAncestor:     {name: "label_on_ancestor", cost: 0.5},
	LabelAsSubstring:    {name: "label_as_substring", cost: 0.5},
	LabelByPattern:      {name: "label_by_pattern", cost: 0.35},
	LabelIsSubject:      {name: "label_is_subject", cost: 2},
	FirstOnly:           {name: "first_only", cost: 0.8},
	BareAnchor:          {name: "bare_anchor", cost: 0.4},
	LongName:            {name: "long_name", cost: 0.03},
	ExtraStep:           {name: "extra_step", cost: 0.1},
	FarAnchor:           {name: "far_anchor", cost: 0.2},
	Vague:               {name: "vague", cost: 2},

	ReadOwnText:       {name: "read_own_text", cost: 0.55},
	ReadFollowingText: {name: "read_following_text", cost: 0.6},
	ReadLines:         {name: "read_lines", cost: 1},
	ReadOmitting:      {name: "read_omitting", cost: 0.9},
	ReadAttribute:     {name: "read_attribute", cost: 2},
	ReadJSON:          {name: "read_json", cost: 3.95},
	ReadMetadata:      {name: "read_metadata", cost: 2.2},
	FigureFromData:    {name: "figure_from_data", cost: -1},
	ProseFromData:     {name: "prose_from_data", cost: -0.5},
	ListFromData:      {name: "list_from_data", cost: 0.7},
	ReadCut:           {name: "read_cut", cost: 1.05},
	CutAtWords:        {name: "cut_at_words", cost: 1.05},
	CutFromLongText:   {name: "cut_from_long_text", cost: 1.45},
	CutAroundElement:  {name: "cut_around_element", cost: 1},
	ReadState:         {name: "read_state", cost: 1.2},
	IgnoresState:      {name: "ignores_state", cost: 3.5},
	ReadInexact:       {name: "read_inexact", cost: 1},

	InAside:        {name: "in_aside", cost: 0.9},
	InHidden:       {name: "in_hidden", cost: 0.65},
	InHead:         {name: "in_head", cost: 2},
	InOption:       {name: "in_option", cost: 1.5},
	InQuotation:    {name: "in_quotation", cost: 1.5},
	WholeList:      {name: "whole_list", cost: 1.5},
	WrapsValue:     {name: "wraps_value", cost: 0.15},
	WrapsLink:      {name: "wraps_link", cost: 0.4},
	CellOfLinks:    {name: "cell_of_links", cost: 1},
	AmongItsLike:   {name: "among_its_like", cost: 0.3},
	Uncaptioned:    {name: "uncaptioned", cost: 0.3},
	IgnoresCaption: {name: "ignores_caption", cost: 0.6},
	FarFromHeading: {name: "far_from_heading", cost: 0.2},
	LateOnPage:     {name: "late_on_page", cost: 0.05},
	UnlikeTuple:    {name: "unlike_tuple", cost: 2.1},
	UnlikeData:     {name: "unlike_data", cost: 2.1},

	Repeated:        {name: "repeated", cost: 1.2},
	MissedSimilar:   {name: "missed_similar", cost: 3},
	MissedLikely:    {name: "missed_likely", cost: 0.5},
	DoubtfulMatches: {name: "doubtful_matches", cost: 1.9},
	ShortList:       {name: "short_list", cost: 0.45},
	PatternSelects:  {name: "pattern_selects", cost: 2},
	MixedContent:    {name: "mixed_content", cost: 1.3},
	OddValues:       {name: "odd_values", cost: 0.8},

	SampleEmpty:      {name: "sample_empty", cost: 3},
	SampleAbsent:     {name: "sample_absent", cost: 0.5},
	SampleSeveral:    {name: "sample_several", cost: 1.5},
	SampleOdd:        {name: "sample_odd", cost: 1.5},
	SampleLength:     {name: "sample_length", cost: 1},
	SampleElsewhere:  {name: "sample_elsewhere", cost: 1.5},
	SampleOtherLabel: {name: "sample_other_label", cost: 1.2},
	SampleConstant:   {name: "sample_constant", cost: 1},
	SampleDissent:    {name: "sample_dissent", cost: 2},

	Always:      {name: "always", doubt: -3.75},
	MorePages:   {name: "more_pages", doubt: -0.4},
	WithSamples: {name: "with_samples", doubt: -0.4},
	IsList:      {name: "is_list", doubt: -0.25},
	TypedWhole:  {name: "typed_whole", doubt: 1},
	BeyondTyped: {name: "beyond_typed", doubt: 2},
	ShortValue:  {name: "short_value", doubt: 0},
	Stated:      {name: "stated", doubt: 0},

	Cost:              {name: "cost", doubt: 0.25},
	Behind:            {name: "behind", doubt: 0.1},
	RivalValues:       {name: "rival_values", doubt: 2.5},
	RivalPlace:        {name: "rival_place", doubt: 0.8},
	LeftOutLookalikes: {name: "left_out_lookalikes", doubt: 0.8},
	UnlikeValues:      {name: "unlike_values", doubt: 1.6},
	RivalByChance:     {name: "rival_by_chance", doubt: 1.2},
	OtherPlaces:       {name: "other_places", doubt: 0.3},
}

func (f Feature) String() string { return table[f].name }

// Strength is how far a test of this kind alone says what an element is, from 0 to 1.
func (f Feature) Strength() float64 { return table[f].strength }

// Prior returns the model that a fit starts from.
func Prior() *Model {
	const doubtPerCost = 0.2
	model := new(Model)
	for f, row := range table {
		model.Rank.Weights[f], model.Confidence.Weights[f] = row.cost, row.doubt+doubtPerCost*row.cost
	}
	return model
}
