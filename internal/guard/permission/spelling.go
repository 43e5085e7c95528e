package permission

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/internal/guard/command"
)

// This file has the spellings of a denied command that no comparison of text finds.

// HasOperator reports whether the pattern is about more than one command's words, as Bash(curl * | sh) is.
func (p CommandPattern) HasOperator() bool {
	hasOperator := func(run command.Simple) bool { return run.Part > 1 || run.Route.Has(command.Redirected) }
	return strings.ContainsAny(p.Glob, "|&;<>\n") &&
		slices.ContainsFunc(command.Parse(p.Glob, command.Folders{}).Runs, hasOperator)
}

// pipes reports whether a glob such as "curl * | sh" matches two commands of one pipeline, wherever that stands.
func (m *matcher) pipes(glob string) bool {
	from, to, isPipe := strings.Cut(glob, "|")
	if !isPipe {
		return false
	}
	from, to = strings.TrimSpace(from), strings.TrimSpace(to)
	source := -1
	for i, run := range m.script().Runs {
		if source >= i-run.Upstream && m.matchCommand(to, run.Text) {
			return true
		} else if m.matchCommand(from, run.Text) {
			source = i
		}
	}
	return false
}

// hasOptions reports whether a command has the options of a glob such as "git push --force *" in another place or
// order. It knows only rm and git's subcommands: after `python x`, an option is the script's.
func (m *matcher) hasOptions(glob string) bool {
	glob, isOpen := strings.CutSuffix(glob, " *")
	head, _, hasOption := strings.Cut(glob, " -")
	if !isOpen || !hasOption || head != "rm" && !strings.HasPrefix(head, "git ") {
		return false
	}
	start, words := strings.Fields(head), strings.Fields(glob[len(head):])
	if slices.ContainsFunc(words, func(word string) bool { return optionsIn([]string{word}) == nil }) {
		return false
	}
	wanted := optionsIn(words)
	return slices.ContainsFunc(m.script().Runs, func(run command.Simple) bool {
		if len(run.Words) < len(start) || !slices.Equal(run.Words[:len(start)], start) {
			return false
		}
		given := optionsIn(run.Words)
		return !slices.ContainsFunc(wanted, func(option string) bool { return !slices.Contains(given, option) })
	})
}

// optionsIn returns the options before any --, with r and f for -rf.
func optionsIn(words []string) []string {
	var options []string
	for _, word := range words {
		letters, isOption := strings.CutPrefix(word, "-")
		switch {
		case word == "--":
			return options
		case strings.HasPrefix(word, "--"):
			options = append(options, word)
		case isOption && !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) }):
			options = append(options, strings.Split(letters, "")...)
		}
	}
	return options
}
