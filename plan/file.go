package plan

import (
	"runtime"
	"slices"

	"github.com/dotpack/dotpack/internal/base/conflict"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// hasModes is false where the file system has no executable bit. The ledger then keeps the recorded one.
const hasModes = runtime.GOOS != "windows"

func (p *planner) observeFile(t *target) error {
	if !t.exists {
		return nil
	}
	content, exact, err := disk.Hash(p.Disk, t.Location)
	if err != nil {
		return err
	}
	s := t.slots[0]
	hasCRLF := exact != content.Hash
	t.exact, content.Hash = exact, p.hashBeforeFormatting(t, content.Hash)
	s.found = finding{
		present:    true,
		hash:       content.Hash,
		asWanted:   s.isWanted() && content.Hash == s.hash,
		asRecorded: s.recordWithHash(content.Hash),
		asWritten:  s.written != nil && s.written.Hash == content.Hash,
	}
	if s.found.asWanted && hasCRLF {
		isBroken, err := p.hasBrokenEndings(t, s)
		if err != nil {
			return err
		}
		s.found.asWanted = !isBroken
	}
	if s.isWanted() && hasModes {
		// An executable bit that the user added is theirs to keep.
		wasOurs := slices.ContainsFunc(s.recorded, func(c *state.Claim) bool { return c.Executable }) ||
			s.written != nil && s.written.Executable
		wanted := s.wants[0].File.Executable
		s.found.wrongMode = wanted != content.Executable && (wanted || wasOurs)
	}
	if record := s.record(); record != nil && !record.Plain && !s.found.asWanted && !s.isUntouched() {
		s.found.merged, err = p.isLeftByMerge(t, s)
	}
	return err
}

// isLeftByMerge tells a file that a merge left in conflict from an edited one that shows an example of a conflict.
func (p *planner) isLeftByMerge(t *target, s *slot) (bool, error) {
	found, err := disk.ReadContent(p.Disk, t.Location)
	if _, hasMarkers := conflict.Split(found.Data); !hasMarkers || s.hasConflictingRecords() {
		return hasMarkers, err
	}
	var wanted schema.File
	if s.isWanted() {
		if wanted = s.wants[0].File; wanted.Data == nil && wanted.Source != "" {
			wanted, err = disk.ReadContent(p.Disk, wanted.Source)
		}
	}
	return conflict.InMarkdown(found.Data) > 0 && conflict.InMarkdown(wanted.Data) == 0, err
}

func (p *planner) editFile(t *target) {
	s := t.slots[0]
	switch {
	case s.original != nil:
		t.writes = append(t.writes, Write{Path: t.Path, Before: t.exact, Content: s.original, SetMode: true})
	case s.action == Delete:
		t.writes = append(t.writes, Write{Path: t.Path, Before: t.exact, Prune: p.madeFolders(t.Path)})
	case s.writesContent():
		want := s.wants[0]
		if s.found.hash == s.hash && !s.found.asWanted {
			s.note = endingsNote
		}
		content := schema.File{Executable: want.File.Executable, Data: want.File.Data, Source: want.File.Source, Hash: s.hash}
		t.writes = append(t.writes, Write{
			Path: t.Path, Before: t.exact, Content: &content, SetMode: s.found.wrongMode, Private: want.Private,
		})
	}
}
