package permission

import (
	"errors"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/command"
)

// Set is three lists of rules.
type Set struct {
	Deny, Ask, Allow []Rule
}

// ParseSet reads three lists. The set has the rules that parse, and the error joins the problems of the others.
func ParseSet(deny, ask, allow []string) (Set, error) {
	var problems []error
	parse := func(texts []string) []Rule {
		rules := make([]Rule, 0, len(texts))
		for _, text := range texts {
			if r, err := Parse(text); err != nil {
				problems = append(problems, err)
			} else {
				rules = append(rules, r)
			}
		}
		return rules
	}
	set := Set{Deny: parse(deny), Ask: parse(ask), Allow: parse(allow)}
	return set, errors.Join(problems...)
}

// Decide returns what Claude Code makes of a call, and by which rule. Deny beats ask, and ask beats allow.
// A chain is allowed only if each of its commands is; the rule is then that of the first.
func (s Set) Decide(call Call, folders Folders) (Decision, Rule) {
	m := newMatcher(call, folders)
	if r, ok := m.first(s.Deny, Deny); ok {
		return Deny, r
	}
	if r, ok := m.first(s.Ask, Ask); ok {
		return Ask, r
	}
	if r, ok := m.allowed(s.Allow); ok {
		return Allow, r
	}
	return Default, Rule{}
}

// Denies returns the denial that stops a call in any spelling that is known, such as `sh -c` or `git -C`.
// A command too large to read whole is stopped by any denial that could concern it.
func (s Set) Denies(call Call, folders Folders) (Rule, bool) {
	m := newMatcher(call, folders)
	m.isWide = true
	if subjectOf(call.Tool) == aCommand {
		if r, ok := find(s.Deny, func(r Rule) bool { return r.Concerns(call.Tool) }); ok && m.script().Cut {
			return r, true
		}
	}
	return m.first(s.Deny, Deny)
}

func find(rules []Rule, matches func(Rule) bool) (Rule, bool) {
	if i := slices.IndexFunc(rules, matches); i >= 0 {
		return rules[i], true
	}
	return Rule{}, false
}

func (m *matcher) allowed(rules []Rule) (Rule, bool) {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.checkAllow() != nil })
	r, ok := find(rules, func(r Rule) bool {
		if glob, ok := r.commandGlob(); ok {
			text, _, isWild := cutStar(glob)
			return r.Tool == m.Tool && !isWild && text == strings.TrimSpace(m.Subject)
		}
		if p, ok := r.Path(); ok {
			return r.covers(m.Tool, false) && m.allowsFile(p, m.touched()[0])
		}
		return m.matches(r)
	})
	if ok || subjectOf(m.Tool) != aCommand {
		return r, ok
	}
	return m.allowedParts(rules)
}

// allowsFile needs the pattern to match both the path and where it leads.
func (m *matcher) allowsFile(p PathPattern, f file) bool {
	return !slices.ContainsFunc(f.spellings, func(spelling string) bool { return !m.isUnder(p, spelling) })
}

// isUnder matches as an allow rule or a hook's `if` does, where src/** is only the anchor's own src.
func (m *matcher) isUnder(p PathPattern, spelling string) bool {
	return slices.ContainsFunc(m.anchors[p.Anchor], func(folder anchorFolder) bool {
		path, ok := within(folder.posix, spelling)
		return ok && p.matches(path, p.AnyDepthAllowed)
	})
}

func (m *matcher) allowedParts(rules []Rule) (Rule, bool) {
	script := m.script()
	if script.Cut || len(script.Runs) == 0 || !m.allowsRedirects(rules) {
		return Rule{}, false
	}
	by := map[int]Rule{}
	for _, run := range script.Runs {
		text := run.Text
		if run.Route.Has(command.Assigned) {
			text = run.Written
		}
		isAssignedAndWrapped := run.Route.Has(command.Assigned) && run.Route.Has(command.Wrapped)
		if _, isDone := by[run.Part]; isDone || run.Route.Has(unseenByAllow) || isAssignedAndWrapped {
			continue
		}
		if r, ok := find(rules, func(r Rule) bool {
			glob, ok := r.commandGlob()
			return ok && r.Tool == m.Tool && m.matchCommand(glob, text)
		}); ok {
			by[run.Part] = r
		}
	}
	for _, run := range script.Runs {
		if _, ok := by[run.Part]; !ok {
			return Rule{}, false
		}
	}
	return by[script.Runs[0].Part], true
}

// allowsRedirects is needed since a rule allows a command, and not the file that its output goes to.
func (m *matcher) allowsRedirects(rules []Rule) bool {
	for _, f := range m.script().Files() {
		if f.Program != "" || f.Access == command.Read {
			continue
		}
		if _, ok := newMatcher(Call{Tool: "Edit", Subject: f.Location}, m.folders).allowed(rules); !ok {
			return false
		}
	}
	return true
}
