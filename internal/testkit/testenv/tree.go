package testenv

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tree maps slash paths to contents. A path that ends in "*" is executable, one that ends in "@"
// is a link to its content, and one that ends in "/" is an empty folder.
type Tree map[string]string

// Write creates the files of tree under dir. It skips the test on a system whose disks cannot hold the tree.
func Write(t testing.TB, dir string, tree Tree) {
	t.Helper()
	if lack := tree.lackOn(runtime.GOOS); lack != "" {
		t.Skip("needs " + lack)
	}
	for name, content := range tree {
		location := filepath.Join(dir, filepath.FromSlash(strings.TrimRight(name, "*@")))
		err := os.MkdirAll(filepath.Dir(location), 0o755)
		if err == nil {
			switch name[len(name)-1] {
			case '/':
				err = os.MkdirAll(location, 0o755)
			case '@':
				err = os.Symlink(content, location)
			case '*':
				err = writeExecutable(location, content)
			default:
				err = os.WriteFile(location, []byte(content), 0o644)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// lackOn says what the tree needs that the usual disk of a system lacks, if anything.
func (tree Tree) lackOn(system string) string {
	if system != "windows" && system != "darwin" {
		return ""
	}
	spellings := map[string]string{}
	for name := range tree {
		switch {
		case !utf8.ValidString(name):
			return "names that are not UTF-8"
		case system == "windows" && strings.ContainsAny(name[len(name)-1:], "*@"):
			return "links or file modes"
		case system == "windows" && strings.ContainsAny(name, "<>:\"\\|?*\t\r\n\x1b"):
			return "names that Windows forbids"
		}
		for name = path.Clean(strings.TrimRight(name, "*@")); name != path.Dir(name); name = path.Dir(name) {
			folded := strings.ToLower(norm.NFC.String(name))
			if other, known := spellings[folded]; known && other != name {
				return "a disk on which case counts"
			}
			spellings[folded] = name
		}
	}
	return ""
}

// writeExecutable holds back other tests' forks. A child that inherited the open file would make it "text file busy".
func writeExecutable(location, content string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(location, []byte(content), 0o755); err != nil {
		return err
	}
	return os.Chmod(location, 0o755)
}

// DirWith returns a new folder that holds the files of tree.
func DirWith(t testing.TB, tree Tree) string {
	t.Helper()
	dir := Dir(t)
	Write(t, dir, tree)
	return dir
}

// ReadFile returns the content of the file at the joined path, which must exist.
func ReadFile(t testing.TB, elements ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Read returns the tree under dir, without .git, .dotpack/local and the paths in skip.
func Read(t testing.TB, dir string, skip ...string) Tree {
	t.Helper()
	skip = append([]string{".git", ".dotpack/local"}, skip...)
	tree, fsys := Tree{}, os.DirFS(dir)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case slices.Contains(skip, name) && entry.IsDir():
			return fs.SkipDir
		case slices.Contains(skip, name):
			return nil
		}
		return tree.add(fsys, name, entry)
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func (tree Tree) add(fsys fs.FS, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		children, err := fs.ReadDir(fsys, name)
		if len(children) == 0 {
			tree[name+"/"] = ""
		}
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		tree[name+"@"], err = fs.ReadLink(fsys, name)
		return err
	}
	data, err := fs.ReadFile(fsys, name)
	if info.Mode()&0o100 != 0 {
		name += "*"
	}
	tree[name] = string(data)
	return err
}
