package e2e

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

var remake = flag.Bool("remake", false, "rewrite the archives with the program in "+testenv.BinaryVariable)

const (
	releasedArchive = "testdata/released.txtar"
	sharedLedger    = ".agents/.dotpack/ledger/"
	homeLocalFolder = ".agents/.dotpack/local/"
	ownSettings     = "{\n  \"model\": \"own-model\"\n}\n"
)

func releasedSources() tree {
	return merged(declaring(".agents/", "claude-code", "codex"), tree{".claude/settings.json": ownSettings})
}

// Without -remake, the apply that made the archive must still give the hosts the same files.
func TestRemakeTheReleasedHome(t *testing.T) {
	t.Parallel()
	p := atHome(t, releasedSources())
	p.Must(0, "apply", userScope)
	if *remake {
		writeReleasedHome(t, p.home().tree())
	}
	const records = ".agents/.dotpack"
	released := releasedMachine(t).home().tree(records, ".agents/.git")
	same(t, comparablePart(p.home().tree(records)), comparablePart(released))
}

// comparablePart leaves out what has changed on purpose since the archives were made: the formats of the local folder
// and of a saved plan, and the blank lines just inside a block's markers.
func comparablePart(files tree) tree {
	unpad := strings.NewReplacer("begin -->\n\n", "begin -->\n", "\n\n<!-- dotpack:end", "\n<!-- dotpack:end")
	kept := tree{}
	for name, content := range files {
		if !strings.HasPrefix(name, localFolder+"/") && name != planFile {
			kept[name] = unpad.Replace(content)
		}
	}
	return kept
}

func writeReleasedHome(t *testing.T, home tree) {
	archive := &txtar.Archive{Comment: []byte("A home after one apply by dotpack at commit fe36c8c. " +
		"Each file has one newline more than its content.\n" +
		"Made with: " + testenv.BinaryVariable + "=PROGRAM go test ./tests/e2e -run Remake -remake\n")}
	for _, name := range slices.Sorted(maps.Keys(home)) {
		if !strings.HasPrefix(name, homeLocalFolder+"stat-") {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(home[name] + "\n")})
		}
	}
	testenv.Write(t, ".", tree{releasedArchive: string(txtar.Format(archive))})
}

// releasedMachine returns a machine on which a release that shared its claims has applied.
func releasedMachine(t *testing.T) machine {
	archive, err := txtar.ParseFile(releasedArchive)
	must(t, err)
	home := tree{}
	for _, file := range archive.Files {
		home[file.Name] = strings.TrimSuffix(string(file.Data), "\n")
	}
	m := firstMachine(t, home)
	m.store.commit()
	return m
}

func (m machine) sharedClaims() tree {
	return m.home().at(sharedLedger).tree()
}

func TestAReleasedLedgerMigrates(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	m := releasedMachine(t)
	claims := m.sharedClaims()
	contains(t, claims["hook.guard.claims"], `"version":1`, "~/.claude/settings.json")
	m.Must(0, "check", userScope)
	contains(t, m.Must(0, "list", userScope).Stdout, "hook/guard")
	m.Must(0, "apply", userScope)
	m.Must(0, "check", userScope)

	// A reader of version 1, as the release is, must refuse rather than go by the shared claims.
	refused := false
	for name, content := range testenv.Read(t, filepath.Join(m.Home, homeLocalFolder, "ledger")) {
		refused = refused || state.IsRecordName(name) && strings.HasPrefix(content, `{"version":2}`)
	}
	if !refused {
		t.Error("no local record stops the older release")
	}

	m.changeEverything()
	m.Must(0, "apply", userScope)
	same(t, slices.Concat(hostFilesHolding(m.files(), "db-mcp"), hostFilesHolding(m.files(), "--strict")), nil)
	m.Must(0, "destroy", userScope)
	same(t, m.home().at(".claude").tree(), tree{"settings.json": ownSettings})
	same(t, m.sharedClaims(), claims)
}

func TestReleasedClaimsDoNotComeBack(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, end := range map[string]func(machine){
		"after destroy": func(m machine) { m.Must(0, "destroy", userScope) },
		"after undeclaring": func(m machine) {
			m.store.write(tree{"dotpack.cue": `hosts: ["claude-code"]`})
			m.Must(0, "apply", userScope)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const file = ".claude/skills/lint/SKILL.md"
			m := releasedMachine(t)
			claims := m.sharedClaims()
			end(m)
			if m.files()[file] != "" {
				t.Fatal("the released claims did not count")
			}
			m.home().write(tree{file: namedSkill("lint")})
			m.Must(0, "destroy", userScope)
			contains(t, m.files()[file], "Does lint.")
			same(t, m.sharedClaims(), claims)
		})
	}
}

func TestReleasedClaimsCountOnlyWhereTheyMatch(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const file = ".claude/skills/lint/SKILL.md"
	a := releasedMachine(t)
	a.home().edit(sharedLedger+"command.ship.claims", "~/.claude/", "$CLAUDE_CONFIG_DIR/")
	a.store.commit()
	b := a.cloned(".agents")
	b.home().write(tree{file: strings.Replace(namedSkill("lint"), "Do it.", "Older text.", 1)})
	b.Run("capture", userScope)
	b.wantClean()
	contains(t, b.Must(2, "apply", userScope).Stdout, "exists and is not ours")
	contains(t, b.files()[".claude/commands/ship.md"], "Ship it.")
	b.Must(0, "destroy", userScope, "--force")
	contains(t, b.files()[file], "Older text.")
}

func TestOlderTextInABlockIsNoEditOfItsNeighbour(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const file = ".codex/AGENTS.md"
	m := releasedMachine(t)
	m.home().edit(file, "Use tabs.", "Older text.")
	before := m.files()[file]
	for range 2 {
		m.Run("capture", userScope)
		if changed := m.store.git("diff", "--name-only"); changed != "" {
			t.Fatalf("capture changed %s", changed)
		}
		contains(t, m.Must(2, "apply", userScope).Stdout, "memory/style", "exists and is not ours")
		same(t, tree{file: m.files()[file]}, tree{file: before})
	}
	m.Must(0, "apply", userScope, "--force")
	same(t, hostFilesHolding(m.files(), "Older text."), nil)
}

func TestRevertCrossesTheMigration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	m := releasedMachine(t)
	released := m.files()
	m.changeEverything()
	m.Must(0, "apply", userScope)
	m.Must(0, "revert", userScope)
	m.store.git("checkout", "-q", "--", "main", "dotpack.cue")
	same(t, m.files(), released)
	m.Must(0, "check", userScope)
	m.Must(0, "revert", userScope, "1")
	after := m.files()
	delete(after, ".agents/.dotpack/")
	same(t, after, releasedSources())
}

func TestEditsBeforeTheMigrationLoseNoClaim(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	m := releasedMachine(t)
	claims, saved := m.sharedClaims(), filepath.Join(m.Dir, "saved.plan")
	m.Must(0, "forget", userScope, "mcp-server/db")
	m.home().write(tree{".claude/skills/lint/more.md": "More.\n"})
	m.Must(0, "capture", userScope, "skill/lint")
	m.Must(0, "plan", userScope, "--out", saved)
	m.Must(0, "apply", userScope, saved)
	m.Must(0, "check", userScope)
	m.Must(0, "destroy", userScope)
	same(t, slices.Concat(hostFilesHolding(m.files(), "--strict"), hostFilesHolding(m.files(), "Does lint."),
		hostFilesHolding(m.files(), "More.")), nil)
	contains(t, m.files()[".claude.json"], "db-mcp")
	same(t, m.sharedClaims(), claims)
}

func TestAHookEditedBeforeTheMigrationGetsNoTwin(t *testing.T) {
	t.Parallel()
	const file = ".claude/settings.json"
	m := releasedMachine(t)
	m.home().edit(file, `"type": "command",`, `"type": "command", "timeout": 5,`)
	edited := m.files()[file]
	for range 2 {
		contains(t, m.Must(2, "apply", userScope).Stdout, "hook/guard", "edited by hand")
		same(t, tree{file: m.files()[file]}, tree{file: edited})
	}
}
