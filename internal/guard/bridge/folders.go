package bridge

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// findProject returns the project's folder. A host that does not set the variable may have inherited another's.
func (r *request) findProject() string {
	start := r.Dir
	if named := r.getenv(kind.ProjectVariable); r.host.Hooks.SetsProjectDir && filepath.IsAbs(named) {
		if r.User || r.hasHooks(named) {
			return named
		}
		start = named
	} else if r.User && r.host.Hooks.StartsAside {
		start = cmp.Or(r.text("cwd"), start)
	}
	nearest := ""
	for dir := start; ; dir = filepath.Dir(dir) {
		// The repository comes first, since a nearer folder with hooks may be another project in it.
		project := filepath.Join(dir, filepath.FromSlash(r.Subdir))
		if exists(filepath.Join(dir, ".git")) && (r.User || r.hasHooks(project)) {
			return project
		}
		if nearest == "" && !r.User && r.hasHooks(dir) {
			nearest = dir
		}
		if dir == filepath.Dir(dir) {
			return cmp.Or(nearest, start)
		}
	}
}

// hasHooks reports whether the host would find a project's hooks in dir.
func (r *request) hasHooks(dir string) bool {
	places := r.host.Locations[schema.KindHook]
	return slices.ContainsFunc(slices.Concat(places.Project, places.Local, places.Borrows), func(place string) bool {
		return exists(filepath.Join(dir, filepath.FromSlash(place)))
	})
}

func exists(location string) bool {
	_, err := os.Lstat(location)
	return err == nil
}

func (r *request) home() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(r.getenv("USERPROFILE"), r.getenv("HOME"))
	}
	return r.getenv("HOME")
}

// locate returns the location of a path that a tool in dir was given.
func (r *request) locate(dir, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(r.home(), path[1:])
	} else if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// locateClaimed returns the location of a path in the line, which is written as in a claim.
func (r *request) locateClaimed(path string) string {
	anchor, rest, _ := strings.Cut(path, "/")
	switch variable, isVariable := strings.CutPrefix(anchor, "$"); {
	case !r.User || !isVariable:
		return r.locate(r.project, path)
	case variable == "AGENTS_HOME":
		return filepath.Join(r.locate(r.home(), cmp.Or(r.getenv(variable), ".agents")), rest)
	default:
		return filepath.Join(r.getenv(variable), rest)
	}
}

func (r *request) folders(c call) permission.Folders {
	folders := permission.Folders{Project: r.project, Working: c.dir, Home: r.home()}
	if r.User { // a user's /path starts beside the canonical host's settings
		folders.Source = filepath.Dir(r.locate("", r.canonical().Locations[schema.KindHook].User[0]))
	}
	return folders
}
