package schema

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// Load evaluates the declaration in data. The error joins all of the file's problems, in order of position.
// The hosts are the names of all hosts and umbrellas, or nil to accept any name; the first serves as an example.
//
// Load reads no other file and uses no network. To evaluate a file that is large or computes values
// within limits, it starts this program again, and an init function does the work.
func Load(file string, data []byte, scope Scope, hosts []string) (*Config, error) {
	d, err := cueval.NewDocument(file, data)
	if err != nil {
		return nil, err
	}
	definition := declarationDefinition
	if scope == ScopeLocal {
		definition = personalDefinition
	}
	declarationSchema.Evaluate(d, definition, cueval.Options{Names: hostNames(hosts), Misplaced: personalOnly})
	if d.Root == nil {
		return nil, d.Err()
	}
	config := (&checker{d}).config(d.Root, scope)
	if err := d.Err(); err != nil {
		return nil, err
	}
	return config, nil
}

func hostNames(hosts []string) cueval.Names {
	return cueval.Names{
		Noun:            "host",
		Known:           hosts,
		ValueDefinition: hostDefinition,
		FieldDefinition: hostFieldsDefinition,
		FieldHint:       "a field that only one host knows goes in braces under that host's name",
	}
}

// personalOnly words the problem of a field, such as disable, that only dotpack.local.cue may have.
func personalOnly(key string) (message, fix string) {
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
		Base:      root.Get("base").Text(),
		Unmanaged: c.unmanaged(root.Get("unmanaged")),
		Disable:   c.ids(root.Get("disable")),
		Scopes:    Registries{scopes.Get("project").Text(), scopes.Get("user").Text(), scopes.Get("extra").Texts()},
		Prompts:   c.prompts(root.Get("prompts")),
		Locate:    c.Locate,
	}
	if scope != ScopeLocal {
		config.Lossy, config.Output = cmp.Or(config.Lossy, LossyWarn), cmp.Or(config.Output, OutputCommit)
	}
	copies := map[string]int{}
	for _, entry := range c.named(root.Get("overlays")) {
		overlay := c.overlay(entry)
		folder := path.Join(overlay.Source, overlay.Dir)
		copies[folder]++
		if copies[folder] == limit.Growth+1 {
			c.ReportField(entry, fmt.Sprintf("more than %d overlays have the same source and dir", limit.Growth),
				"join them, and choose their resources with include")
		}
		config.Overlays = append(config.Overlays, overlay)
	}
	for _, entry := range c.named(root.Get("mcp")) {
		config.Inline = append(config.Inline, c.server(entry))
	}
	for _, entry := range c.named(root.Get("hooks")) {
		config.Inline = append(config.Inline, c.hook(entry))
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

func (c *checker) overlay(n *cueval.Node) Overlay {
	overlay := Overlay{
		Name:             n.Key,
		Source:           n.Get("source").Text(),
		Ref:              n.Get("ref").Text(),
		Dir:              n.Get("dir").Text(),
		Include:          c.globs(n.Get("include")),
		Exclude:          c.globs(n.Get("exclude")),
		Hosts:            n.Get("hosts").Texts(),
		Except:           cueval.ByName[string](n.Get("except"), (*cueval.Node).Texts),
		Prefix:           n.Get("prefix").Text(),
		Paths:            cueval.ByName[Kind](n.Get("paths"), c.globs),
		Files:            Files(n.Get("files").Text()),
		Setup:            n.Get("setup").Bool(true),
		Enabled:          n.Get("enabled").Bool(true),
		AcceptHiddenText: c.globs(n.Get("acceptHiddenText")),
	}
	for _, pattern := range n.Get("except").SortedFields() {
		c.checkGlob(pattern.Key, pattern.At)
	}
	if fault := nameFault(overlay.Prefix + "x"); fault != "" {
		c.ReportValue(n.Get("prefix"), n.Get("prefix").Path()+" cannot start a file name: it "+fault, nameFix)
	}
	if written := n.Get("priority"); written.Is(cueval.Integer) {
		priority, err := strconv.Atoi(written.Scalar)
		if err != nil {
			c.ReportValue(written, written.Path()+" is out of range", "write a number such as 600; the default is 500")
		}
		overlay.Priority = &priority
	}
	return overlay
}

// inline reads what servers and hooks have in common.
func (c *checker) inline(kind Kind, n *cueval.Node) Resource {
	resource := Resource{Kind: kind, Name: n.Key, Hosts: n.Get("hosts").Texts(), Source: c.Position(n.At)}
	for _, field := range n.Children {
		if field.Is(cueval.Struct) && field.Key != "env" && field.Key != "headers" { // the key is a host's name
			if resource.HostFields == nil {
				resource.HostFields = map[string]value.Map{}
			}
			resource.HostFields[field.Key] = field.Map()
		}
	}
	return resource
}

func (c *checker) server(n *cueval.Node) Resource {
	resource := c.inline(KindServer, n)
	resource.Server = &Server{
		Transport: c.transport(n),
		Command:   n.Get("command").Text(),
		Args:      n.Get("args").Texts(),
		Env:       cueval.ByName[string](n.Get("env"), (*cueval.Node).Text),
		URL:       n.Get("url").Text(),
		Headers:   cueval.ByName[string](n.Get("headers"), (*cueval.Node).Text),
	}
	return resource
}

func (c *checker) hook(n *cueval.Node) Resource {
	hook := Hook{Event: c.event(n.Get("event")), Matcher: n.Get("matcher").Text(), Command: n.Get("command").Text()}
	if problem, ok := expansion.Matcher(hook.Matcher); !ok {
		c.ReportValue(n.Get("matcher"), problem.Message, problem.Mend)
	}
	if timeout := n.Get("timeout"); timeout != nil {
		hook.Timeout, _ = strconv.ParseFloat(timeout.Scalar, 64) // the schema reports what is no number
	}
	resource := c.inline(KindHook, n)
	resource.Hooks = []Hook{hook}
	return resource
}

func (c *checker) prompts(n *cueval.Node) Prompts {
	prompts := Prompts{Overrides: cueval.ByName[string](n.Get("overrides"), (*cueval.Node).Texts), Live: n.Get("live").Bool(false)}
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
