package script

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
)

// codeExtensions are those of files that an interpreter runs, or that run as they are, with no executable bit.
var codeExtensions = []string{
	".sh", ".bash", ".zsh", ".fish", ".ps1", ".psm1", ".bat", ".cmd", ".vbs", ".exe", ".jar",
	".py", ".pyc", ".rb", ".pl", ".php", ".lua", ".r", ".awk", ".applescript", ".go", ".swift",
	".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx",
}

// HasCodeName reports whether a file's name says that it is a program, or holds commands as a makefile does.
func HasCodeName(name string) bool {
	name = strings.ToLower(path.Base(name))
	return slices.Contains(codeExtensions, path.Ext(name)) ||
		slices.Contains([]string{"makefile", "justfile", "dockerfile", "package.json"}, name)
}

// IsProgram reports whether a file can be run, going by its name, its first line or its mode. A nil file cannot.
func IsProgram(name string, file *schema.File) bool {
	return file != nil &&
		(HasCodeName(name) || bytes.HasPrefix(file.Data, []byte("#!")) || file.Executable && !IsDocument(name))
}
