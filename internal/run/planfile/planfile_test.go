package planfile

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/setup"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

var update = flag.Bool("update", false, "rewrite the fixture")

func sample(t *testing.T) (state.Root, *plan.Plan, Extra) {
	root := state.Root{Dir: testenv.Dir(t), Store: ".agents"}
	testenv.Write(t, root.Dir, testenv.Tree{
		"dotpack.cue": "hosts", "shared.json": "{}", "adopted.md": "same", "old": "old",
		"source": "\x00\xff", ".dotpack/ledger/rule.kept.claims": "kept",
	})
	change := func(action plan.Action, path string) plan.Change {
		return plan.Change{
			Action: action, Subject: plan.Subject{Path: path, Resource: "skill/a", Overlay: "main", Hosts: []string{"one"}},
		}
	}
	p := &plan.Plan{
		Changes: []plan.Change{
			change(plan.Update, "shared.json"), change(plan.Adopt, "adopted.md"),
			change(plan.Delete, "old"), change(plan.Create, "old/tool"),
		},
		Conflicts: []plan.Conflict{
			{Subject: plan.Subject{Path: "edited", Key: []string{"a"}}, Cause: plan.EditedByHand, Mend: "capture it"},
		},
		Skips:    []plan.Skip{{Subject: plan.Subject{Path: "plain"}, Reason: "exists"}},
		Warnings: []diag.Problem{{Position: diag.Position{File: root.Abs("dotpack.cue"), Line: 1}, Message: "a warning"}},
		Writes: []plan.Write{
			{
				Path: "shared.json", Before: digest.Exact([]byte("{}")),
				Content: &schema.File{Data: []byte(`{"a":1}`)}, Private: true,
			},
			{Path: "old", Before: digest.Exact([]byte("old")), Prune: 1},
			{
				Path:    "old/tool",
				Content: &schema.File{Source: root.Abs("source"), Hash: digest.Content([]byte("\x00\xff")), Executable: true},
				SetMode: true,
			},
			{Path: ".dotpack/ledger/skill.a.claims", Content: &schema.File{}},
		},
	}
	script := setup.Script{
		Overlay: "main", File: "setup", Installed: ".agents/overlays/main", Hash: "h", Requires: []string{"base"},
	}
	return root, p, Extra{Setup: []setup.Script{script}, ReliesOn: []string{root.Abs("dotpack.cue"), "dotpack.local.cue"}}
}

func fixture(t *testing.T) string {
	data, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEncodeIsTheSameOnEveryMachine(t *testing.T) {
	root, p, extra := sample(t)
	data, err := Encode(disk.OS{}, root, p, extra)
	if err == nil && *update {
		err = os.WriteFile("testdata/v1.json", data, 0o644)
	}
	if diff := cmp.Diff(fixture(t), string(data)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestVersion1OpensWhole(t *testing.T) {
	root, want, wantExtra := sample(t)
	testenv.Write(t, root.Dir, testenv.Tree{"source": "the content is embedded", "unrelated": ""})
	want.Warnings[0].File, want.Writes[2].Content = "dotpack.cue", &schema.File{Data: []byte("\x00\xff"), Executable: true}
	for _, saved := range []string{fixture(t), "\xef\xbb\xbf" + strings.ReplaceAll(fixture(t), "\n", "\r\n")} {
		got, extra, err := Decode(disk.OS{}, root, []byte(saved))
		if diff := cmp.Diff(want, got) + cmp.Diff(wantExtra.Setup, extra.Setup); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestAFileThatChangedIsNamed(t *testing.T) {
	for _, path := range []string{
		"shared.json", "adopted.md", "old", "dotpack.cue", "dotpack.local.cue", ".agents/overlays/main/setup",
		".dotpack/ledger/rule.kept.claims", ".dotpack/ledger/rule.new.claims",
		".dotpack/ledger/skill.a.claims", ".dotpack/local/ledger/rule.mine.claims",
	} {
		root, _, _ := sample(t)
		testenv.Write(t, root.Dir, testenv.Tree{path: "moved on"})
		_, _, err := Decode(disk.OS{}, root, []byte(fixture(t)))
		if all := diag.All(err); len(all) != 1 || all[0].File != path || !strings.Contains(all[0].Message, "has changed") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestAlteredPlansAreRefused(t *testing.T) {
	testenv.Unix(t)
	root, _, _ := sample(t)
	root.Anchors = map[string]string{
		state.AnchorHooks: root.Abs(".git/hooks"), state.AnchorExclude: root.Abs(".git/info/exclude"),
	}
	testenv.Write(t, root.Dir, testenv.Tree{"out@": testenv.Dir(t)})
	for _, c := range [][3]string{
		{"old/tool", "../tool", "plain relative path"},
		{"old/tool", "/tool", "plain relative path"},
		{"old/tool", ".git/config", "inside .git"},
		{"old/tool", "$GIT_HOOKS/pre-commit", "inside .git"},
		{"old/tool", "$GIT_EXCLUDE", "inside .git"},
		{"old/tool", "out/tool", "leads out"},
		{"dotpack.local.cue", "../f", "plain relative path"},
		{".agents/overlays/main", "out", "leads out"},
		{`"file": "setup"`, `"file": "other"`, "named neither"},
		{".dotpack/ledger/skill.a.claims", "Makefile", "none of its changes"},
		{".dotpack/ledger/skill.a.claims", ".dotpack/../Makefile", "plain relative path"},
		{"AP8=", "AAA=", "damaged content"},
		{`"project"`, `"user"`, "scope"},
		{`"version": 1`, `"version": 3, "writes": 3`, "format version 3"},
		{"]\n}", "", "not a saved plan"},
		{"dotpack plan", "other", "not a saved plan"},
	} {
		_, _, err := Decode(disk.OS{}, root, []byte(strings.ReplaceAll(fixture(t), c[0], c[1])))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestASourceThatChangedIsNotSaved(t *testing.T) {
	root, p, extra := sample(t)
	testenv.Write(t, root.Dir, testenv.Tree{"source": "changed"})
	if _, err := Encode(disk.OS{}, root, p, extra); err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("got %v", err)
	}
}
