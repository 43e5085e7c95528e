package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var overlayNames = []string{"a", "b", "c", "d"}

// handWritten are host files that a project may have before its first apply.
var handWritten = map[string][]string{
	"AGENTS.md": {"# Ours\n\nRun make test.\n", "No final newline", "Windows\r\n"},
	"CLAUDE.md": {"For Claude.\n"},
	".mcp.json": {
		"{}", "{\n\t\"mcpServers\": {\n\t\t\"mine\": {\"command\": \"mine\"}\n\t}\n}\n", `{"mcpServers": {}}`,
	},
	".claude/settings.json": {
		`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`, "{\n  \"model\": \"opus\"\n}\n",
	},
	".codex/config.toml": {
		"# Ours\nmodel = \"x\"\n\n[mcp_servers.mine]\ncommand = \"mine\"\n\n[tui]\nnotifications = true\n", "model = \"x\"",
	},
	".gemini/settings.json": {
		"{\n  // ours\n  \"context\": {\"fileName\": \"NOTES.md\"}\n}\n", "{\n  \"theme\": \"dark\"\n}\n",
	},
	"opencode.jsonc":  {"{\n  \"theme\": \"dark\", // ours\n}\n"},
	".agents/kb/x.md": {"Mine.\n"},
}

// TestOrderHasNoEffect reaches one set of overlays at once, and by random steps of adding and removing.
func TestOrderHasNoEffect(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	home := testenv.Dir(t)
	rapid.Check(t, func(rt *rapid.T) {
		files, entries := drawProject(rt)
		direct, stepwise := inProcess{testenv.Dir(t), home}, inProcess{testenv.Dir(t), home}
		declare := func(c inProcess, names []string) {
			declaration := fourHosts
			for _, name := range names {
				declaration += entries[name]
			}
			testenv.Write(t, c.dir, tree{"dotpack.cue": declaration})
			_, err := c.apply()
			must(rt, err)
		}
		subset := rapid.SliceOfDistinct(rapid.SampledFrom(overlayNames), rapid.ID)
		testenv.Write(t, direct.dir, files)
		testenv.Write(t, stepwise.dir, files)
		for _, names := range rapid.SliceOfN(subset, 1, 4).Draw(rt, "steps") {
			declare(stepwise, names)
		}
		final := subset.Draw(rt, "final")
		declare(stepwise, final)
		declare(direct, slices.Sorted(slices.Values(final)))
		must(rt, stepwise.settled())
		same(rt, normalized(t, stepwise.dir), normalized(t, direct.dir))
		must(rt, stepwise.destroy())
		same(rt, testenv.Read(t, stepwise.dir, "dotpack.cue"), files)
	})
}

// drawProject returns a project's files, and the line that declares each overlay.
func drawProject(t *rapid.T) (tree, map[string]string) {
	contents, entries := tree{}, map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(handWritten)) {
		if rapid.Bool().Draw(t, path) {
			contents[path] = rapid.SampledFrom(handWritten[path]).Draw(t, "content")
		}
	}
	// No two priorities are equal, so that overlays may differ about a name.
	priorities := rapid.Permutation([]int{100, 400, 500, 600}).Draw(t, "priorities")
	for i, name := range overlayNames {
		manifest := fmt.Sprintf("priority = %d\nrouting = [\"- Work on %s\"]\n", priorities[i], name)
		if i > 0 && rapid.IntRange(0, 3).Draw(t, "requires") == 3 {
			manifest += fmt.Sprintf("requires = [%q]\n", overlayNames[i-1])
		}
		contents["packs/"+name+"/overlay.toml"] = manifest
		for _, item := range []string{"x", name} {
			// Equal texts make overlays agree about a resource, and their own names make them differ.
			files := resourceFiles(item, rapid.SampledFrom([]string{"same", name}).Draw(t, "text"))
			for _, path := range slices.Sorted(maps.Keys(files)) {
				if rapid.Bool().Draw(t, name+" has "+path) {
					contents["packs/"+name+"/"+path] = files[path]
				}
			}
		}
		choices := []string{"", `files: "flat"`, `files: "none"`, `hosts: ["codex", "gemini-cli"]`}
		options := rapid.SampledFrom(choices).Draw(t, "options")
		entries[name] = fmt.Sprintf("overlays: %s: {source: \"./packs/%s\", %s}\n", name, name, options)
	}
	return contents, entries
}

func resourceFiles(name, text string) map[string]string {
	document := "---\nname: " + name + "\ndescription: " + text + "\n---\nFrom " + text + ".\n"
	guard := fmt.Sprintf(`{"event": "PreToolUse", "matcher": "Bash", "command": "guard %s"}`, text)
	return map[string]string{
		"skills/" + name + "/SKILL.md":       document,
		"agents/" + name + ".md":             document,
		"commands/" + name + ".md":           "Command " + text + ".\n",
		"rules/" + name + ".md":              "Rule " + text + ".\n",
		"rules/" + name + "-go.md":           "---\nglobs: **/*.go\n---\nScoped " + text + ".\n",
		"memory/" + name + ".md":             "Memory " + text + ".\n",
		"mcp-servers/" + name + ".mcp.json":  fmt.Sprintf(`{%q: {"command": "mcp-%s"}}`, name, text),
		"hooks/" + name + ".hook.json":       fmt.Sprintf(`{"event": "Stop", "command": "stop %s %s"}`, name, text),
		"hooks/" + name + "-guard.hook.json": guard,
		"kb/" + name + ".md":                 "Plain " + text + ".\n",
	}
}

// normalized reads a project with Codex's hooks sorted. Its approvals go by position, so new hooks go last.
func normalized(t *testing.T, dir string) tree {
	const hooksFile = ".codex/hooks.json"
	files := testenv.Read(t, dir, "dotpack.cue")
	if _, exists := files[hooksFile]; exists {
		file := decode[struct{ Hooks map[string][]json.RawMessage }](t, files[hooksFile])
		var hooks []string
		for event, groups := range file.Hooks {
			for _, group := range groups {
				hooks = append(hooks, event+string(group))
			}
		}
		slices.Sort(hooks)
		files[hooksFile] = strings.Join(hooks, "\n")
	}
	return files
}

// Two resources that are the same hook share one element, whose place must follow those that are left.
func TestOrderOfASharedHook(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const rest = fourHosts +
		`hooks: m: {event: "Stop", command: "other"}, hooks: z: {event: "Stop", command: "same"}` + "\n"
	const all = rest + `hooks: a: {event: "Stop", command: "same"}` + "\n"
	reach := func(declarations ...string) tree {
		c := inProcess{testenv.Dir(t), testenv.Dir(t)}
		for _, declaration := range declarations {
			testenv.Write(t, c.dir, tree{"dotpack.cue": declaration})
			_, err := c.apply()
			must(t, err)
		}
		return normalized(t, c.dir)
	}
	same(t, reach(all, rest), reach(rest))
	same(t, reach(rest, all), reach(all))
}
