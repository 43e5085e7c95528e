package schema

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

var testHosts = []string{"alpha", "beta-cli"}

const header = "hosts: [\"alpha\"]\n"

func load(source string) (*Config, error) {
	return Load("d.cue", []byte(source), ScopeProject, testHosts)
}

const everyField = `hosts: ["beta-cli", "alpha"]
lossy: "error", output: "ignore", base: "base.md", unmanaged: ["rule/x"]
overlays: z: source: "./é"
overlays: a: {
	source: "github:o/r", ref: "v1", dir: "d", priority: 0, include: ["skill/*"], exclude: [], hosts: ["alpha"]
	except: "skill/x": ["alpha"], prefix: "p-", paths: "mcp-server": ["m/*"], files: "flat"
	setup: false, enabled: false, acceptHiddenText: ["**"]
}
mcp: wiki: {command: "w", args: ["-x"], env: "_A": "1", ` +
	`alpha: {z: 1.0, a: [1e3, 12345678901234567891, -2.50, 0x10, null, true]}}
mcp: docs: {url: "u", headers: A: "b", hosts: ["alpha"]}
mcp: old: {url: "u", transport: "sse"}
hooks: guard: {event: "Stop", matcher: "Bash", timeout: 1.5, "beta-cli": {}, command: """
	one
	two
	"""}
scopes: {project: "p", user: "u", extra: ["e"]}
agents: {b: {}, a: {scope: "user", spec: "s", mode: "m", lane: "l", hosts: ["alpha"]}}
prompts: {rows: [{mode: "m", lines: []}, {mode: "m", lane: "l", lines: ["x"], enabled: false}]
	overrides: "m:l": [], live: true}
`

func everyFieldConfig() *Config {
	at := func(line, column int) diag.Position { return diag.Position{File: "d.cue", Line: line, Column: column} }
	alpha := []string{"alpha"}
	numbers := value.List{
		value.Number("1e3"), value.Number("12345678901234567891"), value.Number("-2.50"), value.Number("16"),
		value.Null{}, value.Bool(true),
	}
	return &Config{
		Hosts: []string{"beta-cli", "alpha"}, Lossy: LossyError, Output: OutputIgnore,
		Base: "base.md", Unmanaged: []string{"rule/x"},
		Overlays: []Overlay{{
			Name: "a", Source: "github:o/r", Ref: "v1", Dir: "d", Priority: new(0),
			Include: []string{"skill/*"}, Exclude: []string{},
			Hosts: alpha, Except: map[string][]string{"skill/x": alpha}, Prefix: "p-",
			Paths: map[Kind][]string{KindServer: {"m/*"}},
			Files: FilesFlat, AcceptHiddenText: []string{"**"},
		}, {Name: "z", Source: "./é", Setup: true, Enabled: true}},
		Inline: []Resource{
			{
				Kind: KindServer, Name: "docs", Source: at(10, 6), Hosts: alpha,
				Server: &Server{Transport: HTTP, URL: "u", Headers: map[string]string{"A": "b"}},
			},
			{Kind: KindServer, Name: "old", Source: at(11, 6), Server: &Server{Transport: SSE, URL: "u"}},
			{
				Kind: KindServer, Name: "wiki", Source: at(9, 6),
				Server:     &Server{Transport: Stdio, Command: "w", Args: []string{"-x"}, Env: map[string]string{"_A": "1"}},
				HostFields: map[string]value.Map{"alpha": {{Key: "z", Value: value.Number("1.0")}, {Key: "a", Value: numbers}}},
			},
			{
				Kind: KindHook, Name: "guard", Source: at(12, 8), HostFields: map[string]value.Map{"beta-cli": {}},
				Hooks: []Hook{{Event: "Stop", Matcher: "Bash", Command: "one\ntwo", Timeout: 1.5}},
			},
		},
		Scopes: Registries{"p", "u", []string{"e"}},
		Agents: []Agent{{"a", ScopeUser, "s", "m", "l", alpha}, {Name: "b"}},
		Prompts: Prompts{
			Rows:      []PromptRow{{Mode: "m", Lines: []string{}}, {"m", "l", []string{"x"}, true}},
			Overrides: map[string][]string{"m:l": {}}, Live: true,
		},
	}
}

var ignoreLocate = cmpopts.IgnoreFields(Config{}, "Locate")

func TestLoadReadsEveryFieldInEverySpelling(t *testing.T) {
	crlf := strings.ReplaceAll(everyField, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]string{
		"plain": everyField, "BOM and CRLF": text.BOM + crlf, "UTF-16": utf16,
		"computed": everyField + "_b: \"base\"\nbase: _b + \".md\"",
		"large":    everyField + "// " + strings.Repeat("x", 1<<20),
	} {
		got, err := load(source)
		if diff := cmp.Diff(everyFieldConfig(), got, ignoreLocate); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestDefaultsByScope(t *testing.T) {
	for _, c := range []struct {
		scope  Scope
		source string
		want   Config
	}{
		{ScopeUser, header, Config{Hosts: []string{"alpha"}, Lossy: LossyWarn, Output: OutputCommit}},
		{ScopeLocal, "", Config{}},
		{ScopeLocal, `disable: ["command/a/b"]`, Config{Disable: []string{"command/a/b"}}},
	} {
		got, err := Load("d.cue", []byte(c.source), c.scope, testHosts)
		if diff := cmp.Diff(&c.want, got, ignoreLocate); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", c.source, err, diff)
		}
	}
}

func TestUsersOwnDefinitionsAndDefaults(t *testing.T) {
	config, err := load("package p\n" + header + `#S: {command: string, args: *["-d"] | [...string]}
mcp: {_base: #S & {command: "c"}, a: _base}`)
	if err != nil {
		t.Fatal(err)
	}
	want := &Server{Transport: Stdio, Command: "c", Args: []string{"-d"}}
	if diff := cmp.Diff(want, config.Inline[0].Server); diff != "" {
		t.Error(diff)
	}
}

func TestLocate(t *testing.T) {
	config, err := load(everyField)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"hosts 1": "1:21", "overlays a ref": "5:24", "overlays z ref": "3:11", "nothing": "1:1",
	} {
		if got := config.Locate(strings.Fields(path)...).String(); got != "d.cue:"+want {
			t.Errorf("%s is at %s, want %s", path, got, want)
		}
	}
}

func TestNoModuleLoaderIsLinked(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "cuelang.org/go/cue\n") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, banned := range []string{"cuelang.org/go/cue/load\n", "cuelang.org/go/mod/modregistry\n"} {
		if strings.Contains(string(out), banned) {
			t.Errorf("%s is linked, and can use the network", strings.TrimSpace(banned))
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everyField)
	for _, c := range mistakes {
		f.Add(header + c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		config, err := load(source)
		if (config == nil) == (err == nil) {
			t.Fatalf("got %v and %v", config, err)
		}
		for _, problem := range diag.All(err) {
			if problem.File != "d.cue" || problem.Mend == "" || strings.Contains(problem.Error(), "the schema does not accept") {
				t.Fatalf("unexplained: %v", problem)
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	servers := func(count int) string {
		var out strings.Builder
		for i := range count {
			fmt.Fprintf(&out, "mcp: s%d: {command: \"c\", args: [\"-x\"], env: A: \"${A}\"}\n", i)
		}
		return header + out.String()
	}
	for _, c := range [][2]string{
		{"small", servers(3) + `overlays: a: source: "./a"`}, {"computed", header + "_b: \"b\"\nbase: _b"},
		{"500 servers", servers(500)}, {"5000 servers", servers(5000)},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				if _, err := load(c[1]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
