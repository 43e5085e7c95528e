package pipeline

import (
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Edit is one file before and after a plan. A nil file is absent.
type Edit struct {
	Path          string
	Before, After *schema.File
}

// Edits returns what the writes do to each file but the ledger's.
func Edits(w *workspace.Workspace, writes []plan.Write) ([]Edit, error) {
	var edits []Edit
	guard := disk.NewGuard(w.FS, w.Root)
	for _, write := range writes {
		if strings.HasPrefix(write.Path, w.Root.LedgerDir()+"/") {
			continue
		}
		edit := Edit{Path: write.Path, After: write.Content}
		if write.Content != nil && write.Content.Data == nil && write.Content.Source != "" {
			after, err := disk.ReadContent(w.FS, write.Content.Source)
			if err != nil {
				return nil, err
			}
			after.Executable, edit.After = write.Content.Executable, &after
		}
		if write.Before != "" {
			place, err := guard.Locate(write.Path)
			if err != nil {
				return nil, err
			}
			before, err := disk.ReadContent(w.FS, place.Location)
			if before.Data == nil && err == nil && write.Content != nil && write.Content.Data != nil {
				before.Data, err = disk.ReadFile(w.FS, place.Location) // a large shared file is still shown
			}
			if err != nil {
				return nil, err
			}
			edit.Before = &before
			if write.Content != nil && !write.SetMode {
				after := *edit.After
				after.Executable, edit.After = before.Executable, &after
			}
		}
		edits = append(edits, edit)
	}
	return edits, nil
}
