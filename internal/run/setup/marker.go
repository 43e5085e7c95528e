package setup

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
)

const (
	markerVersion = 1
	// markerFile has no ending that a formatter knows. The first release called it formerMarkerFile.
	markerFile       = "setup.ran"
	formerMarkerFile = "setup.json"
	// unfinished stands for the hash from a script's start until its success.
	unfinished = "unfinished"
)

// marker holds, by overlay, the hash at which its script last succeeded.
type marker struct {
	Version int               `json:"version"`
	Ran     map[string]string `json:"ran"`
}

func locateMarker(fsys disk.FS, root state.Root) (disk.Place, error) {
	guard := disk.NewGuard(fsys, root)
	if former, err := guard.LocateReal(root.LocalDir()+"/"+formerMarkerFile, nil); err != nil || former.Info != nil {
		return former, err
	}
	return guard.LocateReal(root.LocalDir()+"/"+markerFile, nil)
}

// RenameMarker gives the first release's marker its present name. Either name is read, so a failure is not reported.
func RenameMarker(root state.Root) {
	if place, err := locateMarker(disk.OS{}, root); err == nil && filepath.Base(place.Location) == formerMarkerFile {
		_ = os.Rename(place.Location, filepath.Join(filepath.Dir(place.Location), markerFile))
	}
}

// readMarker takes a marker that it cannot read for none: the plan then lists the scripts again.
func readMarker(fsys disk.FS, root state.Root) map[string]string {
	var m marker
	if place, err := locateMarker(fsys, root); err == nil {
		if data, err := disk.ReadFile(fsys, place.Location); err == nil && json.Unmarshal(data, &m) == nil && m.Version == markerVersion && m.Ran != nil {
			return m.Ran
		}
	}
	return map[string]string{}
}

func updateMarker(root state.Root, change func(ran map[string]string)) error {
	before := readMarker(disk.OS{}, root)
	ran := maps.Clone(before)
	if change(ran); maps.Equal(before, ran) {
		return nil
	}
	place, err := locateMarker(disk.OS{}, root)
	if err != nil {
		return err
	}
	data, err := json.Marshal(marker{markerVersion, ran})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(place.Location), 0o700); err != nil {
		return err
	}
	staged := place.Location + ".tmp"
	if err := os.RemoveAll(staged); err != nil { // it could be a link
		return err
	}
	if err := os.WriteFile(staged, append(data, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(staged, place.Location)
}
