package schema

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// Load evaluates the declaration in data, where hosts are the names of all hosts and umbrellas,
// or nil to accept any name; a file that has none is offered the first. The error joins all of the
// file's problems, in order of position.
// Load reads no other file and uses no network. To evaluate a file that is large or computes values
// within limits, it starts this program again, and this package's init function does the work.
func Load(file string, data []byte, scope Scope, hosts []string) (*Config, error) {
	d, err := newDocument(file, data)
	if err != nil {
		return nil, err
	}
	j := d.job()
	j.Definition = declarationDefinition
	if scope == ScopeLocal {
		j.Definition = personalDefinition
	}
	result := d.evaluate(j)
	if result.Root == nil {
		return nil, d.err()
	}
	root, c := result.Root.link(), &checker{document: d, hosts: hosts}
	c.conform(root, shapes()[j.Definition])
	config := c.config(root, scope)
	d.accept(result.Rejection)
	if err := d.err(); err != nil {
		return nil, err
	}
	return config, nil
}

func (c *checker) config(root *node, scope Scope) *Config {
	scopes := root.get("scopes")
	config := &Config{
		Hosts:     root.get("hosts").texts(),
		Lossy:     Lossy(root.get("lossy").text()),
		Output:    Output(root.get("output").text()),
		Base:      root.get("base").text(),
		Unmanaged: c.unmanaged(root.get("unmanaged")),
		Disable:   c.ids(root.get("disable")),
		Scopes:    Registries{scopes.get("project").text(), scopes.get("user").text(), scopes.get("extra").texts()},
		Prompts:   c.prompts(root.get("prompts")),
		Locate:    func(keys ...string) diag.Position { return c.position(root.nearest(keys...).At) },
	}
	if scope != ScopeLocal {
		config.Lossy, config.Output = cmp.Or(config.Lossy, LossyWarn), cmp.Or(config.Output, OutputCommit)
	}
	copies := map[string]int{}
	for _, entry := range c.named(root.get("overlays")) {
		overlay := c.overlay(entry)
		folder := path.Join(overlay.Source, overlay.Dir)
		if copies[folder]++; copies[folder] == limit.Growth+1 {
			c.reportField(entry, fmt.Sprintf("more than %d overlays have the same source and dir", limit.Growth), "join them, and choose their resources with include")
		}
		config.Overlays = append(config.Overlays, overlay)
	}
	for _, entry := range c.named(root.get("mcp")) {
		config.Inline = append(config.Inline, c.server(entry))
	}
	for _, entry := range c.named(root.get("hooks")) {
		config.Inline = append(config.Inline, c.hook(entry))
	}
	for _, entry := range c.named(root.get("agents")) {
		config.Agents = append(config.Agents, Agent{
			Name:  entry.Key,
			Scope: Scope(entry.get("scope").text()),
			Spec:  entry.get("spec").text(),
			Mode:  entry.get("mode").text(),
			Lane:  entry.get("lane").text(),
			Hosts: entry.get("hosts").texts(),
		})
	}
	return config
}

func (c *checker) overlay(n *node) Overlay {
	overlay := Overlay{
		Name:             n.Key,
		Source:           n.get("source").text(),
		Ref:              n.get("ref").text(),
		Dir:              n.get("dir").text(),
		Include:          c.globs(n.get("include")),
		Exclude:          c.globs(n.get("exclude")),
		Hosts:            n.get("hosts").texts(),
		Except:           byName[string](n.get("except"), (*node).texts),
		Prefix:           n.get("prefix").text(),
		Paths:            byName[Kind](n.get("paths"), c.globs),
		Files:            Files(n.get("files").text()),
		Setup:            n.get("setup").flag(true),
		Enabled:          n.get("enabled").flag(true),
		AcceptHiddenText: c.globs(n.get("acceptHiddenText")),
	}
	for _, pattern := range n.get("except").entries() {
		c.checkGlob(pattern.Key, pattern.At)
	}
	if fault := nameFault(overlay.Prefix + "x"); fault != "" {
		c.reportValue(n.get("prefix"), n.get("prefix").path()+" cannot start a file name: it "+fault, nameFix)
	}
	if written := n.get("priority"); written.is(formInteger) {
		priority, err := strconv.Atoi(written.Text)
		if err != nil {
			c.reportValue(written, written.path()+" is out of range", "write a number such as 600; the default is 500")
		}
		overlay.Priority = &priority
	}
	return overlay
}

// inline reads what servers and hooks have in common.
func (c *checker) inline(kind Kind, n *node) Resource {
	resource := Resource{Kind: kind, Name: n.Key, Hosts: n.get("hosts").texts(), Source: c.position(n.At)}
	for _, field := range n.Children {
		if field.is(formStruct) && field.Key != "env" && field.Key != "headers" { // conform has checked the name
			if resource.HostFields == nil {
				resource.HostFields = map[string]value.Map{}
			}
			resource.HostFields[field.Key] = field.fields()
		}
	}
	return resource
}

func (c *checker) server(n *node) Resource {
	resource := c.inline(KindServer, n)
	resource.Server = &Server{
		Transport: c.transport(n),
		Command:   n.get("command").text(),
		Args:      n.get("args").texts(),
		Env:       byName[string](n.get("env"), (*node).text),
		URL:       n.get("url").text(),
		Headers:   byName[string](n.get("headers"), (*node).text),
	}
	return resource
}

func (c *checker) hook(n *node) Resource {
	hook := Hook{Event: c.event(n.get("event")), Matcher: n.get("matcher").text(), Command: n.get("command").text()}
	if problem, ok := expansion.Matcher(hook.Matcher); !ok {
		c.reportValue(n.get("matcher"), problem.Message, problem.Mend)
	}
	if timeout := n.get("timeout"); timeout != nil {
		hook.Timeout, _ = strconv.ParseFloat(timeout.Text, 64) // conform reports what is no number
	}
	resource := c.inline(KindHook, n)
	resource.Hooks = []Hook{hook}
	return resource
}

func (c *checker) prompts(n *node) Prompts {
	prompts := Prompts{Overrides: byName[string](n.get("overrides"), (*node).texts), Live: n.get("live").flag(false)}
	for _, row := range n.get("rows").items() {
		mode := row.get("mode")
		if mode.text() != "" && strings.TrimSpace(mode.text()) == "" {
			c.reportValue(mode, mode.path()+" is blank", `name a mode, such as "plan"`)
		}
		prompts.Rows = append(prompts.Rows, PromptRow{
			Mode:     mode.text(),
			Lane:     row.get("lane").text(),
			Lines:    row.get("lines").texts(),
			Disabled: !row.get("enabled").flag(true),
		})
	}
	for _, override := range n.get("overrides").entries() {
		mode, lane, hasLane := strings.Cut(override.Key, ":")
		if strings.TrimSpace(mode) == "" || hasLane && strings.TrimSpace(lane) == "" {
			c.reportField(override, override.path()+" can match no mode", `write "mode" or "mode:lane"`)
		}
	}
	return prompts
}
