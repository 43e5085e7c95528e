package overlay

import (
	"errors"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

const cueFile = "overlay.cue"

// readCUEFiles sets CUE on each of the opened overlays that has an overlay.cue.
func readCUEFiles(loaders []*loader) error {
	var errs []error
	for _, l := range loaders {
		if l.Unavailable {
			continue
		}
		if e := l.tree.child(l.tree.root, cueFile); e != nil {
			data, err := disk.ReadFile(l.in.FS, e.location)
			if err == nil {
				l.CUE, err = schema.LoadOverlay(e.location, data, nil)
			}
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// declaredEntries returns what overlay.cue declares, as candidates that need no parsing.
func (l *loader) declaredEntries() []*candidate {
	if l.CUE == nil {
		return nil
	}
	var candidates []*candidate
	for _, r := range l.CUE.Inline {
		r.Overlay, r.Rank = l.Name, l.Rank
		if r.Permissions != nil || r.Settings != nil {
			r.Name = l.Name + strings.TrimPrefix(r.Name, "declared")
		}
		c := &candidate{kind: r.Kind, file: l.tree.child(l.tree.root, cueFile), name: r.Name}
		c.Resources = []*schema.Resource{&r}
		candidates = append(candidates, c)
	}
	return candidates
}
