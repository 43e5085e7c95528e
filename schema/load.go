package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/value"
)

// Load evaluates the declaration in data. The error joins all of the file's problems, in order of position.
// The hosts are the names of all hosts and umbrellas, or nil to accept any name; the first serves as an example.
//
// Load reads no other file and uses no network. To evaluate a file that is large or computes values
// within limits, it starts this program again, and an init function does the work.
func Load(file string, data []byte, scope Scope, hosts []string) (*Config, error) {
	return LoadFiles(Declaration{Files: []Text{{File: file, Data: data}}, Scope: scope, Hosts: hosts})
}

// Text is a file's name and its bytes.
type Text struct {
	File string
	Data []byte
}

// Declaration is what [LoadFiles] evaluates.
type Declaration struct {
	Files []Text // the main one first
	Scope Scope
	Hosts []string // as for [Load]
	// Tags are the values for @tag and @if, with "" for a name that is given alone. A name that the files do not
	// declare is passed over. If Tags is nil, tags keep their defaults, with a warning.
	Tags map[string]string
	// Variables are the values of os, arch and hostname. They count only if Tags is not nil.
	Variables map[string]string
}

// LoadFiles is [Load] for files that unify as those of one CUE package do.
func LoadFiles(from Declaration) (*Config, error) {
	d, err := newDocument(from.Files)
	if err != nil {
		return nil, err
	}
	definition := declarationDefinition
	if from.Scope == ScopeLocal {
		definition = personalDefinition
	}
	declarationSchema.Evaluate(d, definition, cueval.Options{
		Names: hostNames(from.Hosts),
		Tags: cueval.TagValues{
			Values:    from.Tags,
			Variables: from.Variables,
			Why:       "a project's shared files must give everyone the same",
			Instead:   "move what differs between people or machines to dotpack.local.cue",
		},
		Misplaced: func(key string) (message, fix string) { return misplaced(d.Tags, key) },
	})
	if err := checkVersion(d); err != nil {
		return nil, err
	}
	if d.Root == nil {
		return nil, d.Err()
	}
	config := (&checker{d}).config(d.Root, from.Scope)
	if err := d.Err(); err != nil {
		return nil, err
	}
	config.Warnings, config.Tags = d.Warnings(), tagNames(d.Tags)
	return config, nil
}

func newDocument(files []Text) (*cueval.Document, error) {
	if len(files) == 0 {
		return nil, errors.New("a declaration needs a file")
	}
	d, err := cueval.NewDocument(files[0].File, files[0].Data)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, other := range files[1:] {
		errs = append(errs, d.Add(other.File, other.Data))
	}
	return d, errors.Join(errs...)
}

func tagNames(tags []cueval.Tag) []string {
	var names []string
	for _, tag := range tags {
		names = append(append(names, tag.Name), tag.Short...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hostNames(hosts []string) cueval.Names {
	return cueval.Names{
		Noun:            "host",
		Known:           hosts,
		ValueDefinition: hostDefinition,
		ValueHint:       "; or define it in .agents/hosts",
		FieldDefinition: hostFieldsDefinition,
		FieldHint:       "a field that only one host knows goes in braces under that host's name",
	}
}

// misplaced words the problem of a field that only holds a tag, or that only dotpack.local.cue may have.
func misplaced(tags []cueval.Tag, key string) (message, fix string) {
	if slices.ContainsFunc(tags, func(tag cueval.Tag) bool { return tag.Field == key }) {
		return fmt.Sprintf("unknown field %q", key), fmt.Sprintf("name it _%s, which makes it a helper", key)
	}
	if declarationSchema.Shape(personalDefinition).Field(key) == nil {
		return "", ""
	}
	return key + " belongs in a personal declaration", "move it to dotpack.local.cue"
}

// checker reads a declaration's values, and reports what breaks a rule that the CUE schema does not state.
type checker struct{ *cueval.Document }

func (c *checker) config(root *cueval.Node, scope Scope) *Config {
	scopes := root.Get("scopes")
	config := &Config{
		Hosts:     root.Get("hosts").Texts(),
		Lossy:     Lossy(root.Get("lossy").Text()),
		Output:    Output(root.Get("output").Text()),
		Bridge:    Bridge(root.Get("bridge").Text()),
		Base:      root.Get("base").Text(),
		Unmanaged: c.unmanaged(root.Get("unmanaged")),
		Disable:   c.ids(root.Get("disable")),
		Scopes:    Registries{scopes.Get("project").Text(), scopes.Get("user").Text(), scopes.Get("extra").Texts()},
		Overlays:  c.overlays(root.Get("overlays")),
		Prompts:   c.prompts(root.Get("prompts")),
		Locate:    c.Locate,

		GitAttributes: root.Get("gitattributes").Bool(false),
		Accept:        c.hostsByGlob(root.Get("accept")),
	}
	if scope != ScopeLocal {
		config.Lossy, config.Output = cmp.Or(config.Lossy, LossyWarn), cmp.Or(config.Output, OutputCommit)
	}
	for _, inline := range inlineKinds {
		for _, r := range inline.read(c, root.Get(inline.field)) {
			r.Kind = inline.kind
			config.Inline = append(config.Inline, r)
		}
	}
	for _, entry := range c.named(root.Get("agents")) {
		config.Agents = append(config.Agents, Agent{
			Name:  entry.Key,
			Scope: Scope(entry.Get("scope").Text()),
			Spec:  entry.Get("spec").Text(),
			Mode:  entry.Get("mode").Text(),
			Lane:  entry.Get("lane").Text(),
			Hosts: entry.Get("hosts").Texts(),
		})
	}
	return config
}

// namedEntries returns the reader of a top-level field that has one resource under each name.
func namedEntries(field string, read func(*checker, *cueval.Node, *Resource)) func(*checker, *cueval.Node) []Resource {
	return func(c *checker, n *cueval.Node) []Resource {
		listed := declarationSchema.Shape(declarationDefinition).Field(field).Each
		var resources []Resource
		for _, entry := range c.named(n) {
			r := Resource{
				Name:       entry.Key,
				Hosts:      entry.Get("hosts").Texts(),
				Source:     c.Position(entry.At),
				HostFields: fieldsByHost(entry, listed),
			}
			read(c, entry, &r)
			resources = append(resources, r)
		}
		return resources
	}
}

// fieldsByHost returns the structs in an entry that the schema does not list. Each is named after a host.
func fieldsByHost(entry *cueval.Node, listed *cueval.Shape) map[string]value.Map {
	var byHost map[string]value.Map
	for _, field := range entry.Children {
		if field.Is(cueval.Struct) && listed.Field(field.Key) == nil {
			if byHost == nil {
				byHost = map[string]value.Map{}
			}
			byHost[field.Key] = field.Map()
		}
	}
	return byHost
}

func (c *checker) prompts(n *cueval.Node) Prompts {
	prompts := Prompts{
		Overrides: cueval.ByName[string](n.Get("overrides"), (*cueval.Node).Texts),
		Live:      n.Get("live").Bool(false),
	}
	for _, row := range n.Get("rows").Items() {
		mode := row.Get("mode")
		if mode.Text() != "" && strings.TrimSpace(mode.Text()) == "" {
			c.ReportValue(mode, mode.Path()+" is blank", `name a mode, such as "plan"`)
		}
		prompts.Rows = append(prompts.Rows, PromptRow{
			Mode:     mode.Text(),
			Lane:     row.Get("lane").Text(),
			Lines:    row.Get("lines").Texts(),
			Disabled: !row.Get("enabled").Bool(true),
		})
	}
	for _, override := range n.Get("overrides").SortedFields() {
		mode, lane, hasLane := strings.Cut(override.Key, ":")
		if strings.TrimSpace(mode) == "" || hasLane && strings.TrimSpace(lane) == "" {
			c.ReportField(override, override.Path()+" can match no mode", `write "mode" or "mode:lane"`)
		}
	}
	return prompts
}
