package resource

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func parseServers(reader Reader, file string, data []byte) (Parsed, error) {
	root, err := decode.JSONC(data)
	if err != nil {
		return Parsed{}, err
	}
	return parseEachServer(reader, file, root)
}

// parseEachServer reads a map of MCP servers, wrapped or bare, or a single server that takes its file's name.
// Beside an error it returns the servers that are sound.
func parseEachServer(reader Reader, file string, root decode.Node) (Parsed, error) {
	if !root.IsMap() {
		return Parsed{}, problem(root.Line, `write {"mcpServers": {"NAME": {"command": "…"}}}`,
			"holds %s, where a map of servers belongs", value.Describe(root.Value))
	}
	if isServer(root) {
		name, _ := NameOf(schema.KindServer, file)
		if warnings := reader.skipped(name, root); warnings != nil {
			return Parsed{Warnings: warnings}, nil
		}
		server, err := reader.server(name, root)
		if err != nil {
			return Parsed{}, err
		}
		return Parsed{Resources: []*schema.Resource{server}, Slips: reader.slipsInJSON(schema.KindServer, root)}, nil
	}
	for _, wrapper := range kind.Spellings("mcpServers") {
		if inner := root.Get(wrapper); inner.IsMap() && !isServer(inner) {
			root = inner
			break
		}
	}
	var parsed Parsed
	var errs []error
	for name, entry := range root.Fields() {
		if strings.HasPrefix(name, "$") && !entry.IsMap() { // $schema, $comment
			continue
		}
		if warnings := reader.skipped(name, entry); warnings != nil {
			parsed.Warnings = append(parsed.Warnings, warnings...)
		} else if server, err := reader.server(name, entry); err != nil {
			errs = append(errs, err)
		} else {
			parsed.Resources = append(parsed.Resources, server)
			parsed.Slips = append(parsed.Slips, reader.slipsInJSON(schema.KindServer, entry)...)
		}
	}
	return parsed, errors.Join(errs...)
}

// skipped returns the warning for a server that is reached by WebSocket, for which dotpack has no transport.
func (reader Reader) skipped(name string, entry decode.Node) []diag.Problem {
	isSocket := func(key string) bool {
		return slices.Contains([]string{"ws", "websocket"}, strings.ToLower(entry.Get(key).Text()))
	}
	if !reader.SkipsSockets || !slices.ContainsFunc(kind.Spellings("type"), isSocket) {
		return nil
	}
	id := schema.NewID(schema.KindServer, name)
	warning := problem(entry.Line, fmt.Sprintf("add it with its host's own command, and add %q to exclude", id),
		"the server %q is left out, since dotpack installs none that is reached by WebSocket", name)
	warning.Resource = string(id)
	return []diag.Problem{warning}
}

func isServer(n decode.Node) bool {
	command := n.Get("command")
	hasText := func(key string) bool { return n.Get(key).Text() != "" }
	return command.Value != nil && !command.IsMap() || slices.ContainsFunc(kind.Spellings("url"), hasText)
}

func (reader Reader) server(name string, entry decode.Node) (*schema.Resource, error) {
	fields, ok := entry.Value.(value.Map)
	if !ok {
		return nil, problem(entry.Line, `write it as {"command": "…"} or {"url": "…"}`,
			"the server %q is %s, where a map belongs", name, value.Describe(entry.Value))
	}
	if strings.TrimSpace(name) == "" || text.Printable(name) != name || strings.ContainsAny(name, "\n\t") {
		return nil, problem(entry.Line, "give it a name of letters, digits and hyphens",
			"%q cannot be the name of a server", name)
	}
	if err := checkWidth(fields, entry.Line); err != nil {
		return nil, err
	}
	var c checker
	r := &schema.Resource{Kind: schema.KindServer, Name: name, Server: &schema.Server{}}
	r.Source.Line = entry.Line
	s := r.Server
	if words := c.texts(entry.Get("command"), "command"); len(words) > 0 {
		s.Command, s.Args = words[0], append(s.Args, words[1:]...)
	}
	s.Args = append(s.Args, c.texts(entry.Get("args"), "args")...)
	s.Env, s.Headers = c.textMap(entry.Get("env"), "env"), c.textMap(entry.Get("headers"), "headers")
	s.URL = c.textAny(entry, "url")
	declared := c.textAny(entry, "type")
	if c.errs != nil {
		return nil, errors.Join(c.errs...)
	}
	var err error
	if s.Transport, err = transportOf(r, declared); err != nil {
		return nil, err
	}
	extra := fields.Without("command", "args", "env", "headers").
		Without(kind.Spellings("url")...).Without(kind.Spellings("type")...)
	if extra = reader.takeHostFields(r, extra); len(extra) > 0 {
		s.Extra = extra
	}
	return r, nil
}

func transportOf(r *schema.Resource, declared string) (schema.Transport, error) {
	local, line := r.Server.Command != "", r.Source.Line
	if local == (r.Server.URL != "") {
		return "", problem(line, "give it either a command or a url",
			"the server %q must have exactly one of command and url", r.Name)
	}
	transport := schema.HTTP
	switch strings.ToLower(declared) {
	case "":
		if local {
			transport = schema.Stdio
		}
	case "stdio", "local":
		transport = schema.Stdio
	case "sse":
		transport = schema.SSE
	case "http", "streamable-http", "streamable_http", "streamablehttp", "remote":
	default:
		return "", problem(line, `use "stdio", "http" or "sse"`,
			"the server %q has the unknown type %q", r.Name, declared)
	}
	if local != (transport == schema.Stdio) {
		return "", problem(line, `use "stdio" with a command, and "http" or "sse" with a url`,
			"the type %q does not fit the server %q", declared, r.Name)
	}
	return transport, nil
}

func encodeServer(r *schema.Resource) ([]byte, error) {
	return encodeAs(".json", value.Map{{Key: "mcpServers", Value: value.Map{{Key: r.Name, Value: ServerEntry(r)}}}})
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
	return withHostFields(append(entry, s.Extra...), r)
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

func mapServerStrings(r *schema.Resource, rewrite func(string) string) {
	s := r.Server
	s.Command, s.URL, s.Extra = rewrite(s.Command), rewrite(s.URL), mapFields(s.Extra, rewrite)
	for i := range s.Args {
		s.Args[i] = rewrite(s.Args[i])
	}
	for _, texts := range []map[string]string{s.Env, s.Headers} {
		for _, key := range slices.Sorted(maps.Keys(texts)) {
			texts[key] = rewrite(texts[key])
		}
	}
	mapHostFields(r, rewrite)
}

func serverParts(r *schema.Resource) Parts { return Parts{Entries: []value.Map{ServerEntry(r)}} }

func rebuildServer(reader Reader, r *schema.Resource, _ string, parts Parts) error {
	wrapped := value.Map{{Key: "mcpServers", Value: value.Map{{Key: r.Name, Value: parts.Entries[0]}}}}
	parsed, err := parseServers(reader, "", value.JSON(wrapped))
	if err == nil {
		r.Server, r.HostFields = parsed.Resources[0].Server, parsed.Resources[0].HostFields
	}
	return err
}
