package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/guard/line"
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
	case matchesAll(matcher):
		return []string{""}
	case slices.Contains(kind.ToolEvents, hook.Event):
		return d.toolMatcher(matcher)
	case table.Triggers == TriggersPattern, slices.Contains(table.MatchedEvents, hook.Event):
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
	}
	return []string{d.Hooks.anyOf(natives)}
}

// anyOf returns the matcher for some of the host's tools.
func (h Hooks) anyOf(natives []string) string {
	if h.Substring {
		return "^" + h.OptionalPrefix() + "(" + strings.Join(natives, "|") + ")$"
	}
	return strings.Join(natives, "|")
}

// OptionalPrefix returns the part of a matcher for what the host may put before a tool's name.
func (h Hooks) OptionalPrefix() string {
	if h.ServerPrefixPattern == "" {
		return ""
	}
	return "(?:" + h.ServerPrefixPattern + ")?"
}

// bridgedMatchers returns the host's matchers for every call that the bridge can give a hook. The indirect one is for
// tools that only sometimes do the work of a matched one, as the shell does when it applies a patch. It is kept
// apart because the hook must not run for those unbridged.
func (d *draft) bridgedMatchers(hook schema.Hook) (direct []string, indirect string) {
	if matchesAll(hook.Matcher) || !slices.Contains(kind.ToolEvents, hook.Event) {
		return d.matchers(hook), ""
	}
	choices := alternatives(hook.Matcher)
	if strings.HasPrefix(hook.Matcher, line.Lookahead) {
		choices = []string{hook.Matcher}
	}
	var near, far, served []string
	for _, choice := range choices {
		var own, others []string
		if strings.HasPrefix(strings.TrimPrefix(choice, "^"), "mcp__") {
			own, others = d.bridgedServerTools(choice)
			served = append(served, own...)
		} else {
			own, others = d.bridgedTools(choice)
		}
		if len(own)+len(others) == 0 {
			d.lose(LossFeature, "a matcher for tool "+choice)
		}
		near, far = append(near, own...), append(far, others...)
	}
	if anyServer, _ := d.bridgedServerTools(anyServerTool); anyServer != nil && slices.Contains(far, anyServer[0]) {
		near = sets.Without(near, served) // a call that both matchers picked would run the hook twice
	}
	near, far = sets.Unique(near), sets.Unique(sets.Without(far, near))
	if len(near)+len(far) > 0 && d.Hooks.Plugin != "" { // the runner matches canonical names
		return []string{hook.Matcher}, ""
	}
	if len(near) > 0 && slices.Contains(d.Hooks.UnmatchedEvents, hook.Event) { // it would run both handlers
		near, far = append(near, far...), nil
	}
	if len(near) > 0 {
		direct = []string{d.Hooks.anyOf(near)}
	}
	if len(far) > 0 {
		indirect = d.Hooks.anyOf(far)
	}
	return direct, indirect
}

// bridgedTools returns the host's tools whose calls may match one alternative. The indirect ones are mostly
// another tool.
func (d *draft) bridgedTools(choice string) (direct, indirect []string) {
	matches, err := line.Compile(choice)
	if err != nil {
		return d.matchTool(choice), nil
	}
	var natives, ofOthers []string
	pairs := d.BridgedTools()
	for _, pair := range pairs {
		if matches(pair[0]) {
			natives = append(natives, pair[1])
		} else if usual, _ := d.Hooks.Tools.Native(pair[0]); usual == pair[1] || pair[0] == pair[1] {
			ofOthers = append(ofOthers, pair[1])
		}
	}
	var unbridged []string
	if d.Hooks.Tools == nil && !line.IsList(choice) { // the host would match it with a whole name only
		unbridged = []string{".*(?:" + choice + ").*"}
	} else if d.Hooks.Tools == nil || natives == nil {
		unbridged = d.matchTool(choice)
	}
	for _, pair := range d.Hooks.Tools {
		if matches(pair[0]) {
			unbridged = append(unbridged, pair[1])
		}
	}
	direct = slices.Concat(unbridged, sets.Without(natives, ofOthers))
	indirect = sets.Without(natives, direct)
	if d.mayMatchServers(choice) {
		own, others := d.bridgedServerTools(anyServerTool)
		indirect = slices.Concat(indirect, own, others)
	}
	return direct, indirect
}

const anyServerTool = "mcp__.*"

// mayMatchServers reports whether an expression such as .*delete.* needs the host to pass on every server's tools.
func (d *draft) mayMatchServers(choice string) bool {
	if line.IsList(choice) || pattern(`^[\^(?:]*[A-Z]`).MatchString(choice) { // as in Notebook.*
		return false
	}
	// A host with canonical names gets the expression itself, but its servers' tools have no mcp and no __.
	return d.Hooks.Tools != nil || !strings.HasPrefix(choice, line.Lookahead) && pattern("mcp|__").MatchString(choice)
}

// bridgedServerTools is bridgedTools for an alternative such as mcp__db__drop.
func (d *draft) bridgedServerTools(choice string) (direct, indirect []string) {
	const placeholder = "TOOL_"
	server, tool, _ := strings.Cut(strings.TrimPrefix(strings.Trim(choice, "^$"), "mcp__"), "__")
	isExact := func(part string) bool { return part == ".*" || pattern(`^[\w-]*$`).MatchString(part) }
	// An expression for the tool stays as it is, unless the host may spell a hyphen in it otherwise.
	named := tool
	if !isExact(tool) && !strings.Contains(tool, "-") {
		named, tool = placeholder, "(?:"+tool+")"
		if !strings.HasSuffix(choice, "$") {
			tool += ".*"
		}
	}
	expression, ok := d.BridgedServerTool("mcp__" + server + "__" + named)
	if !ok {
		return nil, nil
	}
	natives := strings.Split(expression, "|") // after the first come tools that call any server's
	if named == placeholder {
		natives[0] = strings.Replace(natives[0], placeholder, tool, 1)
	}
	if !isExact(server) || !isExact(named) {
		return nil, natives
	}
	return natives[:1], natives[1:]
}

func matchesAll(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }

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
