package permission

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/guard/command"
)

// Anchor is the folder that a path pattern starts from.
type Anchor int

// The anchors.
const (
	Working Anchor = iota // path or ./path: where the host was started, or where it works now
	Source                // /path: the project, for a project's rule
	Home                  // ~/path
	Root                  // //path
)

// PathPattern is the specifier of a rule about files. Like a line of .gitignore, it covers all below what it matches.
// It ignores case, and braces stand for themselves.
type PathPattern struct {
	Anchor Anchor
	// Glob has no anchor, no leading **/ and no trailing /**. It is ** for everything under the anchor.
	Glob string
	// AnyDepth says that, to deny or ask, it matches in every folder under the anchor, as .env and secrets/** do.
	AnyDepth bool
	// AnyDepthAllowed says the same of an allow rule, where src/** is only the anchor's own src.
	AnyDepthAllowed bool
	// Folder says that it was written with a trailing /** or /.
	Folder bool
}

// Path returns the pattern of a rule such as Read(./secrets/**). An exception has none.
func (r Rule) Path() (PathPattern, bool) {
	if r.IsException() || !r.hasOwnSpecifier(aReadPath) && !r.hasOwnSpecifier(anEditedPath) {
		return PathPattern{}, false
	}
	return parsePath(r.Specifier), true
}

func parsePath(text string) PathPattern {
	var p PathPattern
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "//"):
		p.Anchor = Root
	case strings.HasPrefix(text, "/"):
		p.Anchor = Source
	case strings.HasPrefix(text, "~/"):
		p.Anchor, text = Home, text[1:]
	}
	text = strings.TrimLeft(text, "/")
	for strings.HasPrefix(text, "./") {
		text = strings.TrimLeft(text[2:], "/")
	}
	text, isContents := strings.CutSuffix(text, "/**")
	text, hasSlash := strings.CutSuffix(text, "/")
	text, isDeep := strings.CutPrefix(text, "**/")
	isName := p.Anchor == Working && !strings.Contains(text, "/")
	p.Glob, p.Folder = text, isContents || hasSlash
	p.AnyDepth, p.AnyDepthAllowed = isDeep || isName, isDeep || isName && !isContents
	if text == "" || text == "." || text == "**" {
		return PathPattern{Anchor: p.Anchor, Glob: "**", Folder: true}
	}
	return p
}

// matches reports whether the pattern matches a path from its anchor, or a folder on the way to it.
func (p PathPattern) matches(path string, anyDepth bool) bool {
	glob := strings.ToLower(p.Glob)
	if plainEnd := glob[strings.LastIndexAny(glob, `*?]\/`)+1:]; !strings.Contains(path, plainEnd) {
		return false // most rules end here, however long the path is
	}
	// As with a * in text, only the latest ** ever needs to take more.
	retryGlob, retryPath, canRetry := glob, path, anyDepth
	for glob != "" {
		segment, restOfGlob, _ := strings.Cut(glob, "/")
		name, restOfPath, _ := strings.Cut(path, "/")
		switch {
		case path == "":
			return false
		case segment == "**":
			glob = restOfGlob
			retryGlob, retryPath, canRetry = glob, path, true
		case command.MatchName(segment, name):
			glob, path = restOfGlob, restOfPath
		case canRetry:
			_, retryPath, _ = strings.Cut(retryPath, "/")
			glob, path = retryGlob, retryPath
		default:
			return false
		}
	}
	return true
}

// posix returns a location as rules are compared with it: /c/users for C:\Users. Case counts on no system.
func posix(location string) string {
	if volume := filepath.VolumeName(location); len(volume) == 2 {
		location = "/" + volume[:1] + location[2:]
	}
	return strings.ToLower(filepath.ToSlash(location))
}

// within returns the path from a folder to something in it. Both are as [posix] gives them.
func within(folder, location string) (string, bool) {
	rest, ok := strings.CutPrefix(location, strings.TrimSuffix(folder, "/"))
	if !ok || !strings.HasPrefix(rest, "/") {
		return "", false
	}
	return rest[1:], true
}

// anchors are the folders that each Anchor may mean, as given and with links followed.
type anchors [Root + 1][]anchorFolder

type anchorFolder struct{ location, posix string }

func newAnchors(f Folders) *anchors {
	var a anchors
	followed := map[string]string{}
	add := func(anchor Anchor, location string) {
		if location == "" {
			return
		}
		location = filepath.Clean(location)
		if followed[location] == "" {
			followed[location] = follow(location)
		}
		a[anchor] = append(a[anchor], anchorFolder{location, posix(location)})
		if target := followed[location]; target != location {
			a[anchor] = append(a[anchor], anchorFolder{target, posix(target)})
		}
	}
	add(Working, f.Project)
	if f.Working != f.Project {
		add(Working, f.Working)
	}
	add(Source, cmp.Or(f.Source, f.Project, f.Working))
	add(Home, f.Home)
	a[Root] = []anchorFolder{{"/", "/"}}
	return &a
}

// follow returns where a location leads through symbolic links, also if nothing is there yet.
func follow(location string) string {
	const separator = string(filepath.Separator)
	volume := filepath.VolumeName(location)
	reached, rest := volume+separator, location[len(volume):]
	for links := 0; rest != "" && links <= limit.Links; {
		var name string
		if name, rest, _ = strings.Cut(rest, separator); name == "" {
			continue
		}
		reached = filepath.Join(reached, name)
		info, err := os.Lstat(reached)
		if err != nil {
			break
		}
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 { // a junction on Windows is irregular
			if runtime.GOOS == "windows" && strings.Contains(name, "~") { // perhaps a short name, such as ENV~1
				if long, err := filepath.EvalSymlinks(reached); err == nil {
					reached = long
				}
			}
			continue
		}
		if target, err := os.Readlink(reached); err == nil {
			links++
			volume = filepath.VolumeName(target)
			reached = filepath.Dir(reached)
			if filepath.IsAbs(target) {
				reached = volume + separator
			}
			rest = target[len(volume):] + separator + rest
		}
	}
	return filepath.Join(reached, rest)
}
