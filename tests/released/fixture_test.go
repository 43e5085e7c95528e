//go:build !windows

package released

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var remake = flag.Bool("remake", false, "write the archives again, with the program that "+testenv.BinaryVariable+" names")

const (
	local    = ".dotpack/local/"
	exclude  = ".git/info/exclude"
	planFile = "../next.plan"
)

// The parts of an archive. The last two hold only what differs from the part before.
const (
	partBefore  = "before/"  // the project that dotpack first saw
	partApplied = "applied/" // after an import and a forced apply
	partEdited  = "edited/"  // the sources are edited, and a plan is saved
	partKilled  = "killed/"  // an apply of that edit was killed among its renames
)

const about = `Written by dotpack at commit fe36c8c; "go doc ./tests/released" says how.
Each file has one newline more than its content, and a name that ends in * is executable.
`

func skill(name, body string) string {
	return "---\nname: " + name + "\ndescription: A skill.\n---\n" + body + "\n"
}

type project struct {
	*testenv.Project
	t *testing.T
}

// newProject also makes the git source, whose commit is the same each time.
func newProject(t *testing.T, trees ...testenv.Tree) project {
	p := project{testenv.NewProject(t, testenv.Tree{exclude: "own-line\n"}), t}
	p.Env = []string{"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z"}
	testenv.Write(t, p.Home, testenv.Tree{
		".gitconfig":                  "[url \"file://" + p.Home + "/\"]\ninsteadOf = https://example.test/\n",
		"far.git/skills/far/SKILL.md": skill("far", "From afar."),
	})
	for _, args := range [][]string{{"init", "-q"}, {"add", "-A"}, {"commit", "-qm", "one"}, {"tag", "v1"}} {
		same(t, p.Exec("git", append([]string{"-C", filepath.Join(p.Home, "far.git")}, args...)...), testenv.Result{})
	}
	p.write(trees...)
	return p
}

func (p project) write(trees ...testenv.Tree) {
	for _, tree := range trees {
		testenv.Write(p.t, p.Dir, tree)
	}
}

func (p project) read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
	must(p.t, err)
	return string(data)
}

// files returns the project's files and git's exclusions.
func (p project) files() testenv.Tree {
	tree := testenv.Read(p.t, p.Dir, ".dotpack/local")
	tree[exclude] = p.read(exclude)
	return tree
}

// everything adds the local folder, but for its caches and the pid of a killed run.
func (p project) everything() testenv.Tree {
	tree := p.files()
	for name, content := range testenv.Read(p.t, filepath.Join(p.Dir, local)) {
		if !strings.HasPrefix(name, "stat-") && name != "holder" {
			tree[local+name] = content
		}
	}
	return tree
}

func archiveOf(output string) string { return filepath.Join("testdata", output+".txtar") }

// eachArchive gives test the parts of each archive, by name.
func eachArchive(t *testing.T, test func(t *testing.T, parts map[string]testenv.Tree)) {
	t.Parallel()
	for _, output := range []string{"commit", "ignore"} {
		t.Run(output, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(archiveOf(output))
			must(t, err)
			parts := map[string]testenv.Tree{partBefore: {}, partApplied: {}, partEdited: {}, partKilled: {}}
			for _, file := range archive.Files {
				part, name, _ := strings.Cut(file.Name, "/")
				parts[part+"/"][name] = strings.TrimSuffix(string(file.Data), "\n")
			}
			test(t, parts)
		})
	}
}

func TestRemake(t *testing.T) {
	if !*remake {
		t.Skip("runs only with -remake")
	}
	for _, output := range []string{"commit", "ignore"} {
		archive := &txtar.Archive{Comment: []byte(about)}
		add := func(part string, tree, base testenv.Tree) {
			for _, name := range slices.Sorted(maps.Keys(tree)) {
				if was, ok := base[name]; !ok || was != tree[name] {
					archive.Files = append(archive.Files, txtar.File{Name: part + name, Data: []byte(tree[name] + "\n")})
				}
			}
		}
		p := newProject(t, testenv.Tree{
			"dotpack.cue":                  "hosts: [\"claude-code\", \"codex\"]\noutput: \"" + output + "\"\n",
			"AGENTS.md":                    "# Project\n\nOur own words.\n",
			".gitignore":                   "*.log\n",
			".claude/settings.json":        "{\n  \"model\": \"own-model\"\n}\n",
			".claude/skills/mine/SKILL.md": skill("mine", "To be imported."),
		})
		p.Must(0, "import")
		p.write(testenv.Tree{
			".mcp.json":                     "{\n  \"mcpServers\": {\n    \"same\": {\"command\": \"same\"},\n    \"wiki\": {\"command\": \"old\"}\n  }\n}\n",
			".codex/config.toml":            "# own comment\nmodel = \"own-model\"\n",
			".claude/skills/notes/SKILL.md": "To be replaced.\n",
			"dotpack.cue": p.read("dotpack.cue") + `overlays: pack: source: "./pack"
overlays: far: {source: "https://example.test/far.git", ref: "v1"}
mcp: same: command: "same"
mcp: wiki: command: "wiki"
hooks: stop: {event: "Stop", command: "stop"}
`,
			"dotpack.local.cue":          "hooks: own: {event: \"SessionStart\", command: \"own\"}\n",
			"pack/skills/notes/SKILL.md": skill("notes", "First."),
			"pack/skills/notes/run.sh*":  "#!/bin/sh\n",
			"pack/memory/team.md":        "Remember this.\n",
			"pack/setup*":                "#!/bin/sh\n",
		})
		add(partBefore, p.files(), nil)
		p.Must(0, "apply", "--force", "--yes")
		applied := p.everything()
		add(partApplied, applied, nil)

		p.write(testenv.Tree{
			"pack/skills/notes/SKILL.md": skill("notes", "Second."),
			"dotpack.cue":                p.read("dotpack.cue") + "mcp: later: command: \"later\"\n",
		})
		p.Must(0, "plan", "--out", planFile)
		edited := p.everything()
		edited[planFile] = p.read(planFile)
		add(partEdited, edited, applied)

		p.Exec("strace", "-f", "-o", os.DevNull, "-P", filepath.Join(p.Dir, ".mcp.json"),
			"-e", "trace=renameat,renameat2", "-e", "inject=renameat,renameat2:signal=KILL", testenv.Binary(t), "apply")
		contains(t, p.read(local+"journal/run.json"), ".mcp.json")
		add(partKilled, p.everything(), edited)
		must(t, os.WriteFile(archiveOf(output), txtar.Format(archive), 0o644))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Fatalf("%q is missing from:\n%s", want, got)
		}
	}
}
