package recipe

// A Memory describes a field's first element as it was learned, so that repair
// can find it again on a page that has changed. Extraction does not use it.
type Memory struct {
	// Values are the first few, cut short if long.
	Values []string `json:"values,omitempty" yaml:"values,omitempty"`
	// Title is that of the page. It tells whether the old values are to be expected.
	Title string `json:"title,omitempty" yaml:"title,omitempty"`
	// Path names the element and its nearest ancestors, outermost first: "ul.menu > li".
	Path string `json:"path,omitempty" yaml:"path,omitempty"`
	// Attributes holds the words of the other attributes that say what it is.
	Attributes string `json:"attributes,omitempty" yaml:"attributes,omitempty"`
	// Label is its column's header, or the words just before it if they may be a label.
	Label string `json:"label,omitempty" yaml:"label,omitempty"`
	// Neighbours holds the classes and ids of nearby elements, which are other things.
	Neighbours string `json:"neighbours,omitempty" yaml:"neighbours,omitempty"`
	// Position counts the texts from the main heading to it.
	Position int `json:"position,omitempty" yaml:"position,omitempty"`
}
