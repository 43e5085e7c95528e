package fetch

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
)

const modulesFile = ".gitmodules"

// Submodule is another repository that a commit holds at one of its paths. Its files are not in the commit's tree.
type Submodule struct {
	Path   string
	Source string // empty if .gitmodules does not name it; check it with [MayFollow]
	Commit string
}

// Submodules returns those of a fetched commit, by path. source is the commit's, from which relative URLs count.
func (r Result) Submodules(source string) ([]Submodule, error) {
	location := filepath.Join(r.Dir, modulesFile)
	if info, err := (disk.OS{}).Lstat(location); err != nil || !info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // git too reads only a regular file
	}
	data, err := disk.ReadFile(disk.OS{}, location)
	if err != nil {
		return nil, err
	}
	modules := config.New()
	if err := config.NewDecoder(bytes.NewReader(data)).Decode(modules); err != nil {
		return nil, diag.Problem{
			Message: "the " + modulesFile + " of " + Redact(source) + " cannot be read: " + err.Error(),
			Mend:    "report it to the source's authors",
		}
	}
	sources := map[string]string{}
	for _, module := range modules.Section("submodule").Subsections {
		sources[path.Clean(module.Option("path"))] = resolveRelative(source, module.Option("url"))
	}
	entries, err := listCached(disk.OS{}, filepath.Join(filepath.Dir(r.Dir), objectsName), r.Commit)
	var found []Submodule
	for _, entry := range entries {
		if entry.mode&kindMask == kindSubmodule {
			found = append(found, Submodule{Path: entry.path, Source: sources[entry.path], Commit: entry.id})
		}
	}
	return found, err
}

// resolveRelative reads a submodule's URL as git does: ../b beside host/team/a is host/team/b.
func resolveRelative(source, relative string) string {
	if !strings.HasPrefix(relative, "./") && !strings.HasPrefix(relative, "../") {
		return relative
	}
	front, rest, _ := strings.Cut(source, ":")
	front += ":"
	if inURL, ok := strings.CutPrefix(rest, "//"); ok {
		host, _, _ := strings.Cut(inURL, "/")
		front, rest = front+"//"+host, inURL[len(host):]
	}
	return front + path.Join(rest, relative)
}
