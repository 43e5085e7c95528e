package migrate

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/value"
)

// found is a file below a folder of the tool's.
type found struct {
	name     string // below that folder, with slashes
	location string // without links
}

func (c *conversion) exists(location string) bool {
	_, info, err := disk.Resolve(c.w.FS, location)
	return err == nil && info != nil
}

// follow resolves links. It refuses one that leads into a git folder, or out of the project.
func (c *conversion) follow(location string) (string, fs.FileInfo, error) {
	target, info, err := c.readGuard.Resolve(location)
	if err == nil && info != nil && !c.w.Root.User && !disk.Within(c.w.Root.Dir, target) {
		err = problem(location, "copy what it leads to, or declare that as an overlay",
			"is a link that leads out of the project")
	}
	return target, info, err
}

// walk returns the files below dir in order, without entering the folders that skip names.
func (c *conversion) walk(dir string, skip func(name string) bool) []found {
	var files []found
	visits := 0
	var visit func(location, name string, ancestors []string)
	visit = func(location, name string, ancestors []string) {
		if visits++; visits > limit.Files {
			return
		}
		if name != "" && disk.IsGitName(path.Base(name)) {
			return
		}
		target, info, err := c.follow(location)
		var entries []fs.DirEntry
		switch {
		case err != nil, info == nil, slices.Contains(ancestors, target):
		case !info.IsDir():
			files, c.sources[target] = append(files, found{name, target}), true
		case name == "" || !skip(name):
			entries, err = c.w.FS.ReadDir(target)
		}
		c.leaveBroken(location, disk.Explain(location, err))
		for _, entry := range entries {
			visit(filepath.Join(target, entry.Name()), path.Join(name, entry.Name()), append(ancestors, target))
		}
	}
	visit(dir, "", nil)
	if visits > limit.Files {
		c.leave(dir, "remove the links that lead to one folder many times",
			"has more than %d files and folders once its links are followed", limit.Files)
		return nil
	}
	return files
}

func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// settings reads the first of the files that exists, and returns its location. With none, that is the first one's.
func (c *conversion) settings(dir string, names ...string) (value.Map, string, error) {
	for _, name := range names {
		location := filepath.Join(dir, name)
		target, info, err := c.follow(location)
		if err != nil {
			return nil, location, err
		}
		if format, ok := backends.For(name); ok && info != nil {
			data, err := disk.ReadFile(c.w.FS, target)
			if err != nil {
				return nil, location, err
			}
			document, err := format.Decode(data)
			return document, location, diag.InFile(location, err)
		}
	}
	return nil, filepath.Join(dir, names[0]), nil
}

func (c *conversion) nothingIn(dir string) error {
	return diag.Problem{
		Position: diag.Position{File: dir}, Message: "does not exist, so there is nothing of " + c.tool + " to convert",
		Mend: "run this where " + c.tool + " keeps its sources, or check --scope",
	}
}

// textOf returns a file's text, or "" if it cannot be read.
func (c *conversion) textOf(location string) string {
	data, _ := c.w.ReadFile(location)
	content, _ := text.Decode(data)
	return content
}

// holdsFile reports whether a location is a file, or a folder with one. A preview keeps the folders that it empties.
func holdsFile(fsys disk.FS, location string) bool {
	if info, err := fsys.Lstat(location); err != nil || !info.IsDir() {
		return err == nil
	}
	entries, _ := fsys.ReadDir(location)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return holdsFile(fsys, filepath.Join(location, entry.Name()))
	})
}
