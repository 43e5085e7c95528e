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
	Spec    line.Spec
	Matcher string // the host's own, which only an edit by hand gives it
}

// bridgedRules lists the denials of each rule file that a hook of the host enforces.
func (s scanner) bridgedRules() []*Listing {
	var listings []*Listing
	for _, hook := range s.ruleHooks() {
		root, names := hook.Item.Place.Root, []string{hook.Spec.Rules, rulefile.Personal(hook.Spec.Rules)}
		for i, name := range names {
			if name == "" || slices.Contains(strings.Split(name, "/"), "..") || root.User != hook.Spec.User {
				continue
			} else if root.User && !strings.HasPrefix(name, "~/") && !strings.HasPrefix(name, root.Store+"/") {
				continue
			}
			location, info := s.resolve(root, name)
			isSeen := slices.ContainsFunc(listings, func(l *Listing) bool { return l.Place.Path == name })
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
	add := func(hook RuleHook) {
		if spec := hook.Spec; spec.Rules != "" && spec.Event == beforeTool && spec.Host == s.host.Hooks.Bridge.Name {
			hooks = append(hooks, hook)
		}
	}
	for _, listing := range Kind(s.Files, s.host, schema.KindHook) {
		for _, item := range listing.Items {
			if !item.Loads() || item.Off || item.Place.Foreign {
				continue
			}
			for _, handler := range s.pluginHandlers(item) {
				spec, _ := line.FromWords(pick.Texts(pick.Map(handler).Get("bridge"))) // or it has no Rules
				add(RuleHook{Subject{Item: item}, spec, pick.Text(pick.Map(handler).Get("matcher"))})
			}
			for _, group := range item.Groups {
				event, _ := s.host.Hooks.Events.Canonical(group.Event())
				for i, handler := range group.Handlers() {
					if _, isLine := group.Bridged(handler); isLine && event == beforeTool && group.Refused == nil {
						spec, _ := line.Find(CommandOf(handler))
						at := Subject{Item: item, Event: group.Event(), Group: group.Index, Index: i}
						add(RuleHook{at, spec, pick.Text(pick.Map(group.Value).Get("matcher"))})
					}
				}
			}
		}
	}
	return hooks
}

// pluginHandlers returns the hooks in a plugin that dotpack generated, which has them as JSON on one line.
func (s scanner) pluginHandlers(item *Item) value.List {
	if s.host.Hooks.Plugin == "" {
		return nil
	}
	code, _ := disk.ReadFile(s.fsys, item.Location) // one that cannot be read has no hooks
	_, rest, _ := strings.Cut(string(code), "\n  hooks: ")
	text, _, _ := strings.Cut(rest, "\n")
	parsed, _ := value.FromJSON([]byte(strings.TrimRight(text, ",\r")))
	handlers, _ := parsed.(value.List)
	return handlers
}
