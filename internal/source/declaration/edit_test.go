package declaration_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
)

func overlay(name, source string) schema.Overlay {
	return schema.Overlay{Name: name, Source: source, Setup: true, Enabled: true}
}

// eachEncoding runs an edit on plain text, and on the same with CRLF and a byte order mark.
func eachEncoding(t *testing.T, before, want string, edit func([]byte) ([]byte, error)) {
	t.Helper()
	windows := func(s string) string { return text.BOM + strings.ReplaceAll(s, "\n", "\r\n") }
	cases := [][2]string{{before, want}}
	if strings.Contains(before, "\n") {
		cases = append(cases, [2]string{windows(before), windows(want)})
	}
	for _, c := range cases {
		if got, err := edit([]byte(c[0])); err != nil || string(got) != c[1] {
			t.Errorf("editing %q\n got %q, %v\nwant %q", c[0], got, err, c[1])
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

func addX(data []byte) ([]byte, error) { return declaration.AddOverlay(data, overlay("x", "s")) }

func removeX(data []byte) ([]byte, error) { return declaration.RemoveOverlay("d.cue", data, "x") }

func TestStarter(t *testing.T) {
	hosts := []string{"one", "two"}
	starter := declaration.Starter(hosts)
	config, err := schema.Load("dotpack.cue", starter, schema.ScopeProject, hosts)
	if err != nil || !cmp.Equal(config.Hosts, hosts) || config.Overlays != nil || config.Inline != nil {
		t.Fatalf("got %+v, %v", config, err)
	}
	if !isClean(starter) {
		t.Errorf("cue fmt would change:\n%s", starter)
	}
	uncommented := regexp.MustCompile(`(?m)^// (\w+: )`).ReplaceAll(starter, []byte("$1"))
	config, err = schema.Load("dotpack.cue", uncommented, schema.ScopeProject, hosts)
	if err != nil || len(config.Overlays) != 2 || len(config.Inline) != 3 || config.Bridge != schema.BridgeAuto {
		t.Fatalf("uncommented: got %+v, %v", config, err)
	}
}

func TestAddOverlayThenRemoveIt(t *testing.T) {
	for _, c := range [][2]string{
		{"", "overlays: x: source: \"s\"\n"},
		{"// note\n", "// note\n\noverlays: x: source: \"s\"\n"},
		{"base: \"b\"\n// end", "base: \"b\"\n// end\noverlays: x: source: \"s\""},
		{"overlays: a: source: \"a\"\n", "overlays: a: source: \"a\"\noverlays: x: source: \"s\"\n"},
		{"overlays: {}\n", "overlays: {x: {source: \"s\"}}\n"},
		{"overlays: {a: source: \"a\",} // c\n", "overlays: {a: source: \"a\", x: {source: \"s\"},} // c\n"},
		{"overlays:  {\n}\n", "overlays:  {\n\tx: source: \"s\"\n}\n"},
		{
			"overlays: {\n  a: source: \"a\" // c\n  // d\n}\n",
			"overlays: {\n  a: source: \"a\" // c\n  // d\n  x: source: \"s\"\n}\n",
		},
		{
			"overlays: {a: source: \"\"\"\n\ta\n\t\"\"\"}\n",
			"overlays: {a: source: \"\"\"\n\ta\n\t\"\"\", x: {source: \"s\"}}\n",
		},
		{
			"let x = \"a\"\noverlays: {\n\ta: source: x\n}\n",
			"let x = \"a\"\noverlays: {\n\ta: source:   x\n\t\"x\": source: \"s\"\n}\n",
		},
	} {
		eachEncoding(t, c[0], c[1], addX)
		if c[0] != "" {
			eachEncoding(t, c[1], c[0], removeX)
		}
	}
}

func TestAddOverlayWritesEveryField(t *testing.T) {
	want := schema.Overlay{
		Name: "my-pack", Source: `C:\dir "x" \(y)` + "\n", Ref: "v1", Dir: "sub", Priority: new(-5),
		Include: []string{"skill/*"}, Exclude: []string{"rule/a", "rule/b"}, Hosts: []string{"one"},
		Except: map[string][]string{"skill/a": {"one"}, "_b": {"two"}}, Prefix: "p-",
		Paths: map[schema.Kind][]string{schema.KindServer: {"m/*"}, schema.KindSkill: {}},
		Files: schema.FilesFlat, AcceptHiddenText: []string{"**"},
	}
	for _, before := range []string{"", "overlays: {}", "overlays: {\n}"} {
		data, err := declaration.AddOverlay([]byte(before), want)
		if err != nil {
			t.Fatal(err)
		}
		config, err := schema.Load("d.cue", data, schema.ScopeLocal, nil)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]schema.Overlay{want}, config.Overlays); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAddOverlayRefuses(t *testing.T) {
	for _, c := range []struct{ data, name, want string }{
		{"\noverlays: x: source: \"a\"", "x", "line 2: overlay \"x\" is already declared"},
		{`overlays: {for n in ["x"] {(n): source: n}}`, "x", "already declared"},
		{"import \"encoding/json\"\n" + `overlays: json.Unmarshal(#"{"x": {"source": "s"}}"#)`, "x", "already declared"},
		{"", "a/b", `holds "/"`},
		{"hosts: [", "x", "ends too early"},
		{"\xff\xfea\x00", "x", "UTF-16"},
	} {
		_, err := declaration.AddOverlay([]byte(c.data), overlay(c.name, "s"))
		wantError(t, err, c.want)
	}
}

func TestRemoveOverlay(t *testing.T) {
	const a, b = `a: source: "a"`, `b: source: "b"`
	for _, c := range [][2]string{
		{"overlays: x: source: \"s\"\n// kept\n\"overlays\": \"x\": ref: \"r\" // gone\n", "// kept\n"},
		{
			"overlays: {\n\t" + a + " // A\n\tx: {\n\t\t// gone\n\t\tsource: \"s\"\n\t},\n\t// B\n\t" + b + "\n}\n",
			"overlays: {\n\t" + a + " // A\n\t// B\n\t" + b + "\n}\n",
		},
		{`overlays: {x: source: "s", ` + a + `, x: ref: "r", ` + b + `}`, `overlays: {` + a + `, ` + b + `}`},
		{`base: "b", overlays: x: source: "s" // about both`, `base: "b" // about both`},
		{"{\n\toverlays: x: source: \"s\"\n}\n", "{}\n"},
		{"_p: {source: \"s\"}\noverlays: x: _p & {ref: \"r\"}\n", "_p: {source: \"s\"}\n"},
		{
			`overlays: {x: source: "s"} & {for n in ["a"] {(n): source: n}}`,
			`overlays: {} & {for n in ["a"] {(n): source: n}}`,
		},
		{"mcp: x: command: \"c\"\noverlays: x: {source: \"s\", ref: overlays.x.source}\n", "mcp: x: command: \"c\"\n"},
	} {
		eachEncoding(t, c[0], c[1], removeX)
	}
}

func TestRemoveOverlayRefuses(t *testing.T) {
	const main = "overlays: main: source: \"s\"\n"
	for data, want := range map[string]string{
		`overlays: mian: source: "s"`:                               `did you mean "mian"?`,
		"overlays: {for n in [\"main\"] {\n(n): source: n}}":        `d.cue:2:1: CUE computes overlay "main"`,
		"if true {\noverlays: main: source: \"s\"\n}":               `d.cue:2:11: CUE computes overlay "main"`,
		main + `if true {overlays: main: source: "s"}`:              "d.cue:1:11: CUE computes a part",
		main + `if true {overlays: main: ref: "r"}`:                 "d.cue:1:11: CUE computes a part",
		main + "base: overlays.main.source":                         "d.cue:2:7: this refers to",
		main + `base: overlays["main"].source`:                      "d.cue:2:7: this refers to",
		main + "_all: overlays\nbase: _all.main.source":             "or something from it",
		"overlays: {\nmain: source: \"s\"\nb: source: main.source}": "d.cue:3:12: this refers to",
	} {
		_, err := declaration.RemoveOverlay("d.cue", []byte(data), "main")
		wantError(t, err, want, "fix: ")
	}
}

func TestAddUnmanaged(t *testing.T) {
	for _, c := range [][2]string{
		{"// c\n", "// c\n\nunmanaged: [\"a\", \"b\\\"\"]\n"},
		{"unmanaged: [] // c\n", "unmanaged: [\"a\", \"b\\\"\"] // c\n"},
		{"unmanaged: [\"a\"]\nunmanaged: [\"a\"]\n", "unmanaged: [\"a\", \"b\\\"\"]\nunmanaged: [\"a\", \"b\\\"\"]\n"},
		{"unmanaged: [\n  \"a\", // c\n]\n", "unmanaged: [\n  \"a\", // c\n  \"b\\\"\",\n]\n"},
		{"unmanaged: [\n  \"a\" // c\n]\n", "unmanaged: [\n  \"a\", // c\n  \"b\\\"\"\n]\n"},
		{"unmanaged: [\"b\\\"\", \"a\"]\n", "unmanaged: [\"b\\\"\", \"a\"]\n"},
	} {
		eachEncoding(t, c[0], c[1], func(data []byte) ([]byte, error) {
			return declaration.AddUnmanaged("d.cue", data, []string{"a", `b"`, "a"})
		})
	}
	_, err := declaration.AddUnmanaged("d.cue", []byte("_l: [\"x\"]\nunmanaged: _l"), []string{"a"})
	wantError(t, err, "d.cue:2:1: CUE computes the unmanaged list")
}
