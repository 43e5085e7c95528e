package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// group is the changes to one resource, or to the plain files of one overlay.
type group struct {
	title   string
	changes []plan.Change
}

// groupChanges sorts by kind, with what is no resource last, and otherwise keeps the plan's order.
func groupChanges(changes []plan.Change) []group {
	var groups []group
	index := map[string]int{}
	for _, change := range changes {
		title := titleOf(change.Subject)
		key := cmp.Or(title, string(change.Action)) // files that belong to no resource are grouped by action
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, group{title: title})
		}
		groups[index[key]].changes = append(groups[index[key]].changes, change)
	}
	rank := func(g group) int {
		if i := slices.Index(schema.Kinds(), g.changes[0].Resource.Kind()); i >= 0 {
			return i
		}
		return len(schema.Kinds())
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(rank(a), rank(b)) })
	return groups
}

func titleOf(subject plan.Subject) string {
	if subject.Resource.Kind() == schema.KindFile && subject.Overlay != "" {
		return "files of " + subject.Overlay
	}
	return string(subject.Resource)
}

// action sums up the group: a resource that loses a file is updated, not deleted.
func (g group) action() plan.Action {
	sum := plan.Record
	for _, change := range g.changes {
		action := change.Action
		if change.Cause == plan.SourceChanged && action == plan.Delete {
			action = plan.Update
		}
		sum = history.Combine(sum, action)
	}
	return sum
}

// places names where the changes land. The files of a skill or an overlay are summed up by folder,
// unless each is asked for.
func (g group) places(each bool) []string {
	var places, dirs []string
	files, seen := map[string][]string{}, map[string]bool{}
	for _, change := range g.changes {
		switch {
		case g.isItemized():
			if !seen[change.Path] {
				seen[change.Path], places = true, append(places, change.Path)
			}
		case each:
			places = append(places, symbols[change.Action]+" "+placeOf(change.Subject))
		case g.isBundle() && len(change.Key) == 0:
			dir := bundleDir(change.Subject)
			if files[dir] == nil {
				dirs = append(dirs, dir)
			}
			files[dir] = append(files[dir], change.Path)
		case !seen[placeOf(change.Subject)]:
			seen[placeOf(change.Subject)], places = true, append(places, placeOf(change.Subject))
		}
	}
	if g.isItemized() && !each {
		return byFolder(places)
	}
	for i, dir := range dirs {
		if len(files[dir]) == 1 {
			dirs[i] = files[dir][0]
		} else {
			dirs[i] = dir + "/ (" + text.Count(len(files[dir]), "file") + ")"
		}
	}
	return append(dirs, places...)
}

// isBundle reports whether the group is about a folder of files.
func (g group) isBundle() bool {
	owner := g.changes[0].Resource.Kind()
	return kind.Of(owner).Shape == kind.Tree || owner == schema.KindFile
}

// bundleDir returns the folder named after a file's skill or overlay, else the file's topmost one.
func bundleDir(subject plan.Subject) string {
	name := path.Base(subject.Resource.Name())
	if subject.Resource.Kind() == schema.KindFile {
		name = subject.Overlay
	}
	segments := strings.Split(path.Dir(subject.Path), "/")
	for i, segment := range segments {
		if i > 1 && segment == name {
			return path.Join(segments[:i+1]...)
		}
	}
	if subject.Resource.Kind() == schema.KindFile {
		return strings.TrimSuffix(subject.Path, "/"+subject.Resource.Name())
	}
	return path.Dir(subject.Path)
}

// placeOf names a file, and the key in one that is shared.
func placeOf(subject plan.Subject) string {
	if len(subject.Key) < 2 && (len(subject.Key) == 0 || subject.Key[0] == backends.LinesKey) {
		return subject.Path
	}
	return subject.Path + " " + inventory.ShownKey(subject).String()
}

func (g group) distinct(of func(plan.Change) []string) []string {
	var all multimap
	for _, change := range g.changes {
		for _, item := range of(change) {
			if item != "" {
				all.add(item)
			}
		}
	}
	return all.keys
}

func (g group) causes() []string {
	return g.distinct(func(c plan.Change) []string { return []string{string(c.Cause)} })
}

// fixes gives one for each cause, however many files have it.
func (g group) fixes() []string {
	seen := map[plan.Cause]bool{}
	return g.distinct(func(c plan.Change) []string {
		if seen[c.Cause] {
			return nil
		}
		seen[c.Cause] = true
		return []string{inventory.FixFor(c)}
	})
}

func (g group) notes() []string {
	return g.distinct(func(c plan.Change) []string { return []string{c.Note} })
}

func (g group) commands() []string {
	return g.distinct(func(c plan.Change) []string { return masked(c.Runs) })
}

func masked(commands []string) []string {
	var shown []string
	for _, command := range commands {
		shown = append(shown, audit.MaskText(command))
	}
	return shown
}
