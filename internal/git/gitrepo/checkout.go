package gitrepo

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/disk"
)

// Checkout is a work tree whose file system lacks executable bits or links, as on Windows.
// The index records them instead, and is read on first use.
type Checkout struct {
	NoModes bool // core.fileMode is off
	NoLinks bool // core.symlinks is off

	repo          *Repo
	modes         func() map[string]fs.FileMode // by location
	allExecutable func() bool                   // the disk shows every file as executable
}

// Checkout returns nil for a work tree whose file system has both. It starts no git to find that out.
func (r *Repo) Checkout() *Checkout {
	s, _, _ := r.readSettings(disk.OS{}) // what cannot be read is reported where git is run
	if slices.ContainsFunc(r.env, namesCheckoutSetting) {
		s, _ = r.settings(disk.OS{})
	}
	c := &Checkout{NoModes: s.noFileMode || runtime.GOOS == "windows", NoLinks: s.noSymlinks, repo: r}
	if !c.NoModes && !c.NoLinks {
		return nil
	}
	c.modes = sync.OnceValue(r.indexModes)
	c.allExecutable = sync.OnceValue(func() bool { return isExecutable(filepath.Join(r.gitDir, "HEAD")) })
	return c
}

func namesCheckoutSetting(line string) bool {
	lower := strings.ToLower(line)
	return IsSettingsVariable(line) &&
		(strings.Contains(lower, "core.filemode") || strings.Contains(lower, "core.symlinks"))
}

func isExecutable(location string) bool {
	info, err := os.Lstat(location)
	return err == nil && info.Mode()&0o100 != 0
}

// indexModes is empty if the index cannot be read, so that the modes on disk apply.
func (r *Repo) indexModes() map[string]fs.FileMode {
	entries, ok := r.decodeIndex()
	if !ok {
		entries, _ = r.entries()
	}
	modes := make(map[string]fs.FileMode, len(entries))
	for _, entry := range entries {
		modes[r.location(entry.name)] = entry.mode
	}
	return modes
}

// Over returns fsys with the executable bits and the links that a commit would get.
func (c *Checkout) Over(fsys disk.FS) disk.Amended { return disk.Amended{FS: fsys, ModeOf: c.modeOf} }

func (c *Checkout) modeOf(location string) (fs.FileMode, bool) {
	mode, isTracked := c.IndexMode(location)
	switch {
	case mode&fs.ModeSymlink != 0:
		return mode, c.NoLinks
	case isTracked:
		return mode, c.NoModes
	}
	return 0o644, c.NoModes && disk.Within(c.repo.root, location) && c.allExecutable()
}

// IndexMode returns a file's mode in the index, if it is there.
func (c *Checkout) IndexMode(location string) (fs.FileMode, bool) {
	mode, isTracked := c.modes()[location]
	return mode, isTracked
}

// IsSetOnDisk reports whether someone made a file executable on this disk, whatever the index says.
func (c *Checkout) IsSetOnDisk(location string) bool {
	return !c.allExecutable() && isExecutable(location)
}

// Links returns the links in the index, sorted.
func (c *Checkout) Links() []string {
	var links []string
	for location, mode := range c.modes() {
		if mode&fs.ModeSymlink != 0 {
			links = append(links, location)
		}
	}
	slices.Sort(links)
	return links
}
