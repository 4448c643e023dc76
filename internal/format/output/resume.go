package output

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
)

// An Earlier is the part of an interrupted run's output that is sure to be
// whole. Results are in the order of their sources, so that part answers for the
// first sources of the same list.
type Earlier struct {
	// Size is its length in bytes, or from [EarlierPages] in pages. What follows must be cut off.
	Size int64
	// AllOK is false if it has a status other than ok.
	AllOK bool

	lines lineFormat
	// sources has every source in the file, of which the first kept are whole.
	sources       []string
	kept, matched int
	// size and allOK are those of all that was read.
	size  int64
	allOK bool
}

// A line is what one line of output says of its page.
type line struct {
	source string
	status string
	// continues is true if the line belongs with the one before it.
	continues bool
	// untried is true if the page failed for want of a browser, or of its robots.txt.
	untried bool
}

// A lineFormat reads back what a Writer wrote.
type lineFormat struct {
	// opening is how a file starts. If header is true, that is a line of its own.
	opening string
	header  bool
	parse   func(text, previousSource string) (line, error)
	// spell gives a source's name as it comes back from the file.
	spell func(string) string
	// merges is true if a source that is given twice in a row cannot be told from one.
	merges bool
}

// ReadEarlier reads what a writer of this format and these options wrote.
func ReadEarlier(r io.Reader, format string, opts Options) (*Earlier, error) {
	e := &Earlier{AllOK: true, allOK: true}
	switch format {
	case "jsonl", "":
		e.lines = jsonLines(opts)
	case "csv":
		e.lines = csvLines(opts)
	default:
		return nil, fmt.Errorf("the format %s cannot be resumed: use jsonl or csv, or a database", format)
	}
	previous := ""
	lines := bufio.NewReader(r)
	for number := 1; ; number++ {
		text, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if opening := e.lines.opening; number == 1 && !strings.HasPrefix(text, opening) && !strings.HasPrefix(opening, text) {
			return nil, fault.Advise(errors.New("it does not start as this recipe's output does: give the recipe, format and limit of pages of the first run"), fault.Format, fault.Pages)
		}
		if err != nil {
			break // A line without its end is torn.
		}
		if number > 1 || !e.lines.header {
			read, err := e.lines.parse(text, previous)
			if err != nil {
				return nil, fmt.Errorf("line %d is not a result of this run: %w", number, err)
			}
			if !e.add(read) {
				return e, nil
			}
			previous = read.source
		}
		e.size += int64(len(text))
	}
	// Where a source can have several lines, nothing says that the last has all of its own.
	if !e.lines.merges && !opts.Paged {
		e.keepAll()
	}
	return e, nil
}

// EarlierPages is like [ReadEarlier] for pages that were stored. lastIsWhole says
// that their last source has all of its own.
func EarlierPages(pages []Page, lastIsWhole bool) *Earlier {
	e := &Earlier{AllOK: true, allOK: true}
	e.lines.spell = func(source string) string { return strings.ToValidUTF8(source, "\ufffd") }
	for _, page := range pages {
		if !e.add(lineOf(page)) {
			return e
		}
		e.size++
	}
	if lastIsWhole {
		e.keepAll()
	}
	return e
}

// add takes in a line, and reports whether those after it count.
func (e *Earlier) add(read line) bool {
	if !read.continues {
		e.keepAll()
		e.sources = append(e.sources, read.source)
	}
	e.allOK = e.allOK && read.status == extract.OK
	return !read.untried
}

func (e *Earlier) keepAll() { e.Size, e.AllOK, e.kept = e.size, e.allOK, len(e.sources) }

func lineOf(result Page) line {
	return line{result.Source, result.Status, result.URL != "", isUntried(result.Error)}
}

func isUntried(failure string) bool {
	return strings.HasPrefix(failure, browser.ErrLaunch.Error()) || strings.HasPrefix(failure, browser.ErrNoChromium.Error()) ||
		strings.Contains(failure, weburl.ErrRobotsUnknown.Error())
}

// Has reports whether the next source of the list has its results already. It
// fails if the list is not the one that the output was made from.
func (e *Earlier) Has(source string) (bool, error) {
	// Earlier versions wrote an address with its credentials.
	masked := load.Masked(source)
	spellings := []string{e.lines.spell(masked), e.lines.spell(source)}
	switch {
	case e.lines.merges && e.matched > 0 && e.matched <= e.kept && slices.Contains(spellings, e.sources[e.matched-1]):
		return true, nil
	case e.matched >= len(e.sources):
		return false, nil
	case !slices.Contains(spellings, e.sources[e.matched]):
		return false, fmt.Errorf("it has %q where the sources have %q: give those of the first run, in the same order", load.Masked(e.sources[e.matched]), masked)
	}
	e.matched++
	return e.matched <= e.kept, nil
}

// End fails if the list ended before the output did.
func (e *Earlier) End() error {
	if e.matched < len(e.sources) {
		return fmt.Errorf("it has %q, which is not among the sources: give those of the first run", load.Masked(e.sources[e.matched]))
	}
	return nil
}

func jsonLines(opts Options) lineFormat {
	fields := slices.Sorted(slices.Values(opts.Fields))
	return lineFormat{
		opening: `{"source":`,
		spell:   func(source string) string { return string([]rune(source)) }, // as JSON mends bad UTF-8
		parse: func(text, previous string) (line, error) {
			var result Page
			switch err := json.Unmarshal([]byte(text), &result); {
			case err != nil:
				return line{}, err
			case !slices.Equal(slices.Sorted(maps.Keys(result.Fields)), fields):
				return line{}, errors.New("its fields are not the recipe's")
			case result.URL != "" && (!opts.Paged || result.Source != previous):
				return line{}, fault.Advise(errors.New("it was reached by paging: give the same limit of pages"), fault.Pages)
			}
			return lineOf(result), nil
		},
	}
}

func csvLines(opts Options) lineFormat {
	var header strings.Builder
	opts.Continues = false
	_ = newCSVWriter(&header, opts).flush() // A Builder cannot fail.
	columns := csvColumns(opts)
	return lineFormat{
		opening: header.String(), header: true, merges: true, spell: opts.cell,
		parse: func(text, previous string) (line, error) {
			row := csv.NewReader(strings.NewReader(text)) // No cell holds a line break.
			row.FieldsPerRecord = len(columns)
			cells, err := row.Read()
			if err != nil {
				return line{}, errors.New("its columns are not those of the header")
			}
			_, status := row.FieldPos(1)
			return line{cells[0], cells[1], cells[0] == previous, strings.HasPrefix(text[status-1:], untriedStatus)}, nil
		},
	}
}
