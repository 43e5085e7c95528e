package readback_test

import (
	"strings"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var tools = []string{"Bash", "Read", "Edit", "Write", "Grep", "Glob", "WebFetch", "mcp__wiki__search"}

func generators() map[schema.Kind]func(*rapid.T) *schema.Resource {
	return map[schema.Kind]func(*rapid.T) *schema.Resource{
		schema.KindSkill: drawSkill, schema.KindAgent: drawAgent, schema.KindCommand: drawCommand,
		schema.KindRule: drawRule, schema.KindServer: drawServer, schema.KindHook: drawHook,
	}
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func some(t *rapid.T, least int, choices ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), least, len(choices), rapid.ID).Draw(t, "some")
}

// prose holds what one of the formats would have to quote.
func prose(t *rapid.T, more ...string) string {
	words := append([]string{
		"plain", "a: b", "#1", `"so"`, "it's", `"""`, `C:\dir`, "ünï", "---", "{x}", "yes", "\n", "\n\n", "[a]", "*",
	}, more...)
	return "Some text " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 8).Draw(t, "words"), " ") + " end."
}

func drawPage(t *rapid.T, kind schema.Kind, placeholders ...string) *schema.Resource {
	return &schema.Resource{
		Kind: kind, Name: pick(t, "review", "fix-it"), Description: prose(t), Body: prose(t, placeholders...) + "\n",
	}
}

func withFields(t *rapid.T, r *schema.Resource, fields ...value.Field) *schema.Resource {
	for _, field := range fields {
		if pick(t, false, true) {
			r.Fields = append(r.Fields, field)
		}
	}
	return throughSource(t, r)
}

func drawSkill(t *rapid.T) *schema.Resource {
	r := drawPage(t, schema.KindAgent)
	data, err := resource.Encode(r)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, schema.NewID(schema.KindSkill, r.Name), data)
}

func drawAgent(t *rapid.T) *schema.Resource {
	r := drawPage(t, schema.KindAgent)
	r.Model = pick(t, "", "", "haiku", "gpt-5", "gemini-2.5-pro", "openai/gpt-5")
	switch pick(t, "all", "allow", "deny") {
	case "allow":
		r.Tools = some(t, 1, tools...)
	case "deny":
		r.DisallowedTools = some(t, 1, tools[:4]...)
	}
	return withFields(t, r,
		value.Field{Key: "color", Value: value.String("blue")}, value.Field{Key: "maxTurns", Value: value.Number("7")},
		value.Field{Key: "effort", Value: value.String("high")}, value.Field{Key: "background", Value: value.Bool(true)})
}

func drawCommand(t *rapid.T) *schema.Resource {
	r := drawPage(t, schema.KindCommand,
		"$ARGUMENTS", "$0", "$2", "!`git status`", "!`git log $ARGUMENTS`", "{{args}}", "!{ls}", "@{file}", "$@")
	return withFields(t, r, value.Field{Key: "argument-hint", Value: value.String("[file] [line]")})
}

func drawRule(t *rapid.T) *schema.Resource {
	r := drawPage(t, schema.KindRule)
	r.Globs = some(t, 1, "src/**", "**/*.go", "*.md", "docs/a b/*")
	return withFields(t, r)
}

func drawServer(t *rapid.T) *schema.Resource {
	text := func() string {
		return pick(t, "plain", "two words", `a"b`, "plain", "${TOKEN}", "x-${HOST}-y", "${PORT:-80}")
	}
	s := &schema.Server{Transport: pick(t, schema.Stdio, schema.HTTP, schema.SSE)}
	switch s.Transport {
	case schema.Stdio:
		s.Command, s.Args = "wiki-mcp", pick(t, nil, []string{"--flag", text()})
		s.Env = pick(t, nil,
			map[string]string{"TOKEN": "${TOKEN}"},
			map[string]string{"MODE": text(), "TOKEN": "${TOKEN}"})
	default:
		// Some hosts have one shape for both transports, and only the address tells them apart.
		paths := map[schema.Transport]string{schema.HTTP: "/mcp", schema.SSE: "/sse"}
		s.URL = "https://docs.example.test" + paths[s.Transport]
		s.Headers = pick(t, nil,
			map[string]string{"Authorization": "Bearer ${TOKEN}"},
			map[string]string{"X-Team": text()})
	}
	s.Extra = pick(t, nil,
		value.Map{{Key: "timeout", Value: value.Number("5000")}},
		value.Map{{Key: "enabled", Value: value.Bool(false)}})
	return &schema.Resource{Kind: schema.KindServer, Name: "wiki", Server: s}
}

func drawHook(t *rapid.T) *schema.Resource {
	hook := schema.Hook{
		Event:   pick(t, "PreToolUse", "PostToolUse", "Stop", "SessionStart", "UserPromptSubmit"),
		Command: pick(t, "lint", "./guard.sh --strict", `echo 'a b' | tee "$HOME/log"`, `"${CLAUDE_PROJECT_DIR}"/guard.sh`),
		Timeout: pick(t, 0.0, 5, 90, 2000),
	}
	if strings.HasSuffix(hook.Event, "ToolUse") {
		hook.Matcher = strings.Join(some(t, 0, tools[:5]...), "|")
	}
	return &schema.Resource{Kind: schema.KindHook, Name: "guard", Hooks: []schema.Hook{hook}}
}
