package adapters

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// All policies share one scale of priorities. Denials take its top. Ask and allow take its bottom, so that
// they outrank no denial of the user's.
const (
	denyPriority  = 999
	askPriority   = 1
	allowPriority = 0
)

func (j *job) writePolicy(d *draft, rules []*listedRule) error {
	listing, isLoaded := j.policyListing(d)
	if !isLoaded {
		setGap(rules, gapNoPlace)
		return nil
	}
	var parts [][]byte
	for _, r := range rules {
		var match value.Map
		if match, r.gap = policyMatch(d.Permissions, r, j.Scope); r.gap != noGap {
			continue
		} else if p, ok := pathOf(r, j.Scope); ok && leavesAbsolutePaths(r, p) {
			r.gap = gapAbsolute
		}
		table := slices.Concat(match, d.Permissions.policyEffect(r))
		encoded, err := j.encode(d, d.Permissions.Suffix, value.Map{{Key: "rule", Value: value.List{table}}})
		if err != nil {
			return err
		}
		parts = append(parts, fmt.Appendf(nil, "# %q\n%s", r.Text, encoded))
	}
	if parts != nil {
		d.wants = append(d.wants, listing...)
		j.addOwnRules(d, rules, bytes.Join(parts, []byte("\n")))
	}
	return nil
}

// PolicyTables returns what dotpack writes into a policy for a rule with a decision, such as "deny": first without
// the bridge, then with it. In the file, the line before the table is a comment with the rule in Go's quotes.
func (p Permissions) PolicyTables(decision, rule string) []value.Map {
	parsed, err := permission.Parse(rule)
	var tables []value.Map
	for _, isBridged := range []bool{false, true} {
		r := &listedRule{Rule: parsed, decision: permission.Decision(decision), isBridged: isBridged}
		match, why := policyMatch(p, r, schema.ScopeProject)
		if err == nil && why == noGap && slices.Contains(decisions(), r.decision) {
			tables = append(tables, slices.Concat(match, p.policyEffect(r)))
		}
	}
	return tables
}

// leavesAbsolutePaths reports whether a rule's policy matches only paths from the project. A policy does not know
// where that lies, and a single name such as src may well be a folder above it. A name like .env or *.pem is not.
func leavesAbsolutePaths(r *listedRule, p pathRule) bool {
	isFileName := p.anyDepth && !p.isFolder && strings.Contains(p.glob, ".")
	return r.isBridged && p.isInProject() && p.glob != "**" && !strings.Contains(p.glob, "/") && !isFileName
}

// policyListing returns what makes the host load the resource's file, and whether it then will.
func (j *job) policyListing(d *draft) ([]state.Want, bool) {
	list, home := Place{d.resolved[schema.KindServer].Path, d.Permissions.ListKey}, "~/"+d.Permissions.ListHome
	name, personal := j.ownRulesName(d, false), d.place.Path+"/"+j.ownRulesName(d, true)
	// The project lists the personal file too, since the list itself is rarely in a private place.
	items := []string{home, d.place.Path + "/" + name, personal}
	switch j.Scope {
	case schema.ScopeUser:
		items = []string{home + "/" + name}
		listed := pick.Texts(j.view.document(list.Path).At(list.Key))
		hasOther := slices.ContainsFunc(listed, func(item string) bool { return item != items[0] })
		if !hasOther || slices.Contains(listed, home) {
			return nil, true
		}
	case schema.ScopeLocal:
		isListed := func(w state.Want) bool { return slices.Equal(w.Key, list.Key) && w.Value == value.String(personal) }
		if slices.ContainsFunc(j.Project, isListed) {
			return nil, true
		}
		items = []string{home, personal}
	case schema.ScopeProject:
	}
	var wants []state.Want
	for _, item := range items {
		want := j.wantAt(state.FormElement, list, value.String(item))
		want.Claim = hostClaim(d.target, state.FormElement, list)
		wants = append(wants, want)
	}
	return wants, list.Path != ""
}

// policyEffect returns the fields that say what a matching call gets.
func (p Permissions) policyEffect(r *listedRule) value.Map {
	word, _ := p.word(r.decision)
	priority := [...]int{1: allowPriority, 2: askPriority, 3: denyPriority}[strictness(r.decision)]
	fields := value.Map{pick.TextField("decision", word), {Key: "priority", Value: value.Number(strconv.Itoa(priority))}}
	if modes := p.Modes.natives(string(r.decision)); modes != nil {
		fields = fields.With("modes", value.Strings(modes...))
	}
	if r.decision != permission.Deny {
		return fields
	}
	message := "The rule " + r.Text + " denies this."
	path, isPath := pathOf(r, schema.ScopeProject)
	if isPath && path.isInProject() && (path.isFolder || !path.anyDepth) && !leavesAbsolutePaths(r, path) {
		// The policy takes any folder in an absolute path for the project's.
		message += " If the rule does not cover that file, give its path from the project's folder."
	}
	return fields.With("denyMessage", value.String(message))
}

// policyMatch returns the fields that match a rule's calls.
func policyMatch(table Permissions, r *listedRule, scope schema.Scope) (value.Map, gap) {
	if server, tool, isServer := serverOf(r); isServer {
		return value.Map{pick.TextField("mcpName", server), pick.TextField("toolName", tool)}, noGap
	}
	tools := r.tools()
	names := table.Tools.natives(tools...)
	fields := value.Map{{Key: "toolName", Value: value.Strings(names...)}}
	domain, _ := r.Domain()
	if names == nil {
		return nil, gapNoForm
	} else if r.IsWhole() || domain == "*" {
		return fields, noGap
	}
	argument, hasArgument := table.Arguments.Native(tools[0])
	expression, why := policyExpression(r, scope)
	expression = `"` + argument + `":"` + expression
	// The host drops an expression that is long, or that seems to repeat a repetition.
	const mostBytes = 2048
	if !hasArgument || len(expression) > mostBytes || pattern(`\([^)]*[*+?{].*\)[*+?{]`).MatchString(expression) {
		return nil, gapNoForm
	}
	return fields.With("argsPattern", value.String(expression)), why
}

// policyExpression returns a regular expression for an argument as JSON has it, from after its opening quote.
func policyExpression(r *listedRule, scope schema.Scope) (string, gap) {
	if name, isNamed := nameOf(r); isNamed {
		return quoteForJSON(name) + `"`, noGap
	} else if command, ok := commandOf(r); ok {
		return commandExpression(command.Glob), noGap
	}
	domain, isDomain := r.Domain()
	p, isPath := pathOf(r, scope)
	switch {
	case !isDomain && (!isPath || p.anchor == permission.Home):
		return "", gapNoForm
	case r.decision == permission.Allow: // a path may go on with "..", and a prompt may have further URLs
		return "", gapWider
	case isDomain:
		host := strings.ReplaceAll(regexp.QuoteMeta(domain), `\*`, `[\w.-]*`)
		return `.*https?://` + host + `\.?[^\w.-]`, noGap
	}
	body, ok := globSyntax{`(|[^"]*/)`, `[^"]*`, `[^/"]*`, `[^/"]`, quoteForJSON}.respell(p.glob)
	start, end := `(|\./|/[^"]*/)`, `["/]`
	switch {
	case !ok:
		return "", gapNoForm
	case p.anchor == permission.Root && p.anyDepth:
		start = `/(|[^"]*/)`
	case p.anchor == permission.Root:
		start = "/"
	case leavesAbsolutePaths(r, p) && p.anyDepth:
		start = `(|[^"/][^":]*/)` // no "/" in front, and no drive
	case leavesAbsolutePaths(r, p):
		start = `(|\./)`
	case p.anyDepth:
		start = `(|[^"]*/)`
	}
	if p.isFolder && p.glob != "**" {
		end = "/"
	}
	return start + body + end, noGap
}

func commandExpression(glob string) string {
	if bare, hasBare := bareCommand(glob); hasBare {
		return quoteForJSON(bare) + `[ "]`
	}
	parts := strings.Split(glob, "*")
	for i := range parts {
		parts[i] = quoteForJSON(parts[i])
	}
	const anyText = `([^"\\]|\\.)*`
	return strings.TrimSuffix(strings.Join(parts, anyText)+`"`, anyText+`"`)
}

// quoteForJSON returns a regular expression for a text inside a JSON string.
func quoteForJSON(text string) string {
	encoded := value.JSON(value.String(text))
	return regexp.QuoteMeta(string(encoded[1 : len(encoded)-1]))
}
