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
func (m *matcher) touched() []file {
	if m.hasFiles {
		return m.files
	}
	m.hasFiles = true
	switch subjectOf(m.Tool) {
	case aReadPath:
		folder := m.locate(m.Subject)
		m.add(command.Read, folder)
		if glob, _ := scalar(m.Input.Get("glob")); m.isWide && glob != "" && glob[0] != '!' {
			m.add(command.Read, filepath.Join(folder, glob))
		}
	case anEditedPath:
		m.add(command.Write, m.locate(m.Subject))
	case aCommand:
		seen := map[command.File]bool{}
		for _, f := range m.script().Files() {
			key := command.File{Location: f.Location, Access: f.Access}
			if !seen[key] && (m.isWide || isFileSeen(m.script(), f)) {
				seen[key] = true
				m.add(f.Access, f.Location)
			}
		}
		if !m.isWide {
			for _, path := range listed(m.script()) {
				m.add(command.Read, m.locate(path))
			}
		}
	default:
	}
	return m.files
}

func (m *matcher) locate(path string) string {
	if m.folders.Home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = m.folders.Home + path[1:]
	}
	return command.Locate(m.folders.Working, path)
}

func (m *matcher) add(access command.Access, location string) {
	if m.anchors == nil {
		m.anchors = newAnchors(m.folders)
	}
	spellings := slices.Compact([]string{posix(location), posix(follow(location))})
	m.files = append(m.files, file{access, location, spellings})
}

// touches reports whether the call touches a file that a rule of a deny or ask list covers, given the rules after it.
func (m *matcher) touches(r Rule, p PathPattern, list Decision, later []Rule) bool {
	if !r.isAboutFiles() && r.Tool != m.Tool {
		return false
	}
	stopsReads := subjectOf(r.Tool) == aReadPath
	stopsWrites := !stopsReads || list == Deny && m.writingNeedsReading()
	for _, f := range m.touched() {
		if isRead := f.access == command.Read; isRead && !stopsReads || !isRead && !stopsWrites {
			continue
		}
		for _, spelling := range f.spellings {
			for _, folder := range m.anchors[p.Anchor] {
				path, ok := within(folder.posix, spelling)
				if ok && p.matches(path, p.AnyDepth) && !isExcepted(r, p, path, later) {
					return true
				}
			}
		}
		if m.isWide && f.access == command.Remove && m.holds(f, p) {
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
func (m *matcher) holds(f file, p PathPattern) bool {
	return slices.ContainsFunc(m.anchors[p.Anchor], func(folder anchorFolder) bool {
		named := filepath.Join(folder.location, p.Glob)
		if _, ok := within(f.spellings[0], posix(named)); !ok {
			return false
		}
		_, err := os.Lstat(named)
		return err == nil
	})
}
