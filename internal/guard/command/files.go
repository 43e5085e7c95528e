package command

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// Access is what a command does to a file.
type Access int

// The kinds of access.
const (
	Read Access = iota + 1
	Write
	Remove // a write that takes with it everything in a folder
)

// File is a file or folder that a command names.
type File struct {
	Location string // absolute and clean, with links not followed
	Access   Access
	Program  string // empty for a redirect
	Route    Route
}

// mention is a file as a command names it.
type mention struct {
	File
	dir, pattern string
	sources      string // the pattern of what is copied into the file, if that is a folder
	isShallow    bool   // the program passes over folders, as cat * does
	mayBeOther   bool   // it is a file only if there is one, as an operand of git diff may be a branch
}

// mention returns the mentions that it adds.
func (w *walker) mention(access Access, program string, c context, files ...word) []mention {
	first := len(w.mentions)
	add := func(pattern string) {
		if pattern != "" && pattern != "-" && pattern != "/dev/null" && w.spend(pathCost*(len(w.dir)+len(pattern))) {
			file := File{Access: access, Program: program, Route: c.route}
			w.mentions = append(w.mentions, mention{File: file, dir: w.dir, pattern: pattern})
		}
	}
	for _, file := range files {
		add(withoutUnknown(file.pattern))
		if isWindowsPath(file) {
			add(w.loose(file.written).pattern)
		}
	}
	return w.mentions[first:]
}

// Files returns what the script reads and writes. It looks at the disk to expand globs, and to see whether the
// destination of a copy is a folder. A glob that matches nothing stands for itself, as in the shell.
func (s *Script) Files() []File {
	var files []File
	entries := limit.GlobEntries
	for _, m := range s.mentions {
		for _, location := range expand(m.dir, m.pattern, &entries) {
			locations := []string{location}
			switch {
			case m.isShallow && isGlob(m.pattern) && isFolder(location), m.mayBeOther && existing(locations) == nil:
				continue
			case m.sources != "" && (strings.HasSuffix(m.pattern, "/") || isFolder(location)):
				locations = expand(m.dir, m.sources, &entries)
				for i, source := range locations {
					locations[i] = filepath.Join(location, filepath.Base(source))
				}
			}
			for _, m.Location = range locations {
				files = append(files, m.File)
			}
		}
	}
	return files
}

func expand(dir, pattern string, entries *int) []string {
	if locations := glob(dir, pattern, entries); len(locations) > 0 {
		return locations
	}
	return []string{Locate(dir, unescape(pattern))}
}

func isFolder(location string) bool {
	info, err := os.Stat(location)
	return err == nil && info.IsDir()
}

// Locate returns the clean location of a path that is given in dir.
func Locate(dir, name string) string {
	// Git Bash writes C:\x as /c/x.
	if runtime.GOOS == "windows" && len(name) > 2 && name[0] == '/' && name[2] == '/' {
		name = name[1:2] + ":" + name[2:]
	}
	if filepath.IsAbs(name) || strings.HasPrefix(name, "/") {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// glob returns what a pattern matches, for as long as entries are left to compare.
func glob(dir, pattern string, entries *int) []string {
	first := indexBare(pattern, "*?[")
	if first < 0 {
		return nil
	}
	start := strings.LastIndexByte(pattern[:first], '/') + 1
	locations := []string{Locate(dir, unescape(pattern[:start]))}
	for segment := range strings.SplitSeq(pattern[start:], "/") {
		var next []string
		for _, location := range locations {
			if *entries--; *entries < 0 {
				return next
			}
			if !isGlob(segment) {
				next = append(next, filepath.Join(location, unescape(segment)))
				continue
			}
			for _, name := range namesIn(location, entries) {
				if (name[0] != '.' || segment[0] == '.') && MatchName(segment, name) {
					next = append(next, filepath.Join(location, name))
				}
			}
		}
		locations = next
	}
	return existing(locations)
}

func existing(locations []string) []string {
	var found []string
	for _, location := range locations {
		if _, err := os.Lstat(location); err == nil {
			found = append(found, location)
		}
	}
	return found
}

func namesIn(location string, entries *int) []string {
	if !isFolder(location) { // opening a named pipe would wait for a writer
		return nil
	}
	folder, err := os.Open(location)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(*entries + 1) // what cannot be listed, the shell cannot match either
	*entries -= len(names)
	return names
}

// MatchName reports whether one segment of a glob, as a shell or .gitignore has it, matches a name.
func MatchName(pattern, name string) bool {
	if !strings.ContainsAny(pattern, `*?[\`) {
		return pattern == name
	}
	ok, err := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return ok || err != nil && pattern == name
}
