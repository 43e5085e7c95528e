package migrate

// Each tool spells a resource in its own way for each host. This file proves that a copy has no field, text or
// comment which its source lacks, so that removing it loses nothing.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// toolDefaults are the fields that the tools add where a source has no such key.
var toolDefaults = []string{
	"type=command", "enabled=true", "args=[]", "mode=subagent", "mode=all", "model=inherit", "readonly=false",
	"is_background=false", "user-invocable=true", "paths=**", "paths=**/*", "alwaysApply=false",
}

// commonKey returns one name for a key that hosts name differently.
func commonKey(key string) string {
	switch key {
	case "globs", "applyTo":
		return "paths"
	case "developer_instructions", "prompt":
		return "body"
	case "environment":
		return "env"
	case "httpUrl", "serverUrl":
		return "url"
	case "http_headers":
		return "headers"
	case "bash":
		return "command"
	case "timeoutSec":
		return "timeout"
	}
	return key
}

var spellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("${env:", "${", "{env:", "${", "{{args}}", "$ARGUMENTS", "\r\n", "\n")
})

// plain gives a text the same spelling on every host: of its line ends, its variables and its arguments.
func plain(content string) string { return strings.TrimSpace(spellings().Replace(content)) }

var fromRoot = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^("?\$[A-Z]+_PROJECT_DIR"?|\.)/`) })

// plainCommand also drops the ways to say that a script lies in the project.
func plainCommand(command string) string { return fromRoot().ReplaceAllString(plain(command), "") }

// flat holds fields as plain texts, by their common keys. A nested key has dots, and a list has commas.
type flat map[string]string

func flatten(fields value.Map) flat {
	f := flat{}
	for _, field := range fields {
		if list, _ := field.Value.(value.List); field.Key == "command" && len(list) > 0 {
			f.add("command", list[0])
			f.add("args", list[1:])
		} else {
			f.add(commonKey(field.Key), field.Value)
		}
	}
	return f
}

func (f flat) add(key string, v value.Value) {
	items, isList := v.(value.List)
	if fields, isMap := v.(value.Map); isMap || v == nil {
		for _, field := range fields {
			f.add(key+"."+field.Key, field.Value)
		}
		return
	} else if !isList {
		items = value.List{v}
	}
	var parts []string
	for _, item := range items {
		if _, isText := item.(value.String); !isText {
			item = value.String(value.JSON(item))
		}
		for part := range strings.SplitSeq(pick.Text(item), ",") {
			parts = append(parts, plain(part))
		}
	}
	content := strings.Join(parts, ",")
	switch {
	case key == "tools" && strings.HasPrefix(content, "agent/runSubagent"): // rulesync puts it before an agent's own
		content = strings.TrimPrefix(content[len("agent/runSubagent"):], ",")
	case key == "command":
		content = plainCommand(content)
	case isList && len(items) == 0:
		content = "[]"
	}
	if content != "" && content != "null" {
		f[key] += content
	}
}

// says reports whether a copy has all the required fields, and besides them only optional ones and defaults.
func says(copied, required value.Map, optional ...value.Map) bool {
	has, sources := flatten(copied), []flat{flatten(required)}
	for key, content := range sources[0] {
		if has[key] == "" && !slices.Contains(toolDefaults, key+"="+content) {
			return false
		}
	}
	for _, fields := range optional {
		sources = append(sources, flatten(fields))
	}
	for key, content := range has {
		isDefault := slices.Contains(toolDefaults, key+"="+content) &&
			!slices.ContainsFunc(sources, func(source flat) bool { return source[key] != "" })
		if !isDefault && !slices.ContainsFunc(sources, func(source flat) bool { return source[key] == content }) {
			return false
		}
	}
	return true
}

var commentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^|\s)(?:#|//|/\*).*`) })

// comments returns what may be a comment in a file of any format.
func comments(content string) []string { return commentPattern().FindAllString(content, -1) }

// isPageOf reports whether a file, or a skill's SKILL.md, has a resource's text and fields, and no comment of its own.
func (cl *cleaning) isPageOf(r *schema.Resource, item *scan.Item) bool {
	content, own := cl.view.Text(item.Path), r.HostFields[item.Place.Owner.Name]
	fields, required := item.Fields(), value.Map{pick.TextField("body", r.Body)}
	if scan.IsMarkdown(item.Path) {
		page, err := frontmatter.Parse(content)
		if err != nil || plain(page.Body) != plain(r.Body) {
			return false
		}
		fields, required, content = page.Fields, nil, strings.TrimSuffix(content, page.Body)
	}
	if item.Place.Owner.Canonical { // the tools drop fields only for the other hosts
		required = withAll(required, own)
	}
	if len(r.Globs) > 0 && (len(fields) > 0 || item.Place.Owner.Canonical) {
		required = withAll(value.Map{{Key: "paths", Value: value.Strings(r.Globs...)}}, required)
	}
	source := cl.pages[r.ID()]
	isOwn := func(comment string) bool {
		return !strings.Contains(source.text, strings.Trim(comment, " \t\r\n\"'"))
	}
	return r.Server == nil && r.Hooks == nil && !slices.ContainsFunc(comments(content), isOwn) &&
		says(fields, required, own, r.Fields, source.fields,
			value.Map{pick.TextField("name", r.Name)}, value.Map{pick.TextField("name", item.Name)})
}

func isServerOf(r *schema.Resource, item *scan.Item) bool {
	s := r.Server
	required := value.Map{
		pick.TextField("command", s.Command), pick.TextField("url", s.URL), {Key: "args", Value: value.Strings(s.Args...)},
	}
	for prefix, texts := range map[string]map[string]string{"env.": s.Env, "headers.": s.Headers} {
		for name, content := range texts {
			required = append(required, pick.TextField(prefix+name, content))
		}
	}
	place := "remote"
	if s.URL == "" {
		place = "local"
	}
	return says(item.Fields(), required, r.HostFields[item.Place.Owner.Name], s.Extra,
		value.Map{pick.TextField("type", string(s.Transport))}, value.Map{pick.TextField("type", place)})
}

func hooksOf(resources []*schema.Resource) (hooks []schema.Hook) {
	for _, r := range resources {
		hooks = append(hooks, r.Hooks...)
	}
	return hooks
}

// isHookOf reports whether a handler in a group is one of the hooks on an event.
func isHookOf(hooks []schema.Hook, event string, group, handler value.Value) bool {
	copied := withAll(pick.Map(group).Without("hooks"), pick.Map(handler))
	return slices.ContainsFunc(hooks, func(hook schema.Hook) bool {
		required := value.Map{pick.TextField("command", hook.Command), pick.TextField("matcher", hook.Matcher)}
		timeout := value.Map{pick.TextField("timeout", fmt.Sprint(hook.Timeout))}
		return hook.Event == event && says(copied, required, hook.Extra, timeout)
	})
}

// pluginFrame matches the code that rulesync puts around the hooks in a plugin.
const pluginFrame = `export const RulesyncHooksPlugin =|export default|id: "rulesync-hooks"|return \{|` +
	`((server|event|"[a-z.]+"): )?async \((\{ (\$|event) \}|input)\) =>|` +
	`(else )?if \((event\.type === "[a-z.]+"|__re\.test\(input\.tool\))\)|[\s{},;]`

// isPluginOf reports whether a plugin has nothing but that code, and the commands and matchers of the hooks.
func isPluginOf(hooks []schema.Hook, code string) bool {
	rest := strings.ReplaceAll(code, "$`./", "$`")
	for _, hook := range hooks {
		rest = strings.ReplaceAll(rest, "await $`"+plainCommand(hook.Command)+"`", "")
		matcher := cmp.Or(strings.TrimPrefix(hook.Matcher, "*"), ".*")
		rest = strings.ReplaceAll(rest, fmt.Sprintf("const __re = new RegExp(%q)", matcher), "")
	}
	return rest != code && regexp.MustCompile(pluginFrame).ReplaceAllString(rest, "") == ""
}
