package overlay

import (
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

// referring is an overlay in which each kind of content refers to the overlay's folder.
var referring = testenv.Tree{
	"overlay.toml":      "routing = ['See ${AGENTS_OVERLAY_DIR}/guide.md']",
	"guide.md":          "",
	"rules/r.md":        "See ${AGENTS_OVERLAY_DIR}/guide.md",
	"hooks/h.hook.json": hookWithScript,
	"skills/s/SKILL.md": skill,
}

func read(t *testing.T, in Input) *Content {
	t.Helper()
	content, err := Read(in)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestReadNeedsNoDestination(t *testing.T) {
	content := read(t, single(t, referring, schema.Overlay{Prefix: "p-", Exclude: []string{"skill/s"}}).Input)
	if warnings, err := content.Problems(); warnings != nil || err != nil {
		t.Fatal(warnings, err)
	}
	resources := content.Resources()
	equal(t, list(resources, func(r *schema.Resource) any { return string(r.ID()) + r.Installed }), "rule/p-r hook/p-h")
	equal(t, resources[0].Body, "See ${AGENTS_OVERLAY_DIR}/guide.md")
	equal(t, resources[1].Hooks[0].Command, "${AGENTS_OVERLAY_DIR}/check.sh")
}

func TestPlaceSpellsOutTheDestination(t *testing.T) {
	inProject := single(t, referring, schema.Overlay{})
	for dir, in := range map[string]fixture{".agents": inProject, "~/.agents": inUserScope(inProject)} {
		equal(t, get(t, resolve(t, in), "rule/r").Body, "See "+dir+"/overlays/main/guide.md")
	}
}

func TestProblemsOfReadingAndPlacingComeTogether(t *testing.T) {
	tree := testenv.Tree{"rules/bad.md": "---\nname: a\n", "hooks/h.hook.json": hookWithScript}
	in := single(t, tree, schema.Overlay{Files: schema.FilesNone})
	_, err := read(t, in.Input).Problems()
	expectProblems(t, diag.All(err), []string{"rules/bad.md:1"})
	refuse(t, in, "rules/bad.md:1", "hook/h needs the files")
}

func TestNoOverlayInstallsAHost(t *testing.T) {
	const refused = "would be a declaration in the store"
	for name, c := range map[string]struct {
		file     string
		declared schema.Overlay
		links    testenv.Tree // in the store
		want     string       // the installed file, below the store; empty if it is refused
	}{
		"flat":                 {file: "hosts/x.cue", declared: schema.Overlay{Files: "flat"}},
		"capitals":             {file: "HOSTS/X.CUE", declared: schema.Overlay{Files: "flat"}},
		"a long s":             {file: "hoſts/x.cue", declared: schema.Overlay{Files: "flat"}},
		"a dot for Windows":    {file: "hosts./x.cue", declared: schema.Overlay{Files: "flat"}},
		"a linked flat folder": {file: "kb/x.cue", declared: schema.Overlay{Files: "flat"}, links: link("kb", "hosts")},
		"a linked copy":        {file: "x.cue", links: link("overlays/main", "../hosts")},
		"a link to the store":  {file: "Hosts/x.cue", links: link("overlays/main", "..")},
		"hosts is the link":    {file: "x.cue", links: link("hosts", "overlays/main")},

		"in the whole copy":    {file: "hosts/x.cue", want: "overlays/main/hosts/x.cue"},
		"another file":         {file: "hosts/inventory.ini", want: "overlays/main/hosts/inventory.ini"},
		"deeper in a flat one": {file: "kb/hosts/x.cue", declared: schema.Overlay{Files: "flat"}, want: "kb/hosts/x.cue"},
		"a link elsewhere":     {file: "x.cue", links: link("overlays/main", "../kb"), want: "overlays/main/x.cue"},
	} {
		t.Run(name, func(t *testing.T) {
			inProject := single(t, testenv.Tree{c.file: "version: 1"}, c.declared)
			testenv.Write(t, filepath.Join(inProject.Root.Dir, ".agents"), c.links)
			for _, in := range []fixture{inProject, inUserScope(inProject)} {
				if c.want == "" {
					equal(t, plain(resolve(t, in, refused)), "")
				} else {
					equal(t, plain(resolve(t, in)), in.Root.Store+"/"+c.want)
				}
			}
		})
	}
}

func link(name, target string) testenv.Tree { return testenv.Tree{name + "@": target} }
