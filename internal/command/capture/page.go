package capture

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// listsOf returns the fields that are sets of words, which a source may spell in several ways.
func listsOf(r *schema.Resource) map[string][]string {
	return map[string][]string{"tools": r.Tools, "disallowedTools": r.DisallowedTools, "paths": r.Globs}
}

// canonicalPage returns an agent, a command or a rule as canonical fields and a body.
func canonicalPage(r *schema.Resource) (frontmatter.Document, error) {
	data, err := resource.Encode(r)
	if err != nil {
		return frontmatter.Document{}, err
	}
	document, err := parsePage(data)
	for key, words := range listsOf(r) {
		if words != nil && document.Fields.Get(key) != nil {
			document.Fields = document.Fields.With(key, value.Strings(slices.Sorted(slices.Values(words))...))
		}
	}
	return document, err
}

// readPages returns what a rendering and its edited copy mean.
func (c *captureRun) readPages(e *edit, want *state.Want) (before, after frontmatter.Document, err error) {
	shape := kind.Of(e.claim.Resource.Kind()).Shape
	// These are installed in canonical form, so no host's table has to translate them.
	if shape == kind.Tree || strings.HasPrefix(want.Path, c.w.Root.Store+"/scoped-rules/") {
		data, err := c.bytesOf(e.file)
		if err == nil {
			before, err = parsePage(want.File.Data)
		}
		if err == nil {
			after, err = parsePage(data)
		}
		return before, after, diag.InFile(e.claim.Path, err)
	}
	host := c.hostOf(e.claim)
	isManualFile := host != nil && host.Skills.ManualFile != "" && strings.HasSuffix(want.Path, "/"+host.Skills.ManualFile)
	if shape != kind.Page || isManualFile {
		return before, after, errGenerated
	}
	old, now, err := c.read(e, want)
	if err != nil {
		return before, after, err
	}
	if old.Name != now.Name {
		return before, after, refusal("the edit renames it", "rename it in its source, then run `dotpack apply --force`")
	}
	if before, err = canonicalPage(old); err == nil {
		after, err = canonicalPage(now)
	}
	return before, after, err
}

func (d *draft) page(e *edit, r *schema.Resource) error {
	before, after, err := d.readPages(e, e.want)
	if err != nil {
		return err
	}
	if o := d.overlay(e.claim); o != nil && o.InPlace != nil && slices.Contains(o.InPlace.InHostForm, r.ID()) {
		return d.pageInHostForm(e, r, before, after)
	}
	host := ""
	if h := d.hostOf(e.claim); h != nil {
		host = h.Name
	}
	carryField := func(key string, before, after, source value.Map) value.Map {
		if _, isList := listsOf(r)[key]; isList {
			return carryWords(key, before, after, source)
		}
		return carryPlain(key, before, after, source)
	}
	carryAll := func(fields value.Map) value.Map {
		return carryFields(before.Fields, after.Fields, fields, host, carryField)
	}
	if slices.Contains(resource.SpecFiles, filepath.Base(r.Source.File)) {
		return d.spec(r, before.Body, after.Body, carryAll)
	}
	if slices.Contains([]string{".toml", ".json"}, filepath.Ext(r.Source.File)) {
		return refusal("its source is not Markdown", "make the edit in its source, then run `dotpack apply --force`")
	}
	return d.rewrite(r.Source.File, func(source []byte) ([]byte, error) {
		return editPage(source, before.Body, after.Body, carryAll)
	})
}

// placeholder matches the start of what a canonical text may hold and each host spells in its own way.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(ARGUMENTS|\d)|!` + "`") })

// pageInHostForm edits a source in place that is not in canonical form. Only plain text means the same there.
func (d *draft) pageInHostForm(e *edit, r *schema.Resource, before, after frontmatter.Document) error {
	if len(sets.Without(changedKeys(before.Fields, after.Fields), []string{"description"})) > 0 ||
		!slices.Equal(placeholder().FindAllString(before.Body, -1), placeholder().FindAllString(after.Body, -1)) {
		return refusal("the edit changes a field or a placeholder, which its source spells in another host's way",
			"make the edit in "+d.sourceName(e, r)+", then run `dotpack apply --force`")
	}
	describe := func(fields value.Map) value.Map { return carryMap(before.Fields, after.Fields, fields) }
	if markdown.IsFile(r.Source.File) {
		return d.rewrite(r.Source.File, func(source []byte) ([]byte, error) {
			return editPage(source, before.Body, after.Body, describe)
		})
	}
	return d.editDocument(r.Source.File, func(document value.Map) (value.Map, error) {
		for _, host := range d.w.Registry.Hosts() {
			if key := host.Format(r.Kind).BodyKey; document.Get(key) != nil {
				body := carryBody(before.Body, after.Body, pick.Text(document.Get(key)))
				return describe(document.With(key, value.String(body))), nil
			}
		}
		return describe(document), nil
	})
}

// samePage reports whether a desired file means what an edited copy does.
func (c *captureRun) samePage(e *edit, want *state.Want) bool {
	before, after, err := c.readPages(e, want)
	if err != nil || trimEnds(before.Body) != trimEnds(after.Body) {
		return false
	}
	// A rendering may supply what a host demands and the copy lacks.
	return !slices.ContainsFunc(changedKeys(before.Fields, after.Fields), func(key string) bool {
		return after.Fields.Get(key) != nil || key != "description" && key != "name"
	})
}

// carryWords adds and removes the words of a set, and keeps those that the host had no name for.
func carryWords(key string, before, after, source value.Map) value.Map {
	at := spelledIn(source, key)
	if after.Get(key) == nil {
		return source.Without(at)
	}
	written, old, now := wordsOf(source.Get(at)), wordsOf(before.Get(key)), wordsOf(after.Get(key))
	kept := slices.DeleteFunc(written, func(word string) bool {
		isWord := func(removed string) bool { return strings.EqualFold(removed, word) }
		return word == "*" || slices.ContainsFunc(sets.Without(old, now), isWord)
	})
	kept = append(kept, sets.Without(sets.Without(now, old), kept)...)
	if _, isText := source.Get(at).(value.String); isText && len(kept) > 0 {
		return source.With(at, value.String(strings.Join(kept, ", ")))
	}
	return source.With(at, value.Strings(kept...))
}

func wordsOf(v value.Value) []string {
	items, isList := v.(value.List)
	if !isList {
		return frontmatter.SplitList(pick.Text(v))
	}
	var all []string
	for _, item := range items {
		all = append(all, pick.Text(item))
	}
	return all
}

// editPage carries a change of the body into a Markdown source, and edits its fields.
func editPage(source []byte, before, after string, fields func(value.Map) value.Map) ([]byte, error) {
	head, body, err := frontmatter.Split(source)
	if err != nil {
		return nil, err
	}
	if carried := carryBody(before, after, body); carried != body {
		if strings.HasSuffix(head, "---") {
			head += "\n"
		}
		source = []byte(head + carried)
	}
	if fields == nil {
		return source, nil
	}
	return frontmatter.Edit(source, fields)
}

// spec edits an agent's spec. Its prompt ends in fragments that other text supplies.
func (d *draft) spec(r *schema.Resource, before, after string, fields func(value.Map) value.Map) error {
	return d.editDocument(r.Source.File, func(document value.Map) (value.Map, error) {
		system := pick.Text(document.Get("system"))
		fragments := strings.TrimSpace(strings.TrimPrefix(r.Body, text.LF(system)))
		old, _ := strings.CutSuffix(trimEnds(before), fragments)
		now, isIntact := strings.CutSuffix(trimEnds(after), fragments)
		if !isIntact {
			return nil, diag.Problem{
				Message: "the edit touches the fragments that follow the agent's own prompt",
				Mend: "`dotpack agent show " + shell.Word(r.Name) + "` says where each comes from; " +
					"edit it there, then run `dotpack apply --force`",
			}
		}
		edited := fields(document)
		for _, key := range changedKeys(document, edited) {
			if !slices.Contains([]string{"description", "model", "tools"}, key) {
				return nil, refusal("a spec has no place for the field "+key,
					"undo that part of the edit, or write the agent as Markdown in an overlay")
			}
		}
		if carried := carryBody(old, now, system); carried != system {
			edited = edited.With("system", value.String(carried))
		}
		return edited, nil
	})
}

func parsePage(data []byte) (frontmatter.Document, error) {
	content, err := text.Decode(data)
	if err != nil {
		return frontmatter.Document{}, err
	}
	return frontmatter.Parse(content)
}
