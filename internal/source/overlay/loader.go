package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
)

// loader reads one overlay, and collects its problems.
type loader struct {
	Overlay
	in       *Input
	declared schema.Overlay // for one that is pulled in, only what it inherits
	tree     *tree
	manifest manifest
	layout   layout

	chain       []string                            // the names that lead to it, from a declared overlay's to its own
	owner       *loader                             // the last in its chain that has a source of its own
	locate      func(field ...string) diag.Position // a dependency's entry
	bridge      schema.Bridge                       // the mode that it is given, or inherits
	askedBridge schema.Bridge                       // the strictest that an entry in overlay.cue gives it, or one above it
	awaitsCUE   bool                                // its overlay.cue, which may supply a requirement, is unread

	suppliers    map[string]*loader // the declared overlays that meet its requires, by the name that it gives
	locks        locking
	selection    *selection
	items        []*item // the selected resources
	hasResources bool    // selected or not
	guidance     guidance
	callables    []callable     // selected or not
	thinned      map[*item]bool // the skills of which exclude leaves out a file
	renamesTools bool           // it has a plugin's server, whose tools any of its resources may name

	warnings []diag.Problem
	errs     []error
}

func (l *loader) read(all []*loader) {
	l.selection, l.thinned = l.newSelection(), map[*item]bool{}
	candidates := l.in.Only.filter(l.find())
	l.parse(candidates, all)
	candidates = append(candidates, l.declaredEntries()...)
	named := l.name(candidates)
	toolNames := l.toolNames(named)
	l.callables = callables(named)
	l.items, l.hasResources = l.selected(named), len(candidates) > 0
	l.readSkillFiles()
	l.tailor(named)
	l.withholdUntrusted()
	l.refuseFolderVariable()
	l.useAskedBridge()
	l.confinePluginAgents()
	l.items = slices.DeleteFunc(l.items, l.needsPluginData)
	l.unifyReferences()
	l.renameTools(toolNames)
	l.renamesTools = !toolNames.IsEmpty()
	l.readGuidance()
}

// addTreeProblems reports what went wrong in the folders that were read so far.
func (l *loader) addTreeProblems() {
	if !l.Unavailable {
		l.fail(l.tree.failures(l.tree.root))
		l.warnings = append(l.warnings, l.tree.skipped()...)
	}
}

func summarize(loaders []*loader) (overlays []Overlay, warnings []diag.Problem, err error) {
	var errs []error
	seen := map[diag.Problem]bool{} // one folder may be met by several searches
	for _, l := range loaders {
		overlays = append(overlays, l.Overlay)
		for _, warning := range l.warnings {
			if !seen[warning] {
				seen[warning], warnings = true, append(warnings, warning)
			}
		}
		for _, problem := range diag.All(errors.Join(l.errs...)) {
			if !seen[problem] {
				seen[problem], errs = true, append(errs, problem)
			}
		}
	}
	return overlays, warnings, errors.Join(errs...)
}

func byRank(a, b *loader) int { return cmp.Or(a.Rank.Compare(b.Rank), strings.Compare(a.Name, b.Name)) }

// at returns where a field of the overlay is declared, or else where the overlay that pulled it in is.
func (l *loader) at(field ...string) diag.Position {
	if l.locate != nil {
		return l.locate(field...)
	}
	if l.in.Config.Locate == nil {
		return diag.Position{}
	}
	if l.Via != "" {
		return l.in.Config.Locate("overlays", l.Via)
	}
	return l.in.Config.Locate(slices.Concat([]string{"overlays", l.Name}, field)...)
}

// fixBySetting words the fix of giving the overlay a field, such as `files: "dir"`.
func (l *loader) fixBySetting(field string) string {
	if l.Via != "" {
		return fmt.Sprintf("declare the overlay %q, with %s", l.Name, field)
	}
	return fmt.Sprintf("give the overlay %q %s", l.Name, field)
}

func (l *loader) fail(err error) {
	if err != nil {
		l.errs = append(l.errs, err)
	}
}

// reject reports broken content: as an error, or as a warning where the user cannot fix it.
func (l *loader) reject(id schema.ID, err error) {
	for _, found := range diag.All(err) {
		found.Resource = string(id)
		if !l.Remote {
			l.fail(found)
			continue
		}
		found.Message += fmt.Sprintf("; the overlay %q is installed without it", l.Name)
		found.Mend = "report it to the overlay's authors"
		if id != "" {
			found.Mend += fmt.Sprintf(", or add %q to exclude", id)
		}
		l.warnings = append(l.warnings, found)
	}
}

func (l *loader) warn(at diag.Position, fix, format string, args ...any) {
	l.warnings = append(l.warnings, problem(at, fix, format, args...))
}

// warnOnChange is warn, but for a git source it adds to [Overlay.WarningsOnChange].
func (l *loader) warnOnChange(at diag.Position, fix, format string, args ...any) {
	if l.Remote {
		l.WarningsOnChange = append(l.WarningsOnChange, problem(at, fix, format, args...))
	} else {
		l.warn(at, fix, format, args...)
	}
}

func problem(at diag.Position, fix, format string, args ...any) diag.Problem {
	return diag.Problem{Position: at, Message: fmt.Sprintf(format, args...), Mend: fix}
}

// problemWith returns a problem that is about one resource, and placed at its source.
func problemWith(r *schema.Resource, fix, format string, args ...any) diag.Problem {
	found := problem(r.Source, fix, format, args...)
	found.Resource = string(r.ID())
	return found
}

func inFile(location string) diag.Position { return diag.Position{File: location} }

// some lists the first few names, and counts the rest.
func some(names []string) string { return text.Some(names, 3) }
