package agent

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

type (
	rows      = []schema.PromptRow
	overrides = map[string][]string
)

func row(mode, lane string, lines ...string) schema.PromptRow {
	return schema.PromptRow{Mode: mode, Lane: lane, Lines: lines}
}

func policy(t *testing.T, prompts schema.Prompts, overlays ...Overlay) *Policy {
	t.Helper()
	p, err := New(&schema.Config{Prompts: prompts}, overlays...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestMatching(t *testing.T) {
	p := policy(t, schema.Prompts{
		Rows: rows{
			{Mode: "plan", Lines: []string{"off"}, Disabled: true}, row("plan", " ", " one", "two\n"), row("plan", "", "later"),
			row("blank", "", " "), row("only", "lane", "lane"), row("fix", "a", "row"), row("quiet", "", "row"),
		},
		Overrides: overrides{"fix": {"mode"}, "fix:b": {"lane"}, "quiet:a": {}, "new": {"rowless"}},
	},
		Overlay{"high", rows{row("plan", "", "hidden"), row("plan", "deep", "high"), row("blank", "", "hidden")}},
		Overlay{"low", rows{row("plan", "deep", "hidden"), row("ask", "", "low")}},
	)
	for _, test := range []struct{ mode, lane, want string }{
		{"plan", "", "one\ntwo|overlay:plan|row 2 of the declaration"},
		{"plan", "other", "one\ntwo|overlay:plan:other|row 2 of the declaration"},
		{"plan", "deep", "high|overlay:plan:deep|row 2 of overlay high"},
		{"ask", "", "low|overlay:ask|row 2 of overlay low"},
		{"fix", "a", `mode|overlay:fix:a|override "fix" of the declaration`},
		{"fix", "b", `lane|overlay:fix:b|override "fix:b" of the declaration`},
		{"new", "", `rowless|overlay:new|override "new" of the declaration`},
		{"quiet", "", "row|overlay:quiet|row 7 of the declaration"},
		{"quiet", "a", ""}, {"blank", "", ""}, {"only", "", ""}, {"agent", "", ""}, {"", "", ""},
	} {
		got := ""
		if f := p.Fragment(test.mode, test.lane); f != nil {
			got = f.Body + "|" + f.ID + "|" + f.Origin
		}
		if got != test.want {
			t.Errorf("%s:%s gave %q, want %q", test.mode, test.lane, got, test.want)
		}
	}
	got, _ := json.Marshal(p.Fragment("ask", ""))
	if want := `{"body":"low","id":"overlay:ask","source":"overlay_policy"}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStarterRowsComeLast(t *testing.T) {
	p, err := New(nil, Overlay{"team", rows{row("plan", "", "ours")}})
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[selector]string{
		{"plan", ""}: "ours", {"agent", ""}: "read-only", {"agent", "explicit_patch"}: "Keep to the files",
	} {
		if got := p.Fragment(at.mode, at.lane).Body; !strings.Contains(got, want) {
			t.Errorf("%v gave %q", at, got)
		}
	}
}

func TestBadRowsAreReportedTogether(t *testing.T) {
	locate := func(path ...string) diag.Position { return diag.Position{File: strings.Join(path, ".")} }
	for want, prompts := range map[string]schema.Prompts{
		"prompts.rows||": {Rows: rows{}},
		"prompts.rows.1.mode||prompts.overrides.:x|prompts.overrides.a:|": {
			Rows: rows{row("a", ""), row(" ", "")}, Overrides: overrides{":x": nil, "a": nil, "a:": nil},
		},
	} {
		_, err := New(&schema.Config{Prompts: prompts, Locate: locate}, Overlay{"team", rows{row("", "")}})
		got := ""
		for _, problem := range diag.All(err) {
			got += problem.File + "|"
		}
		if got != want || !strings.Contains(err.Error(), "row 1 of overlay team") {
			t.Errorf("got %q, want %q: %v", got, want, err)
		}
	}
}

func TestLive(t *testing.T) {
	p := policy(t, schema.Prompts{Rows: rows{row("agent", "", "A"), row("plan", "", "P"), row("agent", "x", `"X"`)}})
	const inPlan = `{"hook_event_name":"BeforeTurn","permission_mode":"plan"}`
	for _, test := range []struct{ stdin, mode, lane, event, body string }{
		{inPlan, "", "", "BeforeTurn", "P"},
		{inPlan, " agent ", "x", "BeforeTurn", `\"X\"`},
		{`{"permission_mode":"acceptEdits"}`, "", "", liveEvent, "A"},
		{`{"hook_event_name":1,"permission_mode":"plan"}`, "", "", liveEvent, "P"},
		{"", "", "", liveEvent, "A"},
		{"junk{", "", "", liveEvent, "A"},
		{inPlan, "unknown", "", "", ""},
	} {
		want := ""
		if test.body != "" {
			want = `{"hookSpecificOutput":{"hookEventName":"` + test.event + `","additionalContext":"` + test.body + "\"}}\n"
		}
		env := map[string]string{"DOTPACK_MODE": test.mode, "DOTPACK_LANE": test.lane}
		if got := p.Live([]byte(test.stdin), func(name string) string { return env[name] }, false); string(got) != want {
			t.Errorf("%+v gave %s", test, got)
		}
	}
}

func TestLiveHookNeverFailsATurn(t *testing.T) {
	testenv.Unix(t)
	const echo = "#!/bin/sh\nread -r line; echo \"$line $*\""
	for _, test := range []struct {
		scope        schema.Scope
		script, want string
	}{
		{schema.ScopeProject, echo, "turn prompt --live\n"},
		{schema.ScopeUser, echo, "turn prompt --live --scope user\n"},
		{schema.ScopeProject, "#!/bin/sh\necho broken >&2; exit 2", ""},
		{schema.ScopeProject, "", ""},
	} {
		bin := testenv.Dir(t)
		if test.script != "" {
			testenv.Write(t, bin, testenv.Tree{"dotpack*": test.script})
		}
		cmd := exec.Command("sh", "-c", LiveHook(nil, test.scope).Hooks[0].Command)
		cmd.Env, cmd.Stdin = []string{"PATH=" + bin}, strings.NewReader("turn\n")
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != test.want {
			t.Errorf("%+v gave %q, %v", test, out, err)
		}
	}
}
