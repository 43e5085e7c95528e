package migrate

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// projectRoot starts a command that runs from any working directory.
const projectRoot = `"$CLAUDE_PROJECT_DIR"/`

func fromRulesync(c *conversion) error {
	root := c.w.Root.Dir
	if c.w.Root.User && c.exists(filepath.Join(c.w.Dir, ".rulesync")) {
		root = c.w.Dir // rulesync generates a user's files from any folder
	}
	dir := filepath.Join(root, ".rulesync")
	if !c.exists(dir) {
		return c.nothingIn(dir)
	}
	config, configAt, configErr := c.settings(root, "rulesync.jsonc")
	mcp, mcpAt, mcpErr := c.settings(dir, "mcp.jsonc", "mcp.json", ".mcp.json")
	hooks, hooksAt, hooksErr := c.settings(dir, "hooks.jsonc", "hooks.json")
	if err := errors.Join(configErr, mcpErr, hooksErr); err != nil {
		return err
	}
	if err := c.setHosts(configAt, texts(config.Get("targets"))); err != nil {
		return err
	}
	features := []struct {
		name, file string
		convert    func(location string)
	}{
		{"rules", "rules", func(at string) { c.addPages(at, schema.KindRule, c.rulesyncRule) }},
		{"skills", "skills", func(at string) { c.addSkills(at, c.rulesyncSkill) }},
		{"subagents", "subagents", func(at string) { c.addPages(at, schema.KindAgent, c.rulesyncPage) }},
		{"commands", "commands", func(at string) { c.addPages(at, schema.KindCommand, c.rulesyncPage) }},
		{"mcp", filepath.Base(mcpAt), func(at string) { c.rulesyncServers(at, mcp) }},
		{"hooks", filepath.Base(hooksAt), func(at string) { c.rulesyncHooks(at, hooks) }},
	}
	for _, feature := range features {
		location := filepath.Join(dir, feature.file)
		if c.featureOff = c.withoutFeature(config, feature.name); len(c.featureOff) < len(c.Hosts) {
			feature.convert(location)
		} else if c.exists(location) {
			c.leave(location, "switch it on in rulesync.jsonc, and run this again",
				"the feature %q is off, so this is not converted", feature.name)
		}
	}
	c.rulesyncRest(root, configAt, config)
	return nil
}

// withoutFeature returns the hosts for which a feature is off, in either form of the settings.
func (c *conversion) withoutFeature(config value.Map, feature string) []string {
	has := func(features value.Value) bool {
		return features == nil || slices.Contains(texts(features), feature) || slices.Contains(texts(features), "*")
	}
	byTarget := mapAt(config, "targets")
	if byTarget == nil {
		byTarget = mapAt(config, "features")
	}
	return slices.DeleteFunc(slices.Clone(c.Hosts), func(host string) bool {
		if byTarget == nil {
			return has(config.Get("features"))
		}
		return slices.ContainsFunc(byTarget, func(target value.Field) bool {
			return slices.Contains(c.hostsCalled(target.Key), host) && has(target.Value)
		})
	})
}

// rulesyncPage moves targets to the declaration, and names each host's section as dotpack does.
func (c *conversion) rulesyncPage(p *page) {
	p.hosts = c.targeted(p.fields.Get("targets"))
	p.fields = p.fields.Without("targets")
	for _, field := range p.fields {
		section, isSection := field.Value.(value.Map)
		hosts := c.hostsCalled(field.Key)
		switch {
		case !isSection || slices.Contains([]string{"metadata", "hooks", "tools", "mcpServers"}, field.Key):
		case hosts == nil:
			p.fields = p.fields.Without(field.Key)
			c.leave(p.location, "keep rulesync for that target",
				"the section %q is for no host of dotpack's, so it is dropped", field.Key)
		case hosts[0] != field.Key:
			p.fields = p.fields.Without(field.Key)
			for _, host := range hosts {
				p.fields = p.fields.With(host, withAll(mapAt(p.fields, host), section))
			}
		}
	}
}

// rulesyncSkill moves the canonical host's section to the top level, where it serves the other hosts too.
func (c *conversion) rulesyncSkill(p *page) {
	c.rulesyncPage(p)
	for _, host := range c.w.Registry.Hosts() {
		if section := mapAt(p.fields, host.Name); section != nil && host.Canonical {
			p.fields = withAll(p.fields.Without(host.Name), section)
		}
	}
}

func (c *conversion) rulesyncRule(p *page) {
	isRoot, dir := isOn(p.fields.Get("root")), textAt(p.fields, "agentsmd", "subprojectPath")
	if isOn(p.fields.Get("localRoot")) {
		p.kind = ""
		c.leave(p.location, "put it in the memory folder of an overlay that dotpack.local.cue declares",
			"is one person's rule, so it is not converted")
		return
	}
	p.fields = p.fields.Without("root", "localRoot", "agentsmd")
	c.rulesyncPage(p)
	if isRoot || dir != "" {
		p.kind, p.fields = schema.KindMemory, p.fields.Without("globs")
	}
	if !isRoot && dir != "" {
		p.fields = p.fields.With("dir", value.String(dir))
	}
}

func (c *conversion) rulesyncServers(location string, document value.Map) {
	all := servers{location: location, shared: mapAt(document, "mcpServers"), byHost: map[string]value.Map{}}
	for _, field := range document {
		own := mapAt(document, field.Key, "mcpServers")
		if host := c.host(field.Key); c.isHost(host) {
			all.byHost[host] = append(all.byHost[host], own...)
		} else if len(own) > 0 && field.Key != "mcpServers" {
			c.leave(location, "declare them under mcp if you want them",
				"the servers under %q are for none of the converted hosts", field.Key)
		}
	}
	c.addServers(all)
}

func (c *conversion) rulesyncHooks(location string, document value.Map) {
	for _, event := range mapAt(document, "hooks") {
		// A host's own hooks for an event replace the shared ones.
		var hosts []string
		for _, field := range document {
			if host := c.host(field.Key); c.isHost(host) && document.At(value.Path{field.Key, "hooks", event.Key}) != nil {
				hosts = sets.Without(sets.Without(c.allHosts(), c.othersThan(hosts)), []string{host})
			}
		}
		c.rulesyncEvent(source{from: location, hosts: hosts}, "", event)
	}
	for _, field := range document {
		for _, event := range mapAt(document, field.Key, "hooks") {
			if host := c.host(field.Key); c.isHost(host) {
				c.rulesyncEvent(source{from: location, hosts: []string{host}}, host+" ", event)
			} else {
				c.leave(location, "declare them under hooks if you want them",
					"the %s hooks under %q are for none of the converted hosts", event.Key, field.Key)
			}
		}
	}
	scripts := filepath.Join(filepath.Dir(location), "hooks")
	if c.exists(scripts) && strings.Contains(string(value.JSON(document)), ".rulesync/hooks/") {
		c.leave(scripts, "keep this folder, or move it and edit the converted hooks",
			"holds scripts that the converted hooks still run from here")
	}
}

func (c *conversion) rulesyncEvent(s source, prefix string, event value.Field) {
	name := event.Key
	if name == "beforeSubmitPrompt" {
		name = "UserPromptSubmit"
	}
	known := schema.Events()
	at := slices.IndexFunc(known, func(canonical string) bool { return strings.EqualFold(canonical, name) })
	if at < 0 {
		c.leave(s.from, "declare them under hooks, on the nearest event that `dotpack schema` lists",
			"the hooks on %q have no event in dotpack", event.Key)
		return
	}
	list, _ := event.Value.(value.List)
	var entries []value.Map
	for _, item := range list {
		entry, _ := item.(value.Map)
		// rulesync runs a command that starts with a dot from the project's root.
		command := textAt(entry, "command")
		isRelative := strings.HasPrefix(command, ".") && !strings.HasPrefix(command, ". ")
		if isRelative && !c.w.Root.User && entry.Get("args") == nil {
			entry = entry.With("command", value.String(projectRoot+strings.TrimPrefix(command, "./")))
		}
		if !isOff(entry.Get("enabled")) {
			entries = append(entries, entry.Without("enabled"))
		}
	}
	c.addHooks(s, prefix, known[at], entries)
}

// rulesyncRest lists the sources and settings that have no kind in dotpack.
func (c *conversion) rulesyncRest(root, configAt string, config value.Map) {
	for _, name := range []string{".rulesync/permissions.jsonc", ".rulesync/permissions.json"} {
		if location := filepath.Join(root, name); c.exists(location) {
			c.leave(location, "`dotpack import --permissions` takes the rules that rulesync generated from it",
				"is not converted")
		}
	}
	for _, name := range []string{".rulesync/.aiignore", ".rulesyncignore", ".rulesync/checks"} {
		if location := filepath.Join(root, name); c.exists(location) {
			c.leave(location, "what rulesync generated from it stays, and is yours to edit", "has no kind in dotpack")
		}
	}
	if location := filepath.Join(root, "rulesync.local.jsonc"); c.exists(location) {
		c.leave(location, "put its targets under hosts in dotpack.local.cue",
			"holds one person's settings, so it is not converted")
	}
	sources, _ := config.Get("sources").(value.List)
	for _, item := range sources {
		entry, _ := item.(value.Map)
		address := fetch.Redact(textAt(entry, "source"))
		if !strings.Contains(address, ":") {
			address = "github:" + address
		}
		fix := "check that entry"
		if command, ok := AddCommand(address); ok {
			fix = "declare it with `" + command + "`"
		}
		c.leave(configAt, fix, "the source %s is not fetched", address)
	}
	roots := slices.Concat(texts(config.Get("outputRoots")), texts(config.Get("baseDirs")))
	for _, dir := range sets.Without(roots, []string{".", "./"}) {
		c.leave(configAt, "give that folder a dotpack.cue of its own that declares the converted overlay",
			"the output root %q is not converted", dir)
	}
}
