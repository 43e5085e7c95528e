package core_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var overlayNames = []string{"a", "b", "c", "d"}

// handWritten are host files that a project may have before its first apply.
var handWritten = map[string][]string{
	"AGENTS.md":             {"# Ours\n\nRun make test.\n", "No final newline", "Windows\r\n"},
	"CLAUDE.md":             {"For Claude.\n"},
	".mcp.json":             {"{}", "{\n\t\"mcpServers\": {\n\t\t\"mine\": {\"command\": \"mine\"}\n\t}\n}\n", `{"mcpServers": {}}`},
	".claude/settings.json": {`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`, "{\n  \"model\": \"opus\"\n}\n"},
	".codex/config.toml":    {"# Ours\nmodel = \"x\"\n\n[mcp_servers.mine]\ncommand = \"mine\"\n\n[tui]\nnotifications = true\n", "model = \"x\""},
	".gemini/settings.json": {"{\n  // ours\n  \"context\": {\"fileName\": \"NOTES.md\"}\n}\n", "{\n  \"theme\": \"dark\"\n}\n"},
	"opencode.jsonc":        {"{\n  \"theme\": \"dark\", // ours\n}\n"},
	".agents/kb/x.md":       {"Mine.\n"},
}

// TestOrderHasNoEffect reaches one set of overlays at once, and by a random road of adding and removing.
func TestOrderHasNoEffect(t *testing.T) {
	t.Parallel()
	home := testenv.Dir(t)
	rapid.Check(t, func(rt *rapid.T) {
		tree, entries := drawWorld(rt)
		direct, winding := checkout{testenv.Dir(t), home}, checkout{testenv.Dir(t), home}
		declare := func(c checkout, names []string) {
			declaration := mainHosts
			for _, name := range names {
				declaration += entries[name]
			}
			testenv.Write(t, c.dir, testenv.Tree{"dotpack.cue": declaration})
			_, err := c.apply()
			must(rt, err)
		}
		subset := rapid.SliceOfDistinct(rapid.SampledFrom(overlayNames), rapid.ID)
		testenv.Write(t, direct.dir, tree)
		testenv.Write(t, winding.dir, tree)
		for _, names := range rapid.SliceOfN(subset, 1, 4).Draw(rt, "road") {
			declare(winding, names)
		}
		final := subset.Draw(rt, "final")
		declare(winding, final)
		declare(direct, slices.Sorted(slices.Values(final)))
		must(rt, winding.settled())
		sameTree(rt, "by the winding road", normalized(t, direct.dir), normalized(t, winding.dir))
		must(rt, winding.destroy())
		sameTree(rt, "after destroy", tree, testenv.Read(t, winding.dir, "dotpack.cue"))
	})
}

// TestMain keeps the property test short and repeatable. To search further, pass -rapid.checks=500 -rapid.seed=0.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.checks", "20"), flag.Set("rapid.seed", "1")); err != nil {
		panic(err)
	}
	m.Run()
}

// drawWorld returns a project's files, and the line that declares each overlay.
func drawWorld(t *rapid.T) (testenv.Tree, map[string]string) {
	tree, entries := testenv.Tree{}, map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(handWritten)) {
		if rapid.Bool().Draw(t, path) {
			tree[path] = rapid.SampledFrom(handWritten[path]).Draw(t, "content")
		}
	}
	// No two priorities are equal, so that overlays may differ about a name.
	priorities := rapid.Permutation([]int{100, 400, 500, 600}).Draw(t, "priorities")
	for i, name := range overlayNames {
		manifest := fmt.Sprintf("priority = %d\nrouting = [\"- Work on %s\"]\n", priorities[i], name)
		if i > 0 && rapid.IntRange(0, 3).Draw(t, "requires") == 3 {
			manifest += fmt.Sprintf("requires = [%q]\n", overlayNames[i-1])
		}
		tree["packs/"+name+"/overlay.toml"] = manifest
		for _, item := range []string{"x", name} {
			// Equal texts make overlays agree about a resource, and their own names make them differ.
			files := resourceFiles(item, rapid.SampledFrom([]string{"same", name}).Draw(t, "text"))
			for _, path := range slices.Sorted(maps.Keys(files)) {
				if rapid.Bool().Draw(t, name+" has "+path) {
					tree["packs/"+name+"/"+path] = files[path]
				}
			}
		}
		options := rapid.SampledFrom([]string{"", `files: "flat"`, `files: "none"`, `hosts: ["codex", "gemini-cli"]`}).Draw(t, "options")
		entries[name] = fmt.Sprintf("overlays: %s: {source: \"./packs/%s\", %s}\n", name, name, options)
	}
	return tree, entries
}

func resourceFiles(name, text string) map[string]string {
	document := "---\nname: " + name + "\ndescription: " + text + "\n---\nFrom " + text + ".\n"
	return map[string]string{
		"skills/" + name + "/SKILL.md":       document,
		"agents/" + name + ".md":             document,
		"commands/" + name + ".md":           "Command " + text + ".\n",
		"rules/" + name + ".md":              "Rule " + text + ".\n",
		"rules/" + name + "-go.md":           "---\nglobs: **/*.go\n---\nScoped " + text + ".\n",
		"memory/" + name + ".md":             "Memory " + text + ".\n",
		"mcp-servers/" + name + ".mcp.json":  fmt.Sprintf(`{%q: {"command": "mcp-%s"}}`, name, text),
		"hooks/" + name + ".hook.json":       fmt.Sprintf(`{"event": "Stop", "command": "stop %s %s"}`, name, text),
		"hooks/" + name + "-guard.hook.json": fmt.Sprintf(`{"event": "PreToolUse", "matcher": "Bash", "command": "guard %s"}`, text),
		"kb/" + name + ".md":                 "Plain " + text + ".\n",
	}
}

// normalized reads a project with Codex's hooks as a set: its approvals go by position, so that list only grows at its end.
func normalized(t *testing.T, dir string) testenv.Tree {
	const hooksFile = ".codex/hooks.json"
	tree := testenv.Read(t, dir, "dotpack.cue")
	if _, exists := tree[hooksFile]; exists {
		var file struct{ Hooks map[string][]json.RawMessage }
		must(t, json.Unmarshal([]byte(read(t, filepath.Join(dir, hooksFile))), &file))
		var hooks []string
		for event, groups := range file.Hooks {
			for _, group := range groups {
				hooks = append(hooks, event+string(group))
			}
		}
		slices.Sort(hooks)
		tree[hooksFile] = strings.Join(hooks, "\n")
	}
	return tree
}

// Two resources that are the same hook share one element, whose place must follow those that are left.
func TestOrderOfASharedHook(t *testing.T) {
	t.Parallel()
	const rest = mainHosts + `hooks: m: {event: "Stop", command: "other"}, hooks: z: {event: "Stop", command: "same"}` + "\n"
	const all = rest + `hooks: a: {event: "Stop", command: "same"}` + "\n"
	reach := func(declarations ...string) testenv.Tree {
		c := checkout{testenv.Dir(t), testenv.Dir(t)}
		for _, declaration := range declarations {
			testenv.Write(t, c.dir, testenv.Tree{"dotpack.cue": declaration})
			_, err := c.apply()
			must(t, err)
		}
		return normalized(t, c.dir)
	}
	sameTree(t, "after removing one", reach(rest), reach(all, rest))
	sameTree(t, "after adding one", reach(all), reach(rest, all))
}
