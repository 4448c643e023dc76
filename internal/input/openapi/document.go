// Package openapi lets a model query an API by its OpenAPI 3 or Swagger 2 document,
// with the GET operations that it lists, at one origin.
package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/base/textfile"
)

type object = map[string]any

var (
	versionLine = lazy.Regexp(`(?m)^["']?(openapi|swagger)["']? *: *["']?\d`)
	placeholder = lazy.Regexp(`\{[^{}/]*\}`)
)

// Recognise reports whether data is an OpenAPI or Swagger document, in JSON or YAML.
func Recognise(data []byte) bool {
	text, err := textfile.Decode(data)
	switch text = strings.TrimSpace(text); {
	case err != nil || strings.HasPrefix(text, "<"):
		return false
	case strings.HasPrefix(text, "{"):
		has := func(key string) bool { return gjson.Get(text, key).Exists() }
		return (has("openapi") || has("swagger")) && (has("paths") || has("info"))
	}
	return versionLine().MatchString(text)
}

// A document is the parsed file.
type document struct{ root object }

// An operation is a path that can be asked for with GET.
type operation struct {
	base, path, summary string
	pattern             *regexp.Regexp // of base and path, unescaped
	parameters          []parameter    // of the query string
	open                bool           // it takes parameters that are not named
	returns             string
}

type parameter struct {
	name, kind, about, preset string
	required                  bool
}

func parse(data []byte) (document, error) {
	text, err := textfile.Decode(data)
	var root any
	switch {
	case err != nil:
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		err = json.Unmarshal([]byte(text), &root)
	default:
		err = yaml.Unmarshal([]byte(text), &root)
	}
	if err != nil {
		return document{}, fmt.Errorf("the OpenAPI document cannot be read: %w", err)
	}
	return document{asObject(root)}, nil
}

// asObject also takes a YAML mapping with numbers for keys, as responses have.
func asObject(value any) object {
	if mixed, ok := value.(map[any]any); ok {
		o := object{}
		for key, member := range mixed {
			o[fmt.Sprint(key)] = member
		}
		return o
	}
	o, _ := value.(object)
	return o
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

func asText(value any) string {
	if value == nil {
		return ""
	}
	return strings.Join(strings.Fields(fmt.Sprint(value)), " ")
}

// resolve follows references within the document. Any other gives nil.
func (d document) resolve(value any) object {
	const longestChain = 16
	for range longestChain {
		o := asObject(value)
		reference, refers := o["$ref"].(string)
		if !refers {
			return o
		}
		pointer, local := strings.CutPrefix(unescape(reference), "#/")
		if !local {
			return nil
		}
		value = d.root
		for key := range strings.SplitSeq(pointer, "/") {
			if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(asList(value)) {
				value = asList(value)[i]
			} else {
				value = asObject(value)[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
			}
		}
	}
	return nil
}

// server returns the API's address. home is the document's own, or "".
func (d document) server(home string) (*url.URL, error) {
	servers := asList(d.root["servers"])
	if d.root["swagger"] != nil {
		servers = d.swaggerServers(home)
	} else if len(servers) == 0 {
		servers = []any{object{"url": "/"}}
	}
	if server := choose(servers, home); server != nil {
		return server, nil
	}
	add := `"servers: [{url: https://api.example}]"`
	if d.root["swagger"] != nil {
		add = `"host: api.example"`
	}
	return nil, errors.New("the document does not say at which http or https address the API is: add " + add +
		" to it, or give the URL at which the API serves the document")
}

func (d document) swaggerServers(home string) (servers []any) {
	host, path := asText(d.root["host"]), "/"+strings.TrimLeft(asText(d.root["basePath"]), "/")
	schemes := asList(d.root["schemes"])
	switch {
	case host == "":
		return []any{object{"url": path}}
	case len(schemes) == 0 && home != "":
		return []any{object{"url": "//" + host + path}}
	case len(schemes) == 0 || slices.ContainsFunc(schemes, func(s any) bool { return asText(s) == "https" }):
		schemes = append([]any{"https"}, schemes...)
	}
	for _, scheme := range schemes {
		servers = append(servers, object{"url": asText(scheme) + "://" + host + path})
	}
	return servers
}

// choose returns the server at home's origin, or else the first that is usable, or nil.
func choose(servers []any, home string) (first *url.URL) {
	base, err := url.Parse(home)
	if err != nil {
		base = new(url.URL)
	}
	for _, entry := range servers {
		server := asObject(entry)
		address := placeholder().ReplaceAllStringFunc(asText(server["url"]), func(name string) string {
			return cmp.Or(asText(asObject(asObject(server["variables"])[strings.Trim(name, "{}")])["default"]), name)
		})
		u, err := base.Parse(address)
		if err != nil || strings.Contains(address, "{") || browser.Origin(u.String()) == "" {
			continue
		}
		u = &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimRight(u.Path, "/")}
		if browser.Origin(u.String()) == browser.Origin(home) {
			return u
		}
		first = cmp.Or(first, u)
	}
	return first
}

// operations returns what can be read at the server's origin, and the paths that are for other methods only.
func (d document) operations(server *url.URL) (readable []operation, others []string) {
	paths := asObject(d.root["paths"])
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		item := d.resolve(paths[path])
		get, at := asObject(item["get"]), server
		if own := slices.Concat(asList(get["servers"]), asList(item["servers"])); len(own) > 0 {
			at = choose(own, server.String())
		}
		if get == nil || !strings.HasPrefix(path, "/") || at == nil || browser.Origin(at.String()) != browser.Origin(server.String()) {
			others = append(others, server.Path+path)
			continue
		}
		op := operation{base: at.Path, path: path, summary: asText(get["summary"]), returns: d.returns(get)}
		op.summary = cmp.Or(op.summary, asText(get["description"]))
		literals := placeholder().Split(strings.TrimSuffix(op.base+path, "/"), -1)
		for i, literal := range literals {
			literals[i] = regexp.QuoteMeta(unescape(literal))
		}
		var err error
		if op.pattern, err = regexp.Compile("^" + strings.Join(literals, "[^/]+") + "/?$"); err != nil {
			continue // The path is not UTF-8.
		}
		for _, entry := range slices.Concat(asList(get["parameters"]), asList(item["parameters"])) {
			d.addParameter(&op, d.resolve(entry))
		}
		readable = append(readable, op)
	}
	return readable, others
}

func (d document) addParameter(op *operation, p object) {
	op.open = op.open || p == nil
	name := asText(p["name"])
	if asText(p["in"]) != "query" || op.takes(name) {
		return
	}
	schema := d.resolve(p["schema"])
	if schema == nil {
		schema = p // as in Swagger 2
	}
	kind := asText(schema["type"])
	op.open = op.open || kind == "object"
	if choices := asList(schema["enum"]); len(choices) > 0 {
		const mostChoices = 12
		var texts []string
		for _, choice := range choices[:min(len(choices), mostChoices)] {
			texts = append(texts, asText(choice))
		}
		kind = "one of " + strings.Join(texts, ", ")
	}
	required, _ := p["required"].(bool)
	op.parameters = append(op.parameters, parameter{name, kind, asText(p["description"]), asText(schema["default"]), required})
}

func (op operation) takes(name string) bool {
	return slices.ContainsFunc(op.parameters, func(p parameter) bool { return p.name == name })
}

// returns sketches the JSON of a successful answer.
func (d document) returns(get object) string {
	response := d.resolve(asObject(get["responses"])["200"])
	schema, content := response["schema"], asObject(response["content"])
	for _, kind := range slices.Sorted(maps.Keys(content)) {
		if schema == nil && (strings.Contains(kind, "json") || kind == "*/*") {
			schema = asObject(content[kind])["schema"]
		}
	}
	const depth = 3
	return d.sketch(schema, depth)
}

func (d document) sketch(value any, depth int) string {
	const mostKeys = 16
	schema := d.resolve(value)
	if depth == 0 {
		return ""
	}
	if items := schema["items"]; items != nil {
		return "[" + d.sketch(items, depth-1) + "]"
	}
	properties := object{}
	for _, part := range append([]any{schema}, asList(schema["allOf"])...) {
		maps.Copy(properties, asObject(d.resolve(part)["properties"]))
	}
	if len(properties) == 0 {
		return ""
	}
	keys := slices.Sorted(maps.Keys(properties))
	keys = keys[:min(len(keys), mostKeys)]
	for i, key := range keys {
		keys[i] = asText(key) + d.sketch(properties[key], depth-1)
	}
	if len(properties) > mostKeys {
		keys = append(keys, "…")
	}
	return "{" + strings.Join(keys, ", ") + "}"
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
