package scan

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const beforeTool = "PreToolUse"

// RuleHook is a hook by which a host has the bridge enforce a rule file.
type RuleHook struct {
	Subject
	spec     line.Spec
	command  string // empty for a plugin
	isEdited bool   // it is not as dotpack writes it, so it may miss calls or have no effect
}

// bridgedRules lists the denials of each rule file that a hook of the host enforces.
func (s scanner) bridgedRules() []*Listing {
	var listings []*Listing
	for _, hook := range s.ruleHooks() {
		root, names := hook.Item.Place.Root, []string{hook.spec.Rules, rulefile.Personal(hook.spec.Rules)}
		for i, name := range names {
			if name == "" || slices.Contains(strings.Split(name, "/"), "..") || root.User != hook.spec.User {
				continue
			} else if root.User && !strings.HasPrefix(name, "~/") && !strings.HasPrefix(name, root.Store+"/") {
				continue
			}
			location, info := s.resolve(root, name)
			isSeen := slices.ContainsFunc(listings, func(l *Listing) bool {
				return l.Place.Path == name && l.Place.Root.User == root.User
			})
			if isSeen || info == nil && i > 0 {
				continue
			}
			listing := &Listing{Place: s.placeAt(root, name), Hook: &hook}
			s.rulesOf(listing, name, location, nil, func(data []byte) ([]*native.Rule, error) {
				file, err := rulefile.Parse(location, data)
				rules := native.ReadDenials(value.Path{rulefile.DenyKey}, file.Deny)
				native.FindLines(rules, data)
				return rules, err
			})
			listings = append(listings, listing)
		}
	}
	return listings
}

func (s scanner) ruleHooks() []RuleHook {
	var hooks []RuleHook
	for _, item := range Loaded(s.Files, s.host, schema.KindHook) {
		if item.Off || item.Place.Foreign {
			continue
		}
		if s.host.Hooks.Plugin != "" {
			hooks = append(hooks, s.inPlugin(item)...)
		}
		for _, group := range item.Groups {
			hooks = append(hooks, s.inGroup(item, group)...)
		}
	}
	return slices.DeleteFunc(hooks, func(hook RuleHook) bool {
		return hook.spec.Rules == "" || hook.spec.Event != beforeTool || hook.spec.Host != s.host.Hooks.Bridge.Name
	})
}

// inGroup returns the handlers of a group that call the bridge before a tool.
func (s scanner) inGroup(item *Item, group Group) []RuleHook {
	if event, _ := s.host.Hooks.Events.Canonical(group.Event()); event != beforeTool || group.Refused != nil {
		return nil
	}
	var hooks []RuleHook
	isForAll := slices.Contains([]string{"", "*", ".*"}, pick.Text(pick.Map(group.Value).Get("matcher")))
	for i, handler := range group.Handlers() {
		if bridged, isLine := group.Bridged(handler); isLine {
			hook := RuleHook{Subject: Subject{item, group.Event(), group.Index, i}, command: CommandOf(handler)}
			hook.spec, _ = line.Find(hook.command)
			hook.isEdited = !isForAll || hook.spec.Matcher+hook.spec.If != "" || !s.hasOnly(pick.Map(handler), bridged.Fields)
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// hasOnly reports whether a handler has the host's fixed fields, and beside those and the given ones none that may
// change how it runs, as async, if and timeout do.
func (s scanner) hasOnly(handler, fields value.Map) bool {
	for _, fixed := range s.host.Hooks.Fixed {
		if !value.Equal(handler.Get(fixed.Key), fixed.Value) {
			return false
		}
	}
	harmless := []string{"matcher", "description", "statusMessage"}
	for _, other := range s.registry.Hosts() { // these keep another host that reads the file from running it
		if s.host.Hooks.PreferredKeys == nil {
			harmless = append(harmless, other.Hooks.PreferredKeys...)
		}
	}
	written := slices.Concat(s.host.Hooks.Fixed, fields)
	return !slices.ContainsFunc(handler, func(f value.Field) bool {
		return !slices.Contains(harmless, f.Key) && !value.Equal(written.Get(f.Key), f.Value)
	})
}

// inPlugin returns the hooks in a plugin that dotpack generated, which has them as JSON on one line.
func (s scanner) inPlugin(item *Item) []RuleHook {
	data, _ := disk.ReadFile(s.fsys, item.Location) // one that cannot be read has no hooks
	code := strings.ReplaceAll(string(data), "\r\n", "\n")
	_, rest, _ := strings.Cut(code, "\n  hooks: ")
	text, _, _ := strings.Cut(rest, ",\n")
	parsed, _ := value.FromJSON([]byte(text))
	handlers, _ := parsed.(value.List)
	var hooks []RuleHook
	for _, handler := range handlers {
		if spec, _ := line.FromWords(pick.Texts(pick.Map(handler).Get("bridge"))); spec.Rules != "" {
			file, _ := item.Place.Root.Rel(item.Location)
			isEdited := spec.Matcher+spec.If != "" || code != string(s.host.RulePlugin(spec, file))
			hooks = append(hooks, RuleHook{Subject: Subject{Item: item}, spec: spec, isEdited: isEdited})
		}
	}
	return hooks
}
