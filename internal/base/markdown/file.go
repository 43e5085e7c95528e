package markdown

import (
	"path"
	"slices"
	"strings"
)

// IsFile reports whether a file's name ends as that of Markdown does, in any of its dialects.
func IsFile(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(path.Ext(name)))
}
