package export

import (
	_ "embed" // for the spider's methods
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/recipe"
)

//go:embed code/follow.py
var followModule string

// followMethods mirror package crawl's following of links.
func followMethods() string {
	_, methods, _ := strings.Cut(followModule, "class Following:\n")
	return methods
}

// A followingSpider is the parts of a spider that has a method to read each kind of page.
type followingSpider struct {
	*script
	gaps           *gaps
	readers, links []string
}

// followingMethods returns the constants and the methods of a spider that follows links.
func (s *script) followingMethods(r *recipe.Recipe, gaps *gaps) (constants, methods string) {
	spider := followingSpider{script: s, gaps: gaps}
	spider.addReader(r)
	var columns []string
	for _, field := range r.AllFields() {
		columns = append(columns, field.Name)
	}
	status := "record_status"
	for slices.Contains(columns, status) {
		status = "_" + status
	}
	constants = fmt.Sprintf("COLUMNS = %s\nSTATUS = %s  # in a record whose followed page failed\nFIRST = %s\nLINKS = {\n%s}",
		s.list(columns), s.quote(status), s.list(linksOf(r)), strings.Join(spider.links, ""))
	return constants, "    custom_settings = {\"ROBOTSTXT_OBEY\": True}\n\n" + strings.ReplaceAll(followMethods(), "\r", "") + strings.Join(spider.readers, "")
}

// addReader adds the method that returns a page's records, and returns its name.
func (s *followingSpider) addReader(r *recipe.Recipe) string {
	name := fmt.Sprintf("read_%d", len(s.readers))
	page, result := s.scrapyPage(r, s.gaps)
	if r.Rows == nil {
		var joins []string
		for _, field := range r.Fields {
			if field.Join != "" {
				joins = append(joins, s.quote(field.Name)+": "+s.quote(field.Join))
			}
		}
		result = fmt.Sprintf("self.as_records(%s, %s, {%s})", result, s.list(linksOf(r)), strings.Join(joins, ", "))
	}
	s.readers = append(s.readers, fmt.Sprintf("\n    def %s(self, response):\n        page = %s\n%s\n", name, page, indent("return "+result, "        ")))
	for _, follow := range r.Follow {
		if s.gaps.place = fmt.Sprintf("follow %q", follow.Link); len(follow.Recipe.Steps) > 0 || follow.Recipe.Next != nil && follow.Recipe.Rows != nil {
			s.gaps.add("the steps and next of a followed page are not exported; use cssleuth extract")
		}
		if follow.Recipe.Rows != nil && follow.Recipe.Rows.Columns {
			s.gaps.add("columns is not exported; use cssleuth extract")
		}
		var required, hosts []string
		for _, field := range follow.Recipe.Fields {
			if !field.Optional {
				required = append(required, field.Name)
			}
		}
		for _, host := range follow.Hosts {
			hosts = append(hosts, strings.ToLower(host))
		}
		reader := s.addReader(&follow.Recipe)
		s.links = append(s.links, fmt.Sprintf("    %s: {\"read\": %q, \"required\": %s, \"hosts\": %s, \"links\": %s},\n",
			s.quote(follow.Link), reader, s.list(required), s.list(hosts), s.list(linksOf(&follow.Recipe))))
	}
	return name
}

func linksOf(r *recipe.Recipe) (links []string) {
	for _, follow := range r.Follow {
		links = append(links, follow.Link)
	}
	return links
}

func (s *script) list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = s.quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
