package kind

import (
	"path"
	"strings"
)

// MemoryFile holds a folder's always-on text, for every host.
const MemoryFile = "AGENTS.md"

// IsMemoryDir reports whether a folder inside a project may have a block: it cannot be taken for a home or a drive.
func IsMemoryDir(dir string) bool { return !strings.HasPrefix(dir, "~") && !strings.Contains(dir, ":") }

// MemoryDir returns the folder of a project that a host's memory file is about: api for api/CLAUDE.md and for
// api/.claude/CLAUDE.md. It is empty for the root.
func MemoryDir(file string) string {
	dir := path.Dir(file)
	if strings.HasPrefix(path.Base(dir), ".") {
		dir = path.Dir(dir)
	}
	if dir == "." {
		return ""
	}
	return dir
}
