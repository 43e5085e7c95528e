package native

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// readMap reads patterns by tool, of which the last that matches wins. A word in the place of a map is for all.
func readMap(host *adapters.Host, document value.Map, key value.Path, found value.Value) ([]*Rule, error) {
	var rules []*Rule
	var add func(at value.Path, v value.Value, siblings value.Map) error
	add = func(at value.Path, v value.Value, siblings value.Map) error {
		if fields, isMap := v.(value.Map); isMap && len(at) < len(key)+2 {
			for _, field := range fields {
				if err := add(append(slices.Clip(at), field.Key), field.Value, fields); err != nil {
					return err
				}
			}
			return nil
		}
		decision, ok := decisionOf(&host.Permissions, pick.Text(v))
		if !ok {
			return diag.Problem{Message: fmt.Sprintf("has no valid decision at %s", at), Mend: `write "allow", "ask" or "deny"`}
		}
		names := slices.Concat(at[len(key):], []string{"*", "*"})
		r := mapped(host, decision, names[0], names[1])
		r.Key, r.Value, r.priority = at, v, len(rules)
		r.mapMeaning(host, names[0], names[1], siblings, serverNames(host, document))
		rules = append(rules, r)
		return nil
	}
	if found == nil {
		return nil, nil
	}
	if err := add(key, found, nil); err != nil {
		return nil, err
	}
	markExceptions(rules)
	return rules, nil
}

func serverNames(host *adapters.Host, document value.Map) []string {
	var names []string
	for _, field := range pick.Map(document.At(serverKey(host))) {
		names = append(names, field.Key)
	}
	return names
}

func mapped(host *adapters.Host, decision permission.Decision, tool, pattern string) *Rule {
	r := &Rule{Decision: decision, Form: state.FormEntry, Text: strings.TrimSuffix(tool, host.Permissions.KeySuffix)}
	if pattern != "*" {
		r.Text += ": " + pattern
	}
	r.covers = func(q request) bool {
		if name := q.nativeTool(host); name == "" || !matchWild(tool, name) {
			return false
		}
		subject, expanded := q.subject, pattern
		if rest, ok := cutHome(pattern); ok {
			expanded = q.folders.Home + rest
		}
		if q.isEditing() || q.tool == "Read" {
			subject = q.from(q.top)
		}
		return matchWild(strings.ReplaceAll(expanded, `\`, "/"), strings.ReplaceAll(subject, `\`, "/"))
	}
	return r
}

func cutHome(pattern string) (rest string, ok bool) {
	if pattern == "~" || strings.HasPrefix(pattern, "~/") {
		return pattern[1:], true
	}
	return strings.CutPrefix(pattern, "$HOME")
}

func (r *Rule) mapMeaning(host *adapters.Host, name, pattern string, siblings value.Map, servers []string) {
	table := &host.Permissions
	name = strings.TrimSuffix(name, table.KeySuffix)
	tool, isKnown := table.Tools.Canonical(name)
	server, served, isServed := unfill(table.ServerRule, name)
	for _, known := range servers { // a server's name may hold the separator
		if rest, ok := strings.CutPrefix(name, fill(table.ServerRule, known, "")); ok && len(known) > len(server) {
			server, served = known, rest
		}
	}
	switch {
	case name == "*":
		r.lacksForm("it is about every tool")
	case !isKnown && (!isServed || pattern != "*" || slices.Contains(table.Enforcement.OwnKeys, name)):
		r.lacksForm(unknownTool)
	case !isKnown:
		r.means(spellServer(server, served))
	case pattern == "*":
		r.means(tool)
	case tool == "Read" || tool == "Edit":
		r.pathMeaning(tool, pattern, siblings)
	case tool == "WebFetch":
		r.domainMeaning(pattern, siblings)
	case strings.Contains(pattern, "?"):
		r.lacksForm(wildPattern)
	default:
		r.means(spell(tool, pattern))
	}
}

// domainMeaning reads a pattern over a URL, if it is one of those that together cover a domain.
func (r *Rule) domainMeaning(pattern string, siblings value.Map) {
	_, address, _ := strings.Cut(pattern, "://")
	domain := strings.TrimSuffix(strings.TrimSuffix(address, "/*"), ":*")
	if !value.Equal(siblings.Get("https://"+domain+"/*"), r.Value) {
		r.lacksForm("it is not about a whole domain")
		return
	}
	r.means(spell("WebFetch", "domain:"+domain))
}

// pathMeaning reads a pattern over the path from the project, in which * also matches slashes.
func (r *Rule) pathMeaning(tool, pattern string, siblings value.Map) {
	has := func(other string) bool { return value.Equal(siblings.Get(other), r.Value) }
	if _, isAtHome := cutHome(pattern); isAtHome || strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "./") {
		r.lacksForm("it matches nothing, since the host compares it with a path from the project")
		return
	}
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		isLast, inner := i == len(segments)-1, strings.Trim(segment, "*")
		switch {
		case inner == "":
			segments[i] = "**"
		case (strings.Contains(inner, "*") || !isLast && strings.HasSuffix(segment, "*")) && r.Decision != permission.Allow:
			r.lacksForm(wildPattern)
			return
		case segment[0] == '*':
			segments[i] = "**/*" + strings.TrimLeft(segment, "*")
		}
	}
	if has("*/" + pattern) { // the two together match at any depth
		segments = slices.Insert(segments, 0, "**")
	}
	glob := strings.NewReplacer("[", `\[`, "**/**/", "**/").Replace(strings.Join(segments, "/"))
	r.means(spell(tool, canonicalPath(glob)))
}

// merge orders the rules of several files as the host does: a key that comes again keeps its earlier place.
// The rules' keys are depth long above the tool's.
func merge(rules []*Rule, depth int) []*Rule {
	var tools []string
	byTool := map[string][]*Rule{}
	for _, r := range rules {
		tool, isPattern := slices.Concat(r.Key[depth:], []string{"*"})[0], len(r.Key) == depth+2
		group, isSeen := byTool[tool]
		if !isSeen {
			tools = append(tools, tool)
		}
		switch at := slices.IndexFunc(group, func(other *Rule) bool { return slices.Equal(other.Key, r.Key) }); {
		case !isPattern || isSeen && len(group[0].Key) != len(r.Key):
			group = []*Rule{r}
		case at >= 0:
			group[at] = r
		default:
			group = append(group, r)
		}
		byTool[tool] = group
	}
	var merged []*Rule
	for _, tool := range tools {
		merged = append(merged, byTool[tool]...)
	}
	return merged
}
