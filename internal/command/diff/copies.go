package diff

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// An overlay's installed copy also holds the sources of its resources, its manifests and its policy.

// manifests are the files that describe an overlay.
var manifests = []string{"overlay.toml", "overlay.cue"}

// origin returns the overlay of a plain file, and the file's path in it. The path is empty for any other snapshot.
func (snap snapshot) origin() (from overlay.Overlay, name string) {
	if len(snap.wants) == 0 || !snap.wants[0].Plain {
		return from, ""
	}
	for _, o := range snap.side.overlays() {
		if o.Name == snap.overlay {
			return o, snap.wants[0].File.Path
		}
	}
	return from, ""
}

// isDescription reports whether a plain file is a manifest or a policy, which no hook runs.
func (snap snapshot) isDescription() bool {
	from, name := snap.origin()
	return slices.Contains(manifests, name) || from.CUE != nil && name == path.Clean(from.CUE.Policy)
}

// sourceSet has the locations of some resources' sources.
type sourceSet map[string]bool

func (set sourceSet) add(resources []*schema.Resource) {
	for _, r := range resources {
		set[r.Source.File] = true
		for _, file := range r.Files {
			set[filepath.Join(filepath.Dir(r.Source.File), file.Path)] = true
		}
	}
}

// isCopied reports whether a plain file only copies one of the sources.
func (set sourceSet) isCopied(snap snapshot) bool {
	from, name := snap.origin()
	return name != "" && !snap.isDescription() && set[filepath.Join(from.Dir, name)]
}
