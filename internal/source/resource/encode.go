package resource

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// SourcePath returns where a resource's source is in an overlay; for a skill, its SKILL.md.
func SourcePath(id schema.ID) string {
	name := id.Name()
	switch id.Kind() {
	case schema.KindSkill:
		return "skills/" + name + "/" + SkillFile
	case schema.KindServer:
		if safe := SafeName(name); safe != name { // the file states the name itself
			name = cmp.Or(safe, "server") + "-" + digest.Exact([]byte(name))[:6]
		}
		return "mcp-servers/" + name + ".mcp.json"
	case schema.KindHook:
		return "hooks/" + name + ".hook.json"
	case schema.KindMemory:
		return "memory/" + name + ".md"
	}
	// A name such as x.prompt would lose its end to a longer suffix.
	if read, _ := NameOf(id.Kind(), name+".md"); read != name {
		name += path.Ext(name)
	}
	return string(id.Kind()) + "s/" + name + ".md"
}

// Encode returns the bytes of the file at [SourcePath] that reads as r. Where the resource's model
// and its Fields disagree, the model counts. A skill's other files are copied as they are.
func Encode(r *schema.Resource) ([]byte, error) {
	switch r.Kind {
	case schema.KindSkill:
		return r.Files[0].Data, nil
	case schema.KindServer:
		return encodeAs(".json", value.Map{{Key: "mcpServers", Value: value.Map{{Key: r.Name, Value: ServerEntry(r)}}}})
	case schema.KindHook:
		return encodeAs(".json", hookDocument(r))
	}
	return EncodePage(withHostBlocks(pageFields(r), r), r.Body)
}

func pageFields(r *schema.Resource) value.Map {
	fields := r.Fields
	set := func(key string, v value.Value, isSet bool) {
		if isSet {
			fields = fields.With(key, v)
		} else {
			fields = fields.Without(key)
		}
	}
	if r.Kind == schema.KindAgent && SafeName(pick.Text(fields.Get("name"))) != r.Name {
		fields = slices.Concat(value.Map{pick.TextField("name", r.Name)}, fields.Without("name"))
	}
	set("description", value.String(r.Description), r.Description != "")
	switch r.Kind {
	case schema.KindAgent:
		set("tools", ToolList(r.Tools), r.Tools != nil)
		set("disallowedTools", ToolList(r.DisallowedTools), len(r.DisallowedTools) > 0)
		fields = fields.Without("disallowed-tools")
		set("model", value.String(r.Model), r.Model != "")
	case schema.KindCommand:
		set("model", value.String(r.Model), r.Model != "")
	case schema.KindRule:
		fields = fields.Without(ScopeKeys[1:]...)
		set("paths", value.Strings(r.Globs...), len(r.Globs) > 0)
	case schema.KindMemory:
		set("dir", value.String(r.Dir), r.Dir != "")
	}
	return fields
}

// ServerEntry returns a server as a source has it under its name.
func ServerEntry(r *schema.Resource) value.Map {
	s := r.Server
	entry := value.Map{pick.TextField("command", s.Command)}
	if s.URL != "" {
		entry = value.Map{pick.TextField("type", string(s.Transport)), pick.TextField("url", s.URL)}
	}
	if len(s.Args) > 0 {
		entry = entry.With("args", value.Strings(s.Args...))
	}
	entry = withTexts(withTexts(entry, "env", s.Env), "headers", s.Headers)
	return withHostBlocks(append(entry, s.Extra...), r)
}

func withTexts(fields value.Map, key string, texts map[string]string) value.Map {
	if len(texts) == 0 {
		return fields
	}
	var sorted value.Map
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		sorted = append(sorted, pick.TextField(name, texts[name]))
	}
	return fields.With(key, sorted)
}

func hookDocument(r *schema.Resource) value.Map {
	var events, document value.Map
	for _, hook := range r.Hooks {
		groups, _ := events.Get(hook.Event).(value.List)
		var group value.Map
		if hook.Matcher != "" {
			group = value.Map{pick.TextField("matcher", hook.Matcher)}
		}
		if last := len(groups) - 1; last >= 0 && pick.Text(groups[last].(value.Map).Get("matcher")) == hook.Matcher {
			group, groups = groups[last].(value.Map), groups[:last]
		}
		handlers, _ := group.Get("hooks").(value.List)
		events = events.With(hook.Event, append(groups, group.With("hooks", append(handlers, withHostBlocks(handlerFields(hook), r)))))
	}
	if r.Description != "" {
		document = value.Map{pick.TextField("description", r.Description)}
	}
	return document.With("hooks", events)
}

func handlerFields(hook schema.Hook) value.Map {
	handler := value.Map{pick.TextField("type", "command")}
	if hook.Command != "" {
		handler = append(handler, pick.TextField("command", hook.Command))
	}
	if hook.Timeout > 0 {
		handler = handler.With("timeout", value.Number(strconv.FormatFloat(hook.Timeout, 'f', -1, 64)))
	}
	for _, field := range hook.Extra {
		handler = handler.With(field.Key, field.Value)
	}
	return handler
}

func withHostBlocks(fields value.Map, r *schema.Resource) value.Map {
	for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
		fields = fields.With(host, r.HostFields[host])
	}
	return fields
}

// EncodePage returns a Markdown file with the fields as its frontmatter.
func EncodePage(fields value.Map, body string) ([]byte, error) {
	// A body that opens with a rule would be taken for frontmatter.
	if len(fields) == 0 && !strings.HasPrefix(strings.TrimSpace(body), "---") {
		return []byte(body), nil
	}
	var head []byte
	if len(fields) > 0 {
		var err error
		if head, err = encodeAs(".yaml", fields); err != nil {
			return nil, err
		}
	}
	return []byte("---\n" + string(head) + "---\n" + body), nil
}

func encodeAs(extension string, document value.Map) ([]byte, error) {
	format, _ := backends.For(extension)
	data, err := format.Patch(nil, document)
	if err != nil {
		return nil, diag.Problem{Message: "cannot be written as a source: " + diag.All(err)[0].Message, Mend: "write that value as a string"}
	}
	return data, nil
}

// ScopeKeys are the fields by which a rule's source may say when it applies. Encode writes the first.
var ScopeKeys = []string{"paths", "globs", "applyTo", "alwaysApply", "trigger"}

// ToolList returns tool names as a source has them: "Read, Grep", or [] for none.
func ToolList(names []string) value.Value {
	if len(names) == 0 {
		return value.List{}
	}
	return value.String(strings.Join(names, ", "))
}
