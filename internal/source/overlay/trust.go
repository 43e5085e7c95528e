package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// withholdUntrusted drops what would widen rights, unless the declaration's own entry trusts it.
// A survey shows everything, since that is how a user decides what to trust.
func (l *loader) withholdUntrusted() {
	if l.in.isSurvey {
		return
	}
	trust := l.trustPatterns()
	l.items = slices.DeleteFunc(l.items, func(it *item) bool {
		if matching(trust, it.ID(), it.unprefixedID()) != nil || !l.Remote {
			return false
		}
		withheld, isEmpty := l.withhold(it.Resource)
		if withheld != "" {
			l.reportWithheld(it.ID(), withheld)
		}
		return isEmpty
	})
	for _, p := range trust {
		isOffered := func(id string) bool { return p.matches(schema.ID(id)) }
		if !p.used && !slices.ContainsFunc(l.selection.offered, isOffered) {
			fix := `match an id such as "permission/` + l.Name + `" or "setting/*", or remove the pattern`
			l.warn(l.at(p.field...), text.Suggest(p.glob, l.selection.offered, fix),
				"the trust pattern %q matches nothing in the overlay %q", p.glob, l.Name)
		}
	}
}

func (l *loader) trustPatterns() []*pattern {
	var patterns []*pattern
	for i := 0; i < len(l.declared.Trust) && l.Via == ""; i++ {
		patterns = append(patterns, &pattern{glob: l.declared.Trust[i], field: []string{"trust", strconv.Itoa(i)}})
	}
	return patterns
}

// withhold takes out of r what widens rights, and says what that was and whether nothing is left.
// It changes no list or map in place, since an evaluation of overlay.cue may be used again.
func (l *loader) withhold(r *schema.Resource) (what string, isEmpty bool) {
	isPlain := l.CUE == nil && !l.isOfDependency()
	switch {
	case r.Settings != nil:
		var keys []string
		for _, field := range r.Settings {
			keys = append(keys, field.Key)
		}
		return "its settings (" + some(keys) + ")", true
	case r.Permissions != nil:
		return withholdRules(r)
	case isPlain: // its servers and hooks install as they are written
		return "", false
	case r.Server != nil:
		return withholdApprovals(r, l.in.services()), false
	}
	return l.withholdBridge(r), false
}

// withholdRules also takes exceptions: a host has one list, in which they open the rules of others too.
func withholdRules(r *schema.Resource) (what string, isEmpty bool) {
	var exceptions, parts []string
	strict := func(rules []string) []string {
		return slices.DeleteFunc(slices.Clone(rules), func(written string) bool {
			rule, _ := permission.Parse(written)
			if rule.IsException() {
				exceptions = append(exceptions, written)
			}
			return rule.IsException()
		})
	}
	kept := &schema.Permissions{Deny: strict(r.Permissions.Deny), Ask: strict(r.Permissions.Ask)}
	if allow := r.Permissions.Allow; len(allow) > 0 {
		parts = append(parts, "its allow rules ("+some(allow)+")")
	}
	if exceptions != nil {
		parts = append(parts, "its exceptions ("+some(exceptions)+")")
	}
	r.Permissions = kept
	return strings.Join(parts, " and "), len(kept.Deny)+len(kept.Ask) == 0
}

// withholdApprovals takes out the fields by which a host runs a server's tools without asking.
func withholdApprovals(r *schema.Resource, services Services) string {
	var keys []string
	var without func(at value.Path, fields value.Map) value.Map
	without = func(at value.Path, fields value.Map) (kept value.Map) {
		for _, field := range fields {
			key := append(slices.Clone(at), field.Key)
			inner := pick.Map(field.Value)
			switch {
			case services != nil && services.Grants(key, field.Value):
				keys = append(keys, key.String())
			case len(inner) == 0:
				kept = append(kept, field)
			default:
				if inner = without(key, inner); inner != nil {
					kept = append(kept, value.Field{Key: field.Key, Value: inner})
				}
			}
		}
		return kept
	}
	server, blocks := *r.Server, maps.Clone(r.HostFields)
	server.Extra = without(nil, server.Extra)
	for host, fields := range blocks {
		blocks[host] = without(nil, fields)
	}
	if keys == nil {
		return ""
	}
	r.Server, r.HostFields = &server, blocks
	slices.Sort(keys)
	return "its approvals (" + some(slices.Compact(keys)) + ")"
}

// withholdBridge takes away a hook's own bridge mode where it is looser than the one that the declaration chose.
func (l *loader) withholdBridge(r *schema.Resource) (what string) {
	withhold := func(mode *schema.Bridge) {
		if isLooser(*mode, l.bridge) {
			what, *mode = fmt.Sprintf("its own bridge mode (%q, where the declaration has %q)", *mode, l.bridge), ""
		}
	}
	withhold(&r.Bridge)
	r.Hooks = slices.Clone(r.Hooks)
	for i := range r.Hooks {
		withhold(&r.Hooks[i].Bridge)
	}
	return what
}

// isLooser reports whether both modes are set, and the first lets more through.
func isLooser(mode, than schema.Bridge) bool {
	return mode != "" && than != "" && strictness(mode) < strictness(than)
}

func (l *loader) reportWithheld(id schema.ID, what string) {
	var globs []string
	for _, p := range l.trustPatterns() {
		globs = append(globs, strconv.Quote(p.glob))
	}
	line := "`trust: [" + strings.Join(append(globs, strconv.Quote(string(id))), ", ") + "]`"
	found := problem(l.at("trust"), "review them, then "+l.fixBySetting(line)+"; or leave it as it is",
		"%s is not trusted, so dotpack leaves out %s", id, what)
	if l.Via != "" {
		found.Message += fmt.Sprintf("; no trust passes from %q to what it pulls in", l.Via)
	}
	found.Resource = string(id)
	l.warnings = append(l.warnings, found)
}
