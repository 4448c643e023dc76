package input

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A listForm says where in each record the source is. The zero value is a plain list.
type listForm struct {
	separator     string
	column, width int
	header        []string
}

// chooseForm also returns the records from the first entry on.
func chooseForm(preamble, sample []record, separators, name string) (listForm, []record, error) {
	isSheet := slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(path.Ext(name)))
	all := slices.Concat(preamble, sample)
	if len(all) == 0 {
		return listForm{}, nil, nil
	}
	if form, at, err := formWithHeader(preamble, sample, separators); at >= 0 {
		return form, all[at+1:], err
	}
	for i, r := range slices.Backward(preamble) {
		if namesSources(r.whole()) || isSheet && len(sample) > 0 && isURL(sample[0].whole()) && !strings.Contains(r.text, ".") {
			return listForm{}, all[i+1:], nil
		}
	}
	if len(sample) > 0 {
		for separator := range strings.SplitSeq(separators, "") {
			if form, err := formWithoutHeader(sample, separator, isSheet); form.separator != "" || err != nil {
				return form, all, err
			}
		}
	}
	return listForm{}, all, nil
}

// formWithHeader returns the place of a header of several columns in the preamble, or -1.
func formWithHeader(preamble, sample []record, separators string) (best listForm, at int, err error) {
	at = -1
	var highest []int
	for separator := range strings.SplitSeq(separators, "") {
		var first []string
		if len(sample) > 0 {
			first = sample[0].cells(separator)
		}
		for i, r := range preamble {
			header := r.cells(separator)
			named := slices.ContainsFunc(header, namesSources)
			if len(header) < 2 || !named && (len(first) < 2 || !slices.ContainsFunc(first, isSource)) {
				continue
			}
			// Rows that lack a URL may stand between the header and the first source.
			rank := []int{0, min(len(first), 2), filled(header), -i}
			if named {
				rank[0] = 1
			}
			if slices.Compare(rank, highest) > 0 {
				best, at, highest = listForm{separator: separator, width: len(header), header: header}, i, rank
				best.column, err = sourceColumn(header, first, r.line)
			}
		}
	}
	return best, at, err
}

func sourceColumn(header, first []string, line int) (int, error) {
	if i := slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(name, "url") }); i >= 0 {
		return i, nil
	}
	var columns []int
	for i := range max(len(header), len(first)) {
		columns = append(columns, i)
	}
	for _, fits := range []func(int) bool{
		func(i int) bool { return i < len(first) && isSource(first[i]) },
		func(i int) bool { return i < len(first) && isURL(first[i]) },
		func(i int) bool { return i < len(first) && !hasExtension(first[i], "jpg jpeg png gif webp avif svg") },
		func(i int) bool { return i < len(header) && namesSources(header[i]) },
	} {
		if kept := slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return !fits(i) }); len(kept) > 0 {
			columns = kept
		}
	}
	if len(columns) > 1 && len(first) > 0 && (header != nil || columns[0] > 0) {
		return 0, fmt.Errorf("line %d: columns %d and %d could both hold the pages: name the right one url in a header", line, columns[0]+1, columns[1]+1)
	}
	return columns[0], nil
}

// formWithoutHeader needs evidence, since a URL may hold any separator but the tab.
func formWithoutHeader(sample []record, separator string, isSheet bool) (form listForm, err error) {
	first := sample[0].uncommented().cells(separator)
	if len(first) < 2 || !slices.ContainsFunc(first, isSource) || separator == "\t" && filled(first) == 1 {
		return form, nil
	}
	form = listForm{separator: separator, width: len(first)}
	if !isSource(first[0]) {
		if separator != "\t" && !isSheet && !slices.ContainsFunc(first, isURL) {
			return listForm{}, nil // a file named "a,b.html"
		}
		form.column, err = sourceColumn(nil, first, sample[0].line)
		return form, err
	}
	certain, even, capitalised, inQuery := 0, true, len(sample) > 1, true
	for _, r := range sample {
		r = r.uncommented()
		cells := r.cells(separator)
		if even = even && len(cells) == len(first); len(cells) < 2 {
			continue
		}
		word, _, _ := strings.Cut(cells[1], " ")
		quoted := strings.HasPrefix(trim(r.text), `"`) || strings.Contains(r.text, separator+`"`)
		if separator == "\t" || quoted || !strings.Contains(word, "=") && (strings.Contains(strings.Join(cells[1:], ""), " ") ||
			strings.Contains(r.text, separator+" ") || filled(cells[1:]) == 0 || !isURL(cells[0])) {
			certain++
		}
		capitalised = capitalised && strings.IndexFunc(word, unicode.IsUpper) == 0 && !strings.ContainsAny(word, "_/.=&%")
		inQuery = inQuery && strings.Contains(cells[0], "?") || strings.Contains(word, "=")
	}
	switch {
	case certain > 0 && even, certain > len(sample)/2, even && !inQuery && (isSheet || capitalised):
		return form, nil
	case even && isSheet && separator == ",":
		return listForm{}, fmt.Errorf("line %d: the comma may be part of the URL or start a column: add a header, such as url or url,name", sample[0].line)
	}
	return listForm{}, nil
}

// entries gives several only for lines of a plain list that were taken for one record.
func (f listForm) entries(r record) (found []string, err error) {
	if f.separator == "" {
		for line := range strings.SplitSeq(r.text, "\n") {
			found = append(found, record{text: line}.whole())
		}
		return found, nil
	}
	cells := r.cells(f.separator)
	_, rest, _ := strings.Cut(r.text, "\n")
	if r.isOpen(f.separator) || f.startsRow(rest) {
		return nil, fmt.Errorf("line %d: a quote is not closed: close it, or remove it", r.line)
	}
	switch {
	case slices.Equal(cells, f.header): // of a file that was joined on
		return nil, nil
	case len(cells) == 1 && isSource(cells[0]):
		return cells, nil
	case f.column >= len(cells) && strings.Contains(r.text, "://"):
		return nil, fmt.Errorf("line %d has its URL outside column %d: give every row the same columns", r.line, f.column+1)
	case f.column >= len(cells):
		return nil, nil
	case filled(cells[min(f.width, len(cells)):]) > 0 && f.separator != "\t" && !f.endsClearly(r, cells):
		return nil, fmt.Errorf("line %d has %d cells, not %d: put quotes around a value that holds %q", r.line, len(cells), f.width, f.separator)
	}
	return []string{withoutComment(cells[f.column])}, nil
}

// startsRow reports whether the later lines of a quoted cell are rows themselves.
func (f listForm) startsRow(lines string) bool {
	for line := range strings.Lines(lines) {
		if cells := strings.Split(line, f.separator); len(cells) >= f.width && f.column < len(cells) && isURL(strings.TrimLeft(cells[f.column], `" `)) &&
			(f.column == 0 || !strings.Contains(strings.Join(cells[:f.column], ""), `"`)) {
			return true
		}
	}
	return false
}

// endsClearly reports whether a row with too many cells has them elsewhere than in its source.
func (f listForm) endsClearly(r record, cells []string) bool {
	source := cells[f.column]
	return isSource(source) && (strings.Contains(r.text, source+`"`) || strings.Count(r.text, f.separator+" ") >= len(cells)-f.width ||
		f.column+1 < len(cells) && strings.Contains(cells[f.column+1], " "))
}

func (r record) uncommented() record {
	if line := trim(r.text); isURL(line) && !strings.Contains(line, `"`) {
		r.text = withoutComment(line)
	}
	return r
}

func (r record) cells(separator string) []string {
	if !strings.Contains(r.text, `"`) {
		return trimmed(strings.Split(r.text, separator))
	}
	cells, _ := NewTableReader(strings.TrimRight(r.text, " "), rune(separator[0])).Read()
	return trimmed(cells)
}

// isOpen reports whether the record ends inside quotes, whichever of the separators it has.
func (r record) isOpen(separators string) bool {
	if !strings.Contains(r.text, `"`) {
		return false
	}
	text, open := strings.TrimRight(r.text, " "), false
	for _, separator := range separators {
		reader := NewTableReader(text+"\nnext", separator)
		cells, _ := reader.Read()
		if reader.InputOffset() > int64(len(text)+1) {
			open = true
		} else if len(cells) > 1 && strings.Contains(text, `"`+string(separator)) {
			return false
		}
	}
	return open
}

// whole returns the line of a plain list, which a spreadsheet quotes if it has a comma.
func (r record) whole() string {
	line := trim(r.text)
	if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
		return trim(strings.ReplaceAll(line[1:len(line)-1], `""`, `"`))
	}
	return withoutComment(line)
}

func (r record) hasSource(separators string) bool {
	return slices.ContainsFunc(strings.Split(separators, ""), func(separator string) bool { return slices.ContainsFunc(r.cells(separator), isSource) })
}

func isSource(cell string) bool {
	return isURL(cell) || strings.HasPrefix(cell, "/") && !strings.HasPrefix(cell, "// ") || hasExtension(cell, "html htm xhtml mhtml mht gz")
}

func hasExtension(cell, extensions string) bool {
	cell, _, _ = strings.Cut(cell, "?")
	return slices.Contains(strings.Fields(extensions), strings.ToLower(strings.TrimPrefix(path.Ext(cell), ".")))
}

// namesSources is true of a header such as "URL" or "product_link".
func namesSources(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" _-:", r) })
	if len(words) == 0 || len(words) > 2 || strings.ContainsAny(name, "./"+Separators) {
		return false
	}
	if len(words) == 1 && slices.Contains(strings.Fields("address page pages source website site file path loc"), words[0]) {
		return true
	}
	return slices.Contains(strings.Fields("url urls uri link links href"), words[len(words)-1])
}
