package overlay

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func declare(names ...string) []schema.Overlay {
	var all []schema.Overlay
	for _, name := range names {
		all = append(all, schema.Overlay{Name: name})
	}
	return all
}

func TestOrder(t *testing.T) {
	in := project(t, testenv.Tree{
		"a/overlay.toml": "\ufeffname = 'z'\r\n",
		"b/overlay.toml": "\npriority = '9'\nrouting = []\nrequire = []\nversion = 1",
		"c/overlay.toml": "priority = 900", "d/": "",
	}, append(declare("a", "b", "d"), schema.Overlay{Name: "c", Priority: new(1)})...)
	equal(t, names(resolve(t, in, "overlay.toml:2: priority is not an integer", `did you mean "requires"?`).Overlays),
		"c b d a")
}

func TestUnreadableOverlaysAreUnavailable(t *testing.T) {
	in := project(t, testenv.Tree{
		"a/overlay.toml": "name = 'a'\nrouting = [", "a/rules/r.md": "a", "b/overlay.toml": "requires = ['a', 'e']",
		"b/rules/r.md":   "b",
		"c/overlay.toml": "rules = 3", "d/overlay.toml/": "", "f/overlay.toml": "a = " + strings.Repeat("[", 1e5),
	}, declare("a", "b", "c", "d", "e", "f")...)
	in.Sources["e"] = Source{Unavailable: true}
	set := resolve(t, in, "a/overlay.toml:2:", "rules is not a list of strings", "is a folder",
		"stays as it was last applied")
	equal(t, list(set.Overlays, func(o Overlay) any { return o.Unavailable }), "true false true true true true")
	equal(t, get(t, set, "rule/r").Body, "b")
	equal(t, plain(set), ".agents/overlays/b/overlay.toml .agents/overlays/b/rules/r.md")
}

func TestPromptRows(t *testing.T) {
	const row = "[[prompts]]\nmode = 'plan'\nlane = 'x'\nlines = ['One.']\nenabled = false\n"
	overlays, _, _ := Manifests(single(t, testenv.Tree{"overlay.toml": row}, schema.Overlay{}).Input)
	equal(t, overlays[0].Prompts, []schema.PromptRow{{Mode: "plan", Lane: "x", Lines: []string{"One."}, Disabled: true}})
	broken := testenv.Tree{"overlay.toml": row + "[[prompts]]\nmode = 'a'\nlines = 'x'"}
	refuse(t, single(t, broken, schema.Overlay{}), "overlay.toml:6: a prompt row is wrong: lines")
	equal(t, resolve(t, remote(single(t, broken, schema.Overlay{})), "stays as it was").Overlays[0].Unavailable, true)
}

func TestRequires(t *testing.T) {
	tree := testenv.Tree{
		"p/web/overlay.toml": "requires = ['mid']", "p/api/overlay.toml": "requires = ['base']",
		"p/mid/overlay.toml": "requires = ['base']",
		"p/base/rules/r.md":  "", "p/base/setup*": "", "p/unused/rules/u.md": "",
	}
	web := schema.Overlay{Name: "web", Source: "p/web", Hosts: []string{"alpha"}, Setup: true}
	set := resolve(t, project(t, tree, web))
	equal(t, names(set.Overlays), "base<web mid<web web")
	equal(t, fmt.Sprint(set.Resources[0].Hosts, set.Overlays[1].Requires, set.Overlays[0].SetupScript, " ",
		set.Files[0].Via), "[alpha] [base]setup web")

	api := schema.Overlay{Name: "api", Source: "p", Dir: "api"}
	set = resolve(t, remote(project(t, tree, api, schema.Overlay{Name: "web", Source: "p", Dir: "web", Setup: true})))
	equal(t, names(set.Overlays)+set.Overlays[1].SetupScript, "api base<api mid<web web")

	set = resolve(t, project(t, tree, web, schema.Overlay{Name: "renamed", Source: "p/base"}))
	equal(t, fmt.Sprint(names(set.Overlays), set.Overlays[0].Requires), "mid<web renamed web[renamed]")

	refuse(t, remote(project(t, tree, web)), `"mid" is neither declared nor a folder beside "web": web -> mid`)
	disabled := project(t, tree, web)
	disabled.Config.Overlays = append(disabled.Config.Overlays, schema.Overlay{Name: "base"})
	refuse(t, disabled, "is disabled: web -> mid -> base")
	tree["p/base/overlay.toml"] = "\nrequires = ['mid', '../p/unused']"
	refuse(t, project(t, tree, web), "overlay.toml:2: overlays require one another in a cycle: web -> mid -> base -> mid",
		"web -> mid -> base -> ../p/unused")
}

func TestOneNamePulledInFromTwoSources(t *testing.T) {
	tree := testenv.Tree{
		"1/a/overlay.toml": "requires = ['base']", "1/base/x": "",
		"2/b/overlay.toml": "requires = ['base']", "2/base/x": "",
	}
	overlays := []schema.Overlay{{Name: "a", Source: "1/a"}, {Name: "b", Source: "2/b"}}
	equal(t, names(resolve(t, project(t, tree, overlays...)).Overlays), "a b base<a")
	tree["2/base/x"] = "changed"
	refuse(t, project(t, tree, overlays...), `"a" and "b" pull in different overlays called "base"`)
}

func TestAnInstalledCopyIsNoSibling(t *testing.T) {
	in := single(t, testenv.Tree{"overlay.toml": "requires = ['gone']", "../gone/kb/x.md": ""},
		schema.Overlay{Source: ".agents/overlays/main"})
	in.generated = func(location string) bool { return filepath.Base(location) == "x.md" }
	refuse(t, in, "neither declared nor a folder")
}

func TestClashes(t *testing.T) {
	tree := testenv.Tree{
		"web/overlay.toml": "requires = ['base']", "web/skills/audit/SKILL.md": skill, "web/skills/audit/x": "",
		"base/skills/audit/SKILL.md": skill,
		"twin/skills/audit/SKILL.md": skill, "db/mcp-servers/db.mcp.json": aServer,
	}
	owners := func(set *Set) string {
		return list(set.Resources, func(r *schema.Resource) any { return fmt.Sprint(r.Overlay, r.Hosts) })
	}
	alpha, beta := []string{"alpha"}, []string{"beta"}
	refuse(t, project(t, tree, declare("web")...), `"base" and "web" each have a different skill/audit`)

	set := resolve(t, project(t, tree, schema.Overlay{Name: "web", Priority: new(501), Hosts: alpha},
		schema.Overlay{Name: "base"}))
	equal(t, fmt.Sprint(owners(set), set.Shadows), "web[alpha][{skill/audit web base}]")
	set = resolve(t, project(t, tree, schema.Overlay{Name: "web", Hosts: alpha},
		schema.Overlay{Name: "base", Hosts: beta}))
	equal(t, fmt.Sprint(owners(set), set.Shadows), "base[beta] web[alpha][]")
	set = resolve(t, project(t, tree, schema.Overlay{Name: "twin"}, schema.Overlay{Name: "base", Hosts: beta}))
	equal(t, fmt.Sprint(owners(set), set.Shadows), "base[alpha beta][]")

	in := project(t, tree, schema.Overlay{Name: "db", Priority: new(9999)})
	db := &schema.Resource{Kind: schema.KindServer, Name: "db", Hosts: beta, Server: &schema.Server{URL: "u"}}
	in.Declared = []*schema.Resource{db}
	set = resolve(t, in)
	equal(t, fmt.Sprint(owners(set), set.Shadows), "[beta][{mcp-server/db  db}]")
}

func TestDeclarationOrderHasNoEffect(t *testing.T) {
	tree := testenv.Tree{"base/kb/b.md": ""}
	var overlays []schema.Overlay
	for i := range 5 {
		name := fmt.Sprint("o", i)
		tree[name+"/overlay.toml"] = fmt.Sprintf("priority = %d\nrequires = ['base']\nrouting = ['- %s']", i/2, name)
		tree[name+"/rules/r.md"], tree[name+"/kb/x.md"] = fmt.Sprint(i/2), fmt.Sprint(i/2)
		overlays = append(overlays, schema.Overlay{Name: name, Files: schema.FilesFlat})
	}
	in := project(t, tree, overlays...)
	want := resolve(t, in)
	equal(t, len(want.Shadows), 12)
	rapid.Check(t, func(r *rapid.T) {
		in.Config.Overlays = rapid.Permutation(in.Config.Overlays).Draw(r, "order")
		equal(t, resolve(t, in), want)
	})
}

func TestGuidance(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"overlay.toml": "rules = ['./rules/a.md', 'b.md', 'gone.md', 'prose.md']\n" +
			"routing = [\"\"\"- Go\n  → `${AGENTS_OVERLAY_DIR}/b.md`\"\"\", ' ']",
		"rules/a.md": "# T\r\n## Early\r\n- plain\r\n- **A**: one\r\n  more\r\n\r\n## Why\r\n- **No**",
		"b.md":       "- **B**\n", "prose.md": "Text.",
	}, schema.Overlay{}), `overlay.toml:1: the rules file "gone.md"`, "prose.md: is listed in rules")
	g := set.Guidance[0]
	equal(t, []string{ids(set), string(g.ID()), g.Body}, []string{"", "overlay/main", "- **A**: one\n  more\n- **B**"})
	equal(t, g.Routing, []string{"- Go\n  → `.agents/overlays/main/b.md`"})
}

func TestRoutingLinesMustReachTheirFiles(t *testing.T) {
	for _, c := range []struct {
		pointer string
		files   schema.Files
		user    bool
		fix     []string
	}{
		{"~/.agents/kb/X.md", "flat", true, nil},
		{"~/.agents/kb/X.md", "dir", true, []string{`files: "flat"`}},
		{"~/.agents/kb/X.md", "flat", false, []string{"in the user scope"}},
		{".agents/kb/X.md", "flat", false, nil},
		{".agents/overlays/main/kb/X.md", "none", false, []string{`files: "dir"`}},
		{"kb/X.md", "dir", false, []string{"write ${AGENTS_OVERLAY_DIR}/kb/X.md"}},
		{"${AGENTS_OVERLAY_DIR}/kb/X.md", "none", false, []string{`files: "dir"`}},
		{"${AGENTS_OVERLAY_DIR}/kb/Y.md", "dir", false, []string{"does not have"}},
		{"docs/other.md", "none", false, nil},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			in := single(t, testenv.Tree{"overlay.toml": "routing = ['- X → " + c.pointer + ".']", "kb/X.md": ""},
				schema.Overlay{Files: c.files})
			if c.user {
				in = inUserScope(in)
			}
			resolve(t, in, c.fix...)
		})
	}
	tree := testenv.Tree{"overlay.toml": "routing = ['${AGENTS_OVERLAY_DIR}/x']", "x": ""}
	set := resolve(t, inUserScope(single(t, tree, schema.Overlay{})))
	equal(t, set.Guidance[0].Routing[0]+" "+set.Overlays[0].Installed,
		"~/.agents/overlays/main/x $AGENTS_HOME/overlays/main")
}

func inUserScope(in fixture) fixture {
	home := in.Root.Dir
	anchors := map[string]string{"$AGENTS_HOME": filepath.Join(home, ".agents")}
	in.Root = state.Root{Dir: home, User: true, Store: "$AGENTS_HOME", Anchors: anchors}
	return in
}

func FuzzManifest(f *testing.F) {
	f.Add("name = 'a'\npriority = 1\nrequires = ['b']\nrouting = \"\"\"x\ny\"\"\"\n" +
		"[[prompts]]\nmode = 'plan'\nlines = ['x']\nenabled = true")
	f.Add("prompts = [{mode = 1}]\nrules.a = 1.5")
	f.Fuzz(func(t *testing.T, source string) {
		m, err := parseManifest("overlay.toml", []byte(source))
		for _, found := range append(diag.All(err), m.warnings...) {
			if found.Mend == "" {
				t.Fatalf("no fix: %v", found)
			}
		}
		for _, row := range m.prompts {
			if row.Mode == "" || row.Lines == nil {
				t.Fatalf("unsound row: %+v", row)
			}
		}
	})
}
