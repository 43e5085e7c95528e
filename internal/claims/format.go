package claims

import (
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Format returns the format of a shared file that has a claim at key. It goes by the extension. If that is unknown,
// as with .cursorignore, a claim under [backends.LinesKey] makes it an ignore file, so undoing needs no host's table.
func Format(path string, key value.Path) (backends.Format, bool) {
	if format, known := backends.For(path); known {
		return format, true
	}
	if path == state.AnchorExclude || len(key) == 1 && key[0] == backends.LinesKey {
		return backends.For(".gitignore")
	}
	return nil, false
}
