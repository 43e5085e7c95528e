package revert

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// gone stands for the content of a file that is deleted.
const gone = "<gone>"

type project struct {
	*testing.T
	root state.Root
}

func newProject(t *testing.T, tree testenv.Tree) project {
	p := project{t, state.Root{Dir: testenv.Dir(t), Store: ".agents"}}
	p.edit(tree)
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) same(what string, want, got any) {
	p.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		p.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (p project) edit(tree testenv.Tree) { testenv.Write(p, p.root.Dir, tree) }
func (p project) tree() testenv.Tree     { return testenv.Read(p, p.root.Dir, ".dotpack") }

func (p project) recorded(id schema.ID) bool {
	_, err := os.Stat(p.root.Abs(p.root.ClaimsPath(id, false)))
	return err == nil
}

func (p project) carryOut(planned *plan.Plan) {
	p.Helper()
	session, err := reconcile.Lock(p.Context(), p.root, "apply", nil)
	p.must(err)
	defer session.Close()
	p.must(session.Apply(p.Context(), planned, nil))
}

// run writes files, and a record for each claim, which is given as "action resource path [dotted.key]".
func (p project) run(files testenv.Tree, claims ...string) {
	p.Helper()
	planned, files := &plan.Plan{}, maps.Clone(files)
	for _, claim := range claims {
		words := strings.Fields(claim)
		change := plan.Change{
			Action: plan.Action(words[0]), Subject: plan.Subject{Resource: schema.ID(words[1]), Path: words[2]},
		}
		if len(words) > 3 {
			change.Key = strings.Split(words[3], ".")
		}
		planned.Changes = append(planned.Changes, change)
		record := p.root.ClaimsPath(change.Resource, false)
		if files[record] = files[change.Path]; change.Action == plan.Delete {
			files[record] = gone
		}
	}
	for path, content := range files {
		path, executable := strings.CutSuffix(path, "*")
		write := plan.Write{Path: path, Prune: 9, SetMode: executable}
		write.Before, _ = disk.ExactHash(disk.OS{}, p.root.Abs(path))
		if content != gone {
			write.Content = &schema.File{Data: []byte(content), Executable: executable}
		}
		planned.Writes = append(planned.Writes, write)
	}
	p.carryOut(planned)
}

func (p project) revert(id string) *plan.Plan {
	p.Helper()
	planned, err := Plan(disk.OS{}, p.root, id)
	p.must(err)
	p.carryOut(planned)
	return planned
}

func summary(planned *plan.Plan) (lines []string) {
	for _, change := range planned.Changes {
		lines = append(lines, fmt.Sprint(change.Action, " ", change.Path))
	}
	for _, conflict := range planned.Conflicts {
		line := fmt.Sprint("conflict ", conflict.Resource, " ", conflict.Path, " ", conflict.Key)
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func TestRevertGivesBackBytesAndModesAndCanBeReverted(t *testing.T) {
	testenv.Unix(t)
	p := newProject(t, testenv.Tree{
		"forced": "theirs\r\n", "old/secret": "secret", "empty": "", "tool": "tool", "swap": "file", "kept/": "",
	})
	modes := map[string]fs.FileMode{"forced": 0o600, "old/secret": 0o660, "empty": 0o444, "tool": 0o641}
	for name, mode := range modes {
		p.must(os.Chmod(p.root.Abs(name), mode))
	}
	before := p.tree()
	p.run(testenv.Tree{
		"forced": "ours", "old/secret": gone, "empty": gone, "tool*": "tool",
		"kept/a/b/new": "new", "swap": gone, "swap/f": "f",
	},
		"update rule/a forced", "delete rule/b old/secret", "create skill/c kept/a/b/new", "adopt rule/d elsewhere")
	after := p.tree()

	p.same("plan", []string{
		"update forced", "create old/secret", "delete kept/a/b/new", "record elsewhere",
		"create empty", "create swap", "delete swap/f", "update tool",
	}, summary(p.revert("")))
	p.same("tree", before, p.tree())
	p.same("recorded", false, p.recorded("skill/c"))
	for name, mode := range modes {
		info, err := os.Stat(p.root.Abs(name))
		p.must(err)
		p.same(name, mode, info.Mode())
	}
	p.revert("")
	p.same("tree after reverting the revert", after, p.tree())
	p.same("recorded", true, p.recorded("skill/c"))
}

func block(body string) string { return "<!-- dotpack:begin -->\n" + body + "<!-- dotpack:end -->\n" }

func TestLaterEditsOfASharedFileStay(t *testing.T) {
	for name, c := range map[string]struct{ claim, before, after, now, want string }{
		"entry added": {
			"create a.json s.ours", `{"s": {"a": 1}}`, `{"s": {"a": 1, "ours": {"x": 1}}}`,
			"// mine\n" + `{"s": {"a": 2, "ours": {"x": 1}, "b": 3}}`, "// mine\n" + `{"s": {"a": 2, "b": 3}}`,
		},
		"entry removed": {
			"delete a.json s.ours", `{"s": {"ours": 1, "a": 1}}`, `{"s": {"a": 1}}`,
			`{"s": {"a": 1, "b": 3}}`, `{"s": {"ours": 1, "a": 1, "b": 3}}`,
		},
		"their field in ours": {
			"update a.toml s.ours", "[s.ours]\nv = 1\n", "[s.ours]\nv = 2\n",
			"[s.ours]\nv = 2\nok = true # mine\n", "[s.ours]\nv = 1\nok = true # mine\n",
		},
		"container we made": {
			"create a.yaml s.ours", "a: 1\n", "a: 1\ns:\n  ours: 1\n", "a: 2\ns:\n  ours: 1\n", "a: 2\n",
		},
		"file we made": {
			"create a.json s.ours", gone, `{"s": {"ours": 1}}`, `{"s": {"ours": 1, "b": 2}}`, `{"s": {"b": 2}}`,
		},
		"only reformatted": {"create a.json s.ours", gone, `{"s": {"ours": 1}}`, `{"s":{"ours":1}}`, gone},
		"file made anew": {
			"delete a.json s.ours", `{"s": {"ours": 1}}`, gone, `{"s": {"b": 2}}`, `{"s": {"ours": 1, "b": 2}}`,
		},
		"elements by value": {
			"update a.json h", `{"h": [1, 2]}`, `{"h": [1, 3]}`, `{"h": [0, 3, 1, 4]}`, `{"h": [0, 1, 2, 4]}`,
		},
		"their equal element": {"create a.json h", `{"h": []}`, `{"h": [1]}`, `{"h": [1, 1]}`, `{"h": [1]}`},
		"element put back":    {"delete a.json h", `{"h": [1]}`, `{"h": []}`, `{"h": [2, 1]}`, `{"h": [2, 1]}`},
		"block added": {
			"create A.md", "Mine.\n", "Mine.\n\n" + block("x\n"), "Mine, edited.\n\n" + block("x\n"), "Mine, edited.\n",
		},
		"block changed": {
			"update A.md", block("x\n"), block("y\n"), block("y\n") + "Mine.\n", block("x\n") + "Mine.\n",
		},
		"block removed": {
			"delete A.md", "Mine.\n\n" + block("x\n"), "Mine.\n", "Edited.\n", "Edited.\n\n" + block("x\n"),
		},
		"checked out as CRLF": {"create f.txt", gone, "a\n", "a\r\n", gone},
		"clash: entry edited": {
			"update a.json s.ours", `{"s": {"ours": {"args": [1], "v": 1}}}`,
			`{"s": {"ours": {"args": [2], "v": 2}}}`, `{"s": {"ours": {"args": [3], "v": 2}}}`, "",
		},
		"clash: half an entry": {
			"create a.json s.ours", `{}`, `{"s": {"ours": {"v": 1}}}`, `{"s": {"ours": {"v": 1, "ok": true}}}`, "",
		},
		"clash: in the block": {"update A.md", block("x\n"), block("y\n"), block("mine\n"), ""},
		"clash: whole file":   {"update SKILL.md", "x\n", "y\n", "mine\n", ""},
		"clash: whole JSON":   {"create a.json", gone, `{"a": 1}`, `{"a": 1, "b": 2}`, ""},
		"clash: unparsable":   {"create a.json s", `{}`, `{"s": 1}`, `{"s": `, ""},
	} {
		t.Run(name, func(t *testing.T) {
			action, place, _ := strings.Cut(c.claim, " ")
			path := strings.Fields(place)[0]
			p := newProject(t, nil)
			if c.before != gone {
				p.edit(testenv.Tree{path: c.before})
			}
			p.run(testenv.Tree{path: c.after}, action+" hook/ours "+place)
			p.edit(testenv.Tree{path: c.now})
			planned, want := p.revert(""), testenv.Tree{path: c.want}
			switch c.want {
			case "":
				want[path] = c.now
				p.same("conflicts and writes", []int{1, 0}, []int{len(planned.Conflicts), len(planned.Writes)})
			case gone:
				clear(want)
			default:
				p.same("conflicts", 0, len(planned.Conflicts))
			}
			p.same("tree", want, p.tree())
		})
	}
}

func TestAConflictHoldsItsWholeResourceAndNoOther(t *testing.T) {
	p := newProject(t, testenv.Tree{"a.json": `{}`, "b.json": `{}`})
	both := `{"x": {"v": 1}, "y": {"v": 1}}`
	p.run(testenv.Tree{"a.json": both, "b.json": both, "s/SKILL.md": "s", "s/notes": "n", "r.md": "r"},
		"create mcp-server/x a.json x", "create mcp-server/y a.json y",
		"create mcp-server/x b.json x", "create mcp-server/y b.json y",
		"create skill/s s/SKILL.md", "create skill/s s/notes", "create rule/r r.md")
	p.edit(testenv.Tree{"b.json": `{"x": {"v": 2}, "y": {"v": 1}}`, "s/notes": "mine"})
	planned := p.revert("")
	p.same("tree", testenv.Tree{
		"a.json": `{"x": {"v": 1}}`, "b.json": `{"x": {"v": 2}}`, "s/SKILL.md": "s", "s/notes": "mine",
	}, p.tree())
	p.same("changes and conflicts", []int{3, 2}, []int{len(planned.Changes), len(planned.Conflicts)})
	p.same("recorded", []bool{true, false, true, false}, []bool{
		p.recorded("mcp-server/x"), p.recorded("mcp-server/y"), p.recorded("skill/s"), p.recorded("rule/r"),
	})
}

func TestARecordThatCameByGitHoldsItsResource(t *testing.T) {
	p := newProject(t, nil)
	p.run(testenv.Tree{"r.md": "r"}, "create rule/r r.md")
	record := p.root.ClaimsPath("rule/r", false)
	p.edit(testenv.Tree{record: "pulled"})
	p.same("plan", []string{"conflict rule/r " + record}, summary(p.revert("")))
	p.same("tree", testenv.Tree{"r.md": "r"}, p.tree())
}

func TestRevertingThroughSeveralRunsKeepsTheEditsBetweenThem(t *testing.T) {
	p := newProject(t, testenv.Tree{"a.json": `{"mine": 0}`})
	p.run(testenv.Tree{"first": "1"}, "create rule/first first")
	p.run(testenv.Tree{"a.json": `{"mine": 0, "x": 1}`, "d/f": "1"}, "create hook/x a.json x", "create rule/f d/f")
	p.edit(testenv.Tree{"a.json": `{"mine": 1, "x": 1}`})
	p.run(testenv.Tree{"a.json": `{"mine": 1, "x": 2}`, "d/f": "2", "d/g": "2"},
		"update hook/x a.json x", "update rule/f d/f", "create rule/g d/g")
	p.must(history.NoteSetup(p.root, "tools"))
	planned := p.revert("2")
	p.same("tree", testenv.Tree{"a.json": `{"mine": 1}`, "first": "1"}, p.tree())
	p.same("plan", []string{"update a.json", "delete d/f", "delete d/g"}, summary(planned))
	p.same("warning", true,
		len(planned.Warnings) == 1 && strings.Contains(planned.Warnings[0].Message, "setup script of tools"))
}

func TestTheUserScopeBehindALink(t *testing.T) {
	testenv.Unix(t)
	p := newProject(t, testenv.Tree{"dotfiles/": "", ".agents@": "dotfiles", "edited": "1"})
	p.root.User, p.root.Store = true, "~/.agents"
	p.run(testenv.Tree{"~/new": "n", "~/edited": "2"}, "create rule/new ~/new", "update rule/edited ~/edited")
	p.edit(testenv.Tree{"edited": "mine"})
	p.same("plan", []string{"delete ~/new", "conflict rule/edited ~/edited"}, summary(p.revert("")))
	p.same("recorded", []bool{false, true}, []bool{p.recorded("rule/new"), p.recorded("rule/edited")})
}

func TestRefusals(t *testing.T) {
	const run = ".dotpack/local/history/1/"
	forged := func(path string) testenv.Tree {
		return testenv.Tree{
			run + "content":  "x",
			run + "run.json": `{"version":1,"files":[{"path":"` + path + `","before":"h","old":{"size":1}}]}`,
		}
	}
	for want, c := range map[string]struct {
		tree testenv.Tree
		id   string
	}{
		"no run to revert":    {},
		`no run "../1"`:       {forged("f"), "../1"},
		"plain relative path": {tree: forged("../f")},
		"inside .git":         {tree: forged(".git/config")},
		"have its hash":       {tree: forged("f")},
	} {
		if _, err := Plan(disk.OS{}, newProject(t, c.tree).root, c.id); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAConflictHoldsAUserRecordOfTheFirstRelease(t *testing.T) {
	p := project{t, state.Root{Dir: testenv.Dir(t), User: true, Store: "~/.agents"}}
	var planned plan.Plan
	for _, name := range []string{"edited", "untouched"} {
		subject := plan.Subject{Path: "~/" + name, Resource: schema.ID("rule/" + name)}
		planned.Changes = append(planned.Changes, plan.Change{Action: plan.Create, Subject: subject})
		for _, path := range []string{subject.Path, "~/.agents/.dotpack/ledger/rule." + name + ".claims"} {
			planned.Writes = append(planned.Writes, plan.Write{Path: path, Content: &schema.File{Data: []byte("ours")}})
		}
	}
	p.carryOut(&planned)
	p.edit(testenv.Tree{"edited": "theirs"})
	p.revert("")
	p.same("tree", testenv.Tree{
		"edited": "theirs", ".agents/.dotpack/ledger/rule.edited.claims": "ours",
	}, testenv.Read(t, p.root.Dir, ".agents/.dotpack/local"))
}
