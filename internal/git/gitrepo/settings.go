package gitrepo

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/dotpack/dotpack/internal/disk"
)

// settings are the parts of git's configuration that decide what it ignores, and how it checks files out.
type settings struct {
	excludesFile string
	ignoreCase   bool

	noFileMode, noSymlinks, notSparse, autoCRLF bool
	eol                                         string
}

// IsSettingsVariable reports whether a NAME=value line of the environment affects what git ignores.
func IsSettingsVariable(line string) bool {
	return strings.HasPrefix(line, "GIT_CONFIG") || strings.HasPrefix(line, "XDG_CONFIG_HOME=")
}

// settings reads through fsys each file that the answer depends on, so that the stat cache records it.
// It starts git only if the usual files are not enough.
func (r *Repo) settings(fsys disk.FS) (settings, error) {
	s, isComplete, err := r.readSettings(fsys)
	if isComplete || err != nil || r.env.Program() == "" {
		return s, err
	}
	return r.settingsFromGit(fsys, s)
}

// settingsFromGit updates s from `git config`, and stats through fsys the files that git read.
func (r *Repo) settingsFromGit(fsys disk.FS, s settings) (settings, error) {
	records, err := r.run(nil, "config", "--list", "--show-origin", "-z")
	for ; len(records) > 1; records = records[2:] {
		key, value, hasValue := strings.Cut(records[1], "\n")
		if !hasValue {
			value = "true"
		}
		r.set(&s, key, value)
		from, isFile := strings.CutPrefix(records[0], "file:")
		from = absolute(r.root, from)
		if isFile {
			_, _, _ = disk.Resolve(fsys, from)
		}
		if strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") {
			_, _, _ = disk.Resolve(fsys, r.expand(filepath.Dir(from), value))
		}
		if strings.HasPrefix(key, "includeif.onbranch:") {
			_, _ = fsys.Lstat(filepath.Join(r.gitDir, "HEAD"))
		}
	}
	return s, err
}

// readSettings reads the usual files. That is not complete if one includes another, or if variables set keys.
func (r *Repo) readSettings(fsys disk.FS) (s settings, isComplete bool, err error) {
	s.excludesFile = r.userFile("ignore")
	isComplete = !slices.ContainsFunc(r.env, func(line string) bool {
		lower := strings.ToLower(line)
		return IsSettingsVariable(line) && (strings.Contains(lower, "core.") || strings.Contains(lower, "include"))
	})
	for _, file := range r.configFiles() {
		data, readErr := readOptional(fsys, file)
		err = errors.Join(err, readErr)
		var decoded config.Config
		decodeErr := config.NewDecoder(bytes.NewReader(data)).Decode(&decoded)
		if decodeErr != nil || decoded.HasSection("include") || decoded.HasSection("includeIf") {
			isComplete = false
		}
		for _, option := range decoded.Section("core").Options {
			// The decoder does not tell a bare key, which is true, from an empty value.
			isComplete = isComplete && option.Value != ""
			r.set(&s, "core."+strings.ToLower(option.Key), option.Value)
		}
	}
	return s, isComplete, err
}

func (r *Repo) set(s *settings, key, value string) {
	switch key {
	case "core.excludesfile":
		s.excludesFile = r.expand(r.root, value)
	case "core.ignorecase":
		s.ignoreCase = isTrue(value)
	case "core.filemode":
		s.noFileMode = !isTrue(value)
	case "core.symlinks":
		s.noSymlinks = !isTrue(value)
	case "core.sparsecheckout":
		s.notSparse = value != "" && !isTrue(value) // a bare key is true
	case "core.autocrlf":
		s.autoCRLF = isTrue(value) && !strings.EqualFold(value, "input")
	case "core.eol":
		s.eol = strings.ToLower(value)
	}
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// configFiles returns git's configuration files, lowest precedence first. Without a home, some are empty.
func (r *Repo) configFiles() []string {
	var files []string
	if !isTrue(r.env.Get("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(r.env.Get("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := r.env.Get("GIT_CONFIG_GLOBAL"); global != "" {
		files = append(files, global)
	} else {
		files = append(files, r.userFile("config"), r.expand(r.root, "~/.gitconfig"))
	}
	return append(files, filepath.Join(r.commonDir, "config"), filepath.Join(r.gitDir, "config.worktree"))
}

// userFile returns the location of a file in the user's folder for git.
func (r *Repo) userFile(name string) string {
	return r.expand(r.root, cmp.Or(r.env.Get("XDG_CONFIG_HOME"), "~/.config")+"/git/"+name)
}

func (r *Repo) indexFile() string {
	return cmp.Or(r.env.Get("GIT_INDEX_FILE"), filepath.Join(r.gitDir, "index"))
}

// expand returns the location of a path in git's configuration, or "" for one in a home that is not known.
func (r *Repo) expand(dir, path string) string {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return absolute(dir, path)
	}
	home := cmp.Or(r.env.Get("HOME"), r.env.Get("USERPROFILE"))
	if home == "" {
		return ""
	}
	return filepath.Join(home, rest)
}

// readOptional reads a file that git can do without: one that is absent, forbidden or /dev/null is empty.
func readOptional(fsys disk.FS, location string) ([]byte, error) {
	if !filepath.IsAbs(location) {
		return nil, nil
	}
	resolved, info, _ := disk.Resolve(fsys, location)
	return readResolved(fsys, resolved, info)
}

func readResolved(fsys disk.FS, location string, info fs.FileInfo) ([]byte, error) {
	switch {
	case info != nil && isFIFO(info.Mode()):
		return nil, fifoProblem(location)
	case info == nil || !info.Mode().IsRegular() || !canOpen(fsys, location):
		return nil, nil
	}
	return disk.ReadFile(fsys, location)
}

func canOpen(fsys disk.FS, location string) bool {
	file, err := fsys.Open(location)
	if err == nil {
		file.Close()
	}
	return err == nil
}
