package schema

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
)

// mistakes each follow the header, and have one problem, on line 2.
var mistakes = []struct {
	source       string
	column       int
	message, fix string
}{
	{`losy: "warn"`, 1, `unknown field "losy"`, `did you mean "lossy"?`},
	{`lossy: "warm"`, 8, `lossy must be "warn", "allow" or "error"`, `did you mean "warn"?`},
	{`disable: []`, 1, "personal declaration", "dotpack.local.cue"},
	{`base: ""`, 7, "base is empty", "remove it"},
	{`base: 'b'`, 7, "must be a string", "double quotes"},
	{`base: string`, 7, "no single value", "write a value"},
	{`base: b`, 7, "names no field", "double quotes"},
	{`base: "a", base: "b"`, 18, "disagree", "keep one"},
	{`base!: string`, 1, "is required", "give it a value"},
	{`unmanaged: "a"`, 12, "must be a list", "square brackets"},
	{`overlays: a: {}`, 11, "overlays.a has no source", "add source"},
	{`overlays: a: "./a"`, 14, "must be a set of fields", "{source: ...}"},
	{`overlays: a: sourc: "s"`, 14, `unknown field "sourc" in overlays.a`, `"source"`},
	{`overlays: "..": source: "s"`, 11, "cannot be a name", "use letters"},
	{`overlays: a: {source: "s", setup: "no"}`, 35, "must be true or false", "without quotes"},
	{`overlays: a: {source: "s", priority: 1.5}`, 38, "must be a whole number", "write"},
	{`overlays: a: {source: "s", priority: 99999999999999999999}`, 38, "out of range", "500"},
	{`overlays: a: {source: "s", prefix: "../"}`, 36, "cannot start a file name", "use letters"},
	{`overlays: a: {source: "s", include: ["["]}`, 38, "not a valid glob", "close each"},
	{`overlays: a: {source: "s", except: "{": []}`, 36, "not a valid glob", "close each"},
	{`overlays: a: {source: "s", paths: skills: []}`, 35, `unknown field "skills"`, `"skill"?`},
	{`agents: a: hosts: []`, 19, "agents.a.hosts is empty", `"alpha" or "beta-cli"`},
	{`agents: a: hosts: ["beta"]`, 20, `unknown host "beta"`, `did you mean "beta-cli"?`},
	{`agents: "a/b": {}`, 9, `holds "/"`, "use letters"},
	{`mcp: a: {}`, 6, "neither command nor url", "add command"},
	{`mcp: a: comand: "c"`, 9, `unknown field "comand"`, `"command"?`},
	{`mcp: a: {command: "c", url: "u"}`, 24, "both command and url", "keep"},
	{`mcp: a: {command: "c", headers: {}}`, 24, "does not fit", "env"},
	{`mcp: a: {command: "c", transport: "sse"}`, 24, "does not fit", "url"},
	{`mcp: a: {url: "u", env: {}}`, 20, "does not fit", "headers"},
	{`mcp: a: {url: "u", transport: "stdio"}`, 20, "does not fit", `"http"`},
	{`mcp: a: {url: "u", alpah: {}}`, 20, `unknown field "alpah"`, `did you mean "alpha"?`},
	{`mcp: a: {url: "u", alpha: 1}`, 27, "must be a set of fields", "braces"},
	{`mcp: a: {url: "u", alpha: b: _c: 1}`, 30, "would be dropped", `"_c"`},
	{`mcp: a: {command: "c", env: _TOKEN: "t"}`, 29, "would be dropped", `"_TOKEN"`},
	{`mcp: my-x: url: "u"`, 6, "needs quotes", `write "my-x"`},
	{`hooks: a: {event: "preToolUse", command: "c"}`, 19, "unknown event", `did you mean "PreToolUse"?`},
	{`hooks: a: {event: "Stop", command: "c", timeout: 0}`, 50, "out of range", "above 0"},
	{`hooks: a: matcher: "\d"`, 22, "backslash", `#"\d+"#`},
	{`prompts: rows: []`, 16, "prompts.rows is empty", "remove the field"},
	{`prompts: rows: [{mode: " ", lines: []}]`, 24, "is blank", "name a mode"},
	{`prompts: rows: [{mode: "m", lines: "x"}]`, 36, "prompts.rows[0].lines must be a list", "square brackets"},
	{`prompts: overrides: ":l": []`, 21, "can match no mode", "mode:lane"},
	{`import "list"`, 1, "comes too late", "then the imports"},
	{`# comment`, 3, "not a CUE comment", "//"},
	{`base = "b"`, 6, "not set with =", "name: value"},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		_, err := load(header + c.source)
		problems := diag.All(err)
		if len(problems) != 1 {
			t.Errorf("%s: want one problem, got\n%v", c.source, err)
			continue
		}
		got := problems[0]
		if got.Position != (diag.Position{File: "d.cue", Line: 2, Column: c.column}) || len(got.Excerpt) != len(c.source) ||
			!strings.Contains(got.Message, c.message) || !strings.Contains(got.Mend, c.fix) {
			t.Errorf("%s: want column %d, %q and %q, got\n%v", c.source, c.column, c.message, c.fix, got)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestMistakesOfAWholeFile(t *testing.T) {
	for source, want := range map[string]string{
		"":                  "d.cue:1:1: the file has no hosts",
		"hosts: []":         "d.cue:1:8: hosts is empty",
		"hosts: [\"\xff\"]": "d.cue:1:10: byte 0xff",
		"import \"example.test/m\"\nhosts: m.all": "d.cue:1:8: this package cannot be imported",
		"a: b: a":                           "a.b contains itself",
		strings.Repeat("a: ", 300) + "1":    "nested more than 200 deep",
		"a: " + strings.Repeat("[", 20_000): "nested more than 200 deep",
	} {
		_, err := load(source)
		wantError(t, err, want)
	}
	_, err := Load("d.cue", []byte(`disable: ["wiki", "skills/a"]`), ScopeLocal, testHosts)
	wantError(t, err, `"wiki" is not a resource id`, `did you mean "skill"?`)
}

func TestAllProblemsComeAtOnceInOrder(t *testing.T) {
	_, err := load("prompts: live: 1\nbase: \"a\" & \"b\"\nhosts: [alpha]\ntypo: 1\nmcp: a: {}\noverlays: a: {}")
	var lines []int
	for _, problem := range diag.All(err) {
		lines = append(lines, problem.Line)
	}
	if !cmp.Equal(lines, []int{1, 2, 3, 4, 5, 6}) {
		t.Error(err)
	}
}

func TestAnEventOfOneHostPasses(t *testing.T) {
	if _, err := load(header + `hooks: a: {event: "BeforeModel", command: "c"}`); err != nil {
		t.Error(err)
	}
}

func TestProblemsShowNoSecret(t *testing.T) {
	for _, source := range []string{
		`overlays: a: {source: "https://me:canary@example.test/r", typo: 1}`,
		`mcp: a: {url: "https://example.test/?k=canary", typo: 1}`,
		"mcp: a: env: {\nA: [\"canary\"]\n}",
		"mcp: a: env: {\nA: canary\n}",
		"mcp: a: env: {\nA: \"x\" \"canary\"\n}",
		"mcp: a: env: {\nA: \"canary\n}",
		"mcp: a: args: [\n\"canary\" + 1,\n]",
		"mcp: a: headers: A: \"canary\"\nmcp: a: headers: A: \"canary2\"",
		"mcp: a: headers: A: 'canary' & 1",
		`hooks: a: command: "run --token canary"`,
	} {
		if _, err := load(header + source); err == nil || strings.Contains(err.Error(), "canary") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
