package plan

import (
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// verifyImported tests a record which says that an imported copy means the same as our rendering.
// If it does not, the copy counts as a hand edit, so that it is neither believed nor lost.
func (p *planner) verifyImported(t *target, s *slot) error {
	if p.ImportMatches == nil || s.found.asWanted || !s.keepsImportedForm() {
		return nil
	}
	want, found := *s.wants[0], state.Want{Value: s.found.value}
	var err error
	switch {
	case s.form == state.FormFile:
		found.File.Data, err = disk.ReadFile(p.Disk, t.Location)
		if err == nil && want.File.Data == nil && want.File.Source != "" {
			want.File.Data, err = disk.ReadFile(p.Disk, want.File.Source)
		}
	case s.form == state.FormEntry:
		found.Value = claims.Select(found.Value, s.found.asRecorded.Fields)
	case s.form == state.FormElement && found.Value == nil:
		if list, _ := t.document.root.At(s.key).(value.List); s.found.index < len(list) {
			found.Value = list[s.found.index]
		}
	}
	if err == nil && !p.ImportMatches(want, found.File.Data, found.Value) {
		s.found.asRecorded, s.found.asWritten = nil, false
	}
	return err
}
