package overlay

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func TestPlainFiles(t *testing.T) {
	for name, c := range map[string]struct {
		tree     testenv.Tree
		declared schema.Overlay
		want     string // the form, the installed path and the files, without the store
	}{
		"only resources": {testenv.Tree{"rules/r.md": ""}, schema.Overlay{}, "none  "},
		"only files": {
			testenv.Tree{"x": "", ".git/HEAD": "", "a/__pycache__/y": "", ".dotpack/z": ""},
			schema.Overlay{}, "dir /overlays/main /overlays/main/x",
		},
		"a manifest": {
			testenv.Tree{"rules/r.md": "", "overlay.toml": ""},
			schema.Overlay{}, "dir /overlays/main /overlays/main/overlay.toml /overlays/main/rules/r.md",
		},
		"a script": {
			testenv.Tree{"hooks/h.hook.json": hookWithScript},
			schema.Overlay{}, "dir /overlays/main /overlays/main/hooks/h.hook.json",
		},
		"a reference": {
			testenv.Tree{"rules/r.md": "See ${AGENTS_OVERLAY_DIR}/x"},
			schema.Overlay{}, "dir /overlays/main /overlays/main/rules/r.md",
		},
		"hook excluded": {
			testenv.Tree{"hooks/h.hook.json": hookWithScript},
			schema.Overlay{Exclude: []string{"*"}}, "none  ",
		},
		"flat": {
			testenv.Tree{"kb/x": "", "t/y": "", "overlay.toml": "", "skills/s/SKILL.md": skill},
			schema.Overlay{Files: "flat", Exclude: []string{"file/t/*"}}, "flat  /kb/x",
		},
		"setup": {
			testenv.Tree{"setup.py": ""},
			schema.Overlay{Files: "none", Setup: true}, "dir /overlays/main /overlays/main/setup.py",
		},
		"setup off": {testenv.Tree{"setup.py": ""}, schema.Overlay{Files: "none"}, "none  "},
		"flat with setup": {
			testenv.Tree{"setup": ""},
			schema.Overlay{Files: "flat", Setup: true}, "flat /overlays/main /overlays/main/setup /setup",
		},
		"in place": {
			testenv.Tree{"hooks/h.hook.json": hookWithScript},
			schema.Overlay{Source: ".agents/overlays/main"}, "dir /overlays/main ",
		},
		"flat in place": {testenv.Tree{"x": ""}, schema.Overlay{Source: ".agents", Files: "flat"}, "flat  "},
	} {
		t.Run(name, func(t *testing.T) {
			set := resolve(t, single(t, c.tree, c.declared))
			got := fmt.Sprint(set.Overlays[0].Files, " ", set.Overlays[0].Installed, " ", plain(set))
			equal(t, strings.ReplaceAll(got, ".agents", ""), c.want)
		})
	}
	refuse(t, single(t, testenv.Tree{"hooks/h.hook.json": hookWithScript}, schema.Overlay{Files: "none"}),
		`give the overlay "main" files: "dir"`)
	a, b := schema.Overlay{Name: "a", Files: "flat"}, schema.Overlay{Name: "b", Files: "flat"}
	refuse(t, project(t, testenv.Tree{"a/x": "1", "b/x": "2"}, a, b), "a different file/x")
}

func TestSetupHashFollowsContent(t *testing.T) {
	hash := func(tree testenv.Tree) string {
		tree["setup.py"], tree["setup"] = "", ""
		o := resolve(t, single(t, tree, schema.Overlay{Setup: true})).Overlays[0]
		equal(t, o.SetupScript, "setup.py")
		return o.Hash
	}
	first := hash(testenv.Tree{"x": "a\n"})
	equal(t, hash(testenv.Tree{"x": "a\r\n", "__pycache__/y": ""}), first)
	if hash(testenv.Tree{"x": "b\n"}) == first || hash(testenv.Tree{"y": "a\n"}) == first {
		t.Error("the hash missed a change")
	}
}

func TestTheProjectAsSourceIsStable(t *testing.T) {
	in := single(t, testenv.Tree{
		"overlay.toml": "", ".agents/skills/mine/SKILL.md": skill, "AGENTS.md": "Mine.", "svc/GAMMA.md": "",
		"dotpack.cue": "", ".env": "",
	}, schema.Overlay{Source: "."})
	before := resolve(t, in)
	equal(t, plain(before), ".agents/overlays/main/.agents/skills/mine/SKILL.md .agents/overlays/main/overlay.toml")
	testenv.Write(t, in.Root.Dir, testenv.Tree{
		".agents/overlays/main/overlay.toml": "", ".agents/skills/generated/SKILL.md": skill, ".dotpack/x": "",
		"AGENTS.md": "Mine, and a block.",
		".mcp.json": `{"wiki": ` + aServer + `}`, ".alpha/settings.json": "", "beta.json": "", "svc/AGENTS.md": "",
	})
	in.generated = func(location string) bool { return filepath.Base(filepath.Dir(location)) == "generated" }
	equal(t, resolve(t, in), before)

	in.Config.Overlays[0].Paths = map[schema.Kind][]string{"memory": {"AGENTS.md"}, "mcp-server": {".mcp.json"}}
	equal(t, ids(resolve(t, in, "finds no memory", "finds no mcp-server")), "skill/mine")
}

func TestLinks(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"../secret": "s", "shared/x": "x", ".git/config": "", "unused@": "../secret", "skills/s/SKILL.md": skill,
		"skills/t@":      "s",
		"skills/s/file@": "../../shared/x", "skills/s/folder@": "../../shared",
	}, schema.Overlay{}))
	equal(t, ids(set)+": "+filesOf(set.Resources[1])+" "+string(set.Resources[1].Files[1].Data),
		"skill/s skill/t: SKILL.md file folder/x x")

	set = resolve(t, single(t, testenv.Tree{
		"../secret": "s", ".git/config": "", "a@": "../secret", "b@": "nothing", "c@": "c", "d/up@": "..",
		"e@": ".git/config", "ok": "",
	}, schema.Overlay{}), "a: is a link that leads out", "b: is a link to nothing", "c: leads into a loop",
		"up: is a link to a folder that holds it", "e: is a link into")
	equal(t, plain(set), ".agents/overlays/main/ok")
}

// oddFS shows a FIFO called pipe, and cannot list a folder called locked.
type oddFS struct{ disk.OS }

type pipeEntry struct{ fs.DirEntry }

func (pipeEntry) Type() fs.FileMode { return fs.ModeNamedPipe }

func (o oddFS) ReadDir(location string) ([]fs.DirEntry, error) {
	if filepath.Base(location) == "locked" {
		return nil, fs.ErrPermission
	}
	entries, err := o.OS.ReadDir(location)
	for i, e := range entries {
		if e.Name() == "pipe" {
			entries[i] = pipeEntry{e}
		}
	}
	return entries, err
}

func TestBadFiles(t *testing.T) {
	in := single(t, testenv.Tree{"skills/s/SKILL.md": skill, "skills/s/pipe": ""}, schema.Overlay{})
	in.FS = oddFS{}
	equal(t, filesOf(resolve(t, in, "pipe: is a FIFO").Resources[0]), "SKILL.md")
	testenv.Write(t, in.Sources["main"].Dir, testenv.Tree{"skills/locked/SKILL.md": skill})
	refuse(t, remote(in), "locked: cannot be read")

	in = single(t, testenv.Tree{"rules/huge.md": ""}, schema.Overlay{})
	if err := os.Truncate(filepath.Join(in.Sources["main"].Dir, "rules", "huge.md"), limit.ParsedBytes+1); err != nil {
		t.Fatal(err)
	}
	refuse(t, in, "huge.md: has 67108865 bytes")
	refuse(t, single(t, testenv.Tree{strings.Repeat("d/", limit.Depth+2): ""}, schema.Overlay{}),
		"lies deeper than the limit")
}

func TestLinksThatMultiplyFilesMeetTheLimit(t *testing.T) {
	tree := testenv.Tree{"d40/": ""}
	for i := range 40 {
		next := fmt.Sprint("../d", i+1)
		tree[fmt.Sprintf("d%d/a@", i)], tree[fmt.Sprintf("d%d/b@", i)] = next, next
	}
	in := single(t, tree, schema.Overlay{})
	loaders, err := gather(in.Input)
	if err != nil {
		t.Fatal(err)
	}
	loaders[0].tree.maxFiles = 500
	loaders[0].read(loaders)
	_, err = (&Content{loaders}).Place(in.Destination)
	expectProblems(t, diag.All(err), []string{"more than the limit of 500 files"})
}
