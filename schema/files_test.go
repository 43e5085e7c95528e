package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
)

// loadAll loads sources as d.cue, d1.cue and so on.
func loadAll(tags map[string]string, sources ...string) (*Config, error) {
	from := Declaration{Scope: ScopeUser, Hosts: testHosts, Tags: tags, Variables: map[string]string{"os": "plan9"}}
	for i, source := range sources {
		from.Files = append(from.Files, Text{strings.Replace(fmt.Sprintf("d%d.cue", i), "0", "", 1), []byte(source)})
	}
	return LoadFiles(from)
}

func wantOneError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if len(diag.All(err)) != 1 {
		t.Errorf("want one problem with %q, got %v", parts, err)
	}
	wantError(t, err, parts...)
}

func TestFilesUnifyAsOnePackage(t *testing.T) {
	for _, clauses := range [][2]string{
		{"", ""}, {"package a", "package a"}, {"package a", ""}, {"package _", "package b"},
	} {
		config, err := loadAll(nil,
			clauses[0]+"\n"+header+"_team: \"web\"\nbase: _file\nmcp: a: command: \"a\"",
			"\ufeff"+clauses[1]+"\r\nimport \"strings\"\r\n_file: strings.ToUpper(_team)\r\n"+
				"mcp: b: {command: \"b\", args: hosts}")
		if err != nil {
			t.Fatal(clauses, err)
		}
		if config.Base != "WEB" || len(config.Inline) != 2 || len(config.Warnings) > 0 {
			t.Errorf("%q: got %+v", clauses, config)
		}
		if a, b := config.Inline[0].Source, config.Locate("mcp", "b", "command"); a.File != "d.cue" ||
			b.String() != "d1.cue:4:10" {
			t.Errorf("%q: the servers are at %s and %s", clauses, a, b)
		}
	}
}

func TestAProblemNamesItsOwnFile(t *testing.T) {
	for other, want := range map[string][]string{
		"\nlosy: 1":                             {`d1.cue:2:1: unknown field "losy"`, "\n    losy: 1\n"},
		"\n\nbase: \"b\"":                       {"d1.cue:3:7: base is given values that disagree", "on line 2 of d.cue"},
		"lossy: _x":                             {"d1.cue:1:8: ", "names no field"},
		"mcp: my-x: {}":                         {"d1.cue:1:6: the name my-x needs quotes"},
		"lossy: \"\xff\"":                       {"d1.cue:1:9: byte 0xff"},
		"import \"list\"":                       {"d1.cue:1:8: imported and not used"},
		"import \"example.test/m\"\nlossy: m.x": {"d1.cue:1:8: this package cannot be imported"},
	} {
		_, err := loadAll(nil, header+`base: "a"`, other)
		wantOneError(t, err, want...)
	}
}

type tags = map[string]string

func TestTagsSetFields(t *testing.T) {
	const profile = `_t: *"home" | "work" @tag(profile,short=home|work)`
	for _, c := range []struct {
		field string
		given tags
		want  string
	}{
		{profile, tags{}, "home"},
		{profile, tags{"profile": "work"}, "work"},
		{profile, tags{"work": ""}, "work"},
		{profile, tags{"work": "", "profile": "work"}, "work"},
		{profile, tags{"other": "work"}, "home"},
		{`_t: string @tag(t)`, tags{"t": `a" + _t + "\(1)` + "\n"}, `a" + _t + "\(1)` + "\n"},
		{`_n: int @tag(n,type=int), _t: _n + 1`, tags{"n": "-3"}, "-2"},
		{`_n: number @tag(n,type=number), _t: _n * 2`, tags{"n": "1.5"}, "3.0"},
		{`_n: *false | bool @tag(n,type=bool), _t: !_n`, tags{"n": "true"}, "false"},
		{`_t: string @tag(system,var=os)`, tags{}, "plan9"},
		{`_t: string @tag(system,var=os)`, tags{"system": "aix"}, "aix"},
		{`_t: string @tag(a) @tag(b)`, tags{"a": "both", "b": "both"}, "both"},
		{`_in: x: string @tag(x), _t: _in.x`, tags{"x": "deep"}, "deep"},
	} {
		const use = header + `scopes: user: "\(_t)"`
		for _, files := range [][]string{{use, c.field}, {use + "\n" + c.field}, {"", c.field + "\n" + use}} {
			config, err := loadAll(c.given, files...)
			if err != nil || config.Scopes.User != c.want || len(config.Warnings) > 0 {
				t.Errorf("%q with %v: want %q, got %+v, %v", files, c.given, c.want, config, err)
			}
		}
	}
}

func TestTagMistakes(t *testing.T) {
	const profile = `_t: *"home" | "work" @tag(profile,short=home|work)`
	for _, c := range []struct {
		field string
		given tags
		want  string
	}{
		{profile, tags{"profile": "wrk"}, `d.cue:2:22: the value of the tag profile does not fit *"home" | "work"`},
		{profile, tags{"work": "", "home": ""}, "2 different values"},
		{`_t: string @tag(t)`, tags{}, "d.cue:2:12: the tag t has no value"},
		{`_t: string @tag(t)`, nil, "the tag t has no default, and a project's shared files must"},
		{`_t: string @tag(t,var=os)`, nil, "the tag t has no default"},
		{`_t: string @tag(t,var=now)`, tags{}, `the variable "now" is not available`},
		{`_t: int @tag(t,type=int)`, tags{"t": "1+1"}, "the tag t must be a whole number"},
		{`_t: int @tag(t,type=int)`, tags{"t": "1.5"}, "the tag t must be a whole number"},
		{`_t: int @tag(t,type=int)`, tags{"t": ""}, "the tag t must be a whole number"},
		{`_t: bool @tag(t,type=bool)`, tags{"t": "yes"}, "the tag t must be true or false"},
		{`t: *"a" | "b" @tag(t), _t: t`, tags{}, "name it _t"},
	} {
		for _, use := range []string{`base: "\(_t)"`, `if "\(_t)" == "work" {base: "b"}`} {
			_, err := loadAll(c.given, header+c.field+"\n"+use)
			wantOneError(t, err, c.want)
		}
	}
}

func TestWithoutTagsADefaultHoldsWithAWarning(t *testing.T) {
	config, err := loadAll(nil, header+`base: *"any" | string @tag(system,var=os)`)
	if err != nil || config.Base != "any" || len(config.Warnings) != 1 || !slices.Equal(config.Tags, []string{"system"}) {
		t.Fatal(config, err)
	}
	wantError(t, config.Warnings[0], "d.cue:2:23: the tag system keeps its default", "dotpack.local.cue")
}

func TestAConditionChoosesFiles(t *testing.T) {
	files := []string{
		header,
		"// For the office.\n@if(work && !(travel || ill))\n\npackage p\n\nmcp: a: command: *\"a\" | string @tag(program)",
		"@if(!work)\nmcp: b: command: \"b\"",
		"@ignore()\nmcp: c: command: \"c\" @tag(never)",
	}
	for _, c := range []struct {
		given    tags
		want     string
		warnings int
	}{
		{tags{}, "b", 0}, {tags{"work": ""}, "a", 0}, {tags{"work": "true"}, "a", 0}, {tags{"work": "false"}, "b", 0},
		{tags{"work": "", "ill": ""}, "", 0}, {nil, "b", 2},
	} {
		config, err := loadAll(c.given, files...)
		if err != nil {
			t.Fatal(c.given, err)
		}
		got := ""
		for _, server := range config.Inline {
			got += server.Name
		}
		if got != c.want || len(config.Warnings) != c.warnings ||
			!slices.Equal(config.Tags, []string{"ill", "program", "travel", "work"}) {
			t.Errorf("%v: got %q, %v and the tags %q", c.given, got, config.Warnings, config.Tags)
		}
	}
	_, err := loadAll(tags{"work": "often"}, files[0], files[2])
	wantOneError(t, err, "d1.cue:1:1: the tag work is in an @if")
	_, err = loadAll(tags{}, header, `@if(os == "linux")`)
	wantOneError(t, err, "d1.cue:1:1: @if takes only the names of tags")
}

func TestAVersionIsCheckedBeforeAllElse(t *testing.T) {
	for _, rest := range []string{header, "future: 1", "future: <<< {", "hosts: unknown", "_t: int @tag(t)\nbase: _t"} {
		_, err := loadAll(nil, rest, `dotpack: ">=99"`)
		wantOneError(t, err, "d1.cue:1:10: this needs dotpack >=99, and this is dotpack v0.", "fix: upgrade")
	}
	_, err := load(header + "_v: 99\ndotpack: \">=\\(_v)\"\nfuture: 1")
	wantOneError(t, err, "needs dotpack >=99")
	_, err = load(header + `dotpack: "new"`)
	wantOneError(t, err, `d.cue:2:10: "new" is not a range of versions`)
	_, err = load(header + "dotpack: \">=0.2\"\nfuture: 1")
	wantOneError(t, err, `unknown field "future"`)
	if _, err := load(header + `dotpack: ">=0.2"`); err != nil {
		t.Error(err)
	}
}

func TestTheSchemasDefinitionsNeedNoImport(t *testing.T) {
	const base = "_base: #Server & {command: \"c\", env: A: \"1\"}\n"
	config, err := loadAll(nil, header+"mcp: a: _base & {args: [\"x\"]}\nmcp: b: #Server & {url: \"u\"}", base)
	if err != nil || len(config.Inline) != 2 || len(config.Warnings) > 0 {
		t.Fatal(config, err)
	}
	for path, want := range map[string]string{
		"mcp a command": "d1.cue:1:", "mcp a args": "d.cue:2:", "mcp b url": "d.cue:3:",
	} {
		if got := config.Locate(strings.Fields(path)...).String(); !strings.HasPrefix(got, want) {
			t.Errorf("%s is at %s, want %s", path, got, want)
		}
	}
	if _, err := load("#Declaration\n" + header); err != nil {
		t.Error(err)
	}
	for _, files := range [][]string{
		{header + "#Text: 7\n_n: #Text\nbase: \"\\(_n)\""}, {header + `base: "\(#Text)"`, "#Text: 7"},
	} {
		if config, err := loadAll(nil, files...); err != nil || config.Base != "7" {
			t.Errorf("the user's own definition did not win: %v, %v", config, err)
		}
	}
}
