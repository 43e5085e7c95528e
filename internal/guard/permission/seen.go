package permission

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/command"
)

// This file says how much of a shell command Claude Code 2.1.328 sees. Where it sees more than can be said simply,
// the answer here is that it does not, so that no call is reported as stopped that is not.

// The routes that hide a command from a deny or ask rule, from an allow rule, and from a hook's `if`.
const (
	unseenByDenial    = command.InShell | command.Indirect | command.Optioned
	unseenByAllow     = command.InShell | command.Launched | command.Respelled | command.Unparsed
	unseenByCondition = unseenByAllow | command.Wrapped
)

// textsSeen returns the spellings of a command that a wildcard is compared with.
func textsSeen(run command.Simple) []string {
	texts := []string{run.Text}
	if !run.Route.Has(command.Expanded) {
		texts = append(texts, strings.Join(run.Words, " "))
	}
	if !run.Route.Has(command.Redirected) {
		texts = append(texts, run.Written)
	}
	return texts
}

// isFileSeen reports whether rules about paths apply to a file that a command names.
func isFileSeen(script *command.Script, f command.File) bool {
	switch f.Program {
	case "", "cat", "tac", "head", "tail", "sed", "tee", "grep", "rg", "awk", "jq", "sort", "uniq", "wc", "cut", "diff",
		"base64", "cp", "mv", "rm", "rmdir", "mkdir", "touch":
		return !script.Opaque && !f.Route.Has(unseenByAllow|command.Expanded)
	}
	return false
}

// listed returns the paths that a script only lists, which Claude Code takes for reading them.
func listed(script *command.Script) []string {
	var paths []string
	for _, run := range script.Runs {
		if script.Opaque || run.Words[0] == "cd" {
			break
		}
		program := run.Words[0]
		if !slices.Contains([]string{"ls", "stat", "file", "find"}, program) ||
			run.Route.Has(unseenByAllow|command.Expanded) {
			continue
		}
		for _, word := range run.Words[1:] {
			if !strings.HasPrefix(word, "-") {
				paths = append(paths, word)
			} else if program == "find" {
				break
			}
		}
	}
	return paths
}

// Selects reports whether Claude Code would run a hook for the call if the rule were its `if`. That differs from a
// denial: the rule is about its own tool alone, so Edit(*.ts) selects no Write, and it sees past no wrapper but xargs.
func (r Rule) Selects(call Call, folders Folders) bool {
	_, _, isServer := r.Server()
	if !r.names(call.Tool, false) || !isServer && strings.Contains(r.Tool, "*") {
		return false
	}
	m := newMatcher(call, folders)
	if p, ok := r.Path(); ok {
		return m.isUnder(p, m.touched()[0].spellings[0])
	}
	if p, ok := r.Command(); ok {
		return m.selectsCommand(p)
	}
	_, _, isParameter := r.Parameter()
	return !isParameter && m.matches(r)
}

// selectsCommand is also true wherever the text does not show whether the pattern matches.
func (m *matcher) selectsCommand(p CommandPattern) bool {
	script := m.script()
	isProgramAlone := len(p.Words) == 1 && p.Rest == Open
	if script.Cut || script.Opaque && !isProgramAlone {
		return true
	}
	for i, run := range script.Runs {
		if run.Route.Has(command.Unparsed) && !run.Route.Has(command.InShell) {
			return true
		}
		route := run.Route
		if i > 0 && script.Runs[i-1].Words[0] == "xargs" {
			route &^= command.Wrapped
		}
		if !route.Has(unseenByCondition) && (strings.ContainsAny(run.Words[0], "$`") ||
			m.matchCommand(p.Glob, run.Text) || m.matchCommand(p.Glob, strings.Join(run.Words, " "))) {
			return true
		}
	}
	return false
}
