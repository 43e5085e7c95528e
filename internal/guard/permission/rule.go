// Package permission parses permission rules in Claude Code's syntax, and matches tool calls against them.
package permission

import (
	"errors"
	"strings"
)

// Decision is what rules say about a call.
type Decision string

// The decisions, strictest first.
const (
	Deny    Decision = "deny"
	Ask     Decision = "ask"
	Allow   Decision = "allow"
	Default Decision = "default" // no rule matches
)

// Rule is one rule, such as Bash(git push *).
type Rule struct {
	Text      string // as written
	Tool      string // such as "Bash" or "mcp__db__drop"
	Specifier string // what is between the brackets; empty if the rule is about every call of the tool
}

// Call is a tool call in Claude Code's terms.
type Call struct {
	Tool    string
	Subject string // what a specifier is compared with: the command, path, URL or subagent
}

// Folders are the absolute locations that paths in rules and calls start from.
type Folders struct {
	Project, Working, Home string
}

// Parse reads a rule.
func Parse(text string) (Rule, error) {
	tool, rest, hasSpecifier := strings.Cut(text, "(")
	specifier, isClosed := strings.CutSuffix(rest, ")")
	if tool == "" || hasSpecifier && !isClosed {
		return Rule{}, errors.New("it is not of the form Tool or Tool(specifier)")
	}
	return Rule{Text: text, Tool: tool, Specifier: specifier}, nil
}
