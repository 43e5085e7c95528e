// Package backends edits configuration files without disturbing the bytes that the edit is not about.
// It is a registry of formats, keyed by extension. It knows no host and does no I/O.
package backends

import (
	"path"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/value"
)

// Format reads and edits one kind of file. Its errors are [diag.Problem] values without a file.
type Format interface {
	// Decode returns the document in data. It is nil if there is none, as in an empty file,
	// one that holds only comments, or Markdown without a managed block.
	Decode(data []byte) (value.Map, error)

	// Patch returns data with the fewest splices that make its document equal to want.
	// Keys that stay keep their place; a new key or element goes where want has it among them.
	// A nil want removes the document and keeps the bytes around it.
	// Patching back to the earlier document gives the earlier bytes, if the first patch only added.
	Patch(data []byte, want value.Map) ([]byte, error)
}

// Focus returns a format that decodes what lies at the keys and below them. Any other map or list may decode to a
// [value.Opaque], which Patch can keep but not change. A large file then takes little more memory than its bytes.
// The whole text is still checked. Use one focus for a Patch and for the Decode that its document came from.
func Focus(format Format, keys ...value.Path) Format {
	if nested, ok := format.(tree.Format); ok {
		return nested.Focused(keys)
	}
	return format
}

// Keys of the documents that the block formats decode to.
const (
	// BlockKey holds the text between a Markdown file's markers, as a string:
	// LF line endings, and a newline at the end unless it is empty.
	BlockKey = "block"
	// LinesKey holds the lines between the markers of a git ignore file, as a list of strings.
	LinesKey = "lines"
)

var registry = struct {
	sync.RWMutex
	formats map[string]Format
}{formats: map[string]Format{}}

// Register makes format the editor of files with an extension, such as ".toml".
// It panics if the extension is taken.
func Register(extension string, format Format) {
	registry.Lock()
	defer registry.Unlock()
	extension = strings.ToLower(extension)
	if _, taken := registry.formats[extension]; taken {
		panic("backends: two formats for " + extension)
	}
	registry.formats[extension] = format
}

// For returns the format of the file with the given name or path.
func For(name string) (Format, bool) {
	registry.RLock()
	defer registry.RUnlock()
	format, ok := registry.formats[strings.ToLower(path.Ext(name))]
	return format, ok
}
