// Package command finds what a shell command runs, and which files it reads and writes, without running it.
// It knows the ordinary spellings; what a script or an interpreter does inside is beyond it.
package command

import (
	"strings"

	"github.com/dotpack/dotpack/internal/guard/patch"
)

// Folders are the absolute locations that a command's paths start from.
type Folders struct {
	Project, Working, Home string
}

// Route is a set of the ways by which a command or a file was reached. Each host's own rules miss some of them.
type Route uint16

// The ways. A command that stands alone, as written, has none.
const (
	Chained    Route = 1 << iota // one of several, as in a && b, a; b or a | b
	Nested                       // in a subshell, substitution, loop, condition or function
	Assigned                     // after an assignment, as in A=1 cmd
	Redirected                   // with a redirect or a here-document
	Expanded                     // with a variable, a substitution, braces or a glob
	Wrapped                      // through timeout, nohup or their like, which even an allow rule skips
	Launched                     // through another program, such as env, sudo or find -exec
	InShell                      // in text given to a shell, as with sh -c or eval
	Respelled                    // without the program's folder or global options, as in /usr/bin/git -C x push
	Unparsed                     // in text that does not parse, which is read by its words
	Indirect                     // Launched by a program that finds the command or its arguments, as npx does
	Optioned                     // Respelled by leaving out global options
)

// Has reports whether r has any of the given ways.
func (r Route) Has(ways Route) bool { return r&ways != 0 }

// Simple is one program with its arguments. `sudo git -C x push` gives three: itself, `git -C x push` and `git push`.
type Simple struct {
	Words   []string // without quotes and escapes; an expansion whose value is unknown stays as written
	Text    string   // the words as written
	Written string   // Text, with the assignments and redirects that it was written with
	Route   Route
	Part    int // the same for all that come from one command of the text
	// Upstream is how many of the runs just before it are in its pipeline, if it stands after a "|".
	Upstream int
}

// Script is what a command line does.
type Script struct {
	Runs []Simple
	// Changes are what it gives to apply_patch, with each path made a location.
	Changes []patch.Change
	// Opaque says that it has an expansion whose value is unknown, or a here-document that the shell expands.
	Opaque bool
	// Cut says that the text is too long or too deep to read whole, so it may do more.
	Cut bool

	mentions []mention
}

// pathCost is how many bytes of words one byte of a path counts for, as each rule goes through it.
const pathCost = 16

// Parse reads a command line as bash would. It does not look at the disk.
func Parse(text string, folders Folders) *Script {
	w := newWalker(folders)
	w.script(text, context{})
	return w.Script
}

// programName returns git for /usr/bin/git and for C:\bin\git.exe.
func programName(word string) string {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	for _, suffix := range []string{".exe", ".cmd"} {
		if n := len(name) - len(suffix); n > 0 && strings.EqualFold(name[n:], suffix) {
			return strings.ToLower(name[:n])
		}
	}
	return name
}

// among reports whether word is in a list whose items are separated by single spaces.
func among(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}
