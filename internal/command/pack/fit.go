package pack

import (
	"cmp"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// rootMark stands for the pack's folder while a hook or a server is rendered, so that the renderer does not take it
// for an environment variable. It is absolute and has a space, as that folder may.
const rootMark = "/root of the pack"

// obstacle says why the format cannot have a resource, or returns "".
func (p *packer) obstacle(r *schema.Resource) string {
	switch {
	case p.format.Place(kind.Of(r.Kind)) == "":
		return "kind " + string(r.Kind) + ", for which the format has no place"
	case len(r.Globs) > 0 || r.Activation != schema.ActivationAlways || r.Dir != "":
		return "text that does not always apply"
	case r.Server != nil && p.format.Style == plugin.Portable:
		return p.portableObstacle(r.Server)
	case r.Kind != schema.KindAgent || p.format.Style != plugin.Canonical:
		return ""
	}
	written := slices.Concat(r.HostFields[p.host.Name], r.Fields)
	for _, key := range plugin.Confine(r) {
		restricts := func(f adapters.Field) bool {
			return f.Name == key && slices.ContainsFunc(pick.Texts(f.Restricts), func(limit string) bool {
				return strings.Contains(string(value.JSON(written.Get(key))), limit)
			})
		}
		if slices.ContainsFunc(p.host.Agents.Fields, restricts) {
			return "field " + key + ", which limits the agent and which a plugin may not set"
		}
		p.lose(r.ID(), adapters.LossField, "field "+key)
	}
	return ""
}

// portableObstacle says for what a client of Agent Plugins would skip a server, or start it in another way.
func (p *packer) portableObstacle(s *schema.Server) string {
	inPack := func(name string) bool { return strings.HasPrefix(name+"/", overlay.Variable+"/") }
	cwd := pick.Text(s.Extra.Get("cwd"))
	switch {
	case strings.Contains(string(value.JSON(resource.ServerEntry(&schema.Resource{Server: s}))), kind.ProjectVariable):
		return "a path in the project"
	case strings.Contains(s.Command, "/") && !inPack(s.Command), cwd != "" && !inPack(cwd):
		return "a command or a cwd outside the plugin"
	case s.URL == "":
		return ""
	}
	if u, err := url.Parse(s.URL); err == nil && u.User == nil && u.Fragment == "" {
		address, _ := netip.ParseAddr(u.Hostname())
		if u.Scheme == "https" || u.Hostname() == "localhost" || address.IsLoopback() {
			return ""
		}
	}
	return "an address that is not plain HTTPS"
}

// anchor makes a resource reach the pack's files.
func (p *packer) anchor(r *schema.Resource) error {
	installed, isPortable := p.set.Overlays[0].Installed, p.format.Style == plugin.Portable
	// A script of a plugin may look for its folder in the environment.
	ownRoot := rootMark + strings.TrimPrefix(r.PluginRoot, installed)
	needsRoot := r.PluginRoot != "" && (ownRoot != rootMark || p.format.Style != plugin.Canonical)
	r.Installed, r.PluginRoot = "", ""
	for i := range r.Hooks {
		hook := &r.Hooks[i]
		// With the bridge asked for and absent, the renderer names each hook that gets another host's input.
		hook.Bridge = schema.BridgeAuto
		hook.Command = shell.Replace(hook.Command,
			shell.Variable{Name: strings.Trim(overlay.Variable, "${}"), Expansion: rootMark, Textual: true})
		if needsRoot && hook.Command != "" {
			hook.Command = "export " + plugin.RootVariable + `="` + shell.Escape(ownRoot) + `"; ` + hook.Command
		}
	}
	if s := r.Server; s != nil && s.Command != "" {
		if needsRoot {
			env := map[string]string{plugin.RootVariable: ownRoot}
			maps.Copy(env, s.Env)
			s.Env = env
		}
		if isPortable {
			s.Command = strings.Replace(s.Command, overlay.Variable, ".", 1)
			delete(s.Env, "PLUGIN_ROOT") // the client sets it, and refuses an entry that does
			if s.Extra.Get("cwd") == nil {
				p.lose(r.ID(), adapters.LossFeature, "starting in the project, since it starts in the plugin's folder")
			}
		}
	}
	for i := range r.Files {
		if file := &r.Files[i]; strings.Contains(string(file.Data), installed) {
			root := "../.." + strings.Repeat("/..", strings.Count(file.Path, "/"))
			if i == 0 && !isPortable { // a host fills in the variable only in SKILL.md
				root = p.format.Root()
			}
			file.Data, file.Hash = []byte(strings.ReplaceAll(string(file.Data), installed, root)), ""
		}
	}
	root := p.format.Root()
	pairs := []string{overlay.Variable, root}
	switch info := kind.Of(r.Kind); {
	case info.Runs:
		pairs[1] = rootMark
	case p.format.Style == plugin.Extension && r.Kind != schema.KindAgent:
		// Its host fills in no variable in commands and context.
		folder := p.format.InHome(p.Name)
		pairs = []string{`"` + overlay.Variable, `"$HOME` + folder, overlay.Variable, "~" + folder}
		if info.PluginKey == "" { // an import in context starts at its file
			pairs = append(pairs, "@"+overlay.Variable, "@.")
		}
	}
	return resource.MapStrings(r, strings.NewReplacer(pairs...).Replace)
}

// scopeNames gives the servers' tools, and the agents in matchers, the names that they have inside a plugin.
func (p *packer) scopeNames(resources []*schema.Resource) error {
	var servers, agents []string
	for _, r := range resources {
		if r.Server != nil {
			servers = append(servers, kind.InToolName(r.Name))
		} else if r.Kind == schema.KindAgent {
			agents = append(agents, r.Name)
		}
	}
	rename := func(text string) string { return text }
	if servers != nil {
		tool := regexp.MustCompile(`\bmcp__(` + strings.Join(servers, "|") + `)(__|[^\w-]|$)`)
		rename = func(text string) string { return tool.ReplaceAllString(text, plugin.ScopedTool+p.Name+"_$1$2") }
	}
	for _, r := range resources {
		for i := range r.Hooks {
			hook := &r.Hooks[i]
			choices := strings.Split(rename(hook.Matcher), "|")
			for n, choice := range choices {
				if strings.HasPrefix(hook.Event, "Subagent") && slices.Contains(agents, choice) {
					choices[n] = p.Name + ":" + choice
				}
			}
			hook.Matcher = strings.Join(choices, "|")
			if servers != nil && (strings.Contains(hook.Matcher, "mcp__(") || p.scriptsHave(r, rename)) {
				p.lose(r.ID(), cmp.Or(guardCode(r), adapters.LossName),
					"a test for a server's tool, whose name starts with "+plugin.ScopedTool+p.Name+"_ in a plugin")
			}
		}
		if err := resource.RenameTools(r, rename); err != nil {
			return err
		}
	}
	return nil
}

// scriptsHave reports whether a file that a hook names has text that rename would change.
func (p *packer) scriptsHave(r *schema.Resource, rename func(string) string) bool {
	for _, want := range p.set.Files {
		names := func(hook schema.Hook) bool { return strings.Contains(hook.Command, want.File.Path) }
		if slices.ContainsFunc(r.Hooks, names) && rename(string(want.File.Data)) != string(want.File.Data) {
			return true
		}
	}
	return false
}

// guardCode returns [adapters.LossGuard] for a resource that is there to stop something, and else nothing.
func guardCode(r *schema.Resource) adapters.LossCode {
	if r.Permissions != nil && len(r.Permissions.Deny)+len(r.Permissions.Ask) > 0 ||
		slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool { return slices.Contains(kind.GuardEvents, hook.Event) }) {
		return adapters.LossGuard
	}
	return ""
}
