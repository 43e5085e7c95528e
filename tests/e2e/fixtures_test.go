package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

type tree = testenv.Tree

const (
	userScope   = "--scope=user"
	localFolder = ".dotpack/local"
	journal     = localFolder + "/journal"
	mainOverlay = ".agents/overlays/main/"
	planFile    = "../next.plan"

	twoHosts      = `hosts: ["claude-code", "codex"]` + "\n"
	fourHosts     = `hosts: ["claude-code", "codex", "gemini-cli", "opencode"]` + "\n"
	claudeOverlay = "hosts: [\"claude-code\"]\noverlays: o: source: \"./o\"\n"
)

// hostsField returns the line of a declaration that names the hosts.
func hostsField(hosts ...string) string {
	return `hosts: ["` + strings.Join(hosts, `", "`) + `"]` + "\n"
}

// everyHost returns the names of the built-in hosts, without umbrellas.
func everyHost() []string { return adapters.Default().Expand(adapters.Default().Names()) }

// onEveryHost declares the overlay ./pack for all hosts.
func onEveryHost() string {
	return hostsField(everyHost()...) + "lossy: \"allow\"\noverlays: pack: source: \"./pack\"\n"
}

// merged joins trees, of which the later wins.
func merged(trees ...tree) tree {
	all := tree{}
	for _, files := range trees {
		maps.Copy(all, files)
	}
	return all
}

// numbered repeats a format with each number below count.
func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

const (
	stopHook  = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bell"}]}]}}`
	lintSkill = "---\nname: lint\ndescription: Lints.\n---\nLint.\n"
)

func skillWithBody(name, body string) string {
	return "---\nname: " + name + "\ndescription: About " + name + ".\n---\n" + body + "\n"
}

// gitSource commits files to a new repository, and returns its URL and the commit.
func gitSource(t *testing.T, files tree) (url, commit string) {
	t.Helper()
	dir := testenv.DirWith(t, files)
	return "file://" + filepath.ToSlash(dir), testenv.Commit(t, dir)
}

const localOverlay = twoHosts + "overlays: o: source: \"./o\"\n"

const inlineEntries = `overlays: main: source: "./main"
mcp: db: command: "db-mcp"
mcp: wiki: {command: "wiki-mcp", env: WIKI_TOKEN: "${WIKI_TOKEN}"}
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "guard --strict"}
`

func namedSkill(name string) string {
	return "---\nname: " + name + "\ndescription: Does " + name + ".\n---\nDo it.\n"
}

// declaring returns a declaration under dir with one resource of each kind. Without hosts it is for all.
func declaring(dir string, hosts ...string) tree {
	if len(hosts) == 0 {
		hosts = adapters.Default().Names()
	}
	return tree{
		dir + "dotpack.cue":               hostsField(hosts...) + inlineEntries,
		dir + "main/skills/lint/SKILL.md": namedSkill("lint"),
		dir + "main/agents/scout.md":      "---\nname: scout\ndescription: Looks.\n---\nLook around the code.\n",
		dir + "main/rules/go.md":          "---\npaths: [\"*.go\"]\n---\nRun gofmt.\n",
		dir + "main/commands/ship.md":     "---\ndescription: Ships.\n---\nShip it.\n",
		dir + "main/memory/style.md":      "Use tabs.\n",
	}
}

// atHome returns an empty project whose home holds the trees.
func atHome(t *testing.T, trees ...tree) project {
	t.Helper()
	p := newProject(t)
	p.home().write(merged(trees...))
	return p
}

// snapshot returns a tree without what a run keeps for itself.
func snapshot(t *testing.T, dir string) tree {
	t.Helper()
	files := testenv.Read(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return strings.Contains(name, ".dotpack/local") || name == ".dotpack/"
	})
	return files
}

// hostFilesHolding returns the files outside the sources and the ledger whose text has word.
func hostFilesHolding(files tree, word string) []string {
	var names []string
	for name, content := range files {
		if strings.Contains(content, word) && !strings.Contains(name, "dotpack.") && !strings.Contains(name, ".dotpack/") &&
			!strings.Contains(name, "main/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
