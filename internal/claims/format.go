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

// LargeFile is the size of a shared file from which a [Focus] pays.
const LargeFile = 256 << 10

// Focus returns a format that decodes only the maps which hold the claims with these keys,
// or at the top level those claims themselves.
func Focus(format backends.Format, keys []value.Path) backends.Format {
	around := make([]value.Path, len(keys))
	for i, key := range keys {
		around[i] = key[:max(len(key)-1, min(len(key), 1))]
	}
	return backends.Focus(format, around...)
}
