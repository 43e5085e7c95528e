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
	_, ok := newTrial(call, folders).first([]Rule{r}, Deny)
	return ok
}

// trial is one call being compared with rules. It works out what they need of the call once, and only if one does.
type trial struct {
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

func newTrial(call Call, folders Folders) *trial {
	folders.Working = cmp.Or(folders.Working, folders.Project)
	return &trial{Call: call, folders: folders}
}

// first returns the first rule of a deny or ask list that matches.
func (t *trial) first(rules []Rule, list Decision) (Rule, bool) {
	for i, r := range rules {
		if p, ok := r.Path(); ok && t.touches(r, p, list, rules[i+1:]) || !ok && t.matches(r) {
			return r, true
		}
		if list == Deny && r.Tool == "Read" && r.IsWhole() && subjectOf(t.Tool) == anEditedPath && t.writingNeedsReading() {
			return r, true
		}
	}
	return Rule{}, false
}

// writingNeedsReading reports whether a denial of reading stops this call from writing too.
func (t *trial) writingNeedsReading() bool {
	return t.isWide || subjectOf(t.Tool) == anEditedPath && t.Tool != "NotebookEdit"
}

// matches is for every rule but one with a path.
func (t *trial) matches(r Rule) bool {
	isShell := t.isWide && r.Tool == "Bash" && subjectOf(t.Tool) == aCommand
	// On Claude Code itself, a bare Edit does not stop Write.
	isCovered := r.names(t.Tool, false) || t.isWide && r.covers(t.Tool, false)
	if !isShell && !isCovered || r.IsException() {
		return false
	}
	if r.IsWhole() {
		return true
	}
	if name, pattern, ok := r.Parameter(); ok {
		text, isSet := scalar(t.Input.Get(name))
		return isSet && matchText(pattern, text)
	}
	if glob, ok := r.commandGlob(); ok {
		return t.runs(glob) || t.isWide && (t.pipes(glob) || t.hasOptions(glob))
	}
	if domain, ok := r.Domain(); ok {
		return matchDomain(domain, hostOf(t.Subject))
	}
	if subjectOf(r.Tool) != aName {
		return false
	}
	if prefix, ok := strings.CutSuffix(r.Specifier, ":*"); ok && prefix == t.Subject {
		return true
	}
	return matchCommand(r.Specifier, t.Subject)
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

func (t *trial) script() *command.Script {
	if t.parsed == nil {
		f := t.folders
		t.parsed = command.Parse(t.Subject, command.Folders{Project: f.Project, Working: f.Working, Home: f.Home})
	}
	return t.parsed
}

// runs reports whether the line, or a command in it, matches a glob.
func (t *trial) runs(glob string) bool {
	if t.texts == nil {
		t.texts, t.lines = []string{}, []string{strings.TrimSpace(t.Subject)}
		for _, run := range t.script().Runs {
			if t.isWide {
				t.texts = append(t.texts, run.Written, run.Text, strings.Join(run.Words, " "))
			} else if !run.Route.Has(unseenByDenial) {
				t.texts, t.lines = append(t.texts, textsSeen(run)...), append(t.lines, run.Written)
			}
		}
		slices.Sort(t.texts)
		t.texts = slices.Compact(t.texts)
	}
	matches := func(text string) bool { return t.matchCommand(glob, text) }
	// Claude Code compares operators and redirects only with a rule that has no wildcard.
	fitsLine := !strings.Contains(glob, "*") || t.isWide && strings.ContainsAny(glob, "|&;")
	return slices.ContainsFunc(t.texts, matches) || fitsLine && slices.ContainsFunc(t.lines, matches)
}

func (t *trial) matchCommand(glob, text string) bool {
	if t.Tool == "PowerShell" {
		glob, text = strings.ToLower(glob), strings.ToLower(text)
	}
	return matchCommand(glob, text)
}
