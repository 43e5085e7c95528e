package disk

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dotpack/dotpack/state"
)

// Guard finds the real file behind a path, and refuses one that dotpack may not write.
// It remembers folders, so it serves one pass over a tree. It is safe for concurrent use.
type Guard struct {
	fsys    FS
	root    state.Root
	folders sync.Map // path → folder
	git     gitFolders
}

// RealFile is where a claim's path leads, once its links are followed.
type RealFile struct {
	Path     string      // as in a claim, such as "~/notes.md"; a link's target, if that form can name it
	Location string      // absolute, without links
	Info     fs.FileInfo // nil if nothing is there
	Missing  int         // how many enclosing folders do not exist
}

type folder struct {
	RealFile
	err error
}

var someFolder fs.FileInfo = previewInfo{mode: fs.ModeDir}

// NewGuard returns a guard for the paths of root.
func NewGuard(fsys FS, root state.Root) *Guard {
	return &Guard{fsys: fsys, root: root}
}

// Locate returns the real file that name means. In a project it refuses a file that lies
// outside or in a nested repository, whether by "..", an absolute path or a link.
// In any scope it refuses one in a git folder, but for the anchors that lie there.
func (g *Guard) Locate(name string) (RealFile, error) {
	base, rest, ok := g.root.Split(name)
	switch {
	case !ok:
		return RealFile{}, problem(name, "starts with a place that is not known here",
			"set that variable, or correct the path")
	case rest == "" && base != g.root.Dir:
		return g.anchor(name, base)
	case !utf8.ValidString(rest):
		return RealFile{}, problem(name, "has a name that is not UTF-8, so dotpack cannot record it", "rename it")
	case !isPlainPath(rest), strings.HasPrefix(name, state.AnchorExclude+"/"):
		return RealFile{}, refusal(name, "is not a plain relative path")
	}
	parent := g.folder(path.Dir(name))
	if parent.err != nil {
		return RealFile{}, parent.err
	}
	place, err := g.step(parent.RealFile, name)
	if err == nil && g.root.User && g.belongsToGit(place.Location) {
		return RealFile{}, refusal(name, "lies in a repository's git folder")
	}
	return place, err
}

// belongsToGit reports whether a file belongs to git, and no anchor allows it.
func (g *Guard) belongsToGit(location string) bool {
	dir := filepath.Dir(location)
	if !IsGitName(filepath.Base(location)) && !g.git.contain(dir) {
		return false
	}
	return location != g.root.Anchors[state.AnchorExclude] && dir != g.root.Anchors[state.AnchorHooks]
}

// LocateReal is [Guard.Locate] for a path that must name the real file: in a project it refuses any link.
// A file may be where the path needs a folder, if isRemoved says that the plan removes it. isRemoved may be nil.
func (g *Guard) LocateReal(name string, isRemoved func(path string) bool) (RealFile, error) {
	place, err := g.Locate(name)
	for dir := path.Dir(name); err != nil && isRemoved != nil && dir != path.Dir(dir); dir = path.Dir(dir) {
		if !isRemoved(dir) {
			continue
		}
		if file, fileErr := g.Locate(dir); fileErr == nil && file.Info != nil && file.Info.Mode().IsRegular() {
			place, err = NewGuard(without{g.fsys, file.Location}, g.root).Locate(name)
		}
	}
	if err == nil && !g.root.User && place.Path != name {
		return RealFile{}, refusal(name, "is a link or passes through one")
	}
	return place, err
}

// without is a file system that lacks one file.
type without struct {
	FS
	location string
}

func (w without) Lstat(location string) (fs.FileInfo, error) {
	if location == w.location {
		return nil, fs.ErrNotExist
	}
	return w.FS.Lstat(location)
}

func (g *Guard) folder(name string) folder {
	if known, ok := g.folders.Load(name); ok {
		return known.(folder)
	}
	var found folder
	if base, rest, _ := g.root.Split(name); rest == "" || rest == "." {
		found.RealFile, found.err = g.anchor(name, base)
	} else if found = g.folder(path.Dir(name)); found.err == nil {
		found.RealFile, found.err = g.step(found.RealFile, name)
		if found.err == nil && found.Info != nil {
			found.err = g.checkFolder(found.RealFile)
			found.Info = someFolder // there are thousands, and all that matters of one is that it exists
		}
	}
	g.folders.Store(name, found)
	return found
}

func (g *Guard) anchor(name, base string) (RealFile, error) {
	location, info, err := Resolve(g.fsys, base)
	if err != nil {
		return RealFile{}, err
	}
	if location == asListed(base) { // no link, so the root's own spelling stands
		location = base
	}
	if !g.root.User && location != base && g.inWorkTree(base) && !g.inWorkTree(location) {
		return RealFile{}, refusal(name, "is a link that leads out of the project")
	}
	place := RealFile{Path: name, Location: location, Info: info, Missing: g.missingAbove(location)}
	if resolved, ok := g.root.Rel(location); ok && g.root.User && name != state.AnchorExclude {
		place.Path = resolved
	}
	return place, nil
}

// inWorkTree reports whether a commit could have put something at location.
func (g *Guard) inWorkTree(location string) bool {
	rest, ok := strings.CutPrefix(location, g.root.Dir)
	return ok && Within(g.root.Dir, location) && !slices.ContainsFunc(segments(rest), IsGitName) &&
		!g.git.contain(filepath.Dir(location))
}

// step resolves the last segment of name, in the folder that the rest resolved to.
func (g *Guard) step(parent RealFile, name string) (RealFile, error) {
	last := path.Base(name)
	if !g.root.User && IsGitName(last) {
		return RealFile{}, refusal(name, "lies inside .git")
	}
	place := RealFile{Path: path.Join(parent.Path, last), Location: filepath.Join(parent.Location, last)}
	if parent.Info == nil {
		place.Missing = parent.Missing + 1
		return place, nil
	}
	info, err := g.fsys.Lstat(place.Location)
	switch {
	case IsAbsent(err):
		return place, nil
	case err != nil:
		return RealFile{}, Explain(place.Location, err)
	case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // Windows reports a junction as irregular
		return g.follow(parent, place)
	}
	place.Info = info
	return place, nil
}

func (g *Guard) follow(parent, link RealFile) (RealFile, error) {
	location, info, err := ResolveFrom(g.fsys, parent.Location, path.Base(link.Path))
	if err != nil {
		return RealFile{}, err
	}
	if location == link.Location {
		return RealFile{}, refusal(link.Path, "is a junction or another special file")
	}
	resolved, reached := g.root.Rel(location)
	isHook := strings.HasPrefix(link.Path, state.AnchorHooks+"/")
	if g.root.User || isHook && Within(g.folder(state.AnchorHooks).Location, location) {
		if !reached || !g.root.User {
			resolved = link.Path
		}
		return RealFile{Path: resolved, Location: location, Info: info, Missing: g.missingAbove(location)}, nil
	}
	if !Within(g.root.Dir, location) {
		return RealFile{}, refusal(link.Path, "is a link that leads out of the project")
	}
	if resolved == "" {
		return g.anchor(".", g.root.Dir)
	}
	place, err := g.Locate(resolved)
	if err != nil || place.Location != location { // a target may be spelt like an anchor
		return RealFile{}, refusal(link.Path, "is a link into .git or a nested repository")
	}
	if isHook {
		place.Path = link.Path
	}
	return place, nil
}

func (g *Guard) checkFolder(place RealFile) error {
	if !place.Info.IsDir() {
		return problem(place.Path, "is a file, where a folder belongs", "move it away")
	}
	if g.root.User || place.Location == g.root.Dir {
		return nil
	}
	if _, err := g.fsys.Lstat(filepath.Join(place.Location, ".git")); err == nil || IsGitFolder(Holds(place.Location)) {
		return refusal(place.Path, "is a nested repository")
	}
	return nil
}

func (g *Guard) missingAbove(location string) int {
	missing := 0
	for dir := filepath.Dir(location); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := g.fsys.Lstat(dir); !IsAbsent(err) {
			break
		}
		missing++
	}
	return missing
}

// isPlainPath gives the same answer on every system, so a backslash or a drive letter never passes.
func isPlainPath(name string) bool {
	return name != "." && fs.ValidPath(name) && !strings.ContainsAny(name, "\\\x00") &&
		(len(name) < 2 || name[1] != ':') && filepath.IsLocal(name)
}

func refusal(name, why string) error {
	return problem(name, why+", so dotpack will not write there",
		"correct the link, or the declaration, ledger or plan that names it")
}
