package githooks

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
)

const (
	shebang    = "#!/bin/sh\n"
	runCommand = "dotpack git-hooks run"
	userFlag   = " --scope user"
	keptSuffix = ".dotpack-kept"

	blockBegin  = "# dotpack:begin"
	blockEnd    = "# dotpack:end"
	ownsFileTag = " (dotpack made this file)"
	chainBegin  = "# dotpack-kept:begin"
	chainEnd    = "# dotpack-kept:end"
)

// command is the call of dotpack for a hook, without git's arguments.
func command(name string, options Options) string {
	switch {
	case options.User:
		return runCommand + " " + name + userFlag
	case name == PreCommit && options.Fix:
		return runCommand + " " + name + " --fix"
	}
	return runCommand + " " + name
}

// calls returns the lines of a script that call dotpack.
func calls(content string) []string {
	return slices.DeleteFunc(slices.Collect(strings.Lines(content)), func(line string) bool {
		code, _, _ := strings.Cut(line, "#")
		return !strings.Contains(code, runCommand)
	})
}

func isUserCall(call string) bool { return strings.Contains(call, userFlag) }

// callLine leaves stdin for the rest of the hook. Git runs hooks from the root of the work tree.
func callLine(name string, options Options) string {
	tail := ` -- "$@" </dev/null || :`
	if name == PreCommit {
		tail = ` </dev/null || exit $?`
	}
	return ifInstalled(command(name, options) + tail)
}

func block(lines string, ownsFile bool) string {
	begin := blockBegin
	if ownsFile {
		begin += ownsFileTag
	}
	return begin + "\n" + lines + blockEnd + "\n"
}

// chain runs the hook that was renamed. Only a temporary copy of the folder gives it both its name and its neighbours.
func chain(name string) string {
	return chainBegin + strings.NewReplacer("NAME", name, "KEPT", name+keptSuffix).Replace(`
# Runs the hook that was here before, under its own name, in a short-lived mirror of this folder.
(
	hooks=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P) || exit
	[ -x "$hooks/KEPT" ] || exit 0
	mirror=$(mktemp -d "$hooks.XXXXXX" 2>/dev/null) || exec "$hooks/KEPT" "$@"
	trap 'rm -rf "$mirror"' EXIT
	trap 'exit 130' HUP INT TERM
	ln -s "$hooks"/* "$hooks"/.[!.]* "$mirror" 2>/dev/null
	rm -f "$mirror/NAME"
	if [ -h "$hooks/KEPT" ]; then cp -P "$hooks/KEPT" "$mirror/NAME"; else ln -s "$hooks/KEPT" "$mirror/NAME"; fi || exit
	"$mirror/NAME" "$@"
	status=$?
	for made in "$mirror"/* "$mirror"/.[!.]*; do
		[ -h "$made" ] || [ -e "$hooks/${made##*/}" ] || [ ! -e "$made" ] || mv "$made" "$hooks"
	done
	exit $status
) || exit $?
`) + chainEnd + "\n"
}

// isShellScript reports whether shell lines can go straight after the first line of content.
func isShellScript(content string) bool {
	first, rest, ended := strings.Cut(content, "\n")
	interpreter, ok := strings.CutPrefix(first, "#!")
	words := strings.Fields(interpreter)
	if !ok || !ended || len(words) == 0 || strings.HasSuffix(first, "\r") {
		return false
	}
	if path.Base(words[0]) == "env" {
		words = slices.DeleteFunc(words[1:], func(word string) bool { return word == "-S" })
	}
	if len(words) == 0 || !slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, path.Base(words[0])) {
		return false
	}
	return !digest.IsBinary([]byte(content)) && !rereadsItself(rest)
}

// rereadsItself detects a script that hands its own file to another interpreter, as pip's launchers do.
func rereadsItself(body string) bool {
	for line := range strings.Lines(body) {
		if strings.Contains(line, "exec") && (strings.Contains(line, ` "$0"`) || strings.Contains(line, " $0")) &&
			!strings.Contains(line, "dirname") && !strings.Contains(line, "basename") {
			return true
		}
	}
	return false
}

// span is a run of whole lines. The zero span is none.
type span struct {
	start, end int
	ownsFile   bool
}

func (s span) found() bool { return s.end > 0 }

func (s span) replace(content, with string) string { return content[:s.start] + with + content[s.end:] }

// between returns the lines from one marker to the other. If only the first is there, the span has only a start.
func between(content, begin, end string) span {
	start := strings.Index(content, "\n"+begin) + 1
	if start == 0 {
		return span{}
	}
	offset := start
	for line := range strings.Lines(content[start:]) {
		offset += len(line)
		if strings.TrimSpace(line) == end {
			return span{start: start, end: offset}
		}
	}
	return span{start: start}
}

func findBlock(content string) (span, error) {
	block := between(content, blockBegin, blockEnd)
	if block.start == 0 {
		return block, nil
	}
	problem := diag.Problem{Position: text.PositionAt([]byte(content), block.start)}
	if !block.found() {
		problem.Message = "dotpack's lines have no end marker"
		problem.Mend = "add the line `" + blockEnd + "` after them, or delete them"
		return span{}, problem
	}
	lines := slices.Collect(strings.Lines(content[block.start:block.end]))
	if slices.ContainsFunc(lines[1:len(lines)-1], func(line string) bool {
		return strings.TrimSpace(line) != "" && !strings.Contains(line, runCommand)
	}) {
		problem.Message = "lines were added between dotpack's markers, and would be lost"
		problem.Mend = "move them below `" + blockEnd + "`"
		return span{}, problem
	}
	block.ownsFile = strings.Contains(lines[0], ownsFileTag)
	return block, nil
}

func findChain(content string) span {
	if chained := between(content, chainBegin, chainEnd); chained.found() {
		return chained
	}
	return span{}
}
