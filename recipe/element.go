package recipe

// An Element is what a field asserts of its match, where that is a control and
// not a text: it exists, it is the only one, and it has this role and name.
type Element struct {
	// Role is the ARIA role, such as link or textbox, or "" if it has none.
	Role string `json:"role,omitempty" yaml:"role,omitempty"`
	// Name is the accessible name. If it is "", any name will do.
	Name string `json:"name,omitempty" yaml:"name,omitempty"`
}
