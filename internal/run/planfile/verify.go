package planfile

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/setup"
	"github.com/dotpack/dotpack/state"
)

// verifier checks a saved plan against the files on disk.
type verifier struct {
	fsys    disk.FS
	root    state.Root
	guard   *disk.Guard
	deleted map[string]bool
}

func newVerifier(fsys disk.FS, root state.Root, saved *fileV1) *verifier {
	paths := make([]string, len(saved.Writes))
	for i, write := range saved.Writes {
		paths[i] = write.Path
	}
	return &verifier{fsys, root, disk.NewGuard(disk.Spelled(fsys, paths), root), map[string]bool{}}
}

// locate is stricter than the guard: what lies in git's folders runs code, and a saved plan may be a stranger's.
// Only a path that is not written may pass through a link.
func (v *verifier) locate(path string, written bool) (disk.RealFile, error) {
	isGitAnchor := strings.HasPrefix(path, "$GIT_") && path != state.AnchorExclude
	if isGitAnchor || slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git") {
		return disk.RealFile{}, insideGit(path)
	}
	place, err := v.guard.LocateReal(path, func(path string) bool { return v.deleted[path] })
	if err != nil && !written {
		return v.guard.Locate(path)
	}
	return place, err
}

// checkPaths refuses a path out of bounds, and a write that the reader of the plan is not shown.
func (v *verifier) checkPaths(saved *fileV1) error {
	own, err := v.guard.Locate(v.root.LedgerDir())
	if err != nil {
		return err
	}
	for _, write := range saved.Writes {
		v.deleted[write.Path] = write.After == ""
	}
	var errs []error
	shown := map[string]bool{}
	for _, change := range saved.Changes {
		if change.Path != "" {
			place, err := v.locate(change.Path, false)
			shown[place.Location], errs = true, append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for _, write := range saved.Writes {
		place, err := v.locate(write.Path, true)
		if err == nil && !shown[place.Location] && !disk.Within(own.Location, filepath.Dir(place.Location)) {
			err = refusal(write.Path, "is written by the saved plan, but none of its changes says so")
		}
		if err == nil && write.Path == state.AnchorExclude {
			err = v.checkExclusions(place, write)
		}
		errs = append(errs, err)
	}
	for _, script := range saved.Setup {
		_, err := v.locate(script.Installed, false)
		if err == nil {
			_, err = setup.Locate(v.guard, script)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// recordHashes records the hashes of what the plan relies on without writing it.
func (v *verifier) recordHashes(saved *fileV1, further []string) (err error) {
	paths := map[string]bool{}
	for _, path := range further {
		if relative, ok := v.root.Rel(path); ok {
			path = relative
		}
		paths[path] = true
	}
	for _, change := range saved.Changes {
		paths[change.Path] = true
	}
	for _, script := range saved.Setup {
		paths[script.Installed+"/"+script.File] = true
	}
	for _, write := range saved.Writes {
		delete(paths, write.Path)
	}
	delete(paths, "")
	if saved.ReliesOn, err = v.hashes(slices.Sorted(maps.Keys(paths))); err != nil {
		return err
	}
	records, err := v.records()
	if err == nil {
		saved.Ledger, err = v.hashes(records)
	}
	return err
}

func (v *verifier) checkUnchanged(saved *fileV1, known []string) error {
	records, err := v.records()
	if err != nil {
		return err
	}
	want := map[string]string{}
	for _, path := range records {
		want[path] = "" // unless the plan knows it
	}
	for _, location := range known {
		want[portable(v.root, location)] = ""
	}
	maps.Copy(want, saved.Ledger)
	maps.Copy(want, saved.ReliesOn)
	for _, write := range saved.Writes {
		want[write.Path] = write.Before
	}
	paths := slices.Sorted(maps.Keys(want))
	got, err := v.hashes(paths)
	if err != nil {
		return err
	}
	var errs []error
	for _, path := range paths {
		if got[path] != want[path] {
			errs = append(errs, refusal(path, hasChanged))
		}
	}
	return errors.Join(errs...)
}

// records returns the paths of the ledger's files.
func (v *verifier) records() ([]string, error) {
	var paths []string
	for _, dir := range []string{v.root.RecordsDir(false), v.root.RecordsDir(true)} {
		place, err := v.guard.Locate(dir)
		if err != nil {
			return nil, err
		}
		entries, err := v.fsys.ReadDir(place.Location)
		if err != nil && !disk.IsAbsent(err) {
			return nil, disk.Explain(place.Location, err)
		}
		for _, entry := range entries {
			if state.IsRecordName(entry.Name()) {
				paths = append(paths, dir+"/"+entry.Name())
			}
		}
	}
	return paths, nil
}

// hashes gives a folder the empty hash, as a plan may put a file in its place.
func (v *verifier) hashes(paths []string) (map[string]string, error) {
	found := make([]string, len(paths))
	err := parallel.Each(len(paths), func(i int) error {
		place, err := v.locate(paths[i], false)
		if err == nil && place.Info != nil && !place.Info.IsDir() {
			found[i], err = disk.ExactHash(v.fsys, place.Location)
		}
		return err
	})
	hashes := make(map[string]string, len(paths))
	for i, path := range paths {
		hashes[path] = found[i]
	}
	return hashes, err
}
