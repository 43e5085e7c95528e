// Package permission parses permission rules in Claude Code's syntax, and matches tool calls against them.
package permission

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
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
	Subject string    // what a specifier is compared with: the command, path, URL or subagent
	Input   value.Map // its arguments, for a rule such as Agent(model:opus); may be nil
}

// Folders are the absolute locations that paths in rules and calls start from.
type Folders struct {
	Project, Working, Home string
	Source                 string // where a rule's /path starts, if not in Project
}

// Parse reads a rule. Its error is a [diag.Problem] with no position. [Rule.Check] finds a rule that does nothing.
func Parse(text string) (Rule, error) {
	if len(text) > limit.PatternBytes {
		return Rule{}, diag.Problem{
			Message: fmt.Sprintf("a rule is longer than %d bytes", limit.PatternBytes), Mend: "shorten it with a *",
		}
	}
	r, err := split(text)
	if r.Specifier == "*" {
		r.Specifier = ""
	}
	return r, err
}

func split(text string) (Rule, error) {
	const form = `write Tool or Tool(specifier), such as "Bash(git push *)"`
	tool, rest, hasSpecifier := strings.Cut(text, "(")
	specifier, isClosed := strings.CutSuffix(rest, ")")
	isForeign := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-*", r)
	}
	switch {
	case tool == "":
		return Rule{}, problem(text, "names no tool", form)
	case strings.HasPrefix(tool, serverPrefix) && strings.ContainsFunc(tool, isForeign):
		return Rule{}, problem(text, "has a character that no tool's name has", "write _ in place of a dot or a space")
	case strings.ContainsFunc(tool, isForeign):
		return Rule{}, problem(text, "does not start with a tool's name", form)
	case hasSpecifier && !isClosed:
		return Rule{}, problem(text, `does not end with ")"`, "close the bracket, and give each rule a string of its own")
	case hasSpecifier && strings.TrimSpace(specifier) == "":
		return Rule{}, problem(text, "has empty brackets", fmt.Sprintf("write %q for every call of the tool", tool))
	}
	return Rule{Text: text, Tool: tool, Specifier: specifier}, nil
}

func problem(text, cause, fix string) error {
	return diag.Problem{Message: fmt.Sprintf("%q %s", text, cause), Mend: fix}
}

// ParseCall reads a call that is written like a rule, such as Bash(git push origin main). It has no wildcards,
// and \* stands for a star. Its error is a [diag.Problem] with no position.
func ParseCall(text string) (Call, error) {
	r, err := split(text)
	if err != nil {
		return Call{}, err
	}
	if strings.Count(text, "*") > strings.Count(text, `\*`) {
		return Call{}, problem(text, "has a wildcard, so it is not one call",
			`write the call in full, such as "Bash(git push origin main)", and \* for a star in it`)
	}
	if err := r.checkName(); err != nil {
		return Call{}, err
	}
	if server, tool, ok := r.Server(); ok && tool == "" {
		return Call{}, problem(text, "names a server, not a call", fmt.Sprintf("write mcp__%s__TOOL", server))
	}
	call := Call{Tool: r.Tool, Subject: strings.ReplaceAll(r.Specifier, `\*`, "*")}
	if name, text, ok := r.Parameter(); ok {
		call.Subject, call.Input = "", value.Map{{Key: name, Value: value.String(text)}}
	} else if domain, ok := r.Domain(); ok {
		call.Subject = "https://" + domain + "/"
	}
	return call, nil
}
