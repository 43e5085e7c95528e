package disk_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

func TestResolveSpellsWhatExistsAsItIsListed(t *testing.T) {
	dir := testenv.DirWith(t, testenv.Tree{"Notes/a.md": ""})
	for given, want := range map[string]string{`notes\A.MD`: `Notes\a.md`, `NOTES\New\b`: `Notes\New\b`} {
		got, _, err := disk.Resolve(disk.OS{}, filepath.Join(strings.ToLower(dir), given))
		if want = filepath.Join(dir, want); err != nil || got != want {
			t.Errorf("%s: got %s and %v, want %s", given, got, err, want)
		}
	}
}

func TestARootInAnotherCaseIsNoLink(t *testing.T) {
	root := state.Root{Dir: strings.ToLower(testenv.Dir(t))}
	if place, err := disk.NewGuard(disk.OS{}, root).Locate("a.md"); err != nil || place.Location != root.Abs("a.md") {
		t.Errorf("got %+v and %v", place, err)
	}
}
