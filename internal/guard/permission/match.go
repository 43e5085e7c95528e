package permission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/value"
)

// Matches reports whether Claude Code would stop the call if the rule were in its deny list.
func (r Rule) Matches(call Call, folders Folders) bool {
	_, ok := newMatcher(call, folders).first([]Rule{r}, Deny)
	return ok
}

// matcher compares one call with rules. It works out what they need of the call once, and only if one does.
type matcher struct {
	Call
	folders Folders
	isWide  bool // see the spellings that Claude Code misses

	parsed   *command.Script
	texts    []string // each spelling of each command
	lines    []string // the whole line, and each command with its redirects
	anchors  *anchors
	files    []file
	hasFiles bool
}

func newMatcher(call Call, folders Folders) *matcher {
	folders.Working = cmp.Or(folders.Working, folders.Project)
	return &matcher{Call: call, folders: folders}
}

// first returns the first rule of a deny or ask list that matches.
func (m *matcher) first(rules []Rule, list Decision) (Rule, bool) {
	for i, r := range rules {
		if p, ok := r.Path(); ok && m.touches(r, p, list, rules[i+1:]) || !ok && m.matches(r) {
			return r, true
		}
		if list == Deny && r.Tool == "Read" && r.IsWhole() && subjectOf(m.Tool) == anEditedPath && m.writingNeedsReading() {
			return r, true
		}
	}
	return Rule{}, false
}

// writingNeedsReading reports whether a denial of reading stops this call from writing too.
func (m *matcher) writingNeedsReading() bool {
	return m.isWide || subjectOf(m.Tool) == anEditedPath && m.Tool != "NotebookEdit"
}

// matches is for every rule but one with a path.
func (m *matcher) matches(r Rule) bool {
	isShell := m.isWide && r.Tool == "Bash" && subjectOf(m.Tool) == aCommand
	// On Claude Code itself, a bare Edit does not stop Write.
	isCovered := r.names(m.Tool, false) || m.isWide && r.covers(m.Tool, false)
	if !isShell && !isCovered || r.IsException() {
		return false
	}
	if r.IsWhole() {
		return true
	}
	if name, pattern, ok := r.Parameter(); ok {
		text, isSet := scalar(m.Input.Get(name))
		return isSet && matchText(pattern, text)
	}
	if glob, ok := r.commandGlob(); ok {
		return m.runs(glob) || m.isWide && (m.pipes(glob) || m.hasOptions(glob))
	}
	if domain, ok := r.Domain(); ok {
		return matchDomain(domain, hostOf(m.Subject))
	}
	if subjectOf(r.Tool) != aName {
		return false
	}
	if prefix, ok := strings.CutSuffix(r.Specifier, ":*"); ok && prefix == m.Subject {
		return true
	}
	return matchCommand(r.Specifier, m.Subject)
}

func scalar(v value.Value) (string, bool) {
	switch v := v.(type) {
	case value.String:
		return string(v), true
	case value.Number:
		return string(v), true
	case value.Bool:
		if v {
			return "true", true
		}
		return "false", true
	}
	return "", false
}

func (m *matcher) script() *command.Script {
	if m.parsed == nil {
		f := m.folders
		m.parsed = command.Parse(m.Subject, command.Folders{Project: f.Project, Working: f.Working, Home: f.Home})
	}
	return m.parsed
}

// runs reports whether the line, or a command in it, matches a glob.
func (m *matcher) runs(glob string) bool {
	if m.texts == nil {
		m.texts, m.lines = []string{}, []string{strings.TrimSpace(m.Subject)}
		for _, run := range m.script().Runs {
			if m.isWide {
				m.texts = append(m.texts, run.Written, run.Text, strings.Join(run.Words, " "))
			} else if !run.Route.Has(unseenByDenial) {
				m.texts, m.lines = append(m.texts, textsSeen(run)...), append(m.lines, run.Written)
			}
		}
		slices.Sort(m.texts)
		m.texts = slices.Compact(m.texts)
	}
	matches := func(text string) bool { return m.matchCommand(glob, text) }
	// Claude Code compares operators and redirects only with a rule that has no wildcard.
	fitsLine := !strings.Contains(glob, "*") || m.isWide && strings.ContainsAny(glob, "|&;")
	return slices.ContainsFunc(m.texts, matches) || fitsLine && slices.ContainsFunc(m.lines, matches)
}

func (m *matcher) matchCommand(glob, text string) bool {
	if m.Tool == "PowerShell" {
		glob, text = strings.ToLower(glob), strings.ToLower(text)
	}
	return matchCommand(glob, text)
}
