package plan

import (
	"errors"
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// What --force replaces is kept beside the history, but outside its bounds, until removal restores it.
// A file is kept as it was, and an entry as JSON.

// executableMark ends the name of an executable original, since every local file has the same mode.
const executableMark = ".x"

func (p *planner) trackOriginal(t *target, s *slot) error {
	switch {
	case s.action == Update && s.origin == state.Replaced && len(s.recorded) == 0:
		return p.keepOriginal(t, s)
	case s.action == Delete && s.record() != nil && s.record().Origin == state.Replaced:
		return p.restoreOriginal(t, s)
	}
	return nil
}

func (p *planner) originalPath(t *target, s *slot) string {
	return p.Root.LocalDir() + "/originals/" + digest.Exact([]byte(t.Path+"\x00"+s.id))
}

func (p *planner) keepOriginal(t *target, s *slot) error {
	name, content := p.originalPath(t, s), schema.File{Data: value.JSON(s.found.value)}
	if s.form == state.FormFile {
		var err error
		if content, err = disk.ReadContent(p.Disk, t.Location); err != nil {
			return err
		}
	}
	stale := name + executableMark // left by an earlier claim that was given up
	if content.Executable {
		name, stale, content.Executable = stale, name, false
	}
	return errors.Join(p.putOriginal(t, name, &content), p.putOriginal(t, stale, nil))
}

func (p *planner) putOriginal(t *target, name string, content *schema.File) error {
	place, err := p.guard.Locate(name)
	if err != nil {
		return err
	}
	before, err := disk.ExactHash(p.Disk, place.Location)
	if content != nil || before != "" {
		t.writes = append(t.writes, Write{Path: place.Path, Before: before, Content: content, Private: true})
	}
	return err
}

func (p *planner) restoreOriginal(t *target, s *slot) error {
	for _, mark := range []string{"", executableMark} {
		place, err := p.guard.Locate(p.originalPath(t, s) + mark)
		if err != nil {
			return err
		} else if place.Info == nil {
			continue
		}
		content, exact, err := disk.Inspect(p.Disk, place.Location)
		if err != nil {
			return err
		}
		if _, err := value.FromJSON(content.Data); err != nil && s.form != state.FormFile {
			break
		}
		content.Executable = mark != ""
		s.original, s.note = &content, "restores what --force replaced"
		t.writes = append(t.writes, Write{Path: place.Path, Before: exact, Prune: 1})
		return nil
	}
	s.verdict = verdict{note: "left in place"}
	t.warnings = append(t.warnings, diag.Problem{
		Position: diag.Position{File: t.Path}, Resource: string(s.claim().Resource),
		Message: fmt.Sprintf("%s stays as it is: it replaced an original that this checkout does not have", s.claim().Resource),
		Mend:    "restore the original from git, or remove it by hand",
	})
	return nil
}
