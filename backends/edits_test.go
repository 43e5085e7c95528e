package backends_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/value"
)

func TestExactEdits(t *testing.T) {
	for _, c := range []struct{ name, file, src, want, result string }{
		{
			"new file", ".json", "", `{"a":{"b":[1],"c":{}}}`,
			"{\n  \"a\": {\n    \"b\": [\n      1\n    ],\n    \"c\": {}\n  }\n}\n",
		},
		{
			"tabs and trailing commas", ".json", "{\n\t\"a\": 1, // one\n}", `{"a":1,"b":[2]}`,
			"{\n\t\"a\": 1, // one\n\t\"b\": [\n\t\t2\n\t],\n}",
		},
		{"one line", ".json", `{"a":1}`, `{"z":[1,2],"a":1}`, `{"z":[1,2],"a":1}`},
		{
			"comments outlive an entry", ".json", "{\n  \"a\": 1,\n  // above\n  \"b\": 2 // beside\n}", `{"a":1}`,
			"{\n  \"a\": 1\n  // above\n  // beside\n}",
		},
		{"comments outlive the document", ".json", "// top\n{\n  // in\n  \"a\": 1\n}\n", "", "// top\n\n  // in\n\n"},
		{
			"element in place", ".json", `{"a":[1.0, {"b":1 /* c */}, 3]}`, `{"a":[1,{"b":2},3]}`,
			`{"a":[1.0, {"b":2 /* c */}, 3]}`,
		},
		{"beside a repeated key", ".json", `{"a":{"x":1,"x":2},"b":1}`, `{"b":2}`, `{"b":2}`},

		{
			"new file", ".toml", "",
			`{"mcp_servers":{"a b":{"args":["x"],"env":{"K":"v"}}},"hooks":{"Stop":[{"hooks":[{"n":1}]}]},"k":true}`,
			"k = true\n\n[mcp_servers.\"a b\"]\nargs = [\"x\"]\nenv = { K = \"v\" }\n\n[[hooks.Stop]]\n" +
				"hooks = [{ n = 1 }]\n",
		},
		{
			"middle", ".toml", "[m.a]\n\n# about c\n[m.c]\n", `{"m":{"a":{},"b":{"x":1},"c":{}}}`,
			"[m.a]\n\n[m.b]\nx = 1\n\n# about c\n[m.c]\n",
		},
		{
			"dotted", ".toml", "m.a.x = 1\nz = 2\n", `{"m":{"a":{"x":1},"b":{"x":2}},"z":2}`,
			"m.a.x = 1\nm.b = { x = 2 }\nz = 2\n",
		},
		{
			"implicit table gains a pair", ".toml", "[f.a]\n", `{"f":{"a":{},"on":true}}`,
			"[f] # header added by dotpack\non = true\n\n[f.a]\n",
		},
		{"implicit table vanishes", ".toml", "x = 1\n\n[m.a]\ny = 1\n", `{"x":1,"m":{}}`, "x = 1\n"},
		{"comments outlive a table", ".toml", "# above\n[m.a]\ny = 1\n# below\n", "", "# above\n# below\n"},
		{"multi-line string", ".toml", "", `{"p":"say \"hi\"\nbye\n"}`, "p = \"\"\"\nsay \"hi\"\nbye\n\"\"\"\n"},
		{"literal string", ".toml", "", `{"p":"a\\d\n\"\"\""}`, "p = '''\na\\d\n\"\"\"'''\n"},

		{
			"new file", ".yaml", "", `{"a":{"b":["x",{"c":1,"d":[]}]},"e":"one\ntwo"}`,
			"a:\n  b:\n    - x\n    - c: 1\n      d: []\ne: \"one\\ntwo\"\n",
		},
		{
			"safe for YAML 1.1", ".yaml", "",
			`{"on":["yes","No","2001-01-01","1:30","0o7","1_0",".5","=","~","",1e3,"plain text"]}`,
			"\"on\":\n  - \"yes\"\n  - \"No\"\n  - \"2001-01-01\"\n  - \"1:30\"\n  - \"0o7\"\n  - \"1_0\"\n" +
				"  - \".5\"\n  - \"=\"\n  - \"~\"\n  - \"\"\n  - 1.0e+3\n  - plain text\n",
		},
		{
			"own indentation", ".yaml", "a:\n    b:\n    - 1\n    # c: 2\n", `{"a":{"b":[1]},"d":{"e":[2]}}`,
			"a:\n    b:\n    - 1\n    # c: 2\nd:\n    e:\n    - 2\n",
		},
		{"flow", ".yaml", "a: {} # none\n", `{"a":{"b":["x,y"]}}`, "a: {b: [\"x,y\"]} # none\n"},
		{"spelled-out null", ".yaml", "a: ~\n", `{"a":{"b":1}}`, "a: # was ~\n  b: 1\n"},
		{"scalar in place", ".yaml", "a:   'x'  # why\n", `{"a":"z"}`, "a:   z  # why\n"},
		{"comments outlive an entry", ".yaml", "# above\na: 1 # beside\nb: 2\n", `{"b":2}`, "# above\n# beside\nb: 2\n"},
		{
			"beside anchors and merges", ".yaml", "a: &x {k: 1}\nb:\n  <<: *x\n", `{"a":{"k":1},"b":{"k":1,"m":2}}`,
			"a: &x {k: 1}\nb:\n  m: 2\n  <<: *x\n",
		},

		{
			"new block", ".md", "Run make test.\n", `{"block":"Use tabs.\n"}`,
			"Run make test.\n\n<!-- dotpack:begin -->\nUse tabs.\n<!-- dotpack:end -->\n",
		},
		{"open fence", ".md", "a\n```\nb\n", `{"block":""}`, "a\n\n<!-- dotpack:begin -->\n<!-- dotpack:end -->\n```\nb\n"},
		{
			"text on both sides", ".md", "a\n\nb\n<!-- dotpack:begin -->\n<<<<<<< HEAD\n<!-- dotpack:end -->\n\nc\n", "",
			"a\n\nb\n\nc\n",
		},
		{"new block", ".gitignore", "a\r\n", `{"lines":["/b"]}`, "a\r\n\r\n# dotpack:begin\r\n/b\r\n# dotpack:end\r\n"},
	} {
		t.Run(c.file+" "+c.name, func(t *testing.T) {
			var want value.Map
			if c.want != "" {
				want = doc(c.want)
			}
			e := editorFor(t, c.file)
			e.expect("result", e.patch(c.src, want), c.result)
		})
	}
}

// Decoding to a map and encoding it again loses each of these.
func TestNothingIsPrintedAgain(t *testing.T) {
	for file, src := range map[string]string{
		"config.toml":   "# mine\nmodel = 'o3' # quoted so\n",
		".mcp.json":     "{\n     \"z\": 12345678901234567891,\n     \"a\": 1.0\n}\n",
		"settings.json": "{\n  // mine\n  \"theme\": \"dark\"\n}\n",
	} {
		e := editorFor(t, file)
		if patched := e.conform(src, withEntries(file, e.decode(src))); strings.Contains(patched, "[mcp_servers]") {
			t.Errorf("bare parent header in %q", patched)
		}
	}
}

func TestForeignSubTableSurvivesUpdatesAndGoesWithItsEntry(t *testing.T) {
	const own, theirs = "model = 'o3'\n", "\n[tui]\nx = 1\n"
	const approval = "\n[mcp_servers.wiki.tools.find]\napproval_mode = \"approve\"\n"
	e := editorFor(t, ".toml")
	src := e.patch(own, doc(`{"model":"o3","mcp_servers":{"wiki":{"args":["old"]}}}`)) + theirs + approval

	updated := e.patch(src, doc(strings.Replace(string(value.JSON(e.decode(src))), "old", "new", 1)))
	e.expect("update", updated, strings.Replace(src, "old", "new", 1))
	e.expect("removal", e.patch(updated, e.decode(updated).Without("mcp_servers")), own+theirs)
}

func TestForeignHookOutlivesOurs(t *testing.T) {
	hooks := func(commands ...string) value.Map {
		var event value.List
		for _, command := range commands {
			event = append(event, value.Map{{Key: "command", Value: value.String(command)}})
		}
		return value.Map{{Key: "hooks", Value: value.Map{{Key: "Stop", Value: event}}}}
	}
	for _, extension := range treeFormats {
		e := editorFor(t, extension)
		all := e.patch("", hooks("./a.sh", "./fmt.sh", "./notify.sh"))
		theirs := strings.NewReplacer("a.sh\"\n", "a.sh\" \n", "notify.sh\n", "notify.sh  # mine\n").Replace
		kept := hooks("./a.sh", "./notify.sh")
		e.expect(extension, e.patch(theirs(all), kept), theirs(e.patch("", kept)))
	}
}

func TestOpaqueValues(t *testing.T) {
	for _, c := range []struct{ file, src, what string }{
		{".json", `{"a": 1, "a": 2}`, "a key that appears twice"},
		{".toml", "a = 1979-05-27", "a date or time"},
		{".toml", "a = -inf", "a number that is not finite"},
		{".yaml", "a: .nan", "a number that is not finite"},
		{".yaml", "a: 2001-01-01", "a date or time"},
		{".yaml", "a: {1: x}", "a map with non-string keys"},
		{".yaml", "a: !secret x", "a tagged value"},
	} {
		if got, _ := editorFor(t, c.file).decode(c.src).Get("a").(value.Opaque); got.What != c.what {
			t.Errorf("%q: got %q, want %q", c.src, got.What, c.what)
		}
	}
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	for _, c := range []struct{ file, src, want string }{
		{".json", `{"a": [12345678901234567891, 1.10]}`, `[12345678901234567891,1.10]`},
		{".toml", "a = [0xff, +1_000, 1.10, 5e+2]", `[255,1000,1.10,5e+2]`},
		{".yaml", "a: [0xff, 12345678901234567891, 1.10, .5]", `[255,12345678901234567891,1.10,0.5]`},
	} {
		e := editorFor(t, c.file)
		e.expect(c.src, string(value.JSON(e.decode(c.src).Get("a"))), c.want)
	}
}
