package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// ignoredOutput returns the test for the wants that output: "ignore" keeps out of git.
func (r *Resolved) ignoredOutput() func(*state.Want) bool {
	if r.Layers[0].Config.Output != schema.OutputIgnore {
		return func(*state.Want) bool { return false }
	}
	imported := map[string]bool{} // the team committed these before dotpack came, and they stay so
	for _, claim := range r.Ledger.Claims() {
		imported[claim.Path] = imported[claim.Path] || claim.Origin == state.Imported
	}
	runByCommitted := script.RunByCommitted(r.Wants)
	return func(want *state.Want) bool {
		isImported := want.Origin == state.Imported || imported[want.Path]
		return want.Form == state.FormFile && !isImported && !runByCommitted[want.Resource]
	}
}

// ignoreWholeFiles lists the whole-file claims in .gitignore, and warns of those that git tracks anyway.
func (r *resolver) ignoreWholeFiles() {
	isIgnored := r.ignoredOutput()
	whole := slices.DeleteFunc(slices.Clone(r.Wants), func(want state.Want) bool {
		return !isIgnored(&want) || r.IsUnmanaged(&want.Claim)
	})
	r.Wants = append(r.Wants, r.ignoreLines(".gitignore", r.View.Real, whole)...)
	if r.w.Repo == nil || len(whole) == 0 {
		return
	}
	locations := make([]string, len(whole))
	for i, want := range whole {
		locations[i], _ = r.View.Find(want.Path)
	}
	tracked, _ := r.w.Repo.Tracked(locations) // only advice is lost if the index cannot be read
	var paths []string
	for _, location := range slices.Sorted(maps.Keys(tracked)) {
		if tracked[location] {
			paths = append(paths, r.w.Display(location))
		}
	}
	const shown = 10
	for _, name := range paths[:min(len(paths), shown)] {
		r.Warnings = append(r.Warnings, diag.Problem{
			Position: diag.Position{File: name},
			Message:  `git tracks this file, although output is "ignore"`,
			Mend:     "git rm --cached -- " + shell.Word(name),
		})
	}
	if len(paths) > shown {
		r.Warnings = append(r.Warnings, diag.Problem{
			Message: fmt.Sprintf("git tracks %d more files that dotpack writes", len(paths)-shown),
			Mend:    "apply, then run `git ls-files -z -ci --exclude-from=.gitignore | xargs -0 git rm --cached`",
		})
	}
}

// ignoreLines returns, for each file that the wants write, a line in an ignore file that belongs to the same resource.
// A skill is one line, since git tries every line on every file. fromTop spells a path as that file needs it.
func (r *resolver) ignoreLines(ignoreFile string, fromTop func(string) string, wants []state.Want) []state.Want {
	skills := findSkillFolders(wants)
	var lines []state.Want
	seen := map[string]bool{}
	for _, want := range wants {
		name, ending := want.Path, ""
		if dir := skills.around(&want.Claim); dir != "" {
			name, ending = dir, "/"
		}
		if id := string(want.Resource) + "\x00" + name; !seen[id] {
			seen[id] = true
			line := "/" + ignoreEscaper.Replace(fromTop(name)) + ending
			lines = append(lines, lineOf(&want.Claim, ignoreFile, line))
		}
	}
	return lines
}

// sortLines orders lines as the ledger has them, since one that several resources share is placed by the first.
func sortLines(lines []state.Want) {
	slices.SortStableFunc(lines, func(a, b state.Want) int { return cmp.Compare(a.Resource, b.Resource) })
}

// lineOf returns a line in the managed block of one of git's files, with the same owner as a claim.
func lineOf(owner *state.Claim, file, line string) state.Want {
	return state.Want{
		Claim: state.Claim{
			Resource: owner.Resource, Overlay: owner.Overlay, Via: owner.Via, Hosts: owner.Hosts, Personal: owner.Personal,
			Path: file, Form: state.FormElement, Key: value.Path{backends.LinesKey},
		},
		Value: value.String(line),
	}
}

// skillFolders are the paths of installed skills.
type skillFolders map[string]bool

func findSkillFolders(wants []state.Want) skillFolders {
	folders := skillFolders{}
	for i := range wants {
		if want := &wants[i]; want.Resource.Kind() == schema.KindSkill && scan.IsSkillFile(want.Path) {
			folders[path.Dir(want.Path)] = true
		}
	}
	return folders
}

// around returns the outermost folder that holds a skill's file, or "" for any other claim.
func (folders skillFolders) around(claim *state.Claim) (outermost string) {
	for dir := path.Dir(claim.Path); claim.Resource.Kind() == schema.KindSkill && dir != "."; dir = path.Dir(dir) {
		if folders[dir] {
			outermost = dir
		}
	}
	return outermost
}

var ignoreEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, ` `, `\ `, "\n", "?", "\r", "?")

// CommittedFiles returns the real paths of the output that a clone must have.
func (r *Resolved) CommittedFiles() map[string]bool {
	recorded := map[string]bool{}
	for _, claim := range r.Ledger.Claims() {
		recorded[claim.Path] = true
	}
	isIgnored, files := r.ignoredOutput(), map[string]bool{}
	var unresolved []string
	for i := range r.Wants {
		switch want := &r.Wants[i]; {
		case want.Personal || isIgnored(want) || r.IsUnmanaged(&want.Claim):
		case recorded[want.Path]: // the ledger names real files
			files[want.Path] = true
		default:
			unresolved = append(unresolved, want.Path)
		}
	}
	for _, name := range parallel.Map(unresolved, r.View.Real) {
		files[name] = true
	}
	return files
}
