package scopes_test

import (
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

var remake = flag.Bool("remake", false, "write the archive again, with the program that "+testenv.BinaryVariable+" names")

const (
	releasedArchive = "testdata/released.txtar"
	sharedLedger    = ".agents/.dotpack/ledger/"
	localFolder     = ".agents/.dotpack/local/"
	ownSettings     = "{\n  \"model\": \"own-model\"\n}\n"
)

func releasedSources() testenv.Tree {
	return joined(declaring(".agents/", "claude-code", "codex"), testenv.Tree{".claude/settings.json": ownSettings})
}

func TestRemakeTheReleasedHome(t *testing.T) {
	if !*remake {
		t.Skip("runs only with -remake")
	}
	p := atHome(t, releasedSources())
	p.Must(0, "apply", user)
	archive := &txtar.Archive{Comment: []byte("A home after one apply by dotpack at commit fe36c8c. Each file has one newline more than its content.\n" +
		"Made with: " + testenv.BinaryVariable + "=PROGRAM go test ./tests/scopes -run Remake -remake\n")}
	home := testenv.Read(t, p.Home)
	for _, name := range slices.Sorted(maps.Keys(home)) {
		if !strings.HasPrefix(name, localFolder+"stat-") {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(home[name] + "\n")})
		}
	}
	testenv.Write(t, ".", testenv.Tree{releasedArchive: string(txtar.Format(archive))})
}

// releasedMachine returns a machine on which a release that shared its claims has applied.
func releasedMachine(t *testing.T) machine {
	t.Parallel()
	archive, err := txtar.ParseFile(releasedArchive)
	must(t, err)
	home := testenv.Tree{}
	for _, file := range archive.Files {
		home[file.Name] = strings.TrimSuffix(string(file.Data), "\n")
	}
	m := firstMachine(t, home)
	m.commit()
	return m
}

func (m machine) sharedClaims() testenv.Tree {
	return testenv.Read(m.t, filepath.Join(m.Home, sharedLedger))
}

func TestAReleasedLedgerMigrates(t *testing.T) {
	m := releasedMachine(t)
	claims := m.sharedClaims()
	wantIn(t, "the released record", claims["hook.guard.claims"], `"version":1`, "~/.claude/settings.json")
	m.Must(0, "check", user)
	wantIn(t, "the list", m.Must(0, "list", user).Stdout, "hook/guard")
	m.Must(0, "apply", user)
	m.Must(0, "check", user)

	// A reader of version 1, as the release is, must refuse rather than go by the shared claims.
	refused := false
	for name, content := range testenv.Read(t, filepath.Join(m.Home, localFolder, "ledger")) {
		_, err := state.DecodeRecord(name, []byte(content), true)
		refused = refused || err != nil && state.IsRecordName(name) && strings.Contains(err.Error(), "format version 2")
	}
	if !refused {
		t.Error("no local record stops the older release")
	}

	m.changeEverything()
	m.Must(0, "apply", user)
	wantSame(t, "what still has the old content", nil, treeOf(holding(m.files(), "db-mcp"), holding(m.files(), "--strict")))
	m.Must(0, "destroy", user)
	wantSame(t, "the settings", testenv.Tree{"settings.json": ownSettings}, testenv.Read(t, filepath.Join(m.Home, ".claude")))
	wantSame(t, "the released claims", claims, m.sharedClaims())
}

func treeOf(lists ...[]string) (tree testenv.Tree) {
	for _, name := range slices.Concat(lists...) {
		tree = joined(tree, testenv.Tree{name: ""})
	}
	return tree
}

func TestReleasedClaimsDoNotComeBack(t *testing.T) {
	for name, end := range map[string]func(machine){
		"after destroy": func(m machine) { m.Must(0, "destroy", user) },
		"after undeclaring": func(m machine) {
			testenv.Write(m.t, m.store, testenv.Tree{"dotpack.cue": `hosts: ["claude-code"]`})
			m.Must(0, "apply", user)
		},
	} {
		t.Run(name, func(t *testing.T) {
			const file = ".claude/skills/lint/SKILL.md"
			m := releasedMachine(t)
			claims := m.sharedClaims()
			if end(m); m.files()[file] != "" {
				t.Fatal("the released claims did not count")
			}
			testenv.Write(t, m.Home, testenv.Tree{file: skill("lint")})
			m.Must(0, "destroy", user)
			wantIn(t, "the user's own copy", m.files()[file], "Does lint.")
			wantSame(t, "the released claims", claims, m.sharedClaims())
		})
	}
}

func TestReleasedClaimsCountOnlyWhereTheyMatch(t *testing.T) {
	const file = ".claude/skills/lint/SKILL.md"
	a := releasedMachine(t)
	a.edit(sharedLedger+"command.ship.claims", "~/.claude/", "$CLAUDE_CONFIG_DIR/")
	a.commit()
	b := a.cloned(".agents")
	testenv.Write(t, b.Home, testenv.Tree{file: strings.Replace(skill("lint"), "Do it.", "Older text.", 1)})
	b.Run("capture", user)
	b.wantClean()
	wantIn(t, "the plan", b.Must(2, "apply", user).Stdout, "exists and is not ours")
	wantIn(t, "the command", b.files()[".claude/commands/ship.md"], "Ship it.")
	b.Must(0, "destroy", user, "--force")
	wantIn(t, "the skill", b.files()[file], "Older text.")
}

func TestOlderTextInABlockIsNoEditOfItsNeighbour(t *testing.T) {
	const file = ".codex/AGENTS.md"
	m := releasedMachine(t)
	m.edit(file, "Use tabs.", "Older text.")
	before := m.files()[file]
	for range 2 {
		m.Run("capture", user)
		if changed := m.git("diff", "--name-only"); changed != "" {
			t.Fatalf("capture changed %s", changed)
		}
		wantIn(t, "the plan", m.Must(2, "apply", user).Stdout, "memory/style", "exists and is not ours")
		wantSame(t, "the block", testenv.Tree{file: before}, testenv.Tree{file: m.files()[file]})
	}
	m.Must(0, "apply", user, "--force")
	wantSame(t, "what has the older text", nil, treeOf(holding(m.files(), "Older text.")))
}

func TestRevertCrossesTheMigration(t *testing.T) {
	m := releasedMachine(t)
	released := m.files()
	m.changeEverything()
	m.Must(0, "apply", user)
	m.Must(0, "revert", user)
	m.git("checkout", "-q", "--", "main", "dotpack.cue")
	wantSame(t, "the first revert", released, m.files())
	m.Must(0, "check", user)
	m.Must(0, "revert", user, "1")
	after := m.files()
	delete(after, ".agents/.dotpack/")
	wantSame(t, "the revert of the released run", releasedSources(), after)
}

func TestEditsBeforeTheMigrationLoseNoClaim(t *testing.T) {
	m := releasedMachine(t)
	claims, saved := m.sharedClaims(), filepath.Join(m.Dir, "saved.plan")
	m.Must(0, "forget", user, "mcp-server/db")
	testenv.Write(t, m.Home, testenv.Tree{".claude/skills/lint/more.md": "More.\n"})
	m.Must(0, "capture", user, "skill/lint")
	m.Must(0, "plan", user, "--out", saved)
	m.Must(0, "apply", user, saved)
	m.Must(0, "check", user)
	m.Must(0, "destroy", user)
	wantSame(t, "what is left of the hook and the skill", nil, treeOf(holding(m.files(), "--strict"), holding(m.files(), "Does lint."), holding(m.files(), "More.")))
	wantIn(t, "the forgotten server", m.files()[".claude.json"], "db-mcp")
	wantSame(t, "the released claims", claims, m.sharedClaims())
}

func TestAHookEditedBeforeTheMigrationGetsNoTwin(t *testing.T) {
	const file = ".claude/settings.json"
	m := releasedMachine(t)
	m.edit(file, `"type": "command",`, `"type": "command", "timeout": 5,`)
	edited := m.files()[file]
	for range 2 {
		wantIn(t, "the plan", m.Must(2, "apply", user).Stdout, "hook/guard", "edited by hand")
		wantSame(t, "the settings", testenv.Tree{file: edited}, testenv.Tree{file: m.files()[file]})
	}
}
