//go:build !linux && !darwin

package statcache

import "io/fs"

// Without a change time in a plain stat, an edit that keeps size and mtime would not show,
// so every run reads the files.
const (
	supported = false
	openFlags = 0
)

func statusOf(fs.FileInfo, error) status { return status{failed: true} }

type folder struct{}

func openFolder(string, bool) folder { return folder{} }
func (folder) close()                {}
func (folder) status(string) status  { return status{failed: true} }
