package overlay

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// declaredName takes the place of an overlay's name in the ids of a declaration's own permissions and settings.
const declaredName = "declared"

// declaredEntries returns what overlay.cue declares, as candidates that need no parsing.
func (l *loader) declaredEntries() []*candidate {
	if l.CUE == nil {
		return nil
	}
	l.checkHostsOfDependencies()
	var candidates []*candidate
	for _, r := range l.CUE.Inline {
		r.Overlay, r.Rank = l.Name, l.Rank
		if isNamedByOverlay(&r) {
			r.Name = l.Name + strings.TrimPrefix(r.Name, declaredName)
			if l.Name == declaredName {
				l.fail(problem(l.at(), "give the overlay another name",
					"an overlay with permissions or settings cannot be called %q, as the declaration's own are", l.Name))
			}
		}
		c := &candidate{kind: r.Kind, file: l.tree.child(l.tree.root, cueFile), name: r.Name, isEntry: true}
		l.keepKnownHosts(c, &r)
		c.Resources, candidates = []*schema.Resource{&r}, append(candidates, c)
	}
	return candidates
}

func isNamedByOverlay(r *schema.Resource) bool { return r.Permissions != nil || r.Settings != nil }

// refuseFolderVariable reports [Variable] in rules and settings. They reach a host as they are written, so a denial
// would match nothing, and a command would run a file outside the overlay.
func (l *loader) refuseFolderVariable() {
	hasVariable := func(content string) bool { return usesOf(content, overlayVariables...) != nil }
	for _, it := range l.items {
		if !isNamedByOverlay(it.Resource) {
			continue
		}
		for _, field := range resource.PartsOf(it.Resource).Entries[0] {
			if !anyString(field.Value, hasVariable) {
				continue
			}
			at := it.Source
			if it.Locate != nil {
				at = it.Locate(field.Key)
			}
			l.fail(problem(at, "write the path out, or name a program on PATH; a project can also patch or exclude it",
				"%s of %s holds %s, which is not replaced in rules and settings", field.Key, it.ID(), Variable))
		}
	}
}

// keepKnownHosts gives a candidate its entry's own hosts, and drops the fields of hosts that do not exist here.
func (l *loader) keepKnownHosts(c *candidate, r *schema.Resource) {
	if r.Hosts != nil {
		c.hosts = append([]string{}, l.in.expand(l.knownHosts(r.Hosts, r.Source))...)
	}
	named := slices.Sorted(maps.Keys(r.HostFields))
	for _, unknown := range sets.Without(named, l.knownHosts(named, r.Source)) {
		delete(r.HostFields, unknown)
	}
}

func (l *loader) checkHostsOfDependencies() {
	for _, dependency := range l.CUE.Overlays {
		l.knownHosts(dependency.Hosts, l.CUE.Locate("overlays", dependency.Name, "hosts"))
		for _, glob := range slices.Sorted(maps.Keys(dependency.Except)) {
			l.knownHosts(dependency.Except[glob], l.CUE.Locate("overlays", dependency.Name, "except", glob))
		}
	}
}

// knownHosts returns the names that are of hosts or umbrellas, and reports the others. A git source may be
// written for a later dotpack, or for a host that other projects define.
func (l *loader) knownHosts(names []string, at diag.Position) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		if l.in.HostNames == nil || len(sets.Among(l.in.expand([]string{name}), l.in.HostNames)) > 0 {
			return false
		}
		fix := text.Suggest(name, l.in.HostNames, "write a name that `dotpack hosts` lists, or define it in .agents/hosts")
		if l.Remote {
			l.warn(at, "upgrade dotpack, or report it to the overlay's authors",
				"this dotpack has no host %q, so what the overlay %q has for it is passed over", name, l.Name)
		} else {
			l.fail(problem(at, fix, "unknown host %q", name))
		}
		return true
	})
}

// limit returns those of the hosts that the item itself is for.
func (it *item) limit(hosts []string) []string {
	if it.from.hosts == nil {
		return hosts
	}
	return sets.Among(hosts, it.from.hosts)
}

// prefixed returns the name to install the item under. One that is made of its overlay's name takes no prefix.
func (it *item) prefixed(prefix string) string {
	if isNamedByOverlay(it.Resource) {
		return it.given
	}
	return prefix + it.given
}

// serverInTool finds the server's name, and what ends it, where a rule or a matcher names a server's tools.
var serverInTool = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bmcp__([\w-]+?)(__|[^\w-]|$)`)
})

// followPrefixedServers keeps the resources of an overlay with an overlay.cue aimed at its own servers, which
// a prefix renames. A denial would otherwise hold for no tool.
func (l *loader) followPrefixedServers(items []*item) {
	if l.CUE == nil || l.declared.Prefix == "" {
		return
	}
	renamed := map[string]string{}
	for _, it := range items {
		if it.Server != nil {
			renamed[kind.InToolName(it.Name)] = kind.InToolName(it.prefixed(l.declared.Prefix))
		}
	}
	rename := func(content string) string {
		return serverInTool().ReplaceAllStringFunc(content, func(match string) string {
			parts := serverInTool().FindStringSubmatch(match)
			return "mcp__" + cmp.Or(renamed[parts[1]], parts[1]) + parts[2]
		})
	}
	for _, it := range items {
		if hasText(it.Resource) {
			l.fail(resource.RenameTools(it.Resource, rename))
		}
		for i, hook := range it.Hooks {
			it.Hooks[i].Matcher = rename(hook.Matcher)
			if rule := hook.Condition(); strings.HasPrefix(rule, "mcp__") {
				it.Hooks[i].Extra = hook.Extra.With("if", value.String(rename(rule)))
			}
		}
		if p := it.Permissions; p != nil {
			for _, rules := range [][]string{p.Deny, p.Ask, p.Allow} {
				for i, rule := range rules {
					if strings.HasPrefix(rule, "mcp__") {
						rules[i] = rename(rule)
					}
				}
			}
		}
	}
}

// refuseCopiesOfEntries breaks each item that has the id of an entry of overlay.cue. Telling the two apart by new
// names would change an id that the file's locked, or a declaration's patch, may spell out.
func refuseCopiesOfEntries(items []*item) {
	entries := map[schema.ID]*item{}
	for _, it := range items {
		if it.from.isEntry {
			entries[it.ID()] = it
		}
	}
	for _, it := range items {
		if entry := entries[it.ID()]; entry != nil && entry != it && !it.onlyProblems {
			it.onlyProblems, it.broken = true, problem(it.Source, "rename or remove one of them",
				"%s in %s is also defined on line %d of %s", it.ID(), path.Base(it.from.path()), entry.Source.Line, cueFile)
		}
	}
}
