package setup

import (
	"encoding/json"
	"maps"
	"path"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

const (
	markerVersion = 1
	// markerFile has no extension that a formatter knows. The first release called it formerMarkerFile.
	markerFile       = "setup.ran"
	formerMarkerFile = "setup.json"
	// unfinished is recorded instead of the hash from a script's start until its success.
	unfinished = "unfinished"
)

// marker holds, by overlay, the hash at which its script last succeeded.
type marker struct {
	Version int               `json:"version"`
	Ran     map[string]string `json:"ran"`
}

func locateMarker(fsys disk.FS, root state.Root) (disk.RealFile, error) {
	guard := disk.NewGuard(fsys, root)
	if former, err := guard.LocateReal(root.LocalDir()+"/"+formerMarkerFile, nil); err != nil || former.Info != nil {
		return former, err
	}
	return guard.LocateReal(root.LocalDir()+"/"+markerFile, nil)
}

// RenameMarker gives the first release's marker its present name. Either name is read, so a failure is not reported.
func RenameMarker(root state.Root) {
	former, err := locateMarker(disk.OS{}, root)
	if err != nil || path.Base(former.Path) != formerMarkerFile {
		return
	}
	data, err := disk.ReadFile(disk.OS{}, former.Location)
	if err != nil {
		return
	}
	// In two steps, since one edit deletes before it writes, and a crash in between would lose the marker.
	if writeMarker(root, path.Join(path.Dir(former.Path), markerFile), data) == nil {
		_ = reconcile.Edit(root, &plan.Plan{Writes: []plan.Write{{Path: former.Path, Before: digest.Exact(data)}}})
	}
}

// readMarker takes a marker that it cannot read for none: the plan then lists the scripts again.
func readMarker(fsys disk.FS, root state.Root) map[string]string {
	place, err := locateMarker(fsys, root)
	if err != nil {
		return map[string]string{}
	}
	var m marker
	data, err := disk.ReadFile(fsys, place.Location)
	if err != nil || json.Unmarshal(data, &m) != nil || m.Version != markerVersion || m.Ran == nil {
		return map[string]string{}
	}
	return m.Ran
}

func updateMarker(root state.Root, change func(ran map[string]string)) error {
	before := readMarker(disk.OS{}, root)
	ran := maps.Clone(before)
	change(ran)
	if maps.Equal(before, ran) {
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
	return writeMarker(root, place.Path, append(data, '\n'))
}

func writeMarker(root state.Root, name string, data []byte) error {
	before, err := disk.ExactHash(disk.OS{}, root.Abs(name))
	if err != nil {
		return err
	}
	write := plan.Write{Path: name, Before: before, Content: &schema.File{Data: data}, Private: true}
	return reconcile.Edit(root, &plan.Plan{Writes: []plan.Write{write}})
}
