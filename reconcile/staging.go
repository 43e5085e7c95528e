package reconcile

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/dotpack/dotpack/internal/base/digest"
)

// staging keeps new content in FOLDER/.dotpack-TOKEN.tmp/.git until a rename puts it in FOLDER.
// There it is on the destination's file system, and inherits the group and access list of the destination's folder.
// Git never lists or adds what lies below a ".git", so a crash leaves nothing that can be committed.
type staging struct {
	files files
	token string
	made  sync.Map // a destination's folder → func() error, which makes its staging folder once
}

func (g *staging) folderIn(dir string) string { return filepath.Join(dir, ".dotpack-"+g.token+".tmp") }

// stagedAt returns where the new content of location is staged.
func (g *staging) stagedAt(location string) string {
	return filepath.Join(g.folderIn(filepath.Dir(location)), ".git", nameHash(location)+".tmp")
}

// prepare makes the folders in which location is staged, and returns the staged file's location.
func (g *staging) prepare(location string) (string, error) {
	dir, staged := filepath.Dir(location), g.stagedAt(location)
	once, _ := g.made.LoadOrStore(dir, sync.OnceValue(func() error {
		if err := g.files.mkdir(g.folderIn(dir), 0o700); err != nil {
			return err
		}
		return g.files.mkdir(filepath.Dir(staged), 0o700)
	}))
	return staged, once.(func() error)()
}

// prepared returns the folders of the locations that were prepared.
func (g *staging) prepared() []string {
	var dirs []string
	for dir := range g.made.Range {
		dirs = append(dirs, dir.(string))
	}
	return dirs
}

// removeIn removes the staging folder of each of dirs, with all that is in it.
func (g *staging) removeIn(ctx context.Context, dirs []string) error {
	return each(ctx, len(dirs), false, func(i int) error {
		g.made.Delete(dirs[i])
		return cannotWrite(dirs[i], g.files.removeAll(g.folderIn(dirs[i])))
	})
}

// beside names a temporary file in the folder of location itself, which is where the first release staged everything.
func beside(location, token string) string {
	return filepath.Join(filepath.Dir(location), ".dotpack-"+token+"-"+nameHash(location)+".tmp")
}

func nameHash(location string) string { return digest.Exact([]byte(filepath.Base(location)))[:16] }
