package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

type (
	locations = map[schema.Kind]adapters.Location
	readings  = map[schema.Kind]adapters.Reading
	tree      = testenv.Tree
)

func in(paths ...string) adapters.Location { return adapters.Location{Project: paths} }

func registryOf(hosts ...adapters.Host) *adapters.Registry {
	registry := &adapters.Registry{}
	for _, host := range hosts {
		registry.Register(host)
	}
	return registry
}

func open(t *testing.T, files tree, hosts ...adapters.Host) *scan.Files {
	return scan.Open(disk.OS{}, registryOf(hosts...), state.Root{Dir: testenv.DirWith(t, files)})
}

// expect compares a line for each item: its kind, name and path, then why it is refused.
func expect(t *testing.T, items []*scan.Item, want ...string) {
	t.Helper()
	var got []string
	for _, item := range items {
		line := fmt.Sprintf("%s %s %s", item.Kind, item.Name, item.Path)
		for _, fault := range item.Refused {
			line += ": " + fault.Cause
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestATableMayHaveOnlyPlaces(t *testing.T) {
	host := adapters.Host{Name: "heron", Locations: locations{}}
	files := tree{}
	for _, kind := range schema.Kinds() {
		folder, file := string(kind)+"s", string(kind)+".json"
		host.Locations[kind] = in(folder, file, "absent")
		files[folder+"/x/SKILL.md"], files[file] = "Text.\n", `{"x": [1, {}], "y": null}`
	}
	var loaded []*scan.Item
	for _, item := range scan.Host(open(t, files, host), &host) {
		if item.Loads() {
			loaded = append(loaded, item)
		}
	}
	expect(t, loaded, "skill x skills/x/SKILL.md",
		"setting x setting.json", "setting x setting.json", "setting y setting.json")
	empty := adapters.Host{Name: "empty"}
	expect(t, scan.Host(open(t, files, empty), &empty))
}

func TestPagesAreJudgedByTheTable(t *testing.T) {
	host := adapters.Host{
		Name: "heron", Locations: locations{schema.KindAgent: in("agents")},
		Agents: adapters.Agents{Format: adapters.Format{Suffix: ".agent.md"}},
		Checks: adapters.Checks{Reading: readings{schema.KindAgent: {Suffixes: []string{".md"}, Needs: []string{"name"}}}},
	}
	const named = "---\nname: n\n---\nText.\n"
	files := open(t, tree{
		"agents/a.agent.md": named, "agents/b.md": named, "agents/c.md": "Text.\n", "agents/d.txt": named,
		"agents/README.md": "Text.\n", "agents/deep/e.md": named,
	}, host)
	expect(t, scan.Host(files, &host),
		"agent a agents/a.agent.md",
		"agent b agents/b.md",
		"agent c agents/c.md: has no name",
		"agent d.txt agents/d.txt: does not end in .agent.md",
		"agent deep/e agents/deep/e.md: lies in a subfolder")
}

func TestAFaultOfAFileRefusesAllThatIsInIt(t *testing.T) {
	host := adapters.Host{
		Name: "heron",
		Locations: locations{
			schema.KindServer: {Project: []string{"a.json", "b.json"}, Key: value.Path{"mcp"}, Exclusive: true},
			schema.KindHook: {
				Project: []string{"own.json"}, Reads: []string{"fine.json"}, Borrows: []string{"other.json"},
				Key: value.Path{"hooks"},
			},
		},
		Servers: adapters.Servers{Stdio: &adapters.Shape{Command: "command"}},
		Hooks:   adapters.Hooks{Flat: true, OnlyKeys: []string{"hooks"}, Types: []string{"command"}},
	}
	const servers = `{"mcp": {"db": {"command": "db"}}}`
	files := open(t, tree{
		"a.json": "// mine\n" + servers, "b.json": servers,
		"own.json":   `{"version": 1, "hooks": {"Stop": [{"type": "command"}]}}`,
		"fine.json":  `{"hooks": {"Stop": [{"type": "command"}]}}`,
		"other.json": `{"hooks": {"Stop": [{"type": "prompt"}]}}`,
	}, host)
	expect(t, scan.Host(files, &host),
		"mcp-server db a.json: has a comment",
		"mcp-server db b.json: is hidden by a.json",
		"hook Stop own.json: has the key version",
		"hook Stop fine.json",
		"hook Stop other.json: is in a file with a type of hook that the host lacks")
}

func TestACommandThatIsStoredAsASkillIsListedOnce(t *testing.T) {
	host := adapters.Host{
		Name: "heron", Commands: adapters.Commands{AsSkill: true},
		Locations: locations{schema.KindSkill: in("skills"), schema.KindCommand: in("own", "skills")},
	}
	files := open(t, tree{"skills/a/SKILL.md": "A.\n", "skills/a/notes.md": "", "own/b/SKILL.md": "B.\n"}, host)
	expect(t, scan.Host(files, &host), "skill a skills/a/SKILL.md", "skill b own/b/SKILL.md")
}

func TestASubfolderThatTheHostFillsItselfIsLoaded(t *testing.T) {
	host := adapters.Host{
		Name: "heron", Locations: locations{schema.KindSkill: {User: []string{"~/skills"}}},
		Checks: adapters.Checks{Reading: readings{schema.KindSkill: {Reserved: []string{"synced"}}}},
	}
	home := testenv.DirWith(t, tree{"skills/old/a/SKILL.md": "A.\n", "skills/synced/b/SKILL.md": "B.\n"})
	files := scan.Open(disk.OS{}, registryOf(host), state.Root{Dir: home, User: true})
	expect(t, scan.Host(files, &host),
		"skill a ~/skills/old/a/SKILL.md: lies in a subfolder", "skill b ~/skills/synced/b/SKILL.md")
}

func TestTheOwnerOfAPlaceDoesNotDependOnNames(t *testing.T) {
	reader := adapters.Host{Name: "reader", Locations: locations{schema.KindAgent: {Reads: []string{".x/agents"}}}}
	for name, c := range map[string]struct {
		preferred adapters.Host
		want      string
	}{
		"the canonical host":    {adapters.Host{Canonical: true}, "preferred"},
		"the one that it marks": {adapters.Host{Markers: []string{".x"}}, "preferred"},
		"the one that was run":  {adapters.Host{Proven: "1.0"}, "preferred"},
		"none":                  {adapters.Host{}, "reader"},
	} {
		for _, otherName := range []string{"a", "z"} {
			other := adapters.Host{Name: otherName, Locations: locations{schema.KindAgent: in(".x/agents")}}
			c.preferred.Name, c.preferred.Locations = "preferred", other.Locations
			place := scan.Places(registryOf(reader, c.preferred, other), &reader, schema.KindAgent, state.Root{})[0]
			if place.Owner.Name != c.want || !place.Foreign {
				t.Errorf("%s, beside %s: the owner is %s, and foreign is %v", name, otherName, place.Owner.Name, place.Foreign)
			}
		}
	}
}

func TestLinksAreFollowedOrListed(t *testing.T) {
	testenv.Unix(t)
	host := adapters.Host{Name: "heron", Locations: locations{schema.KindSkill: in("skills")}}
	files := open(t, tree{"far/SKILL.md": "A.\n", "skills/a@": "../far", "skills/gone@": "x", "skills/loop@": "."}, host)
	expect(t, scan.Host(files, &host), "skill a skills/a/SKILL.md")

	files.StopAtLinks = true
	listing := scan.Kind(files, &host, schema.KindSkill)[0]
	expect(t, listing.Items)
	if got := strings.Join(listing.Links, " "); got != "skills/a skills/gone skills/loop" {
		t.Errorf("links: %s", got)
	}
}

func TestALimitIsForAllFilesOrForEach(t *testing.T) {
	read := func(string) []byte { return []byte("123\n567\n") }
	for each, want := range map[bool]string{false: "b:4:2 c:0:1 ", true: ""} {
		got, host := "", &adapters.Host{Memory: adapters.Memory{LimitEach: each}}
		for _, cut := range scan.Cuts(host, 12, []string{"a", "b", "c"}, read) {
			got += fmt.Sprintf("%s:%d:%d ", cut.Path, cut.Kept, cut.Line)
		}
		if got != want {
			t.Errorf("with a limit for each file %v: got %q, want %q", each, got, want)
		}
	}
}
