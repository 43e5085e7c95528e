package permission

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/command"
)

// file is a file that a call touches.
type file struct {
	access    command.Access
	location  string
	spellings []string // as given and, if that differs, with links followed; as [posix] gives them
}

// touched returns the files that the call names.
func (t *trial) touched() []file {
	if t.hasFiles {
		return t.files
	}
	t.hasFiles = true
	switch subjectOf(t.Tool) {
	case aReadPath:
		folder := t.locate(t.Subject)
		t.add(command.Read, folder)
		if glob, _ := scalar(t.Input.Get("glob")); t.isWide && glob != "" && glob[0] != '!' {
			t.add(command.Read, filepath.Join(folder, glob))
		}
	case anEditedPath:
		t.add(command.Write, t.locate(t.Subject))
	case aCommand:
		seen := map[command.File]bool{}
		for _, f := range t.script().Files() {
			key := command.File{Location: f.Location, Access: f.Access}
			if !seen[key] && (t.isWide || isFileSeen(t.script(), f)) {
				seen[key] = true
				t.add(f.Access, f.Location)
			}
		}
		if !t.isWide {
			for _, path := range listed(t.script()) {
				t.add(command.Read, t.locate(path))
			}
		}
	default:
	}
	return t.files
}

func (t *trial) locate(path string) string {
	if t.folders.Home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = t.folders.Home + path[1:]
	}
	return command.Locate(t.folders.Working, path)
}

func (t *trial) add(access command.Access, location string) {
	if t.anchors == nil {
		t.anchors = newAnchors(t.folders)
	}
	spellings := slices.Compact([]string{posix(location), posix(follow(location))})
	t.files = append(t.files, file{access, location, spellings})
}

// touches reports whether the call touches a file that a rule of a deny or ask list covers, given the rules after it.
func (t *trial) touches(r Rule, p PathPattern, list Decision, later []Rule) bool {
	if !r.isAboutFiles() && r.Tool != t.Tool {
		return false
	}
	stopsReads := subjectOf(r.Tool) == aReadPath
	stopsWrites := !stopsReads || list == Deny && t.writingNeedsReading()
	for _, f := range t.touched() {
		if isRead := f.access == command.Read; isRead && !stopsReads || !isRead && !stopsWrites {
			continue
		}
		for _, spelling := range f.spellings {
			for _, folder := range t.anchors[p.Anchor] {
				path, ok := within(folder.posix, spelling)
				if ok && p.matches(path, p.AnyDepth) && !isExcepted(r, p, path, later) {
					return true
				}
			}
		}
		if t.isWide && f.access == command.Remove && t.holds(f, p) {
			return true
		}
	}
	return false
}

// isExcepted reports whether a later exception takes a path out of a rule. As in .gitignore, it cannot take one out
// of a folder that the rule covers whole.
func isExcepted(r Rule, p PathPattern, path string, later []Rule) bool {
	parent := path[:max(strings.LastIndexByte(path, '/'), 0)]
	if p.matches(parent, p.AnyDepth) {
		return false
	}
	return slices.ContainsFunc(later, func(other Rule) bool {
		if !other.CanExcept(r) {
			return false
		}
		exception := parsePath(other.Specifier[1:])
		return exception.Anchor != Home && exception.matches(path, exception.AnyDepth)
	})
}

// holds reports whether a folder holds a file that the pattern names in full, as config holds config/prod.json.
func (t *trial) holds(f file, p PathPattern) bool {
	return slices.ContainsFunc(t.anchors[p.Anchor], func(folder anchorFolder) bool {
		named := filepath.Join(folder.location, p.Glob)
		if _, ok := within(f.spellings[0], posix(named)); !ok {
			return false
		}
		_, err := os.Lstat(named)
		return err == nil
	})
}
