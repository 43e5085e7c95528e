package migrate

// Each tool spells a resource in its own way for each host. What this file proves of a copy is that it has no value
// which its source lacks, so that removing it loses nothing.

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// toolDefaults are the values that the tools add by themselves, each with its key.
var toolDefaults = []string{
	"type=stdio", "type=http", "type=local", "type=remote", "type=command", "enabled=true", "mode=subagent",
	"model=inherit", "readonly=false", "is_background=false", "user-invocable=true", "tools=agent/runSubagent",
	"globs=**/*", "applyTo=**", "applyTo=**/*", "alwaysApply=true", "alwaysApply=false",
}

var spellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("${env:", "", "{env:", "", "${", "", "{{args}}", "$ARGUMENTS", "}", "", projectRoot, "")
})

// plain gives a text the same spelling on every host: of its spaces, its variables and its arguments.
func plain(content string) string {
	return strings.Join(strings.Fields(spellings().Replace(content)), " ")
}

// leaves returns the values in v that are no default. A text with commas is a list, and a switch is named by its key.
func leaves(key string, v value.Value) (all []string) {
	switch v := v.(type) {
	case nil:
	case value.Map:
		for _, field := range v {
			all = append(all, leaves(field.Key, field.Value)...)
		}
	case value.List:
		for _, item := range v {
			all = append(all, leaves(key, item)...)
		}
	case value.String:
		for part := range strings.SplitSeq(string(v), ",") {
			if part = plain(part); part != "" && !slices.Contains(toolDefaults, key+"="+part) {
				all = append(all, part)
			}
		}
	default:
		if leaf := key + "=" + string(value.JSON(v)); !slices.Contains(toolDefaults, leaf) {
			all = append(all, leaf)
		}
	}
	return all
}

// says reports whether a copy has nothing but whole fields of its source, and all of those in core.
func says(copied value.Value, core value.List, others ...value.Map) bool {
	all := leaves("", copied)
	rest := sets.Without(all, leaves("", core))
	for len(others) > 0 {
		for _, field := range others[0] {
			if inner, isMap := field.Value.(value.Map); isMap {
				others = append(others, inner)
			} else if whole := leaves(field.Key, field.Value); len(sets.Without(whole, all)) == 0 {
				rest = sets.Without(rest, whole)
			}
		}
		others = others[1:]
	}
	return len(rest) == 0 && len(sets.Without(leaves("", core), all)) == 0
}

// isPageOf reports whether a file, or a skill's SKILL.md, has a resource's text and fields.
func isPageOf(r *schema.Resource, item *scan.Item, content string) bool {
	fields, core := item.Fields(), value.Strings(r.Body)
	if scan.IsMarkdown(item.Path) {
		page, err := frontmatter.Parse(content)
		if fields, core = page.Fields, nil; err != nil || plain(page.Body) != plain(r.Body) {
			return false
		}
	}
	names := value.Map{pick.TextField("name", r.Name), pick.TextField("file", item.Name)}
	return r.Server == nil && r.Hooks == nil && says(fields, core, append(hostFields(r), r.Fields, names)...)
}

func isServerOf(r *schema.Resource, entry value.Value) bool {
	s := r.Server
	core := slices.Concat([]string{s.Command, s.URL}, s.Args, slices.Collect(maps.Values(s.Env)))
	core = slices.AppendSeq(core, maps.Values(s.Headers))
	transport := value.Map{pick.TextField("type", string(s.Transport))}
	return says(entry, value.Strings(core...), append(hostFields(r), s.Extra, transport)...)
}

func hostFields(r *schema.Resource) []value.Map { return slices.Collect(maps.Values(r.HostFields)) }

// isHookOf reports whether a handler in a group is one of the resources' hooks on an event.
func isHookOf(resources []*schema.Resource, event string, group, handler value.Value) bool {
	copied := value.List{pick.Map(group).Get("matcher"), handler}
	for _, r := range resources {
		for _, hook := range r.Hooks {
			seconds := value.Number(fmt.Sprint(hook.Timeout))
			timeouts := value.Map{{Key: "timeout", Value: seconds}, {Key: "timeoutSec", Value: seconds}}
			core := value.Strings(hook.Command, hook.Matcher)
			if hook.Event == event && says(copied, core, hook.Extra, timeouts) {
				return true
			}
		}
	}
	return false
}

// runsOnly reports whether a plugin that the tool has written runs hooks of the resources, and no other command.
func runsOnly(resources []*schema.Resource, code string) bool {
	calls := regexp.MustCompile("\\$`([^`]*)`").FindAllStringSubmatch(code, -1)
	return calls != nil && !slices.ContainsFunc(calls, func(call []string) bool { return !runs(resources, call[1]) })
}

// runs reports whether a hook of the resources has a command.
func runs(resources []*schema.Resource, command string) bool {
	return command != "" && slices.ContainsFunc(resources, func(r *schema.Resource) bool {
		return slices.ContainsFunc(r.Hooks, func(hook schema.Hook) bool { return plain(hook.Command) == plain(command) })
	})
}
