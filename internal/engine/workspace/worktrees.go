package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// The work trees of a repository share one info/exclude. A line stays there while any of them claims it.

// otherExclusions returns the claims that this project has on that file in the other work trees.
// No answer that is in step depends on them, so they are read past the stat cache.
func (w *Workspace) otherExclusions() []*state.Claim {
	var claims []*state.Claim
	for _, top := range w.otherWorkTrees() {
		root := state.Root{Dir: filepath.Join(top, w.Subdir())}
		entries, _ := disk.OS{}.ReadDir(root.Abs(root.RecordsDir(true)))
		for _, entry := range entries {
			name := root.RecordsDir(true) + "/" + entry.Name()
			data, _ := disk.ReadFile(disk.OS{}, root.Abs(name))
			record, _ := state.DecodeRecord(name, data, true) // a run in that work tree reports what cannot be read
			for i, claim := range record.Claims {
				if claim.Path == state.AnchorExclude {
					claims = append(claims, &record.Claims[i])
				}
			}
		}
	}
	return claims
}

func (w *Workspace) otherWorkTrees() []string {
	own, common, err := gitrepo.Dirs(disk.OS{}, w.Repo.Root())
	if err != nil {
		return nil
	}
	var tops []string
	if own != common {
		tops = append(tops, filepath.Dir(common))
	}
	entries, _ := disk.OS{}.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range entries {
		dir := filepath.Join(common, "worktrees", entry.Name())
		if data, err := disk.ReadFile(disk.OS{}, filepath.Join(dir, "gitdir")); err == nil && dir != own {
			tops = append(tops, filepath.Dir(w.expandFrom(dir, strings.TrimSpace(string(data)))))
		}
	}
	return slices.DeleteFunc(tops, func(top string) bool { return top == w.Repo.Root() })
}

// shareExclusions tells new lines what another work tree created around them, so that the last one out removes it.
func (w *Workspace) shareExclusions(lines []state.Want) {
	made := 0
	for _, claim := range w.otherExclusions() {
		made = max(made, claim.Made)
	}
	for i := range lines {
		lines[i].Made = made
	}
}

// keepOthersExclusions takes out of a plan the removal of lines that hide another work tree's personal files.
func (w *Workspace) keepOthersExclusions(p *plan.Plan) error {
	at := slices.IndexFunc(p.Writes, func(write plan.Write) bool { return write.Path == state.AnchorExclude && write.Before != "" })
	if at < 0 || w.Repo == nil {
		return nil
	}
	needed := map[string]bool{}
	for _, claim := range w.otherExclusions() {
		needed[claim.Hash] = true
	}
	before, err := disk.ReadFile(w.FS, w.Root.Abs(state.AnchorExclude))
	if err != nil {
		return err
	}
	var after []byte
	if content := p.Writes[at].Content; content != nil {
		after = content.Data
	}
	had, lines := excludedLines(before), excludedLines(after)
	for _, line := range lines {
		delete(needed, digest.Value(line))
	}
	kept := slices.DeleteFunc(slices.Clone(had), func(line value.Value) bool { return !needed[digest.Value(line)] })
	if len(kept) == 0 {
		return nil
	}
	format, _ := backends.For(".gitignore")
	if after, err = format.Patch(after, value.Map{{Key: backends.LinesKey, Value: append(lines, kept...)}}); err != nil {
		return err
	}
	p.Writes[at].Content, p.Writes[at].Prune = &schema.File{Data: after, Hash: digest.Content(after)}, 0
	for i := range p.Changes {
		if change := &p.Changes[i]; change.Path == state.AnchorExclude && change.Action == plan.Delete {
			change.Note = "lines that another work tree needs stay"
		}
	}
	return nil
}

func excludedLines(data []byte) value.List {
	format, _ := backends.For(".gitignore")
	document, _ := format.Decode(data) // planning has read it
	lines, _ := document.Get(backends.LinesKey).(value.List)
	return lines
}
