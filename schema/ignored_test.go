package schema

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
)

func TestWhatHasNoEffectGetsAWarning(t *testing.T) {
	const server = "mcp: a: command: \"c\"\n"
	for source, want := range map[string]string{
		`base: "b" @go(Base)`:                             "d.cue:2:11: @go has no effect",
		`base: "b" @tags(x)`:                              "@tags has no effect",
		`mcp: {@note(x)}`:                                 "d.cue:2:7: @note has no effect",
		`@tag(x)`:                                         "it is on no field",
		`@if(x)`:                                          "it is not at the start of a file",
		`base: "b" @if(x)`:                                "it is not at the start of a file",
		`base: "b" @embed(file=b.txt)`:                    "evaluation reads no other file",
		`base: *"b" | string @tag(a-b)`:                   "must start with a name",
		`base: *"b" | string @tag()`:                      "must start with a name",
		`base: *"b" | string @tag(b,type=list)`:           "its type must be",
		`base: *"b" | string @tag(b,default=x)`:           "takes only type=",
		`if true {base: *"b" | string @tag(b)}`:           "in a list, a comprehension",
		`base?: string @tag(b)`:                           "optional, required",
		`lossy?: "error"`:                                 "d.cue:2:1: lossy? has no effect",
		`lossy?: *"error" | "warn"`:                       "lossy? has no effect",
		`permissions?: deny: ["Bash"]`:                    "permissions? has no effect",
		server + `mcp: b?: command: "c"`:                  "d.cue:3:6: b? has no effect",
		`_b: {command: "c", cwd?: "d"}, mcp: a: _b`:       "cwd? has no effect",
		`if true {lossy?: "error"}`:                       "lossy? has no effect",
		`_lossy: "error"`:                                 "d.cue:2:1: nothing refers to _lossy",
		`mcp: a: {command: "c", _env: A: "1"}`:            "d.cue:2:24: nothing refers to _env",
		`_a: {b: "b", _c: 1}, base: _a.b`:                 "nothing refers to _c",
		`_b: #Server & {command: "c"}`:                    "nothing refers to _b",
		`#Mine: {command: string}`:                        "nothing refers to #Mine",
		`mcp: #Mine: {command: "c"}`:                      "nothing refers to #Mine",
		`_p: *"a" | "b" @tag(p)`:                          "nothing refers to _p",
		`mcp: ["wiki"]: command: "c"`:                     "d.cue:2:6: this pattern matches no field",
		`mcp: [string]: hosts: ["alpha"]`:                 "this pattern matches no field",
		server + `mcp: [N= =~"^b"]: args: ["\(N)"]`:       "this pattern matches no field",
		server + `mcp: [string]: hosts: ["alpha"]`:        "",
		server + `mcp: [N= =~"^a"]: args: ["\(N)"]`:       "",
		server + `mcp: [string]: cwd?: "d"`:               "",
		server + `_k: "a", mcp: [_k]: cwd: "d"`:           "",
		`mcp: [string]: command?: =~"^safe-"`:             "",
		`lossy?: "error" | "warn"`:                        "",
		`lossy?: "error", lossy: "error"`:                 "",
		`#S: {command: "c", cwd?: "d"}, mcp: a: #S`:       "",
		`_enough: true & (len(hosts) > 0)`:                "",
		"_enough: true\n_enough: len(hosts) > 0":          "",
		`_a: _b: "b", base: _a._b`:                        "",
		`X=_a: "b", base: X`:                              "",
		`let b = "b", base: b, settings: alpha: "_k": 1`:  "",
		`settings: alpha: {"#k": 1, ...} // @note(x) _a:`: "",
	} {
		config, err := loadAll(tags{}, header+source)
		switch {
		case err != nil:
			t.Errorf("%s: %v", source, err)
		case len(config.Warnings) != min(len(want), 1):
			t.Errorf("%s: want %q, got %v", source, want, config.Warnings)
		case want != "":
			wantError(t, config.Warnings[0], want, "fix: ")
		}
	}
}

func TestWhatAWholeFileSaysInVainGetsAWarning(t *testing.T) {
	for _, c := range []struct{ main, other, want string }{
		{"@if(work)\n" + header, "", "d.cue:1:1: @if has no effect: this file always counts"},
		{"@ignore()\n" + header, "", "@ignore has no effect: this file always counts"},
		{"package a\n" + header, "package b", "d1.cue:1:9: this file is of package b"},
		{header, "package a\n@if(work)", "d1.cue:2:1: @if has no effect: it is not at the start"},
		{header + `_b: "b"`, "@if(work)\nbase: _b", ""},
		{header, "@if(work)\n_unused: 1", ""},
		{"@experiment(aliasv2)\npackage a\n" + header, "", ""},
	} {
		config, err := loadAll(tags{}, c.main, c.other)
		if err != nil || len(config.Warnings) != min(len(c.want), 1) {
			t.Errorf("%q and %q: want %q, got %+v, %v", c.main, c.other, c.want, config, err)
		} else if c.want != "" {
			wantError(t, config.Warnings[0], c.want)
		}
	}
}

func TestWhatCannotBeHonouredIsAnError(t *testing.T) {
	for source, want := range map[string]string{
		header + `base: _ @embed(file=b.txt)`:                                 "d.cue:2:9: @embed gives no value",
		"@extern(embed)\npackage a\n" + header + `base: _ @embed(file=b.txt)`: "evaluation reads no other file",
		header + `let unused = 1`:                                             "nothing refers to this name",
		header + `mcp: a: {command: "c", let unused = 1}`:                     "nothing refers to this name",
		header + `_enough: true & (len(hosts) > 5)`:                           "_enough is given values that disagree",
	} {
		_, err := load(source)
		wantOneError(t, err, want)
	}
}

func TestAMisuseOfTheSchemasDefinitionsIsExplained(t *testing.T) {
	for source, want := range map[string][]string{
		`mcp: a: #Server & {comand: "c"}`:                        {"d.cue:2:20: ", `did you mean "command"?`},
		`_b: #Server & {args: "x"}, mcp: a: _b & {command: "c"}`: {"d.cue:2:", "mcp.a.args must be a list"},
		`overlays: a: #Overlay & {}`:                             {"d.cue:2:", "overlays.a has no source"},
		`_unused: #Hook & {timeout: 0}`:                          {"d.cue:2:28: _unused.timeout must be"},
		`mcp: a: #Hook & {command: "c"}`:                         {"d.cue:2:", "does not accept mcp.a.event"},
		`mcp: a: #Srver & {command: "c"}`:                        {"d.cue:2:9: ", "names no field"},
	} {
		_, err := load(header + source)
		wantOneError(t, err, want...)
	}
}

// underCaret returns the excerpt of the first problem from where its caret is.
func underCaret(err error) string {
	lines := strings.Split(diag.All(err)[0].Error(), "\n")
	if len(lines) < 3 || !strings.HasSuffix(lines[2], "^") {
		return ""
	}
	return string([]rune(lines[1])[len(lines[2])-1:])
}

func TestAnExcerptShowsTheWordAndNoSecret(t *testing.T) {
	const env = `env: A: "canary"`
	long := `"` + strings.Repeat("é ", 200) + `"`
	for source, want := range map[string]string{
		`mcp: a: {command: "c", ` + env + `, transport: "stdo"}`:         `"stdo"`,
		`mcp: a: {` + env + `, command: npx}`:                            "npx}",
		`mcp: a: {` + env + `, command: "c", enabled: "yes"}`:            `"yes"`,
		`mcp: a: {command: "c", args: ["canary", team]}`:                 "team]",
		`mcp: a: {command: "c", env: {B: "canary", A: _tema}}`:           "_tema}",
		`mcp: a: {command: "c", env: A: "canary\(tema)canary"}`:          "tema*",
		`_t: {}, mcp: a: {command: "c", env: A: "\(_t.tema) canary"}`:    "",
		`_x: hostz, base: _x`:                                            "hostz",
		`_x: string @tag(profile,short=a|b), base: _x`:                   "@tag(profile,short=a|b)",
		`agents: keys: hosts: ["alpah"]`:                                 `"alpah"`,
		`overlays: a: {source: "git@example.test:canary", files: "dri"}`: `"dri"`,
		`base: ` + long + `, lossy: "warm", unmanaged: [` + long + `]`:   `"warm"`,
		`lossy: "warm", base: ` + long:                                   `"warm"`,
		`mcp: a: {command: ` + long + `, ` + env + `, typo: 1}`:          "typo",
		"base: \"\u202e\", lossy: \"warm\"":                              `"warm"`,

		`mcp: a: {command: "c", args: ["--token", canary]}`: "******]",
		`mcp: a: {command: "c", args: [canaryX9f2Qz]}`:      "************]",
		`mcp: a: {command: "c", env: A: canary}`:            "******}",
		`mcp: a: {url: "u", headers: {A: "x", B: canary}}`:  "******}",
		`_password: canary, base: _password`:                "******,",
		`settings: alpha: apiKey: canary`:                   "******",
		`hooks: a: command: "run --token "canary""`:         "",
		`hooks: a: command: "run https://u:canary@h/\q"`:    "",
		"mcp: a: env: A: \"\"\"\n\tcanary \\q\n\t\"\"\"":    "",
		`base: "b" @note(canary), lossy: 1`:                 "1",
	} {
		_, err := load(header + source)
		if err == nil || !strings.HasPrefix(underCaret(err), want) || strings.ContainsAny(err.Error(), "\u202e\ufffd") ||
			strings.Contains(err.Error(), "canary") || len(err.Error()) > 600*len(diag.All(err)) {
			t.Errorf("%s: want %s under the caret, got\n%v", source, want, err)
		}
	}
}
