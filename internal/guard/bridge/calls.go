package bridge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/internal/guard/patch"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/value"
)

// call is one tool call in canonical form. A host's call may give several.
type call struct {
	tool      string
	arguments value.Map
	dir       string // where it runs

	item      int  // its index in the list that it was split from
	isDerived bool // it was read out of a text, so its arguments cannot be written back
}

func (c call) text(argument string) string { return pick.Text(c.arguments.Get(argument)) }

func (c call) subjectKey() string { return permission.SubjectKey(c.tool) }

// forRules returns the call as rules see it, under one of its names.
func (c call) forRules(name string) permission.Call {
	subject := c.text(c.subjectKey())
	if c.subjectKey() == "path" {
		subject = cmp.Or(subject, c.dir)
	}
	return permission.Call{Tool: name, Subject: subject, Input: c.arguments}
}

// arguments returns the arguments as the host sent them.
func (r *request) arguments() value.Map {
	switch sent := r.input.Get("tool_input").(type) {
	case value.Map:
		return sent
	case value.String:
		if parsed := object(string(sent)); parsed != nil {
			return parsed
		}
		return value.Map{{Key: "input", Value: sent}}
	}
	return value.Map{}
}

// tool returns the table's entry for the host's call. As is empty for a tool that has no canonical name.
func (r *request) tool(arguments value.Map) adapters.BridgeTool {
	name := r.text("tool_name")
	differs := func(pair [2]string) bool {
		v := arguments.Get(pair[0])
		return v == nil || pair[1] != "*" && pick.Text(v) != pair[1]
	}
	for _, tool := range slices.Concat(r.table.Tools, r.table.OtherTools) {
		if tool.Name == name && !slices.ContainsFunc(tool.When, differs) {
			return tool
		}
	}
	canonical, _ := r.host.Hooks.Tools.Canonical(name)
	return adapters.BridgeTool{Name: name, As: canonical}
}

// calls returns the canonical calls that the host's call stands for.
func (r *request) calls() []call {
	arguments := r.arguments()
	tool := r.tool(arguments)
	whole, from := r.translate(tool, arguments), arguments.Get(tool.From)
	var calls []call
	switch tool.Split {
	case adapters.SplitServer:
		whole.arguments = append(value.Map{}, pick.Map(from)...)
	case adapters.SplitList:
		for i, item := range items(from) {
			one := arguments.With(tool.From, item)
			if fields, isMap := item.(value.Map); isMap {
				one = overlaid(arguments.Without(tool.From), fields)
			}
			calls = append(calls, r.translate(tool, one))
			calls[i].item = i
		}
	case adapters.SplitURLs:
		for _, url := range regexp.MustCompile(`(?i)\bhttps?://\S*[^\s.,;:!?'")>\]]`).FindAllString(pick.Text(from), -1) {
			one := whole
			one.arguments, one.isDerived = whole.arguments.With("url", value.String(url)), true
			calls = append(calls, one)
		}
	case adapters.SplitPatch:
		if changes := patch.Parse(pick.Text(from)); len(changes) > 0 {
			return r.changed(whole.dir, changes)
		}
		whole.tool, whole.isDerived = "Edit", true // it names no file, but it is still a call that edits
	case adapters.SplitShell:
		folders := command.Folders{Project: r.project, Working: whole.dir, Home: r.home()}
		calls = append([]call{whole}, r.changed(whole.dir, command.Parse(pick.Text(from), folders).Changes)...)
	}
	if calls == nil {
		calls = []call{whole}
	}
	return calls
}

// items returns a list's items. A value alone is a list of one.
func items(v value.Value) value.List {
	if text, isText := v.(value.String); isText && strings.HasPrefix(string(text), "[{") {
		if parsed, err := value.FromJSON([]byte(text)); err == nil { // some models quote a list, and hosts accept that
			v = parsed
		}
	}
	if list, isList := v.(value.List); isList || v == nil {
		return list
	}
	return value.List{v}
}

func overlaid(base, fields value.Map) value.Map {
	for _, field := range fields {
		base = base.With(field.Key, field.Value)
	}
	return base
}

// translate gives arguments their canonical names, and makes paths absolute.
func (r *request) translate(tool adapters.BridgeTool, sent value.Map) call {
	c := call{tool: cmp.Or(tool.As, tool.Name), arguments: sent, dir: r.text("cwd")}
	for _, pair := range tool.Arguments {
		switch v := sent.Get(pair[1]); {
		case v == nil:
		case pair[0] == "cwd":
			c.arguments, c.dir = c.arguments.Without(pair[1]), r.locate(c.dir, pick.Text(v))
		default:
			c.arguments = c.arguments.Without(pair[1]).With(pair[0], v)
		}
	}
	if key := c.subjectKey(); strings.HasSuffix(key, "path") && c.text(key) != "" {
		path := c.text(key)
		for _, prefix := range r.table.PathPrefixes {
			path = strings.TrimPrefix(path, prefix)
		}
		c.arguments = c.arguments.With(key, value.String(r.locate(c.dir, path)))
	}
	return c
}

// changed returns a call for each file that a patch touches. A deletion is a Write of nothing, and a move is an Edit
// of the old path and a Write of the new one. After the tool, a path that is gone gives no call.
func (r *request) changed(dir string, changes []patch.Change) []call {
	var calls []call
	add := func(tool, path string, fields ...value.Field) {
		arguments := append(value.Map{pick.TextField("file_path", r.locate(dir, path))}, fields...)
		calls = append(calls, call{tool: tool, arguments: arguments, dir: dir, isDerived: true})
	}
	for _, change := range changes {
		switch isGone := change.Action == patch.Delete || change.MoveTo != ""; {
		case isGone && r.Event == "PostToolUse":
		case change.Action == patch.Update:
			add("Edit", change.Path, pick.TextField("old_string", change.Old), pick.TextField("new_string", change.New))
		default:
			add("Write", change.Path, pick.TextField("content", change.New))
		}
		if change.MoveTo != "" {
			add("Write", change.MoveTo, pick.TextField("content", change.New))
		}
	}
	return calls
}

// rewritten returns the host's arguments with the changes that a hook made to those of one call.
func (r *request) rewritten(sent value.Map, c call, updated value.Map) value.Map {
	tool := r.tool(sent)
	if tool.Split == adapters.SplitServer {
		return sent.With(tool.From, updated)
	}
	for _, field := range overlaid(c.arguments, updated) {
		v := updated.Get(field.Key)
		if value.Equal(v, c.arguments.Get(field.Key)) {
			continue
		}
		key, _ := tool.Arguments.Native(field.Key)
		key = cmp.Or(key, field.Key)
		list := slices.Clone(items(sent.Get(tool.From)))
		switch isSplit := tool.Split == adapters.SplitList && c.item < len(list); {
		case isSplit && key == tool.From && v != nil:
			list[c.item] = v
			sent = sent.With(key, list)
		case isSplit && pick.Map(list[c.item]).Get(key) != nil:
			list[c.item] = set(pick.Map(list[c.item]), key, v)
			sent = sent.With(tool.From, list)
		default:
			sent = set(sent, key, v)
		}
	}
	return sent
}

func set(fields value.Map, key string, v value.Value) value.Map {
	if v == nil {
		return fields.Without(key)
	}
	return fields.With(key, v)
}
