package define

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// The fields of a definition that fill no Go field of their own.
const (
	versionField = "version"
	extendsField = "extends"
	quirksField  = "quirks"
	readingField = "reading"
)

// builder makes one host from the fields of its definition.
type builder struct {
	host      adapters.Host // at first, what it inherits
	fields    value.Map
	isBuiltIn bool
	faults    []fault
}

// fault is a problem whose line is not looked up yet: the fields may come from a cache that has none.
type fault struct {
	at           value.Path
	message, fix string
}

func (b *builder) fail(at value.Path, message, fix string) {
	b.faults = append(b.faults, fault{at, message, fix})
}

// build sets the definition's fields and the defaults, and notes what is missing.
func (b *builder) build() {
	h := &b.host
	general := b.fields.Without(versionField, extendsField)
	for _, k := range schema.Kinds() {
		general = general.Without(string(k))
		switch section := b.fields.Get(string(k)).(type) {
		case value.Map:
			b.fillKind(k, section)
		case value.Null:
			formOf(h, k).SetZero()
			h.Locations, h.Checks.Reading = without(h.Locations, k), without(h.Checks.Reading, k)
		}
	}
	b.fill(nil, tablesOf(h, &h.Checks), general)
	b.setDefaults()
	for _, k := range schema.Kinds() {
		if _, has := h.Locations[k]; has {
			b.checkKind(k)
		}
	}
	b.checkCompanions()
	b.checkEscapes()
}

// formOf returns the table for a kind, such as Host.Skills.
func formOf(h *adapters.Host, k schema.Kind) reflect.Value {
	for field, table := range reflect.ValueOf(h).Elem().Fields() {
		if field.Tag.Get("kind") == string(k) {
			return table
		}
	}
	panic("no field of adapters.Host has the tag for kind " + k)
}

func (b *builder) fillKind(k schema.Kind, section value.Map) {
	h, at := &b.host, value.Path{string(k)}
	location := h.Locations[k]
	b.fill(at, slices.Insert(tablesOf(&location, h), 1, formOf(h, k)), section.Without(readingField))
	h.Locations = with(h.Locations, k, location)
	if written := pick.Map(section.Get(readingField)); len(written) > 0 {
		reading := h.Checks.Reading[k]
		b.fill(below(at, readingField), tablesOf(&reading), written)
		h.Checks.Reading = with(h.Checks.Reading, k, reading)
	}
	if kind.Of(k).Shape == kind.Page && h.StoredAs(k) == k {
		suffix := tables{formOf(h, k)}.field("suffix")
		suffix.SetString(cmp.Or(suffix.String(), ".md"))
	}
}

// The functions with and without copy the map, which may belong to the extended host.
func with[V any](byKind map[schema.Kind]V, k schema.Kind, v V) map[schema.Kind]V {
	changed := map[schema.Kind]V{}
	maps.Copy(changed, byKind)
	changed[k] = v
	return changed
}

func without[V any](byKind map[schema.Kind]V, k schema.Kind) map[schema.Kind]V {
	changed := maps.Clone(byKind)
	delete(changed, k)
	return changed
}

func (b *builder) setDefaults() {
	h := &b.host
	h.Title = cmp.Or(h.Title, h.Name)
	if len(h.Hooks.Events) > 0 {
		h.Hooks.TimeoutKey = cmp.Or(h.Hooks.TimeoutKey, "timeout")
	}
	// A host that moves its memory loads it from there, whatever the one that it extends loads.
	memory, written := h.Locations[schema.KindMemory], pick.Map(b.fields.Get(string(schema.KindMemory)))
	if written.Get("project") != nil && written.Get("loads") == nil {
		h.Memory.Tiers = oneTier(slices.Concat(memory.Project, memory.Local))
	}
	if written.Get("user") != nil && written.Get("userLoads") == nil {
		h.Memory.UserTiers = oneTier(memory.User)
	}
	h.Memory.Persona = h.Memory.Persona && len(memory.User) > 0
}

func oneTier(files []string) [][]string {
	if len(files) == 0 {
		return nil
	}
	return [][]string{files}
}

func (b *builder) checkKind(k schema.Kind) {
	h, at := &b.host, value.Path{string(k)}
	location, form := h.Locations[k], tables{formOf(h, k)}
	written := slices.Concat(location.Project, location.Local, location.User)
	if len(written)+len(location.Reads) == 0 && b.fields.Get(extendsField) == nil {
		b.fail(at, string(k)+" has no place", `add project or user, such as project: ".`+h.Name+`/..."`)
		return
	}
	for _, names := range needsOneOf {
		isSet := func(name string) bool { return !form.field(name).IsZero() }
		if form.field(names[0]).IsValid() && !slices.ContainsFunc(names, isSet) {
			b.fail(at, fmt.Sprintf("%s needs %s", k, cueval.OneOf(names)), "add it; "+referenceHint)
		}
	}
	if off := location.Off; off != nil && (off.Value == nil) == (off.Element == "") {
		b.fail(below(at, "disable"), "disable needs either value or element", referenceHint)
	}
	if location.Off != nil {
		b.needData(location.Off.Files...)
	}
	switch format := h.Format(k); {
	case h.StoredAs(k) != k || kind.Of(k).Shape == kind.Tree:
	case kind.Of(k).Shape == kind.Text:
		b.needMarkdown(append(written, h.Memory.Pointer, h.Memory.Spare)...)
		b.needData(h.Memory.FileNames.Path, h.Memory.FallbackSetting.Path, h.Memory.LimitSetting.Path)
	case kind.Of(k).Shape == kind.Page:
		b.checkBodyKey(at, format)
	case format.Suffix == "":
		b.needData(written...)
	case format.Suffix == h.Permissions.Suffix: // a quirk, whose style has its own writer
	case h.Hooks.Plugin == "":
		b.needData(format.Suffix)
	}
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// isData reports whether a file's format holds keys and values, as JSON does.
func isData(name string) bool {
	_, known := backends.For(name)
	return known && !isMarkdown(name) && !strings.EqualFold(path.Ext(name), ".gitignore")
}

func (b *builder) needMarkdown(files ...string) { b.need(isMarkdown, "name a Markdown file", files) }

func (b *builder) needData(files ...string) { b.need(isData, "name a JSON, TOML or YAML file", files) }

func (b *builder) need(fits func(name string) bool, fix string, files []string) {
	for _, file := range files {
		if file != "" && !fits(file) {
			b.fail(b.find(file), fmt.Sprintf("dotpack cannot edit a file such as %q here", path.Base(file)), fix)
		}
	}
}

// checkBodyKey keeps Markdown out of a file such as ship.toml, and keys out of one such as ship.txt.
func (b *builder) checkBodyKey(at value.Path, format adapters.Format) {
	switch {
	case format.BodyKey != "" && !isMarkdown(format.Suffix):
		b.needData(format.Suffix)
	case isData(format.Suffix) && !format.Frontmatter:
		b.fail(below(at, "suffix"), fmt.Sprintf("the suffix %q needs bodyKey", format.Suffix),
			`add the key that holds the text, such as bodyKey: "prompt"`)
	}
}

// checkCompanions finds the fields that need another one.
func (b *builder) checkCompanions() {
	h := &b.host
	if h.Agents.ToolStyle == adapters.ToolSwitches && h.Agents.OtherTools == "" {
		b.fail(b.find("switches"), `toolStyle "switches" needs otherTools`, `add it, such as otherTools: "*_*"`)
	}
	if h.Memory.Pointer != "" && len(h.Memory.Tiers) == 0 {
		b.fail(b.find(h.Memory.Pointer), "importFile needs loads", "list the files that the host loads by itself")
	}
}

// checkEscapes keeps escapes, which are applied one after another, from making a text grow without bound.
func (b *builder) checkEscapes() {
	const mostPairs, mostBytes = 8, 32
	escapes, at := b.host.Commands.Escapes, value.Path{string(schema.KindCommand), "escapes"}
	if len(escapes) > mostPairs {
		b.fail(at, fmt.Sprintf("there are more than the limit of %d escapes", mostPairs), "remove some")
		return
	}
	for _, pair := range escapes {
		isActive := func(other [2]string) bool { return other[0] != "" && strings.Contains(pair[1], other[0]) }
		if len(pair[1]) > mostBytes || slices.ContainsFunc(escapes, isActive) {
			b.fail(below(at, pair[0]), fmt.Sprintf("%q is no escape for %q", pair[1], pair[0]),
				fmt.Sprintf("give a spelling of at most %d bytes, in which the host would act on nothing", mostBytes))
		}
	}
}

// validate runs the registry's own checks on the finished host.
func (b *builder) validate() {
	if len(b.faults) > 0 {
		return
	}
	var alone adapters.Registry
	alone.Register(b.host)
	for _, problem := range diag.All(alone.Validate()) {
		b.fail(nil, strings.TrimSpace(problem.Message), referenceHint)
	}
}

// find returns where the definition has a text, or else where it inherits it.
func (b *builder) find(wanted string) value.Path {
	if at := findText(nil, b.fields, wanted); at != nil {
		return at
	}
	return value.Path{extendsField}
}

func findText(at value.Path, v value.Value, wanted string) value.Path {
	children := pick.Map(v)
	if list, isList := v.(value.List); isList {
		for i, item := range list {
			children = append(children, value.Field{Key: fmt.Sprint(i), Value: item})
		}
	}
	for _, child := range children {
		if found := findText(below(at, child.Key), child.Value, wanted); found != nil {
			return found
		}
	}
	if v == value.String(wanted) {
		return at
	}
	return nil
}
