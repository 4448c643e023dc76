package connect

import "strconv"

// An optionalBool is a flag for which false differs from absent.
type optionalBool struct{ set, value bool }

func (b *optionalBool) Set(text string) (err error) {
	b.set = true
	b.value, err = strconv.ParseBool(text)
	return err
}

func (b *optionalBool) String() string   { return strconv.FormatBool(b.value) }
func (b *optionalBool) Type() string     { return "bool" }
func (b *optionalBool) IsBoolFlag() bool { return true }
