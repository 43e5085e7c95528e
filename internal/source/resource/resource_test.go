package resource

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var reader = Reader{HostNames: []string{"alpha", "beta"}}

func withFields(fields string) []byte { return []byte("---\n" + fields + "\n---\nBody\n") }

func first(parsed Parsed) *schema.Resource {
	if len(parsed.Resources) == 0 {
		return nil
	}
	return parsed.Resources[0]
}

func read(k schema.Kind, file string, data []byte) (*schema.Resource, error) {
	parsed, err := reader.Parse(k, file, data)
	return first(parsed), err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || diag.All(err)[0].Mend == "" {
		t.Errorf("got %v, want %q with a fix", err, want)
	}
}

func TestNames(t *testing.T) {
	equal(t, "file", must(read(schema.KindAgent, "g/scout.agent.md", nil)).Name, "scout")
	equal(t, "frontmatter", must(read(schema.KindAgent, "x.md", withFields("name: ../Code Reviewer (v2)"))).Name,
		"Code-Reviewer-v2")
	equal(t, "command", must(read(schema.KindCommand, "g/c.prompt.md", nil)).Name, "g/c")
	equal(t, "rule", must(read(schema.KindRule, "go.instructions.md", nil)).Name, "go")
	equal(t, "skill", must(reader.Skill("folder", withFields("name: other"))).Name, "folder")
	for file, want := range map[string]bool{
		"a.mdc": true, "g/A.MD": true, "g/Readme.md": false, "._a.md": false, "a.txt": false,
	} {
		_, got := NameOf(schema.KindRule, file)
		equal(t, file, got, want)
	}
}

func TestAgentTools(t *testing.T) {
	for fields, want := range map[string][2][]string{
		"name: a":                                {nil, nil},
		"tools:":                                 {nil, nil},
		"tools: *":                               {nil, nil},
		`tools: ["*"]`:                           {nil, nil},
		"tools: []":                              {{}, nil},
		"tools: Read, Bash(git a, b), mcp__x__y": {{"Read", "Bash(git a, b)", "mcp__x__y"}, nil},
		"tools: Read Grep":                       {{"Read", "Grep"}, nil},
		"tools: [read, Grep, Read]":              {{"Read", "Grep"}, nil},
		"tools: {read: true, write: false}":      {nil, {"Write"}},
		"tools: {read: true}":                    {{"Read"}, nil},
		`tools: {"*": false}`:                    {{}, nil},
		"disallowedTools: Write, Edit":           {nil, {"Write", "Edit"}},
	} {
		r := must(read(schema.KindAgent, "a.md", withFields(fields)))
		equal(t, fields, [2][]string{r.Tools, r.DisallowedTools}, want)
	}
}

func TestRuleGlobs(t *testing.T) {
	for fields, want := range map[string][]string{
		"globs: *.{ts,tsx}, src/**":          {"*.{ts,tsx}", "src/**"},
		`globs: "*.a", "*.b"`:                {"*.a", "*.b"},
		"paths:\n  - a/**\n  - b/*,c/*":      {"a/**", "b/*", "c/*"},
		"applyTo: '**/*.py'":                 {"**/*.py"},
		"paths: ['**', '!vendor/**']":        {"**", "!vendor/**"},
		"applyTo: '**'":                      nil,
		"globs: *.go, **/*":                  nil,
		"globs: *.go\nalwaysApply: true":     nil,
		"globs:\nalwaysApply: false\nx: [1]": nil,
	} {
		equal(t, fields, must(read(schema.KindRule, "a.mdc", withFields(fields))).Globs, want)
	}
}

func TestEncodingsReadAlike(t *testing.T) {
	clean := withFields("description: a: b\nmodel: opus\nalpha:\n  x: 1\nbeta: text")
	want := must(read(schema.KindAgent, "a.md", clean))
	equal(t, "host fields", want.HostFields, map[string]value.Map{"alpha": {{Key: "x", Value: value.Number("1")}}})
	equal(t, "fields", string(value.JSON(want.Fields)), `{"description":"a: b","model":"opus","beta":"text"}`)
	wide := []byte{0xff, 0xfe}
	for _, b := range clean {
		wide = append(wide, b, 0)
	}
	for _, variant := range [][]byte{[]byte(text.BOM + strings.ReplaceAll(string(clean), "\n", "\r\n")), wide} {
		equal(t, "variant", must(read(schema.KindAgent, "a.md", variant)), want)
	}
}

func TestBrokenMarkdown(t *testing.T) {
	equal(t, "dir", must(read(schema.KindMemory, "a.md", withFields("dir: ./services/api/"))).Dir, "services/api")
	for _, dir := range []string{"../x", "/etc", `C:\x`, "~/x"} {
		_, err := read(schema.KindMemory, "a.md", withFields("x: y\ndir: "+dir))
		refused(t, err, "line 3: dir ")
	}
	_, err := read(schema.KindAgent, "a.md", withFields("name: {a: b}\ntools: {read: maybe}"))
	refused(t, err, "line 2: name holds a map")
	refused(t, err, `line 3: the tool "read"`)
	_, err = read(schema.KindCommand, "a.md", []byte("ok\n\xe9"))
	refused(t, err, "line 2: byte 0xe9")
}

func servers(source string) ([]*schema.Resource, error) {
	parsed, err := reader.Parse(schema.KindServer, "wiki.mcp.json", []byte(source))
	return parsed.Resources, err
}

func hook(source string) (*schema.Resource, []diag.Problem, error) {
	parsed, err := reader.Parse(schema.KindHook, "guard.hook.json", []byte(source))
	return first(parsed), parsed.Warnings, err
}

const serverEntry = `{"command": "w", "args": ["-p", 80], "env": {"A": true}, "cwd": "x", "alpha": {"y": 1},}`

var serverShapes = []string{
	serverEntry,
	`{"wiki": ` + serverEntry + `} // bare`,
	`{"$schema": "x", /* [[ */ "mcpServers": {"wiki": ` + serverEntry + `}}`,
}

func TestServerShapes(t *testing.T) {
	for _, source := range serverShapes {
		equal(t, source, must(servers(source)), []*schema.Resource{{
			Kind: schema.KindServer, Name: "wiki", Source: diag.Position{Line: 1},
			HostFields: map[string]value.Map{"alpha": {{Key: "y", Value: value.Number("1")}}},
			Server: &schema.Server{
				Transport: schema.Stdio, Command: "w", Args: []string{"-p", "80"}, Env: map[string]string{"A": "true"},
				Extra: value.Map{{Key: "cwd", Value: value.String("x")}},
			},
		}})
	}
	got := must(servers("{\"url\": {\"url\": \"u\"},\n\"b\": {\"type\": \"sse\", \"url\": \"u\"}}"))
	equal(t, "transports", fmt.Sprint(got[0].Server.Transport, " ", got[1].Server.Transport), "http sse")
	equal(t, "line", got[1].Source.Line, 2)
}

func TestBrokenServers(t *testing.T) {
	for source, want := range map[string]string{
		"{\n\"a\": {}}":                           `line 2: the server "a" must have exactly one`,
		`{"a": {"url": "u", "type": "ws"}}`:       `unknown type "ws"`,
		`{"a": {"command": "c", "type": "http"}}`: "does not fit",
		`{"a": {"command": "c", "env": ["x"]}}`:   "env is a list",
		"{\n\n\"a\": canary}":                     "line 3: is not valid JSON",
		strings.Repeat("[", 1e6):                  "nested past the limit",
		"[]":                                      "holds a list",
	} {
		_, err := servers(source)
		refused(t, err, want)
		if strings.Contains(fmt.Sprint(err), "canary") {
			t.Errorf("%v quotes a value", err)
		}
	}
	sound, err := servers(`{"a": 1, "b": {"url": "u"}}`)
	if len(sound) != 1 || err == nil {
		t.Errorf("got %d servers and %v, want the sound one and an error", len(sound), err)
	}
}

var hookShapes = []string{
	`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "g", "timeout": 1.5}]}]}}`,
	`{"PreToolUse": [{"matcher": "Bash", "timeout": 1.5, "hooks": [{"command": "g"}]}]}`,
	`{"version": 1, "hooks": {"preToolUse": [{"matcher": "Bash", "command": "g", "timeout": 1.5}]}}`,
	`{"event": "PreToolUse", "matcher": "Bash", "command": "g", "timeout": 1.5}`,
	`[{"event": "pretooluse", "matcher": "Bash", "command": "g", "timeout": "1.5"}]`,
}

func TestHookShapes(t *testing.T) {
	for _, source := range hookShapes {
		got, warnings, err := hook(source)
		equal(t, source, fmt.Sprint(warnings, err), "[] <nil>")
		want := []schema.Hook{{Event: "PreToolUse", Matcher: "Bash", Command: "g", Timeout: 1.5}}
		equal(t, source, got, &schema.Resource{Kind: schema.KindHook, Name: "guard", Hooks: want})
	}
	got, warnings, _ := hook(`{"later": [], "Stop": [
		{"matcher": "*", "command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/a b", "$(x)", ""], "beta": {"z": 1}},
		{"type": "prompt", "prompt": "p", "beta": {"z": 1}}]}`)
	equal(t, "hooks", got.Hooks, []schema.Hook{
		{Event: "Stop", Command: `node "${CLAUDE_PLUGIN_ROOT}/a b" "\$(x)" ""`},
		{Event: "Stop", Extra: value.Map{pick.TextField("type", "prompt"), pick.TextField("prompt", "p")}},
	})
	equal(t, "host fields", string(value.JSON(got.HostFields["beta"])), `{"z":1}`)
	refused(t, warnings[0], `"later" is not a known event, so its hooks are left out`)
}

func TestBrokenHooks(t *testing.T) {
	for source, want := range map[string]string{
		`{"event": "PreTolUse", "command": "g"}`:                      `did you mean "PreToolUse"?`,
		`{"command": "g"}`:                                            "names no event",
		"{\"Stop\": [\n{}]}":                                          "line 2: the Stop hook has no command",
		`{"Stop": ["g"]}`:                                             "a hook is a string",
		`{"Stop": [{"command": "g", "timeout": -1}]}`:                 "timeout is not",
		`{"Stop": [{"command": "a", "alpha": {}}, {"command": "b"}]}`: "same fields for hosts",
	} {
		_, _, err := hook(source)
		refused(t, err, want)
	}
}

func checkProblems(t *testing.T, err error) {
	t.Helper()
	for _, found := range diag.All(err) {
		if found.Line == 0 || found.Mend == "" {
			t.Fatalf("no line or fix: %v", found)
		}
	}
}

func FuzzServers(f *testing.F) {
	for _, source := range serverShapes {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		found, err := servers(source)
		checkProblems(t, err)
		for _, r := range found {
			s := r.Server
			if r.Name == "" || (s.Command == "") == (s.URL == "") || (s.Transport == schema.Stdio) != (s.URL == "") {
				t.Fatalf("unsound server %q: %+v", r.Name, s)
			}
		}
	})
}

func FuzzHook(f *testing.F) {
	for _, source := range hookShapes {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		r, _, err := hook(source)
		checkProblems(t, err)
		if r == nil {
			return
		}
		for _, h := range r.Hooks {
			if h.Event == "" || h.Timeout < 0 || h.Command == "" && h.Extra.Get("type") == nil {
				t.Fatalf("unsound hook: %+v", h)
			}
		}
	})
}
