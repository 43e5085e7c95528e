//go:build !windows

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	localPrefix = localFolder + "/"
	gitExclude  = ".git/info/exclude"
)

// The parts of an archive. The last two hold only what differs from the part before.
const (
	partBefore  = "before/"  // the project that dotpack first saw
	partApplied = "applied/" // after an import and a forced apply
	partEdited  = "edited/"  // the sources are edited, and a plan is saved
	partKilled  = "killed/"  // an apply of that edit was killed among its renames
)

const archiveComment = `Written by dotpack at commit fe36c8c; "go doc ./tests/e2e" says how.
Each file has one newline more than its content, and a name that ends in * is executable.
`

func archivedSkill(name, body string) string {
	return "---\nname: " + name + "\ndescription: A skill.\n---\n" + body + "\n"
}

// withArchivedSource also makes the git source, whose commit is the same each time.
func withArchivedSource(t *testing.T, trees ...tree) project {
	p := newProject(t, tree{gitExclude: "own-line\n"})
	p.Env = []string{"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z"}
	p.home().write(tree{
		".gitconfig":                  "[url \"file://" + p.Home + "/\"]\ninsteadOf = https://example.test/\n",
		"far.git/skills/far/SKILL.md": archivedSkill("far", "From afar."),
	})
	for _, args := range [][]string{{"init", "-q"}, {"add", "-A"}, {"commit", "-qm", "one"}, {"tag", "v1"}} {
		same(t, p.Exec("git", append([]string{"-C", filepath.Join(p.Home, "far.git")}, args...)...), testenv.Result{})
	}
	p.write(trees...)
	return p
}

// filesAndExclude returns the project's files and git's exclusions.
func (p project) filesAndExclude() tree {
	files := p.tree(".dotpack/local")
	files[gitExclude] = p.read(gitExclude)
	return files
}

// filesAndRecords adds the local folder, but for its caches and the pid of a killed run.
func (p project) filesAndRecords() tree {
	files := p.filesAndExclude()
	for name, content := range p.at(localPrefix).tree() {
		if !strings.HasPrefix(name, "stat-") && name != "holder" {
			files[localPrefix+name] = content
		}
	}
	return files
}

func archiveOf(output string) string { return filepath.Join("testdata", output+".txtar") }

// readArchive returns the parts of an archive, by name.
func readArchive(t *testing.T, output string) map[string]tree {
	archive, err := txtar.ParseFile(archiveOf(output))
	must(t, err)
	parts := map[string]tree{partBefore: {}, partApplied: {}, partEdited: {}, partKilled: {}}
	for _, file := range archive.Files {
		part, name, _ := strings.Cut(file.Name, "/")
		parts[part+"/"][name] = strings.TrimSuffix(string(file.Data), "\n")
	}
	return parts
}

func eachArchive(t *testing.T, test func(t *testing.T, parts map[string]tree)) {
	eachOutput(t, func(t *testing.T, output string) { test(t, readArchive(t, output)) })
}

// Without -remake, the steps that made an archive must still give the project the same files and ledger.
func TestRemakeTheReleasedProjects(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		parts := playArchivedSteps(t, output)
		if *remake {
			writeArchive(t, output, parts)
		}
		archived := readArchive(t, output)
		for _, part := range []string{partBefore, partApplied, partEdited} { // a killed run leaves random names
			same(t, comparablePart(testenv.SplitFilesRecords(t, parts[part])), comparablePart(archived[part]))
		}
	})
}

// playArchivedSteps returns the parts of an archive, as the program under test makes them.
func playArchivedSteps(t *testing.T, output string) map[string]tree {
	strace := testenv.Program(t, "strace")
	p := withArchivedSource(t, tree{
		"dotpack.cue":                  "hosts: [\"claude-code\", \"codex\"]\noutput: \"" + output + "\"\n",
		"AGENTS.md":                    "# Project\n\nOur own words.\n",
		".gitignore":                   "*.log\n",
		".claude/settings.json":        "{\n  \"model\": \"own-model\"\n}\n",
		".claude/skills/mine/SKILL.md": archivedSkill("mine", "To be imported."),
	})
	p.Must(0, "import")
	p.write(tree{
		".mcp.json": "{\n  \"mcpServers\": {\n    \"same\": {\"command\": \"same\"},\n" +
			"    \"wiki\": {\"command\": \"old\"}\n  }\n}\n",
		".codex/config.toml":            "# own comment\nmodel = \"own-model\"\n",
		".claude/skills/notes/SKILL.md": "To be replaced.\n",
		"dotpack.cue": p.read("dotpack.cue") + `overlays: pack: source: "./pack"
overlays: far: {source: "https://example.test/far.git", ref: "v1"}
mcp: same: command: "same"
mcp: wiki: command: "wiki"
hooks: stop: {event: "Stop", command: "stop"}
`,
		"dotpack.local.cue":          "hooks: own: {event: \"SessionStart\", command: \"own\"}\n",
		"pack/skills/notes/SKILL.md": archivedSkill("notes", "First."),
		"pack/skills/notes/run.sh*":  "#!/bin/sh\n",
		"pack/memory/team.md":        "Remember this.\n",
		"pack/setup*":                "#!/bin/sh\n",
	})
	before := p.filesAndExclude()
	p.Must(0, "apply", "--force", "--yes")
	applied := p.filesAndRecords()

	p.write(tree{
		"pack/skills/notes/SKILL.md": archivedSkill("notes", "Second."),
		"dotpack.cue":                p.read("dotpack.cue") + "mcp: later: command: \"later\"\n",
	})
	p.Must(0, "plan", "--out", planFile)
	edited := merged(p.filesAndRecords(), tree{planFile: p.read(planFile)})

	// The apply is killed as it renames its new .mcp.json into place.
	p.Exec(strace, "-f", "-o", os.DevNull, "-P", filepath.Join(p.Dir, ".mcp.json"),
		"-e", "trace=renameat,renameat2", "-e", "inject=renameat,renameat2:signal=KILL", testenv.Binary(t), "apply")
	contains(t, fmt.Sprint(p.at(journal).tree()), ".mcp.json")
	killed := p.filesAndRecords()
	contains(t, p.Must(0, "apply").Stderr, "rolled back")
	return map[string]tree{
		partBefore:  before,
		partApplied: applied,
		partEdited:  changedFiles(edited, applied),
		partKilled:  changedFiles(killed, edited),
	}
}

func changedFiles(files, earlier tree) tree {
	changed := tree{}
	for name, content := range files {
		if was, ok := earlier[name]; !ok || was != content {
			changed[name] = content
		}
	}
	return changed
}

func writeArchive(t *testing.T, output string, parts map[string]tree) {
	archive := &txtar.Archive{Comment: []byte(archiveComment)}
	for _, part := range []string{partBefore, partApplied, partEdited, partKilled} {
		for _, name := range slices.Sorted(maps.Keys(parts[part])) {
			archive.Files = append(archive.Files, txtar.File{Name: part + name, Data: []byte(parts[part][name] + "\n")})
		}
	}
	must(t, os.WriteFile(archiveOf(output), txtar.Format(archive), 0o644))
}
