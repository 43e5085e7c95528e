package migrate

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func (c *conversion) rulerDir() string {
	if c.w.Root.User {
		return filepath.Join(cmp.Or(c.w.Getenv("XDG_CONFIG_HOME"), filepath.Join(c.w.Home, ".config")), "ruler")
	}
	return filepath.Join(c.w.Root.Dir, ".ruler")
}

func fromRuler(c *conversion) error {
	dir := c.rulerDir()
	if !c.exists(dir) {
		return c.nothingIn(dir)
	}
	config, configAt, configErr := c.settings(dir, "ruler.toml")
	legacy, legacyAt, legacyErr := c.settings(dir, "mcp.json")
	if err := errors.Join(configErr, legacyErr); err != nil {
		return err
	}
	if err := c.rulerHosts(configAt, config); err != nil {
		return err
	}
	c.rulerRules(dir, "")
	if isOn(config.Get("nested")) && !c.w.Root.User {
		c.rulerNested()
	}
	skills, agents := filepath.Join(dir, "skills"), filepath.Join(dir, "agents")
	enabled := func(feature string) value.Value { return config.At(value.Path{feature, "enabled"}) }
	if c.isEnabled(skills, !isOff(enabled("skills"))) {
		c.addSkills(skills, func(*page) {})
	}
	if c.isEnabled(agents, isOn(enabled("agents")) || isOn(enabled("subagents"))) {
		c.addPages(agents, schema.KindAgent, c.rulerAgent)
	}
	if c.isEnabled(configAt, !isOff(enabled("mcp"))) {
		all := servers{location: configAt, shared: mapAt(config, "mcp_servers"), byHost: map[string]value.Map{}}
		for _, agent := range mapAt(config, "agents") {
			if host := c.host(agent.Key); c.isHost(host) {
				all.byHost[host] = mapAt(config, "agents", agent.Key, "mcp_servers")
				if isOff(config.At(value.Path{"agents", agent.Key, "mcp", "enabled"})) {
					c.featureOff = append(c.featureOff, host)
				}
			}
		}
		isReplaced := func(server value.Field) bool { return all.shared.Get(server.Key) != nil }
		older := slices.DeleteFunc(slices.Clone(mapAt(legacy, "mcpServers")), isReplaced)
		if len(all.shared) == 0 && len(older) > 0 {
			all.location = legacyAt
		}
		all.shared = slices.Concat(all.shared, older)
		c.addServers(all)
	}
	return nil
}

func (c *conversion) isEnabled(location string, enabled bool) bool {
	if !enabled && c.exists(location) {
		c.leave(location, "switch it on in ruler.toml, and run this again",
			"has a feature that ruler.toml leaves off, which is not converted")
	}
	return enabled
}

// rulerHosts follows ruler: an agent's own switch beats default_agents, whose names may be parts of an agent's.
func (c *conversion) rulerHosts(location string, config value.Map) error {
	targets := texts(config.Get("default_agents"))
	for i, target := range targets {
		differs := func(host string) bool { return !strings.HasPrefix(host, strings.ToLower(target)) }
		matches := slices.DeleteFunc(slices.Clone(c.reader.HostNames), differs)
		if c.host(target) == "" && len(matches) == 1 {
			targets[i] = matches[0]
		}
	}
	if len(targets) == 0 {
		targets = []string{everyHost}
	}
	var off []string
	for _, agent := range mapAt(config, "agents") {
		settings, host := mapAt(config, "agents", agent.Key), c.host(agent.Key)
		if isOn(settings.Get("enabled")) {
			targets = append(targets, agent.Key)
		} else if isOff(settings.Get("enabled")) {
			off = append(off, host)
		}
		isOutputPath := func(setting value.Field) bool { return strings.HasPrefix(setting.Key, "output_path") }
		if host != "" && slices.ContainsFunc(settings, isOutputPath) {
			c.leave(location, "`dotpack hosts` shows where dotpack writes",
				"the output paths of %q are not converted", agent.Key)
		}
	}
	err := c.setHosts(location, targets)
	if kept := sets.Without(c.Hosts, off); len(kept) > 0 {
		c.Hosts = kept
	}
	return err
}

// rulerRules converts the files that ruler joins. The one that it puts first is memory, and so is all of a subfolder's.
func (c *conversion) rulerRules(dir, subfolder string) {
	primary := "AGENTS.md"
	if !c.exists(filepath.Join(dir, primary)) {
		primary = "instructions.md"
	}
	holdsNoRules := func(name string) bool { return name == "skills" || name == "agents" || isHidden(name) }
	for _, file := range c.walk(dir, holdsNoRules) {
		if path.Ext(file.name) != ".md" || isHidden(file.name) {
			continue
		}
		p := page{found: file, kind: schema.KindRule}
		if file.name == primary || subfolder != "" || strings.EqualFold(path.Base(file.name), "README.md") {
			p.kind, p.name = schema.KindMemory, path.Join(subfolder, strings.ToLower(file.name))
		}
		c.addPage(p, func(p *page) {
			if subfolder != "" {
				p.fields = p.fields.With("dir", value.String(subfolder))
			}
		})
	}
}

func (c *conversion) rulerNested() {
	var visit func(subfolder string)
	visit = func(subfolder string) {
		dir := filepath.Join(c.w.Root.Dir, subfolder)
		if subfolder != "" && c.exists(filepath.Join(dir, ".git")) {
			return
		}
		entries, _ := c.w.FS.ReadDir(dir) // a folder that cannot be listed gave ruler nothing either
		for _, entry := range entries {
			switch name := entry.Name(); {
			case !entry.IsDir():
			case name == ".ruler" && subfolder != "":
				c.rulerRules(filepath.Join(dir, name), subfolder)
				for _, rest := range []string{"ruler.toml", "mcp.json", "skills", "agents"} {
					if location := filepath.Join(dir, name, rest); c.exists(location) {
						c.leave(location, "give that folder a dotpack.cue of its own, and convert it there",
							"belongs to a subfolder, of which only the rules are converted")
					}
				}
			case !isHidden(name) && name != "node_modules":
				visit(path.Join(subfolder, name))
			}
		}
	}
	visit("")
}

// rulerAgent keeps a read-only agent read-only on the hosts that have a sandbox for it.
func (c *conversion) rulerAgent(p *page) {
	if background := p.fields.Get("is_background"); background != nil {
		p.fields = p.fields.Without("is_background").With("background", background)
	}
	if !isOn(p.fields.Get("readonly")) {
		return
	}
	p.fields = p.fields.Without("readonly")
	limits := value.Map{{Key: "readonly", Value: value.Bool(true)}, pick.TextField("sandbox_mode", "read-only")}
	var unlimited []string
	for _, host := range c.w.Registry.Hosts() {
		for _, limit := range limits {
			if slices.ContainsFunc(host.Agents.Fields, func(field adapters.Field) bool { return field.Name == limit.Key }) {
				p.fields = p.fields.With(host.Name, value.Map{limit})
			}
		}
		if p.fields.Get(host.Name) == nil && c.isHost(host.Name) {
			unlimited = append(unlimited, host.Name)
		}
	}
	if unlimited != nil && p.fields.Get("tools") == nil {
		c.leave(p.location, "list its tools in the converted agent",
			"readonly does not hold it back on %s, as it did not under ruler", strings.Join(unlimited, ", "))
	}
}
