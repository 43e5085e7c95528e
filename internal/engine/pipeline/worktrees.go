package pipeline

import (
	"slices"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// The work trees of a repository share one info/exclude. A line stays there while any of them claims it.

// keepOthersExclusions takes out of a plan the removal of lines that hide another work tree's personal files.
func keepOthersExclusions(w *workspace.Workspace, p *plan.Plan) error {
	at := slices.IndexFunc(p.Writes, func(write plan.Write) bool {
		return write.Path == state.AnchorExclude && write.Before != ""
	})
	if at < 0 || w.Repo == nil {
		return nil
	}
	needed := map[string]bool{}
	for _, claim := range w.OtherExclusions() {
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
	after, err = format.Patch(after, value.Map{{Key: backends.LinesKey, Value: append(lines, kept...)}})
	if err != nil {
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
