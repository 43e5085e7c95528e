package define_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/define"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func project(t *testing.T) state.Root { return state.Root{Dir: testenv.Dir(t), Store: ".agents"} }

func home(t *testing.T) state.Root {
	return state.Root{Dir: testenv.Dir(t), Store: "~/.agents", User: true}
}

func load(root state.Root, name, text string) (*adapters.Host, error) {
	files := []define.File{{Location: name + ".cue", Data: []byte(text)}}
	if err := define.Evaluate(files); err != nil {
		return nil, err
	}
	registry, err := define.Registry(adapters.Default(), disk.OS{}, root, files)
	if host, _ := registry.Host(name); err == nil {
		return host, nil
	}
	return nil, err
}

func mustLoad(t *testing.T, root state.Root, fields string) *adapters.Host {
	t.Helper()
	host, err := load(root, "heron", "version: 1\n"+fields)
	if err != nil {
		t.Fatalf("%s: %v", fields, err)
	}
	return host
}

// wantRefusal wants one problem, on the line after the version, with a cause and a fix.
func wantRefusal(t *testing.T, root state.Root, fields, cause string) {
	t.Helper()
	_, err := load(root, "heron", "version: 1\n"+fields)
	problems := diag.All(err)
	if len(problems) != 1 || !strings.Contains(problems[0].Message, cause) ||
		problems[0].File != "heron.cue" || problems[0].Line != 2 || problems[0].Mend == "" {
		t.Errorf("%s: want %q at heron.cue:2 with a fix, got: %v", fields, cause, err)
	}
}

func TestTheLeastDefinition(t *testing.T) {
	got := mustLoad(t, project(t), "skill: project:  \".heron/skills\"\nmemory: project: \"AGENTS.md\"\n")
	want := &adapters.Host{
		Name: "heron", Title: "heron", Markers: []string{".agents/hosts/heron.cue"},
		Locations: map[schema.Kind]adapters.Location{
			schema.KindSkill:  {Project: []string{".heron/skills"}},
			schema.KindMemory: {Project: []string{"AGENTS.md"}},
		},
		Memory: adapters.Memory{Tiers: [][]string{{"AGENTS.md"}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestABadDefinitionHasALineACauseAndAFix(t *testing.T) {
	root := project(t)
	const server = `"mcp-server": {stdio: {command: "c", env: "e"}, project: `
	for _, c := range []struct{ bad, cause, good string }{
		{`skil: project: ".h"`, `unknown field "skil"`, `skill: project: ".h"`},
		{`skill: project: 3`, "skill.project must be", `skill: project: [".h"]`},
		{`skill: {project: ".h", sameName: "on"}`, `must be "all" or "one"`, `skill: {project: ".h", sameName: "one"}`},
		{`skill: requires: ["name"]`, "skill has no place", `skill: {local: ".h", requires: ["name"]}`},
		{`extends: "gemini"`, `"gemini" is not a built-in host`, `extends: "gemini-cli"`},
		{`extends: "agents-cli"`, "is not a built-in host", `extends: "codex"`},
		{`program: "../run"`, "must be a plain name", `program: "run"`},
		{`quirks: canonical: true`, "only built-in hosts have quirks", `title: "quirks"`},
		{
			`hook: {project: ".h", suffix: ".json", events: ["Stop"], quirks: plugin: "evil()"}`, "only built-in hosts",
			`hook: {project: ".h", suffix: ".json", events: ["Stop"], fields: quirks: "text"}`,
		},
		{`hook: project: "h.json"`, `hook needs "events"`, `hook: {project: "h.json", events: ["Stop"]}`},
		{`"mcp-server": project: "h.json"`, `needs "stdio", "http" or "sse"`, server + `"h.json"}`},
		{server + `"h.ini"}`, `cannot edit a file such as "h.ini"`, server + `"h.toml"}`},
		{`memory: project: ".heronrules"`, "cannot edit", `memory: project: "HERON.md"`},
		{`memory: project: "h.json"`, "cannot edit", `memory: project: "h.MD"`},
		{`memory: {project: "H.md", importFile: "h.json"}`, "cannot edit", `memory: {project: "H.md", importFile: "I.md"}`},
		{server + `"h.md"}`, "cannot edit", server + `"h.yml"}`},
		{server + `".gitignore"}`, "cannot edit", server + `"h.jsonc"}`},
		{`extends: "copilot-cli", hook: suffix: ".sh"`, "cannot edit", `extends: "opencode", hook: suffix: ".ts"`},
		{`extends: "pi", command: suffix: ".toml"`, "needs bodyKey", `extends: "gemini-cli", command: suffix: ".md"`},
		{`extends: "gemini-cli", command: suffix: ".txt"`, "cannot edit", `extends: "pi", command: suffix: ".txt"`},
		{
			`extends: "pi", memory: limitSetting: {file: "h.txt", key: "k"}`, "cannot edit",
			`extends: "pi", memory: limitSetting: {file: "h.toml", key: "k"}`,
		},
		{`skill: project: "./.h/"`, "is not a plain path", `skill: project: ".h"`},
		{`memory: {project: "H.md", loads: []}`, `memory needs "loads"`, `memory: {project: "H.md", loads: [["H.md"]]}`},
		{
			`agent: {project: ".h", fields: model: pattern: "("}`, "is not a regular expression",
			`agent: {project: ".h", fields: model: pattern: "x"}`,
		},
		{
			`agent: {project: ".h", toolStyle: "switches"}`, "needs otherTools",
			`agent: {project: ".h", toolStyle: "switches", otherTools: "*"}`,
		},
		{
			`skill: {project: ".h", disable: {files: "h.json", key: "off"}}`, "either value or element",
			`skill: {project: ".h", disable: {files: "h.json", key: "off", element: "{name}"}}`,
		},
		{`command: {project: ".h", suffix: "./x"}`, "is not the end of a", `command: {project: ".h", suffix: ".x.md"}`},
		{`command: {project: ".h", suffix: ".CUE"}`, "may not end in .cue", `command: {project: ".h", suffix: ".txt"}`},
		{`skill: {project: ".h", maxDescription: -1}`, "is out of range", `skill: {project: ".h", maxDescription: 0}`},
		{`extends: "pi", command: escapes: "$@": ""`, "an empty word", `extends: "pi", command: escapes: "$@": "@"`},
		{`extends: "pi", command: escapes: a: "aa"`, "is no escape", `extends: "pi", command: escapes: a: "b"`},
		{
			`extends: "pi", memory: namesSetting: {file: "h.json", key: []}`, "key is empty",
			`extends: "pi", memory: namesSetting: {file: "h.json", key: ["a"]}`,
		},
		{`extends: "codex", hook: key: ""`, "key is empty", `extends: "codex", hook: key: null`},
		{`homes: HERON_HOME: "~/.heron"`, "a project's host may not have homes", `homes: {}`},
		{`skill: user: "~/.heron"`, "is in the home", `skill: project: ".heron"`},
	} {
		wantRefusal(t, root, c.bad, c.cause)
		mustLoad(t, root, c.good)
	}
	for text, want := range map[string]string{"": "has no version", "version: 2": "version must be 1"} {
		if _, err := load(root, "heron", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAProjectsHostStaysInTheProject(t *testing.T) {
	root := project(t)
	for cause, paths := range map[string][]string{
		"is in the home": {"~", "~/.heron"},
		"is not a plain path": {
			"/etc", "..", "../x", "a/../../x", "a/", ".", "a//b", `a\b`, "C:/x", "$HOME/x", "$GIT_HOOKS", "%APPDATA%/x",
			"~root/x", "GIT~1/hooks", "a/.../b", "a\nb", ".g\u200cit",
		},
		"lies in .git":             {".git", ".git/hooks", ".GIT/hooks", "sub/.git./x"},
		"lies in dotpack's ledger": {".dotpack", ".DotPack/local", "sub/.dotpack/x"},
		"is a declaration":         {"dotpack.cue", "Dotpack.Local.cue", "sub/dotpack.cue"},
		"is the store":             {".agents", ".AGENTS", "sub/.agents"},
		"definitions of hosts":     {".agents/hosts", ".Agents/HOSTS/x", ".agents/hoſts./x", "sub/.agents/hosts"},
	} {
		for _, path := range paths {
			wantRefusal(t, root, fmt.Sprintf("skill: project: %q", path), cause)
		}
	}
	for _, path := range []string{".agents/skills", ".github/skills", "hosts", "a b/é", ".agents/x/hosts", "dotpack"} {
		mustLoad(t, root, fmt.Sprintf("skill: project: %q", path))
	}
}

func TestAUsersHostMayNameTheHome(t *testing.T) {
	root := home(t)
	got := mustLoad(t, root, `homes: {A: "~/.heron", B: {"~/.heron/skills": "s"}}`+"\n"+`skill: user: "~/.heron/skills"`)
	want := []adapters.Home{
		{Variable: "A", Moves: map[string]string{"~/.heron": ""}},
		{Variable: "B", Moves: map[string]string{"~/.heron/skills": "s"}},
	}
	if diff := cmp.Diff(want, got.Homes); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for fields, cause := range map[string]string{
		`skill: user: ".heron"`:                  "must start with ~/",
		`skill: project: "~/.heron"`:             "cannot start with ~/",
		`skill: user: "~/../other"`:              "is not a plain path",
		`skill: user: "~/.agents/hosts"`:         "definitions of hosts",
		`homes: AGENTS_HOME: "~/.heron"`:         "cannot move a host's files",
		`homes: GIT_HOOKS: "~/.heron"`:           "cannot move a host's files",
		`homes: HERON_HOME: ".heron"`:            "must move a path in the home",
		`homes: HERON_HOME: "~/.heron": "../up"`: "must move a path in the home",
	} {
		wantRefusal(t, root, fields, cause)
	}
	root.Store = "~/store"
	wantRefusal(t, root, `skill: user: "~/store/hosts"`, "definitions of hosts")
	mustLoad(t, root, `skill: user: "~/store/skills"`)
}

func TestNamesThatAHostCannotHave(t *testing.T) {
	root := project(t)
	for name, want := range map[string]string{
		"codex": "is built in", "agents-cli": "is built in", "permission": "is a field", "env": "is a field",
		"Heron": "cannot be a host's name", "a--b": "cannot be", "a.b": "cannot be", "my-heron2": "",
	} {
		_, err := load(root, name, "version: 1")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestExtendsReplacesFieldsAndLeavesTheBaseAlone(t *testing.T) {
	base, _ := adapters.Default().Host("gemini-cli")
	before := fmt.Sprintf("%#v %#v", *base, base.Locations[schema.KindSkill].Off)
	got := mustLoad(t, project(t), `
extends: "gemini-cli"
jsonAllows: []
skill: {project: ".heron/skills", requires: ["plainName"], disable: null}
agent: reading: requiredKeys: ["title"]
memory: {project: "HERON.md", importFile: null, namesSetting: null}
command: null
hook: {timeoutUnit: "seconds", fixed: run: true}
`)
	if after := fmt.Sprintf("%#v %#v", *base, base.Locations[schema.KindSkill].Off); after != before {
		t.Errorf("the built-in host changed:\n%s\n%s", before, after)
	}
	_, hasCommands := got.Locations[schema.KindCommand]
	skill, reading := got.Locations[schema.KindSkill], got.Checks.Reading[schema.KindAgent]
	for what, holds := range map[string]bool{
		"a list of words is replaced": !got.Comments && got.Skills == adapters.Skills{PlainName: true},
		"a word is replaced":          !got.Hooks.Milliseconds,
		"a map is replaced":           cmp.Equal(got.Hooks.Fixed, value.Map{{Key: "run", Value: value.Bool(true)}}),
		"null clears":                 skill.Off == nil && got.Memory.Pointer == "" && !hasCommands,
		"other fields stay":           skill.ByName && got.Hooks.Substring,
		"quirks stay":                 reading.NoLinks && cmp.Equal(reading.Needs, []string{"title"}),
		"moved memory is loaded":      cmp.Equal(got.Memory.Tiers, [][]string{{"HERON.md"}}),
	} {
		if !holds {
			t.Errorf("not so: %s\n%#v", what, got)
		}
	}
}

func TestEachBuiltInHostPrintsADefinitionThatAUserCanSave(t *testing.T) {
	testenv.Slow(t)
	for _, base := range adapters.Default().Hosts() {
		t.Run(base.Name, func(t *testing.T) {
			t.Parallel()
			saved := func(root state.Root) *adapters.Host {
				text, err := define.Starter(adapters.Default(), base.Name, root)
				if err != nil {
					t.Fatal(err)
				}
				host, err := load(root, "heron", string(text))
				if err != nil {
					t.Fatalf("%v\n%s", err, text)
				}
				return host
			}
			want := *base
			want.Name, want.Proven, want.Canonical, want.Checks.Approvals = "heron", "", false, nil
			want.Aliases, want.Locations = nil, maps.Clone(base.Locations)
			for kind, location := range want.Locations {
				location.Primary, location.Documented = false, ""
				want.Locations[kind] = location
			}
			var ownMarker cmp.Options // a host without markers is marked by its definition
			if want.Markers == nil {
				ownMarker = cmp.Options{cmpopts.IgnoreFields(adapters.Host{}, "Markers")}
			}
			if diff := cmp.Diff(&want, saved(home(t)), ownMarker); diff != "" {
				t.Errorf("in the home (-built in +saved):\n%s", diff)
			}

			got := saved(project(t))
			if table := fmt.Sprintf("%#v", got); strings.Contains(table, `"~`) {
				t.Errorf("a project's host names the home: %s", table)
			}
			isInHome := func(path string) bool { return strings.HasPrefix(path, "~/") }
			diff := cmp.Diff(&want, got, cmpopts.IgnoreSliceElements(isInHome), ownMarker, cmpopts.EquateEmpty(),
				cmpopts.IgnoreSliceElements(func(p adapters.Place) bool { return isInHome(p.Path) }),
				cmpopts.IgnoreFields(adapters.Host{}, "Homes", "Systems", "Memory.UserTiers", "Memory.Persona"))
			if diff != "" {
				t.Errorf("in a project (-built in +saved):\n%s", diff)
			}
		})
	}
}
