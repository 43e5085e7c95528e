package overlay

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// require resolves the requires of the last overlay of chain, depth first.
func (g *gatherer) require(chain []*loader, done map[*loader]bool) {
	l := chain[len(chain)-1]
	if done[l] || l.awaitsCUE {
		return
	}
	for _, name := range l.manifest.requires {
		if slices.ContainsFunc(l.dependencies(), func(entry schema.Overlay) bool { return entry.Name == name }) {
			continue // overlay.cue says where it is
		}
		required, err := g.lookup(chain, name)
		if err == nil && required.Via == "" {
			if l.suppliers == nil {
				l.suppliers = map[string]*loader{}
			}
			l.suppliers[name] = required
		}
		switch {
		case err != nil:
			g.errs = append(g.errs, err)
		case slices.Contains(chain, required):
			g.errs = append(g.errs, problem(l.manifest.at("requires"), "remove one of these requirements",
				"overlays require one another in a cycle: %s", describeChain(namesOf(chain), required.Name)))
		case !slices.Contains(l.Requires, required.Name):
			l.Requires = append(l.Requires, required.Name)
			g.require(append(chain, required), done)
		}
	}
	done[l] = true
}

func namesOf(chain []*loader) []string {
	names := make([]string, len(chain))
	for i, l := range chain {
		names[i] = l.Name
	}
	return names
}

func describeChain(chain []string, last string) string {
	return strings.Join(chain, " -> ") + " -> " + last
}

func (g *gatherer) declaredAs(name string) *loader {
	return g.find(func(l *loader) bool { return l.Name == name })
}

// named returns the overlay that has a name so far, or nil.
func (g *gatherer) named(name string) *loader { return cmp.Or(g.pulled[name], g.declaredAs(name)) }

func (g *gatherer) isDisabled(name string) bool {
	return slices.ContainsFunc(g.in.Config.Overlays, func(d schema.Overlay) bool { return d.Name == name && !d.Enabled })
}

func (g *gatherer) find(matches func(*loader) bool) *loader {
	if i := slices.IndexFunc(g.declared, matches); i >= 0 {
		return g.declared[i]
	}
	return nil
}

// lookup finds what the last overlay of chain means by name: a declared overlay, else a sibling.
func (g *gatherer) lookup(chain []*loader, name string) (*loader, error) {
	l := chain[len(chain)-1]
	at := l.manifest.at("requires")
	if declared := g.declaredAs(name); declared != nil {
		return declared, nil
	}
	if g.isDisabled(name) {
		return nil, problem(at, "enable it, or disable "+chain[0].chain[0]+" too",
			"the required overlay %q is disabled: %s", name, describeChain(namesOf(chain), name))
	}
	dir, siblings := l.sibling(name)
	if declared := cmp.Or(
		g.find(func(d *loader) bool { return dir != "" && d.Dir == dir }),
		g.find(func(d *loader) bool { return d.Rank.Name == name && d != l }),
	); declared != nil {
		return declared, nil
	}
	if known := g.pulled[name]; known != nil && known.Dependency != nil && (dir == "" || known.Unavailable) {
		return known, nil
	}
	if dir == "" {
		siblings = slices.Clone(siblings)
		for _, declared := range g.declared {
			siblings = append(siblings, declared.Name)
		}
		return nil, problem(at, text.Suggest(name, siblings, "declare an overlay of that name, or remove it from requires"),
			"the required overlay %q is neither declared nor a folder beside %q: %s", name, l.Name,
			describeChain(namesOf(chain), name))
	}
	return g.pull(chain, name, dir)
}

// sibling returns the folder called name beside the overlay, if there is one, and the names of all that are there.
func (l *loader) sibling(name string) (dir string, all []string) {
	if l.isTop() {
		return "", nil
	}
	parent := filepath.Dir(l.Dir)
	all = l.in.folders(parent)
	if _, found := slices.BinarySearch(all, name); found && !isNeverRead(name) {
		dir = filepath.Join(parent, name)
	}
	if dir != "" && l.in.isCopy(dir, name) {
		return "", nil
	}
	return dir, all
}

// isCopy reports whether dir is only the installed copy of an overlay called name.
func (in *Input) isCopy(dir, name string) bool {
	l := &loader{in: in, Overlay: Overlay{Name: name, Dir: dir, Root: dir}}
	if in.Output.Generated == nil || !l.isAt(filepath.Join(in.Output.Store, copiesFolder, name)) {
		return false
	}
	var err error
	l.tree, err = newTree(l)
	return err == nil && l.tree.find(manifestFile) == nil && len(l.tree.filesToCopy(l.tree.root)) == 0
}

// openSibling opens a folder that the overlay requires.
func (l *loader) openSibling(name, dir string) (*loader, error) {
	sibling := &loader{in: l.in, declared: schema.Overlay{Name: name, Setup: true}}
	sibling.Name, sibling.Via, sibling.Remote = name, cmp.Or(l.Via, l.Name), l.Remote
	sibling.chain, sibling.owner, sibling.bridge = append(slices.Clone(l.chain), name), l.owner, schema.BridgeOff
	source := l.Root
	if !disk.Within(source, dir) {
		source = dir
	}
	return sibling, sibling.open(source, dir)
}

func (g *gatherer) pull(chain []*loader, name, dir string) (*loader, error) {
	known := g.pulled[name]
	if known != nil && known.Dir == dir {
		return known, nil
	}
	l, err := chain[len(chain)-1].openSibling(name, dir)
	if err != nil {
		return nil, err
	}
	if known == nil {
		g.pulled[name], l.awaitsCUE = l, l.tree.child(l.tree.root, cueFile) != nil
		return l, nil
	}
	// Two overlays of one repository may be pinned at commits that agree on what they both require.
	if ours, theirs := l.contentHash(), known.contentHash(); ours != theirs {
		return nil, problem(l.at(), "declare an overlay of that name to choose one",
			"%q and %q pull in different overlays called %q", known.Via, l.Via, name)
	}
	return known, nil
}
