package migrate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
)

// Use is another tool that a project or a user has set up.
type Use struct {
	Tool string `json:"tool"`
	Path string `json:"path"` // what shows it, as the user would name it
	// Commands take over from the tool, in order.
	Commands []string `json:"commands"`
	// Left is what the commands do not cover.
	Left []diag.Problem `json:"left"`
}

// Detect returns the other tools that are in use. Nothing that it finds is an error.
func Detect(w *workspace.Workspace) []Use {
	c := &conversion{w: w, readGuard: disk.NewReadGuard(w.FS)}
	signs := map[string]string{
		"ruler": c.rulerDir(), "rulesync": filepath.Join(w.Root.Dir, ".rulesync"), "skills": skillsLock(w),
	}
	// dotpack keeps its own overlays in the same folder.
	store := w.Root.Abs(w.Root.Store)
	if !w.Declared || c.dotagentsBlock(filepath.Join(store, "AGENTS.md")) != "" {
		signs["dotagents"] = filepath.Join(store, "overlays")
	}
	var uses []Use
	for _, tool := range Tools() {
		if sign := signs[tool]; sign != "" && c.exists(sign) {
			uses = append(uses, Use{Tool: tool, Path: w.Display(sign), Commands: []string{ImportCommand(tool)}})
		}
	}
	if use, ok := c.apm(); ok {
		uses = append(uses, use)
	}
	return uses
}

// ImportCommand returns the command that imports from a host or a tool.
func ImportCommand(from string) string { return "dotpack import --from " + from }

// AddCommand returns the `dotpack add` of a source that a stranger's file names. flags are pairs of a name and a
// value, which may be empty. It reports false if a word could be misread, by dotpack or by whoever copies the line.
func AddCommand(source string, flags ...string) (string, bool) {
	words := []string{fetch.Redact(source)}
	for pair := range slices.Chunk(flags, 2) {
		if pair[1] != "" {
			words = append(words, "--"+pair[0], pair[1])
		}
	}
	command := "dotpack add"
	for i, word := range words {
		isFlag := i%2 == 1
		if !isFlag && (word == "" || word[0] == '-' || strings.ContainsAny(word, "`\n\t") || text.Printable(word) != word) {
			return "", false
		}
		command += " " + shell.Word(word)
	}
	return command, true
}

// FolderArgument returns a folder that a file at the root names as a source on the command line.
func FolderArgument(w *workspace.Workspace, folder string) string {
	if folder == "" || strings.HasPrefix(folder, "~/") || filepath.IsAbs(folder) {
		return folder
	}
	relative, _ := filepath.Rel(w.Dir, filepath.Join(w.Root.Dir, folder)) // both are absolute
	if relative = filepath.ToSlash(relative); relative == "." || strings.HasPrefix(relative+"/", "../") {
		return relative
	}
	return "./" + relative
}
