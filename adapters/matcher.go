package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

const plainWords = `^[\w|, -]+$`

// matchers returns the host's matchers that together mean a hook's. There is none if it could never fire.
func (d *draft) matchers(hook schema.Hook) []string {
	table, matcher := d.Hooks, hook.Matcher
	switch {
	case d.Canonical:
		return []string{matcher}
	case matcher == "" || matcher == "*" || matcher == ".*":
		return []string{""}
	case slices.Contains(kind.ToolEvents, hook.Event):
		return d.toolMatcher(matcher)
	case table.Triggers == TriggersPattern:
		return []string{strings.Join(alternatives(matcher), "|")}
	case table.Triggers == TriggersExact && pattern(plainWords).MatchString(matcher):
		return alternatives(matcher)
	}
	d.lose(LossFeature, "a matcher on event "+hook.Event)
	if hook.Event == "SessionStart" && !strings.Contains(matcher, "startup") {
		return nil // without its matcher, it would run at just the wrong time
	}
	return []string{""}
}

func (d *draft) toolMatcher(matcher string) []string {
	var natives []string
	for _, choice := range alternatives(matcher) {
		found := d.matchTool(choice)
		if len(found) == 0 {
			d.lose(LossFeature, "a matcher for tool "+choice)
		}
		natives = append(natives, found...)
	}
	switch natives = sets.Unique(natives); {
	case len(natives) == 0:
		return nil
	case d.Hooks.Plugin != "": // the runner matches canonical names
		return []string{matcher}
	case d.Hooks.Substring:
		return []string{"^(" + strings.Join(natives, "|") + ")$"}
	}
	return []string{strings.Join(natives, "|")}
}

// matchTool translates one alternative of a matcher: a name, or a regular expression over names.
func (d *draft) matchTool(choice string) []string {
	tools := d.Hooks.Tools
	if native, ok := tools.Native(choice); ok {
		return []string{native}
	}
	if _, isNative := tools.Canonical(choice); isNative {
		return []string{choice}
	}
	if native, ok := serverTool(d.ServerTool, strings.Trim(choice, "^$"), ".*"); ok {
		return []string{native}
	}
	if tools == nil {
		return []string{choice}
	}
	expression, err := expansion.Regexp(choice)
	if err != nil || pattern(plainWords).MatchString(choice) {
		return nil
	}
	var natives []string
	for _, pair := range tools {
		if first, _ := tools.Native(pair[0]); first == pair[1] && expression.MatchString(pair[0]) {
			natives = append(natives, pair[1])
		}
	}
	// An expression about more than the known tools is not covered by them.
	if strings.Contains(choice, "mcp") && natives != nil {
		d.lose(LossFeature, "a matcher for MCP tools inside "+choice)
	}
	return natives
}

// missesMatchers reports whether some, and whether all, of a resource's matchers would never fire if the host read
// them from the canonical host's file. It takes them as written there, but has its own names for MCP tools, so
// that mcp__wiki__search matches nothing.
func (h *Host) missesMatchers(r *schema.Resource) (some, all bool) {
	if h.Canonical || h.Hooks.Tools != nil {
		return false, false
	}
	all = true
	for _, hook := range r.Hooks {
		choices := alternatives(hook.Matcher)
		all = all && len(choices) > 0
		for _, choice := range choices {
			_, isMCP := serverTool(h.ServerTool, strings.Trim(choice, "^$"), "")
			some, all = some || isMCP, all && isMCP
		}
	}
	return some, some && all
}

// alternatives splits a matcher at the bars outside brackets, and a list of plain words at commas too.
func alternatives(matcher string) []string {
	if pattern(plainWords).MatchString(matcher) {
		return strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
	}
	if inner := pattern(`^\^?\((?:\?:)?([^()]*)\)\$?$`).FindStringSubmatch(matcher); inner != nil {
		matcher = inner[1]
	}
	depth := 0
	return strings.FieldsFunc(matcher, func(r rune) bool {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		return r == '|' && depth == 0
	})
}
