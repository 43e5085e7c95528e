package edit

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

const homeVariable = "HOME"

// anchored is a path from the folder that a variable names. Without a variable it is absolute.
type anchored struct{ variable, path string }

// anchor returns the file that a word of a command names, in a form that holds from any folder and on any machine.
// A path has a slash, or is the script in "node guard.js" or "uv run guard.py". An argument is one only if a file is
// there.
func (a *Amendment) anchor(words []string, index int) (_ anchored, isPath bool) {
	w, word := a.w, filepath.ToSlash(words[index])
	isScript := filepath.Ext(word) != "" && (index == 1 || index > 1 && script.HasCodeName(word))
	if strings.Contains(word, "$") || !strings.Contains(word, "/") && !isScript {
		return anchored{}, false
	}
	location := w.Argument(word)
	if info := a.stat(location); index > 0 && (info == nil || !info.Mode().IsRegular()) {
		return anchored{}, false
	}
	// The root and the home are named without links. The file itself may be one, as in node_modules/.bin.
	if dir, _, err := disk.Resolve(w.FS, filepath.Dir(location)); err == nil && filepath.IsAbs(words[index]) {
		if disk.Within(w.Root.Dir, dir) || w.Home != "" && disk.Within(w.Home, dir) {
			location = filepath.Join(dir, filepath.Base(location))
		}
	}
	from := func(variable, dir string) (anchored, bool) {
		rest, err := filepath.Rel(dir, location)
		return anchored{variable, filepath.ToSlash(rest)}, err == nil
	}
	isRelative := !filepath.IsAbs(words[index]) && !strings.HasPrefix(word, "~")
	switch {
	case !w.Root.User && (isRelative || disk.Within(w.Root.Dir, location)):
		return from(kind.ProjectVariable, w.Root.Dir)
	case w.Home != "" && disk.Within(w.Home, location):
		return from(homeVariable, w.Home)
	}
	return anchored{path: filepath.ToSlash(location)}, true
}

func (a *Amendment) stat(location string) fs.FileInfo {
	_, info, _ := disk.Resolve(a.w.FS, location) // what cannot be read counts as absent
	return info
}

// checkProgram refuses a whole command line in one word, and warns of a script that cannot be run.
func (a *Amendment) checkProgram(id schema.ID, program, fix string) error {
	info, isPath := a.stat(a.w.Argument(program)), strings.Contains(filepath.ToSlash(program), "/")
	warn := func(message, fix string) {
		a.Warnings = append(a.Warnings, diag.Problem{Resource: string(id), Message: message, Mend: fix})
	}
	name, _, isAssignment := strings.Cut(program, "=")
	switch {
	case program == "", isAssignment && shell.IsUpperName(name), info == nil && strings.ContainsAny(program, " \t\n"):
		return diag.Problem{Message: "the first word after -- is not the name of a program", Mend: fix}
	case strings.Contains(program, "$"):
	case !isPath && info != nil && info.Mode().IsRegular() && filepath.Ext(program) != "":
		warn(string(id)+" looks for "+program+" on PATH, not in this folder", "for the file here, write ./"+program)
	case !isPath:
	case info == nil:
		warn(string(id)+" runs "+program+", which does not exist", "create it, or correct the path")
	case runtime.GOOS != "windows" && info.Mode()&0o100 == 0:
		warn(string(id)+" runs "+program+", which is not executable", "run `chmod +x "+shell.Word(program)+"`")
	}
	return nil
}

// isShellScript reports whether a word is the script of a shell's -c, whose variables that shell expands.
func isShellScript(words []string, index int) bool {
	if index < 2 || !strings.HasPrefix(words[index-1], "-") || !strings.HasSuffix(words[index-1], "c") {
		return false
	}
	return slices.ContainsFunc(words[:index-1], func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "zsh"}, filepath.Base(word))
	})
}
