package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var packFormats = []string{"claude-plugin", "gemini-extension", "agent-plugin"}

// kitToPack has each kind, and files that its resources refer to.
func kitToPack() testenv.Tree {
	return testenv.Tree{
		"kit/overlay.toml": "name = \"kit\"\nversion = \"1.2.0\"\ndescription = 'Says \"hi\"'\n",
		"kit/skills/review/SKILL.md": "---\nname: review\ndescription: Reviews\n---\n" +
			"Run ${AGENTS_OVERLAY_DIR}/scripts/guard.sh, and read [more](more.md).\n",
		"kit/skills/review/more.md": "See ${AGENTS_OVERLAY_DIR}/scripts/guard.sh\n",
		"kit/agents/reader.md":      "---\nname: reader\ndescription: Reads\ntools: Read, mcp__wiki__find\n---\nRead.\n",
		"kit/commands/git/ship.md": "---\ndescription: Ships\n---\n" +
			"Ship $ARGUMENTS by ${AGENTS_OVERLAY_DIR}/scripts/guard.sh\n",
		"kit/rules/tabs.md":             "Use tabs.\n",
		"kit/rules/go.md":               "---\npaths: [\"*.go\"]\n---\nUse gofmt.\n",
		"kit/memory/team.md":            "We are the team.\n",
		"kit/mcp-servers/wiki.mcp.json": `{"type": "http", "url": "https://wiki.example/mcp"}`,
		"kit/hooks/guard.hook.json": `{"hooks": {
			"PreToolUse": [{"matcher": "mcp__wiki__drop", "command": "${AGENTS_OVERLAY_DIR}/scripts/guard.sh"}],
			"Stop": [{"command": "echo done"}]}}`,
		"kit/scripts/guard.sh*": "#!/bin/sh\nexit 2\n",
	}
}

type packed struct {
	Resources []string
	Losses    []struct {
		Resource, What string
		Omitted, Guard bool
	}
}

func packAs(t *testing.T, project *testenv.Project, format string, args ...string) (result packed) {
	t.Helper()
	printed := project.Must(0, append([]string{"pack", "kit", "--as", format, "--format", "json"}, args...)...).Stdout
	if err := json.Unmarshal([]byte(printed), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAPackReadsBackAsItsOverlayLessTheLosses(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	// applied returns the ids of the resources that a folder gives, and the files that Claude Code then has.
	applied := func(t *testing.T, source testenv.Tree) (ids []string, files testenv.Tree) {
		t.Helper()
		project := testenv.NewProject(t, testenv.Tree{
			"dotpack.cue": "hosts: [\"claude-code\"]\noverlays: kit: source: \"./kit\"\n",
		})
		testenv.Write(t, filepath.Join(project.Dir, "kit"), source)
		var result struct{ Changes []struct{ Resource string } }
		if err := json.Unmarshal([]byte(project.Must(0, "apply", "--format", "json").Stdout), &result); err != nil {
			t.Fatal(err)
		}
		for _, change := range result.Changes {
			if kind, _, _ := strings.Cut(change.Resource, "/"); !slices.Contains([]string{"file", "host", "block"}, kind) {
				ids = append(ids, change.Resource)
			}
		}
		slices.Sort(ids)
		return slices.Compact(ids), testenv.Read(t, project.Dir)
	}
	author := testenv.NewProject(t, kitToPack())
	all, original := applied(t, testenv.Read(t, filepath.Join(author.Dir, "kit")))
	for format, count := range map[string]int{"claude-plugin": 5, "gemini-extension": 6, "agent-plugin": 2} {
		want := slices.Clone(all)
		for _, loss := range packAs(t, author, format, "--out", format).Losses {
			isMerged := strings.Contains(loss.What, "all context is one file")
			want = slices.DeleteFunc(want, func(id string) bool { return (loss.Omitted || isMerged) && id == loss.Resource })
			if isMerged {
				want = append(want, "memory/kit")
			}
		}
		slices.Sort(want)
		want = slices.Compact(want)
		author.Must(0, "lint", format)
		got, files := applied(t, testenv.Read(t, filepath.Join(author.Dir, format)))
		if !slices.Equal(got, want) || len(got) != count {
			t.Errorf("%s gives %q, want the %d of %q", format, got, count, want)
		}
		if files[".mcp.json"] != original[".mcp.json"] {
			t.Errorf("%s gives the server as %s", format, files[".mcp.json"])
		}
		if format == "agent-plugin" {
			continue
		}
		for _, name := range []string{"agents/reader.md", "commands/git/ship.md", "skills/review/SKILL.md"} {
			if name = ".claude/" + name; files[name] != original[name] || files[name] == "" {
				t.Errorf("%s gives %s as\n%s\nwant\n%s", format, name, files[name], original[name])
			}
		}
		if hooks := files[".claude/settings.json"]; strings.Count(hooks, `"matcher": "mcp__wiki__drop"`) != 1 {
			t.Errorf("%s gives the hooks as %s", format, hooks)
		}
	}
}

func TestAPackHasTheSameBytesFromAnyCheckout(t *testing.T) {
	t.Parallel()
	withCRLF := testenv.Tree{}
	for name, content := range kitToPack() {
		withCRLF[strings.Replace(name, "kit/", "other name/", 1)] = strings.ReplaceAll(content, "\n", "\r\n")
	}
	one, other := testenv.NewProject(t, kitToPack()), testenv.NewProject(t, withCRLF)
	for _, format := range packFormats {
		packAs(t, one, format, "--out", format)
		// Each run also finds the packs of those before it inside the overlay.
		other.Must(0, "-C", "other name", "pack", "--as", format, "--out", "out/"+format)
		want := testenv.Read(t, filepath.Join(one.Dir, format))
		got := testenv.Read(t, filepath.Join(other.Dir, "other name/out", format))
		if !maps.Equal(got, want) || len(want) < 5 {
			t.Errorf("%s: got %q\nwant %q", format, got, want)
		}
	}
}

func TestAPacksFilesReachEachOther(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	project := testenv.NewProject(t, kitToPack())
	for format, root := range map[string]string{
		"claude-plugin": "${CLAUDE_PLUGIN_ROOT}", "gemini-extension": "${extensionPath}", "agent-plugin": "../..",
	} {
		packAs(t, project, format, "--out", format)
		files := testenv.Read(t, filepath.Join(project.Dir, format))
		if skill := files["skills/review/SKILL.md"]; !strings.Contains(skill, "Run "+root+"/scripts/guard.sh,") {
			t.Errorf("%s: %s", format, skill)
		}
		linked := strings.TrimSpace(strings.TrimPrefix(files["skills/review/more.md"], "See "))
		info, err := os.Stat(filepath.Join(project.Dir, format, "skills/review", linked))
		if err != nil || info.Mode()&0o100 == 0 {
			t.Errorf("%s: %s is no program: %v", format, linked, err)
		}
	}
}

func TestAPackLeavesOutWhatWouldWidenRightsAndNamesLostGuards(t *testing.T) {
	t.Parallel()
	project := testenv.NewProject(t, testenv.Tree{
		"kit/agents/planner.md":    "---\ndescription: Plans\npermissionMode: plan\n---\nPlan.\n",
		"kit/agents/editor.md":     "---\ndescription: Edits\npermissionMode: acceptEdits\n---\nEdit.\n",
		"kit/hooks/push.hook.json": `{"event": "PreToolUse", "if": "Bash(git push *)", "command": "exit 2"}`,
		"kit/hooks/bash.hook.json": `{"event": "PreToolUse", "bridge": "off", "command": "sh ${AGENTS_OVERLAY_DIR}/bash.sh"}`,
		"kit/hooks/note.hook.json": `{"event": "SessionStart", "command": "cat ${AGENTS_OVERLAY_DIR}/agents/planner.md"}`,
		"kit/bash.sh":              "grep -q mcp__keyed__drop && exit 2\n",
		"kit/overlay.toml":         "name = \"kit\"\nrequires = [\"base\"]\n",
		"kit/setup":                "exit 1\n",
		"kit/overlay.cue": `mcp: db: {command: "db", tools: deny: ["drop"]}
			mcp: keyed: {command: "keyed", env: KEY: "${KEY}"}
			mcp: open: url: "http://wiki.example/mcp"
			permissions: deny: ["Bash(rm *)"]
			locked: ["hook/push"]`,
	})
	for format, want := range map[string]string{
		"claude-plugin": "agent/editor agent/planner- hook/bash! hook/note mcp-server/db- " +
			"overlay/kit overlay/kit! permission/kit-!",
		"gemini-extension": "agent/editor agent/planner- hook/bash! hook/note hook/push-! " +
			"overlay/kit overlay/kit! permission/kit-!",
		"agent-plugin": "agent/editor- agent/planner- hook/bash-! hook/note- hook/push-! " +
			"mcp-server/db- mcp-server/keyed- mcp-server/open- overlay/kit overlay/kit! permission/kit-!",
	} {
		var got []string // with - for what is left out, and ! for a guard
		for _, loss := range packAs(t, project, format, "--out", format).Losses {
			got = append(got, loss.Resource+map[bool]string{true: "-"}[loss.Omitted]+map[bool]string{true: "!"}[loss.Guard])
		}
		if slices.Sort(got); strings.Join(slices.Compact(got), " ") != want {
			t.Errorf("%s loses %q\nwant %s", format, got, want)
		}
		files := testenv.Read(t, filepath.Join(project.Dir, format))
		if files["agents/planner.md"]+files["overlay.cue"]+files["setup"] != "" {
			t.Errorf("%s has a file that was left out: %q", format, slices.Collect(maps.Keys(files)))
		}
	}
}

func TestPackRefusesHiddenTextUnlessItIsAccepted(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"commands/ship.md", "skills/review/more.md", "scripts/guard.sh"} {
		project := testenv.NewProject(t, kitToPack())
		testenv.Write(t, project.Dir, testenv.Tree{"kit/" + file: "Hi \U000E0072\U000E0075\U000E006E\n"})
		said := project.Must(1, "pack", "kit", "--as", "claude-plugin").Stderr
		if strings.Count(said, "--accept "+file) != 1 {
			t.Errorf("%s: %s", file, said)
		}
		if _, err := os.Stat(filepath.Join(project.Dir, "dist")); err == nil {
			t.Errorf("%s: it was packed", file)
		}
		packAs(t, project, "claude-plugin", "--accept", file)
	}
}

func TestAPackScopesOnlyTheToolsOfServersThatItHas(t *testing.T) {
	t.Parallel()
	project := testenv.NewProject(t, testenv.Tree{
		"kit/overlay.cue": `mcp: db: {command: "db", tools: deny: ["drop"]}
			mcp: wiki: command: "wiki"
			hooks: guard: {event: "PreToolUse", matcher: "mcp__db__edit|mcp__wiki__edit", command: "exit 2"}`,
	})
	packAs(t, project, "claude-plugin")
	hooks := testenv.Read(t, project.Dir)["dist/hooks/hooks.json"]
	if !strings.Contains(hooks, `"mcp__db__edit|mcp__plugin_kit_wiki__edit"`) {
		t.Error(hooks)
	}
}
