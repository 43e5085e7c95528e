package adapters

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// guide leads hosts to the files that get a block, and keeps those files from hiding others.
type guide struct {
	*renderer
	out *Output
	// readers has, by each file that gets a block, the hosts that the block is meant for.
	readers map[string]map[string]bool
	// pointers has, by each file that gets imports, the files that they name.
	pointers map[string][]string
}

// leadToMemory adds pointers and warnings for the sections among the wants.
func (r *renderer) leadToMemory(out *Output) []sighting {
	g := guide{renderer: r, out: out, readers: map[string]map[string]bool{}, pointers: map[string][]string{}}
	for i := range out.Wants {
		if want := &out.Wants[i]; want.Form == state.FormSection {
			if g.readers[want.Path] == nil {
				g.readers[want.Path] = map[string]bool{}
			}
			for _, host := range want.Hosts {
				g.readers[want.Path][host] = true
			}
		}
	}
	files := slices.Sorted(maps.Keys(g.readers))
	for _, t := range r.targets {
		for _, file := range files {
			if g.readers[file][t.Name] {
				g.lead(t, file)
			}
		}
	}
	loaders := map[string][]*target{}
	for _, t := range r.targets {
		for _, file := range files {
			if g.review(t, file) {
				loaders[file] = append(loaders[file], t)
			}
		}
	}
	return g.strays(loaders)
}

// dirOf returns the project folder whose memory a file is.
func (g *guide) dirOf(t *target, file string) string {
	if g.Scope == schema.ScopeUser || file == t.spots[schema.KindMemory].Path {
		return ""
	}
	return path.Dir(file)
}

// lead makes a target load file.
func (g *guide) lead(t *target, file string) {
	dir := g.dirOf(t, file)
	tiers := t.tiers(g.Scope, g.Root, dir)
	switch {
	case g.Scope == schema.ScopeUser:
	case g.Scope == schema.ScopeLocal && tierOf(tiers, file) < 0:
		g.listExtra(t, file)
	case g.Scope == schema.ScopeLocal:
		g.point(t, file, g.hiddenBy(tiers, file)...)
	case t.Memory.Pointer == "" || g.reaches(tiers[0], file) || g.listName(t):
	case !g.fallsBack(t, dir):
		g.point(t, g.pointerOf(t, tiers, dir), file)
		if step := (Step{t.Name, schema.KindMemory, t.Memory.PointerStep}); step.Text != "" && !slices.Contains(g.out.Steps, step) {
			g.out.Steps = append(g.out.Steps, step)
		}
	// A folder's memory would arrive twice, by the fallback and by the import. A link may lead to a source.
	case dir == "" && g.View.Real(t.Memory.Spare) == t.Memory.Spare:
		g.point(t, t.Memory.Spare, file)
	}
}

// fallsBack reports whether a target finds a folder's memory by itself, for want of files of its own there or above.
func (g *guide) fallsBack(t *target, dir string) bool {
	for ; t.Memory.Spare != "" && !slices.ContainsFunc(t.tiers(g.Scope, g.Root, dir)[0], g.has); dir = path.Dir(dir) {
		if path.Clean(dir) == "." {
			return true
		}
	}
	return false
}

// reaches reports whether one of the user's files is file by a link, or imports it.
func (g *guide) reaches(own []string, file string) bool {
	return slices.ContainsFunc(own, func(other string) bool {
		return g.counts(other) && (g.View.Real(other) == g.View.Real(file) || g.imports(other, file))
	})
}

// counts is false for a personal file in the project scope, whose plan must be the same for everyone.
func (g *guide) counts(file string) bool {
	return g.Scope != schema.ScopeProject || !slices.ContainsFunc(g.targets, func(t *target) bool {
		return slices.Contains(t.Locations[schema.KindMemory].Local, path.Base(file))
	})
}

func (g *guide) has(file string) bool { return g.counts(file) && g.present(file) }

// pointerOf returns the file to import from. An import is relative, so it goes to where a link leads.
func (g *guide) pointerOf(t *target, tiers [][]string, dir string) string {
	pointer := path.Join(dir, t.Memory.Pointer)
	for _, other := range tiers[0] {
		if other != pointer && g.View.Real(other) == other && g.View.Real(pointer) == other {
			return other
		}
	}
	return pointer
}

// listName names the memory file in the host's setting, unless that is a single name, which is the user's.
func (g *guide) listName(t *target) bool {
	setting := t.Memory.FileNames
	if setting.Path == "" {
		return false
	}
	if name, isText := g.View.Document(setting.Path).At(setting.Key).(value.String); isText {
		return name == memoryFile
	}
	g.out.Wants = append(g.out.Wants, state.Want{Claim: hostClaim(t, state.FormElement, setting), Value: value.String(memoryFile)})
	return true
}

// listExtra names a file in the host's list of further files, if it has one.
func (g *guide) listExtra(t *target, file string) bool {
	config := t.spots[schema.KindServer].Path
	if t.Memory.Extra == nil || config == "" || strings.HasPrefix(file, "$") {
		return false
	}
	g.out.Wants = append(g.out.Wants, state.Want{Claim: hostClaim(t, state.FormElement, Place{config, t.Memory.Extra}), Value: value.String(file)})
	return true
}

// hiddenBy returns the files that a host loads today, and would not once file is there.
func (g *guide) hiddenBy(tiers [][]string, file string) []string {
	return slices.DeleteFunc(loadedTier(tiers, g.has), func(other string) bool {
		return tierOf(tiers, file) < 0 || tierOf(tiers, other) <= tierOf(tiers, file) || g.View.Real(other) == g.View.Real(file)
	})
}

// point gives pointer a section that imports the files.
func (g *guide) point(t *target, pointer string, files ...string) {
	if len(files) == 0 || g.pointers[pointer] != nil {
		return
	}
	g.pointers[pointer] = unique(files)
	lines := make([]string, len(g.pointers[pointer]))
	for i, file := range g.pointers[pointer] {
		lines[i] = "@" + relative(path.Dir(pointer), file)
	}
	want := state.Want{Claim: hostClaim(t, state.FormSection, Place{Path: pointer}), Text: strings.Join(lines, "\n")}
	want.Part = state.PartImports
	g.out.Wants = append(g.out.Wants, want)
}

// relative returns the way from a folder to a file, both relative to the root.
func relative(dir, file string) string {
	up := ""
	for ; dir != "."; dir, up = path.Dir(dir), up+"../" {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok {
			return up + rest
		}
	}
	return up + file
}

// review warns of what a block's file hides from a target, or is hidden by. It reports whether the target loads it.
func (g *guide) review(t *target, file string) bool {
	meant := g.readers[file][t.Name]
	tiers := t.tiers(g.Scope, g.Root, g.dirOf(t, file))
	tier := tierOf(tiers, file)
	if tier < 0 || meant && t.Memory.Pointer != "" {
		return meant
	}
	above := loadedTier(tiers[:tier], func(other string) bool { return g.has(other) || g.readers[other] != nil })
	if len(above) > 0 {
		loads := slices.ContainsFunc(above, func(other string) bool { return g.View.Real(other) == g.View.Real(file) }) ||
			t.Memory.Imports && g.reaches(above, file)
		if meant && !loads {
			g.warn(above[0], "move its text into "+file+", and remove it", "hides %s from %s, which therefore misses the managed block", file, t.Name)
		}
		return loads
	}
	for _, hidden := range g.hiddenBy(tiers, file) {
		if !g.listExtra(t, hidden) {
			g.warn(hidden, "move its text into "+file, "is no longer read by %s once %s is there", t.Name, file)
		}
	}
	for _, other := range tiers[tier] {
		if other != file && t.Memory.Imports && (g.imports(other, file) || slices.Contains(g.pointers[other], file)) {
			g.warn(other, "point other hosts at "+file+" without this import", "imports %s, so that %s reads it twice", file, t.Name)
		}
	}
	return true
}

func (g *guide) warn(file, fix, format string, args ...any) {
	g.out.Warnings = append(g.out.Warnings, diag.Problem{Position: diag.Position{File: file}, Message: fmt.Sprintf(format, args...), Mend: fix})
}

// strays finds the sections that reach a host which they are not meant for, or which has a file of its own for them.
func (g *guide) strays(loaders map[string][]*target) []sighting {
	var found []sighting
	for i := range g.out.Wants {
		want := &g.out.Wants[i]
		if want.Form != state.FormSection || want.Part == state.PartImports || want.Part == state.PartScopedRules {
			continue
		}
		for _, t := range loaders[want.Path] {
			if slices.Contains(want.Hosts, t.Name) || g.Scope == schema.ScopeUser && t.spots[schema.KindMemory].Path != want.Path {
				continue
			}
			if own, imported := g.Imported[want.Resource][t.Name]; imported {
				found = append(found, sighting{want.Resource, sight{t.Name, path.Dir(own.Path) + " and " + want.Path, true}})
			} else {
				found = append(found, sighting{want.Resource, sight{t.Name, want.Path, false}})
			}
		}
	}
	return found
}
