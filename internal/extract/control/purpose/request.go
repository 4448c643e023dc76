package purpose

import (
	"slices"
	"strings"
)

// A Request is what a user's words ask for.
type Request struct {
	// Role is the control's, and Kind its form's, or "" for any.
	Role, Kind string
	// Details are the other words, which the control or its surroundings must bear out.
	Details []string
	// vague is set if only the word "button" gave the role, so that details must be the button's own.
	vague bool
}

const fillers = " the a an of in on for at to from inside within s this that my page form field box input bar " +
	"textbox textarea text area checkbox check tick dropdown drop down select control widget section panel dialog "

// Read returns what some words ask for, and whether they name a purpose at all.
func Read(text string) (r Request, ok bool) {
	// Case must not split "LogIn" or "eMail" otherwise than the phrases do.
	for words := wordsOf(strings.ToLower(text)); len(words) > 0; {
		role, roleLength := longestPhrase(known().roles, words)
		kind, kindLength := longestPhrase(known().kinds, words)
		taken := 1
		switch {
		case roleLength > 0 && roleLength >= kindLength && (r.Role == "" || r.Role == role):
			r.Role, r.vague, taken = role, r.Role == "" && words[0] == "button", roleLength
		case kindLength > 0 && (r.Kind == "" || r.Kind == kind):
			r.Kind, taken = kind, kindLength
		case roleLength > 0:
			return r, false // two controls, or a button that is about a field
		case !strings.Contains(fillers, " "+words[0]+" "):
			r.Details = append(r.Details, words[0])
		}
		words = words[taken:]
	}
	r.vague = r.vague && r.Kind == ""
	return r, r.Role != "" && (!r.vague || len(r.Details) > 0)
}

func longestPhrase(classes []class, words []string) (name string, length int) {
	for _, c := range classes {
		for _, phrase := range c.phrases {
			if len(phrase) > length && len(phrase) <= len(words) && slices.Equal(phrase, words[:len(phrase)]) {
				name, length = c.name, len(phrase)
			}
		}
	}
	return name, length
}

// String says how the words were read.
func (r Request) String() string {
	if r.Kind == "" {
		return "the " + r.Role
	}
	return "the " + r.Role + " of the " + r.Kind + " form"
}

// serves says how well a control of some role, in a kind of form, meets the request.
func (r Request) serves(role, kind string) float64 {
	const either, partly = "username or email", 0.1
	among := func(roles ...string) bool { return slices.Contains(roles, role) && slices.Contains(roles, r.Role) }
	switch {
	case role == r.Role, among(either, "username"), among(either, "email"), among("street address", "address line 1"):
		return 1
	case among("username", "email") && (kind == "login" || kind == "password recovery") && r.Kind != "":
		return partly // both name the account, and pages call one by the other's name
	}
	return 0
}

// suits reports whether a control of some shape can meet the request.
func (r Request) suits(shape string) bool {
	return slices.ContainsFunc(known().roles, func(role class) bool {
		return r.serves(role.name, r.Kind) > 0 && slices.ContainsFunc(role.shapes, func(s string) bool { return strings.TrimSuffix(s, "*") == shape })
	})
}
