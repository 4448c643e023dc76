package cli

import (
	"errors"
	"strconv"

	"github.com/cssleuth/cssleuth"
)

// A pageLimit is the value of --pages.
type pageLimit int

func (l *pageLimit) String() string { return strconv.Itoa(int(*l)) }

func (l *pageLimit) Type() string { return "int" }

func (l *pageLimit) Set(value string) error {
	if value == "all" {
		*l = cssleuth.AllPages
		return nil
	}
	n, err := strconv.ParseInt(value, 0, 0)
	if err != nil {
		return errors.New("give a whole number, or all")
	}
	*l = pageLimit(n)
	return nil
}
