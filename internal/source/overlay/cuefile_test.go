package overlay

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const cueWithEntries = `inputs: {
	// Who owns it.
	team!:   string
	tracker: *"jira" | "linear"
}
mcp: tickets: {command: "\(inputs.tracker)-mcp", args: [inputs.team], hosts: ["umbrella"]}
hooks: guard: {event: "Stop", command: "${AGENTS_OVERLAY_DIR}/guard.sh"}
permissions: deny: ["Bash(rm *)"]
settings: {alpha: model: "m", "gamma-cli": model: "n"}
`

func valuesOf(t *testing.T, object string) (with value.Map) {
	t.Helper()
	if err := with.UnmarshalJSON([]byte(object)); err != nil {
		t.Fatal(err)
	}
	return with
}

func withEntries(t *testing.T, declared schema.Overlay, with string) fixture {
	t.Helper()
	declared.With = valuesOf(t, with)
	return single(t, testenv.Tree{cueFile: cueWithEntries, "guard.sh": "exit 0"}, declared)
}

func idsAndHosts(set *Set) string {
	return list(set.Resources, func(r *schema.Resource) any { return fmt.Sprint(r.ID(), r.Hosts) })
}

func TestEntriesAreComputedFromInputs(t *testing.T) {
	for with, want := range map[string]string{
		`{"team":"pay"}`:                    "jira-mcp [pay]",
		`{"team":"ops","tracker":"linear"}`: "linear-mcp [ops]",
	} {
		set := resolve(t, withEntries(t, schema.Overlay{}, with))
		server := get(t, set, "mcp-server/tickets").Server
		equal(t, fmt.Sprint(server.Command, " ", server.Args), want)
		equal(t, get(t, set, "hook/guard").Installed, ".agents/overlays/main")
	}
}

func TestEntriesAreSelectedLikeOtherResources(t *testing.T) {
	for want, declared := range map[string]schema.Overlay{
		"hook/guard[alpha beta] mcp-server/tickets[beta] permission/main[alpha beta] setting/main/alpha[alpha]": {},
		"hook/x-guard[alpha beta] mcp-server/x-tickets[beta] permission/main[alpha beta] setting/main/alpha[alpha]": {
			Prefix: "x-",
		},
		"setting/main/alpha[alpha]": {Include: []string{"setting/*"}},
		"hook/guard[beta] permission/main[alpha beta]": {
			Exclude: []string{"setting/*", "mcp-server/tickets"}, Except: map[string][]string{"hook/*": {"alpha"}},
		},
		"hook/guard[alpha] permission/main[alpha] setting/main/alpha[alpha]": {Hosts: []string{"alpha"}},
	} {
		equal(t, idsAndHosts(resolve(t, withEntries(t, declared, `{"team":"pay"}`))), want)
	}
}

func TestRulesAndMatchersFollowAPrefixedServer(t *testing.T) {
	tree := testenv.Tree{"mcp-servers/wiki.mcp.json": aServer, cueFile: `mcp: db: command: "db"
hooks: log: {event: "PreToolUse", matcher: "mcp__db__.*|mcp__wiki", if: "mcp__db__drop", command: "log"}
permissions: deny: ["mcp__db__drop", "mcp__wiki", "mcp__db2__drop", "Bash(echo mcp__db)"]`}
	for _, prefix := range []string{"", "x-"} {
		set := resolve(t, single(t, tree, schema.Overlay{Prefix: prefix}))
		db, wiki := "mcp__"+prefix+"db", "mcp__"+prefix+"wiki"
		hook := get(t, set, schema.ID("hook/"+prefix+"log")).Hooks[0]
		equal(t, hook.Matcher+" "+hook.Condition(), db+"__.*|"+wiki+" "+db+"__drop")
		equal(t, get(t, set, "permission/main").Permissions.Deny,
			[]string{db + "__drop", wiki, "mcp__db2__drop", "Bash(echo mcp__db)"})
	}
}

func TestAnAgentsToolsFollowAPrefixedServer(t *testing.T) {
	tree := testenv.Tree{
		cueFile: `mcp: db: command: "db"`, "agents/a.md": "---\ndisallowedTools: mcp__db__drop, mcp__other\n---\nText",
	}
	for _, prefix := range []string{"", "x-"} {
		patches := []schema.Patch{{ID: "agent/a", Append: "More"}} // which reads the fields again
		set := resolve(t, single(t, tree, schema.Overlay{Prefix: prefix, Patches: patches}))
		equal(t, get(t, set, schema.ID("agent/"+prefix+"a")).DisallowedTools,
			[]string{"mcp__" + prefix + "db__drop", "mcp__other"})
	}
}

func TestADenialFollowsAServerWithADotInItsNameOrPrefix(t *testing.T) {
	tree := testenv.Tree{cueFile: `mcp: "my.db": command: "db"
permissions: deny: ["mcp__my_db__drop"]`}
	for prefix, want := range map[string]string{
		"": "mcp__my_db__drop", "x-": "mcp__x-my_db__drop", "x.": "mcp__x_my_db__drop",
	} {
		set := resolve(t, single(t, tree, schema.Overlay{Prefix: prefix}))
		equal(t, get(t, set, "permission/main").Permissions.Deny, []string{want})
	}
}

func TestWrongInputsAreErrorsThatNameBothFiles(t *testing.T) {
	const with = `{"teem":"pay","tracker":"hunter2"}`
	refuse(t, withEntries(t, schema.Overlay{}, with),
		`main.with.tracker: the input tracker of the overlay "main" must be *"jira" | "linear" (main/overlay.cue:4)`,
		`main.with.teem: the overlay "main" has no input teem (main/overlay.cue)`+"\n  fix: did you mean \"team\"?",
		`main.with.team: the overlay "main" needs the input team: string (main/overlay.cue:3)`)
	in := remote(withEntries(t, schema.Overlay{}, with))
	refuse(t, in, "(main:overlay.cue:4)", "(main:overlay.cue)", "the overlay says: Who owns it.")
	if _, err := in.readAndPlace(); strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a value is shown: %v", err)
	}
}

func TestWithNeedsAnOverlayThatHasInputs(t *testing.T) {
	for _, tree := range []testenv.Tree{{"commands/a.md": "A"}, {cueFile: `mcp: a: command: "a"`}} {
		refuse(t, single(t, tree, schema.Overlay{With: valuesOf(t, `{"team":"pay"}`)}), "takes no inputs")
		resolve(t, single(t, tree, schema.Overlay{}))
	}
}

func TestABrokenCUEFileLeavesItsOverlayAsApplied(t *testing.T) {
	for source, want := range map[string]string{
		`mcp: a: {`:                                "the file ends too early",
		`mcp: a: {command: "a", args: 1}`:          "mcp.a.args must be a list",
		`hooks: a: {event: "Stop"}`:                "hooks.a has no command",
		`permissions: deny: ["Bash(x"]`:            "overlay.cue:1:21",
		`hosts: ["alpha"]`:                         "an overlay cannot set hosts",
		`priority: 600`:                            "priority belongs in overlay.toml",
		`prompts: live: true`:                      "an overlay cannot set prompts.live",
		`prompts: overrides: plan: []`:             "an overlay cannot set prompts.overrides",
		`lockd: []`:                                `did you mean "locked"`,
		"dotpack: \">=99\"\nnovel: 1":              "this needs dotpack >=99",
		strings.Repeat(" ", limit.ManifestBytes+1): "past the limit",
	} {
		tree := testenv.Tree{"bad/" + cueFile: source, "bad/commands/a.md": "A", "good/" + cueFile: `mcp: b: command: "b"`}
		set := resolve(t, project(t, tree, schema.Overlay{Name: "bad"}, schema.Overlay{Name: "good"}), want)
		if equal(t, ids(set), "mcp-server/b"); !set.Overlays[0].IsBroken() || set.Overlays[0].BrokenFile != cueFile {
			t.Errorf("%s: the overlay does not count as broken", want)
		}
	}
}

func TestUnknownHostsOfEntries(t *testing.T) {
	tree := testenv.Tree{cueFile: `mcp: a: {command: "a", hosts: ["later", "beta"], newer: x: 1, beta: y: 2}
mcp: b: {command: "b", hosts: ["later"]}`}
	refuse(t, single(t, tree, schema.Overlay{}), `unknown host "later"`, `unknown host "newer"`, `unknown host "later"`)
	set := resolve(t, remote(single(t, tree, schema.Overlay{})), `no host "later"`, `no host "newer"`, `no host "later"`)
	equal(t, idsAndHosts(set), "mcp-server/a[beta]")
	equal(t, set.Resources[0].HostFields, map[string]value.Map{"beta": valuesOf(t, `{"y":2}`)})
}

func TestAnEntryKeepsItsNameBesideAFileOfThatName(t *testing.T) {
	tree := testenv.Tree{cueFile: `mcp: a: command: "entry"`, "mcp-servers/a.mcp.json": aServer}
	refuse(t, single(t, tree, schema.Overlay{}), "mcp-server/a in a.mcp.json is also defined on line 1 of overlay.cue")
	set := resolve(t, remote(single(t, tree, schema.Overlay{})), "is also defined")
	equal(t, ids(set), "mcp-server/a")
	equal(t, set.Resources[0].Server.Command, "entry")
}

func TestAnOverlayCannotTakeTheIDsOfTheDeclaration(t *testing.T) {
	named := schema.Overlay{Name: "declared"}
	refuse(t, project(t, testenv.Tree{"declared/" + cueFile: `permissions: deny: ["Bash"]`}, named), "cannot be called")
	resolve(t, project(t, testenv.Tree{"declared/" + cueFile: `mcp: a: command: "a"`}, named))
}

func TestPromptRowsFollowThoseOfTheManifest(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		manifestFile: "[[prompts]]\nmode = \"plan\"\nlines = [\"first\"]\n",
		cueFile:      `inputs: n: *"second" | string, prompts: rows: [{mode: "agent", lines: [inputs.n]}]`,
	}, schema.Overlay{}))
	equal(t, set.Overlays[0].Prompts,
		[]schema.PromptRow{{Mode: "plan", Lines: []string{"first"}}, {Mode: "agent", Lines: []string{"second"}}})
	for i, want := range []string{manifestFile, cueFile} {
		equal(t, filepath.Base(set.Overlays[0].FileOfPrompt(i)), want)
	}
}

func TestASurveyNeedsNoInputs(t *testing.T) {
	catalog, err := Survey(withEntries(t, schema.Overlay{}, `{}`).Input)
	if err != nil || catalog.WrongInputs != nil {
		t.Fatal(err, catalog)
	}
	equal(t, list(catalog.Parameters, func(p Parameter) any { return fmt.Sprint(p.Name(), "=", p.IsMissing) }),
		"team=true tracker=false")
	equal(t, catalog.Offers[0].Server.Args, []string{"TEAM"})
}

func TestValuesOfACommandLineAreTypedByTheConstraint(t *testing.T) {
	catalog, err := Survey(single(t, testenv.Tree{cueFile: `inputs: {
	text: string, count: int, ratio: float, flag: *false | bool, either: int | "auto", any: _
	names: [...string], ports: [...int], labels: [string]: string, db: port: int
}`}, schema.Overlay{}).Input)
	if err != nil {
		t.Fatal(err)
	}
	for flag, want := range map[string]string{
		"text=12": `"12"`, "text=true": `"true"`, `text="a"`: `"\"a\""`, "text=a,b": `"a,b"`, "count=-3": "-3",
		"count=3x": `"3x"`, "ratio=2": "2.0", "flag=true": "true", "either=4": "4", "either=auto": `"auto"`,
		"any=[1]": "[1]", "names=1, b": `["1","b"]`, `names=["a,b"]`: `["a,b"]`, "names=": "[]", "ports=1,2": "[1,2]",
		"labels.a.b=1": `"1"`, `labels={"a":"b"}`: `{"a":"b"}`, "db.port=5": "5", "text.x=1": "",
	} {
		key, written, _ := strings.Cut(flag, "=")
		got := ""
		for _, p := range catalog.Parameters {
			if _, v, ok := p.Parse(key, written); ok {
				got += string(value.JSON(v))
			}
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", flag, got, want)
		}
	}
}
