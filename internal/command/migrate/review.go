package migrate

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// review finds the tool's generated output: what a forced apply would replace, and what any apply would leave
// beside its own.
func (c *conversion) review(o *pipeline.Inspection) {
	for _, conflict := range o.Conflicts {
		switch {
		case conflict.Cause != plan.NotOurs:
		case c.cleans:
			c.leave(c.w.Root.Abs(conflict.Path), handEditFix,
				"has a version of %s that its source does not give, so it may be a hand edit", conflict.Resource)
		default:
			c.TakeOver = append(c.TakeOver, conflict.Subject)
		}
	}
	c.w = c.w.With(c.Writes...) // what is cleaned away needs no mention
	view := c.w.View(c.w.FS, o.Resolved.Ledger)
	c.reviewMemory(view, o.Resolved)
	c.reviewFolders(view, o.Resolved.Wants)
	c.reviewHooks(view, o)
	if c.tool == dotagents {
		c.reviewDotagents()
	}
	ignore := c.w.Root.Abs(".gitignore")
	if _, _, isFound := c.ignoreBlock(c.textOf(ignore)); isFound && !c.w.Root.User {
		c.leave(ignore, "delete that block; to keep generated files out of git, declare output: \"ignore\"",
			"has a block of %s, which hides from git files that dotpack expects to be committed", c.tool)
	}
}

// places returns where the hosts read a kind in this scope.
func (c *conversion) places(k schema.Kind) []string {
	var places []string
	for _, name := range c.allHosts() {
		host, _ := c.w.Registry.Host(name)
		at := host.Locations[k]
		all := slices.Concat(at.Project, at.User, at.Local, at.Reads)
		if k == schema.KindMemory {
			all = slices.Concat(all, slices.Concat(host.Memory.Tiers...), slices.Concat(host.Memory.UserTiers...))
		}
		for _, place := range all {
			if strings.HasPrefix(place, "~/") == c.w.Root.User {
				places = append(places, host.Path(place, c.w.Root))
			}
		}
	}
	return sets.Union(places)
}

// mayBeInMemory reports whether some host has a kind's text in its memory file, as Codex has rules in AGENTS.md.
func (c *conversion) mayBeInMemory(k schema.Kind) bool {
	isMemory := func(host *adapters.Host) bool { return host.StoredAs(k) == schema.KindMemory }
	return slices.ContainsFunc(c.w.Registry.Hosts(), isMemory)
}

// memoryTexts returns the files that hosts always load, each with the texts of converted resources that it holds,
// whole or edited.
func (c *conversion) memoryTexts(view *workspace.View, resolved *resolve.Resolved) map[string][]string {
	byDir := map[string][]string{}
	for _, r := range resolved.Layers[0].Resources {
		if body := strings.TrimSpace(r.Body); c.isConverted(r.ID()) && body != "" && c.mayBeInMemory(r.Kind) {
			for _, dir := range sets.Union([]string{r.Dir, ""}) { // some hosts get all texts in one file
				byDir[dir] = append(byDir[dir], body)
			}
		}
	}
	places := c.places(schema.KindMemory)
	for _, name := range c.allHosts() {
		host, _ := c.w.Registry.Host(name)
		// A setting or an import may bring in further files.
		places = append(places, host.AlwaysOn(c.w.Scope, c.w.Root, view, view.IsPresent)...)
	}
	found := map[string][]string{}
	for dir, bodies := range byDir {
		for _, place := range sets.Union(places) {
			name := path.Join(dir, place)
			holdsMost := mostOf(view.Text(name))
			for _, body := range bodies {
				if holdsMost(body) && !view.IsGenerated(c.w.Root.Abs(name)) {
					found[name] = append(found[name], body)
				}
			}
		}
	}
	return found
}

// mostOf returns a test of whether content has all of a body, or whole lines that are more than half of it.
func mostOf(content string) func(body string) bool {
	lines := map[string]bool{}
	for line := range strings.SplitSeq(content, "\n") {
		lines[line] = true
	}
	return func(body string) bool {
		missing := 0
		for line := range strings.SplitSeq(body, "\n") {
			if !lines[line] {
				missing += len(line) + 1
			}
			if 2*missing >= len(body) {
				return strings.Contains(content, body)
			}
		}
		return true
	}
}

// leaveOutput reports what the tool generated and an apply would not replace. After cleaning, that may be an edit.
func (c *conversion) leaveOutput(name, fix, format string, args ...any) {
	if c.cleans {
		fix = handEditFix
	}
	c.leave(c.w.Root.Abs(name), fix, format, args...)
}

func (c *conversion) reviewMemory(view *workspace.View, resolved *resolve.Resolved) {
	for _, name := range slices.Sorted(maps.Keys(c.memoryTexts(view, resolved))) {
		c.leaveOutput(name, "delete it before `dotpack apply`, unless you wrote a part of it yourself",
			"holds text that %s generated, which dotpack would leave beside its own, so that hosts read it twice", c.tool)
	}
}

// reviewFolders finds copies of the converted resources in places that hosts read and dotpack does not write.
func (c *conversion) reviewFolders(view *workspace.View, wants []state.Want) {
	wanted := map[string]bool{}
	for i := range wants {
		for name := wants[i].Path; !wanted[name] && strings.Contains(name, "/"); name = path.Dir(name) {
			wanted[name] = true
		}
	}
	for _, info := range kind.All() {
		if info.Shape != kind.Tree && info.Shape != kind.Page {
			continue
		}
		for _, folder := range c.places(info.Kind) {
			entries, _ := c.w.FS.ReadDir(c.w.Root.Abs(view.Real(folder)))
			var copies []string
			for _, entry := range entries {
				stem, _, _ := strings.Cut(entry.Name(), ".")
				name := folder + "/" + entry.Name()
				isCopy := c.isConverted(schema.NewID(info.Kind, stem)) ||
					info.Kind == schema.KindRule && c.isConverted(schema.NewID(schema.KindMemory, stem))
				if isCopy && holdsFile(c.w.FS, c.w.Root.Abs(name)) && !wanted[name] && !wanted[view.Real(name)] {
					copies = append(copies, entry.Name())
				}
			}
			if copies != nil {
				c.leaveOutput(folder, "delete them, unless they are your own work",
					"holds copies that %s generated, which dotpack would leave beside its own: %s", c.tool, text.Some(copies, 4))
			}
		}
	}
}

// reviewHooks finds lists that hold a hook which dotpack would add again in its own form.
func (c *conversion) reviewHooks(view *workspace.View, o *pipeline.Inspection) {
	commands := map[schema.ID][]schema.Hook{}
	for _, r := range o.Resolved.Layers[0].Resources {
		commands[r.ID()] = r.Hooks
	}
	for _, folder := range c.places(schema.KindHook) {
		entries, _ := c.w.FS.ReadDir(c.w.Root.Abs(view.Real(folder))) // most places are files
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), c.tool) {
				c.leaveOutput(folder+"/"+entry.Name(), "delete it before `dotpack apply`",
					"holds hooks that %s generated, which would run beside dotpack's", c.tool)
			}
		}
	}
	twice := map[string][]string{}
	for _, change := range o.Changes {
		if change.Action != plan.Create || change.Key == nil || !c.isConverted(change.Resource) {
			continue
		}
		if slices.ContainsFunc(commands[change.Resource], func(hook schema.Hook) bool {
			command := strings.TrimPrefix(hook.Command, projectRoot)
			endsInIt := func(v value.Value) bool { return strings.HasSuffix(pick.Text(v), command) }
			return command != "" && pick.Any(view.Document(change.Path).At(change.Key), endsInIt)
		}) {
			twice[change.Path] = append(twice[change.Path], change.Key.String())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(twice)) {
		c.leaveOutput(name, "delete them before `dotpack apply`",
			"holds hooks that %s generated, which would run beside dotpack's: %s", c.tool,
			text.Some(sets.Union(twice[name]), 4))
	}
}
