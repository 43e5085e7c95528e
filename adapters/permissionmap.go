package adapters

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// In a map, the last rule that matches wins, and the files merge from the user's to the most private. So ours are
// ordered by strictness, and what would come after a stricter rule of someone else's is not written.

// mapRule is one leaf of a map of rules. In its key, * is any text and ? any character.
type mapRule struct {
	key      value.Path // the tool, then the pattern if it has one
	decision permission.Decision
	file     string
}

// overlaps reports whether some call may match both rules.
func (m mapRule) overlaps(other mapRule, keySuffix string) bool {
	tool := func(r mapRule) string { return strings.TrimSuffix(r.key[0], keySuffix) }
	isWhole := len(m.key) == 1 || len(other.key) == 1
	return mayOverlap(tool(m), tool(other)) && (isWhole || mayOverlap(m.key[1], other.key[1]))
}

func (j *job) writeMap(d *draft, rules []*listedRule) {
	if _, isOneWord := j.view.document(d.place.Path).At(d.place.Key).(value.String); isOneWord {
		setGap(rules, gapNoPlace)
		return
	}
	present := j.presentMapRules(d)
	earlier, strictest := j.earlierMapRules(d, present), j.strictestByKey(d)
	for _, r := range rules {
		var keys []value.Path
		keys, r.gap = j.mapKeys(d, r)
		isOutranked := func(other mapRule) bool {
			return strictness(other.decision) > strictness(r.decision) && slices.ContainsFunc(keys, func(key value.Path) bool {
				return other.overlaps(mapRule{key: key}, d.Permissions.KeySuffix)
			})
		}
		isAfterUser := j.Scope != schema.ScopeUser && r.gap == noGap
		switch {
		case r.gap != noGap:
			continue
		case isAfterUser && r.decision == permission.Allow:
			r.gap = "which would outrank the rules in a user's own configuration"
			continue
		case slices.ContainsFunc(earlier, isOutranked):
			r.gap = gapOutranks
			continue
		case isAfterUser && r.decision == permission.Ask:
			d.lose(LossFeature, "a denial in a user's own configuration, where ask "+r.Text+" outranks it")
		}
		for _, key := range keys {
			j.addMapRule(d, r, key, present, strictest)
		}
	}
}

// addMapRule adds one leaf, unless a stricter rule has its key.
func (j *job) addMapRule(
	d *draft, r *listedRule, key value.Path, present []mapRule, strictest map[string]permission.Decision,
) {
	if other, isTaken := strictest[key.String()]; isTaken && strictness(other) > strictness(r.decision) {
		return
	}
	word, _ := d.Permissions.word(r.decision)
	want := j.wantAt(state.FormEntry, Place{d.place.Path, under(d.place.Key, key...)}, value.String(word))
	want.Order = strictness(r.decision)
	if !slices.ContainsFunc(d.wants, func(w state.Want) bool { return slices.Equal(w.Key, want.Key) }) {
		d.wants = append(d.wants, want)
	}
	if j.isUndone(d, mapRule{key, r.decision, d.place.Path}, present) {
		r.gap = gapUndone
	}
}

// isUndone reports whether a laxer rule of someone else's comes after one of ours, and may match the same call.
func (j *job) isUndone(d *draft, own mapRule, present []mapRule) bool {
	files := j.mapFiles(d)
	var later []mapRule
	for _, other := range slices.Backward(present) {
		isThere := other.file == own.file && slices.Equal(other.key, own.key)
		if isThere || slices.Index(files, other.file) < slices.Index(files, own.file) {
			break
		}
		later = append(later, other)
	}
	// A new pattern goes last in its tool's map, and a new tool goes last in the file.
	if !slices.ContainsFunc(present, func(m mapRule) bool { return m.file == own.file && slices.Equal(m.key, own.key) }) {
		at := slices.IndexFunc(later, func(m mapRule) bool { return m.file == own.file && m.key[0] == own.key[0] })
		if at >= 0 {
			later = later[:at]
		} else {
			later = slices.DeleteFunc(later, func(m mapRule) bool { return m.file == own.file })
		}
	}
	return slices.ContainsFunc(later, func(other mapRule) bool {
		suffix := d.Permissions.KeySuffix
		return strictness(other.decision) < strictness(own.decision) && other.overlaps(own, suffix) &&
			(!strings.HasSuffix(other.key[0], suffix) || !j.ownsMapRule(d, other)) // the plan puts ours in order
	})
}

func (j *job) ownsMapRule(d *draft, m mapRule) bool {
	return j.isOwned(Place{m.file, under(d.place.Key, m.key...)}, nil)
}

// mapFiles returns the files that the host merges in this scope, in their order.
func (j *job) mapFiles(d *draft) []string {
	var files []string
	for _, place := range d.Reads(schema.KindPermission, j.Scope, j.Root) {
		files = append(files, place.Path)
	}
	return files
}

func (j *job) presentMapRules(d *draft) []mapRule {
	var rules []mapRule
	for _, file := range j.mapFiles(d) {
		rules = append(rules, d.Permissions.mapRules(file, j.view.document(file).At(d.place.Key))...)
	}
	return rules
}

// earlierMapRules returns the rules that ours will follow: the user's, the declared settings' and the project's.
func (j *job) earlierMapRules(d *draft, present []mapRule) []mapRule {
	files := j.mapFiles(d)
	earlier := slices.DeleteFunc(slices.Clone(present), func(m mapRule) bool {
		return slices.Index(files, m.file) > slices.Index(files, d.place.Path) || j.ownsMapRule(d, m)
	})
	for _, resource := range j.Resources {
		if slices.Contains(resource.Hosts, d.Name) {
			earlier = append(earlier, d.Permissions.mapRules("", resource.Settings.At(d.place.Key))...)
		}
	}
	for i := range j.Project {
		want, depth := &j.Project[i], len(d.place.Key)
		if slices.Contains(files, want.Path) && len(want.Key) > depth && slices.Equal(want.Key[:depth], d.place.Key) {
			earlier = append(earlier, mapRule{want.Key[depth:], d.Permissions.decisionOf(want.Value), want.Path})
		}
	}
	return earlier
}

// mapRules returns the leaves of a map of rules, in order.
func (p Permissions) mapRules(file string, rules value.Value) []mapRule {
	if _, isOneWord := rules.(value.String); isOneWord {
		return []mapRule{{value.Path{"*"}, p.decisionOf(rules), file}}
	}
	var leaves []mapRule
	for _, tool := range pick.Map(rules) {
		if _, isOneWord := tool.Value.(value.String); isOneWord {
			leaves = append(leaves, mapRule{value.Path{tool.Key}, p.decisionOf(tool.Value), file})
		}
		for _, leaf := range pick.Map(tool.Value) {
			leaves = append(leaves, mapRule{value.Path{tool.Key, leaf.Key}, p.decisionOf(leaf.Value), file})
		}
	}
	return leaves
}

func (p Permissions) decisionOf(word value.Value) permission.Decision {
	for _, decision := range decisions() {
		if native, _ := p.word(decision); native == pick.Text(word) {
			return decision
		}
	}
	return permission.Allow
}

// strictestByKey returns the strictest decision that any resource has for each key.
func (j *job) strictestByKey(d *draft) map[string]permission.Decision {
	strictest := map[string]permission.Decision{}
	for _, resource := range j.Resources {
		if resource.Permissions == nil || !slices.Contains(resource.Hosts, d.Name) {
			continue
		}
		rules, _ := listRules(resource.Permissions) // its own job reports a failure
		for _, r := range rules {
			keys, why := j.mapKeys(d, r)
			for i := 0; why == noGap && !r.isCarved && i < len(keys); i++ {
				id := keys[i].String()
				if other, isTaken := strictest[id]; !isTaken || strictness(other) < strictness(r.decision) {
					strictest[id] = r.decision
				}
			}
		}
	}
	return strictest
}

// mapKeys returns the keys that together match what a rule does.
func (j *job) mapKeys(d *draft, r *listedRule) ([]value.Path, gap) {
	table := d.Permissions
	if server, tool, isServer := serverOf(r); isServer {
		if tool == "*" && r.decision == permission.Allow {
			return nil, gapWider // db_* is also every tool of the server db_admin
		}
		return []value.Path{{fillServerTool(table.ServerRule, server, tool) + table.KeySuffix}}, noGap
	}
	patterns, why := j.mapPatterns(r)
	var keys []value.Path
	for _, tool := range table.Tools.natives(r.tools()...) {
		for _, text := range sets.Unique(patterns) {
			isActive := func(active string) bool { return strings.Contains(text, active) }
			if slices.ContainsFunc(d.Servers.Active, isActive) || pattern(`^(~|\$HOME)`).MatchString(text) {
				return nil, gapNoForm // the host would fill something in
			}
			keys = append(keys, value.Path{tool + table.KeySuffix, text})
		}
	}
	if keys == nil && why == noGap {
		why = gapNoForm
	}
	return keys, why
}

func (j *job) mapPatterns(r *listedRule) ([]string, gap) {
	domain, isDomain := r.Domain()
	if r.IsWhole() || domain == "*" {
		return []string{"*"}, noGap
	} else if name, isNamed := nameOf(r); isNamed {
		return []string{name}, noGap
	} else if command, ok := commandOf(r); ok && !strings.Contains(command.Glob, "?") {
		return []string{command.Glob}, noGap
	} else if p, ok := pathOf(r, j.Scope); ok && p.isInProject() && !strings.ContainsAny(p.glob+j.Subdir, `[\`) {
		return j.pathPatterns(r, p)
	} else if !isDomain || strings.ContainsAny(domain, "*?") {
		return nil, gapNoForm
	}
	var patterns []string
	for _, start := range []string{"https://" + domain, "http://" + domain} {
		patterns = append(patterns, start, start+"/*")
		if r.decision != permission.Allow {
			patterns = append(patterns, start+":*") // as an allow, it would match example.com:x@other.org
		}
	}
	return patterns, noGap
}

// pathPatterns spells a path from the repository's root, in wildcards that match slashes too.
func (j *job) pathPatterns(r *listedRule, p pathRule) ([]string, gap) {
	var patterns []string
	for _, glob := range p.globs() {
		if strings.HasSuffix(glob, "*/**") && !p.isFolder {
			continue // the star at the end of the other glob covers this
		}
		glob = strings.Replace(glob, "**/*", "**", 1)
		// A star matches no more than in a glob only where any folders may come before or after it.
		if rest := strings.TrimSuffix(strings.ReplaceAll(glob, "**", ""), "*"); strings.ContainsAny(rest, "*?") &&
			r.ifWider() != noGap || strings.Count(glob, "**/") > 1 {
			return nil, gapWider
		}
		for _, variant := range []string{strings.Replace(glob, "**/", "", 1), glob} {
			variant = strings.ReplaceAll(variant, "**", "*")
			if j.Scope != schema.ScopeUser {
				variant = path.Join(j.Subdir, variant)
			}
			patterns = append(patterns, variant)
		}
	}
	return patterns, noGap
}
