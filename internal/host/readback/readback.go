// Package readback is the reverse of rendering: it turns a file or an entry that a host has into a resource in
// canonical form. It reads the adapters' tables, names no host and does no I/O.
package readback

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Copy is a resource in one host's form: a file, an entry or an element of a list.
type Copy struct {
	Kind schema.Kind
	Name string // the resource's; an agent's file may state another
	Form state.Form
	Path string     // in the form of a claim's; of a skill, its SKILL.md
	Key  value.Path // of the entry, or of the element's list

	Data  []byte      // file
	Value value.Value // entry, element
}

// CopyOf returns the copy that a want would install.
func CopyOf(want state.Want) Copy {
	return Copy{
		Kind: want.Resource.Kind(), Name: want.Resource.Name(), Form: want.Form,
		Path: want.Path, Key: want.Key, Data: want.File.Data, Value: want.Value,
	}
}

// documentOf returns the shared file that holds an entry or an element, and nothing else.
func documentOf(c Copy) value.Map {
	if c.Form == state.FormElement {
		return pick.WithAt(nil, c.Key, value.List{c.Value})
	}
	return pick.WithAt(nil, c.Key, c.Value)
}

// Reading is what a copy means.
type Reading struct {
	// Resource has no hosts, overlay or source. A skill has only its SKILL.md, to which the caller appends.
	Resource *schema.Resource
	// Left lists what the resource cannot hold, so that rendering it would take that from the copy,
	// such as "an item of env_vars that is not a name".
	Left []string
	// Notes lists what else changes its meaning, on this host or on another, once the resource is rendered.
	Notes []string
	// IfRewritten has those of the notes that hold only once a rendering takes the copy's place.
	IfRewritten []string

	// doubts are those of the notes that say why a hook may not fire on this host.
	doubts []string
	// projectPaths has the ways to the project that reading took off a hook's commands, such as "cd ..; ".
	projectPaths []string
}

// Err returns what is left as a problem, or nil if nothing is.
func (r Reading) Err() error {
	if r.Left == nil {
		return nil
	}
	return diag.Problem{Message: "a source cannot express " + strings.Join(r.Left, "; "), Mend: "keep it by hand"}
}

// Translator reads the copies of one host.
type Translator struct {
	host     *adapters.Host
	registry *adapters.Registry
	reader   resource.Reader
	// forEntries keeps servers and hooks to the fields that an entry of a declaration has.
	forEntries bool
}

// For returns the translator for a host of the registry.
func For(registry *adapters.Registry, host *adapters.Host) *Translator {
	t := &Translator{host: host, registry: registry}
	for _, other := range registry.Hosts() {
		t.reader.HostNames = append(t.reader.HostNames, other.Name)
	}
	return t
}

// ForEntries returns a translator for servers and hooks that become entries of a declaration. A field that only
// a source file could have goes to the block for this host.
func (t *Translator) ForEntries() *Translator {
	narrowed := *t
	narrowed.forEntries = true
	return &narrowed
}

// Read translates a copy. Fields with no canonical meaning go to the resource's block for this host.
// Its problems name the copy's path.
func (t *Translator) Read(c Copy) (Reading, error) {
	t = t.at(c)
	codec, err := codecOf(c.Kind)
	if err != nil {
		return Reading{}, diag.InFile(c.Path, err)
	}
	reading, err := codec.read(t, c)
	if err == nil && codec.matchesVerbatim == nil {
		err = t.checkByRendering(codec, &reading, c)
	}
	if err != nil {
		return Reading{}, diag.InFile(c.Path, err)
	}
	return reading, nil
}

// at returns the translator with the tables for a copy's scope.
func (t *Translator) at(c Copy) *Translator {
	scoped := *t
	scoped.host = t.host.In(c.scope())
	return &scoped
}

func (c Copy) scope() schema.Scope {
	if strings.HasPrefix(c.Path, "~/") || strings.HasPrefix(c.Path, "$") {
		return schema.ScopeUser
	}
	return schema.ScopeProject
}

// render returns what the host would get for r in the place of a copy.
func (t *Translator) render(r *schema.Resource, at Copy) (adapters.Output, error) {
	own := *r
	own.Hosts = []string{t.host.Name}
	in := adapters.Input{
		Scope:     at.scope(),
		Root:      state.Root{User: at.scope() == schema.ScopeUser},
		Hosts:     own.Hosts,
		Resources: []*schema.Resource{&own},
		Lossy:     schema.LossyAllow,
		View:      EmptyView(),
		Imported:  map[schema.ID]map[string]adapters.Place{own.ID(): {t.host.Name: {Path: at.Path, Key: at.Key}}},
	}
	out, err := t.registry.Render(in)
	out.Wants = slices.DeleteFunc(out.Wants, func(want state.Want) bool {
		return want.Resource != own.ID() || want.Path != path.Clean(at.Path)
	})
	return out, err
}

// EmptyView shows no files, so that a rendering depends on the tables alone.
func EmptyView() adapters.View { return emptyView{} }

type emptyView struct{}

func (emptyView) Exists(string) bool        { return false }
func (emptyView) Document(string) value.Map { return nil }
func (emptyView) Text(string) string        { return "" }
func (emptyView) Real(path string) string   { return path }
func (emptyView) Shared(string) bool        { return false }
func (emptyView) Strict(string) bool        { return true }

// listed returns the canonical spelling of a field, if the host's table has it.
func listed(table []adapters.Field, field value.Field) (value.Field, bool) {
	for _, known := range table {
		if known.Native != field.Key && (known.Native != "" || known.Name != field.Key) {
			continue
		}
		field.Key = known.Name
		if native, isText := field.Value.(value.String); isText {
			if canonical, ok := known.Values.Canonical(string(native)); ok {
				field.Value = value.String(canonical)
			}
		}
		return field, true
	}
	return field, false
}

// hasAll reports whether fields has each of the wanted ones.
func hasAll(fields, wanted value.Map) bool {
	return !slices.ContainsFunc(wanted, func(f value.Field) bool { return !value.Equal(fields.Get(f.Key), f.Value) })
}

// isBlank reports whether a value says nothing.
func isBlank(v value.Value) bool {
	return v == nil || value.Equal(v, value.Null{}) || value.Equal(v, value.String(""))
}

func appendNew(words []string, more ...string) []string {
	for _, word := range more {
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
