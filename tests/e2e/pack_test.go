package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/state"
)

// withPack returns a project that declares the overlay ./pack for two hosts, with output "commit" or "ignore".
func withPack(t *testing.T, output string, trees ...tree) project {
	t.Helper()
	return newProject(t, tree{"dotpack.cue": packDeclaration(output), "pack/README.md": "A pack.\n"}, merged(trees...))
}

// eachOutput runs a test in parallel for each value of the declaration's field "output".
func eachOutput(t *testing.T, test func(t *testing.T, output string)) {
	t.Parallel()
	for _, output := range outputs {
		t.Run(output, func(t *testing.T) {
			t.Parallel()
			test(t, output)
		})
	}
}

var (
	outputs     = []string{"commit", "ignore"}
	sourceKinds = []string{"skill", "agent", "rule", "scoped-rule", "command", "memory", "mcp-server", "hook"}
)

func packDeclaration(output string, more ...string) string {
	return fmt.Sprintf("hosts: [\"claude-code\", \"codex\"]\noutput: %q\noverlays: main: source: \"./pack\"\n%s", output,
		strings.Join(more, ""))
}

// sourceOf returns the source of a resource. Whatever is installed from it holds NAME-VERSION.
func sourceOf(kind, name, version string) (path, content string) {
	mark := name + "-" + version
	switch kind {
	case "skill":
		return "pack/skills/" + name + "/SKILL.md", "---\nname: " + name + "\ndescription: A skill.\n---\n" + mark +
			"\n"
	case "agent":
		return "pack/agents/" + name + ".md", "---\nname: " + name + "\ndescription: An agent.\n---\n" + mark + "\n"
	case "rule":
		return "pack/rules/" + name + ".md", "- **Rule** " + mark + "\n"
	case "scoped-rule":
		return "pack/rules/in-" + name + ".md", "---\nglobs: [\"" + mark + "/**\"]\n---\nScoped " + mark + "\n"
	case "command":
		return "pack/commands/do-" + name + ".md", "---\ndescription: A command.\n---\n" + mark + "\n"
	case "memory":
		return "pack/memory/" + name + ".md", "Remember " + mark + ".\n"
	case "mcp-server":
		return "pack/mcp-servers/" + name + ".mcp.json", `{"mcpServers": {"` + name + `": {"command": "` + mark +
			`", "args": ["--stdio"]}}}` + "\n"
	}
	return "pack/hooks/" + name + ".hook.json",
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "` + mark +
			`"}]}]}}` + "\n"
}

// everyKind returns one resource of each kind for each name.
func everyKind(version string, names ...string) tree {
	files := tree{}
	for _, name := range names {
		for _, kind := range sourceKinds {
			path, content := sourceOf(kind, name, version)
			files[path] = content
		}
	}
	return files
}

func oneResource(kind, name, version string) tree {
	path, content := sourceOf(kind, name, version)
	return tree{path: content}
}

func installedSkill(name string) string { return ".claude/skills/" + name + "/SKILL.md" }

// ownFiles are the user's, in places that dotpack shares.
func ownFiles() tree {
	return tree{
		"AGENTS.md":             "# Project\n\nOur own words.\n",
		".gitignore":            "*.log\n",
		".mcp.json":             "{\n  \"mcpServers\": {\n    \"own\": {\"command\": \"own-server\"}\n  }\n}\n",
		".codex/config.toml":    "# own comment\nmodel = \"own-model\"\n",
		".claude/settings.json": "{\n  \"model\": \"own-model\"\n}\n",
	}
}

// applyAndCommit writes files, applies and commits.
func (r project) applyAndCommit(trees ...tree) {
	r.t.Helper()
	r.write(trees...)
	r.Must(0, "apply")
	r.commit()
}

// wantSettled requires that neither git nor dotpack has anything to report.
func (r project) wantSettled() {
	r.t.Helper()
	same(r.t, r.git("status", "--porcelain"), "")
	r.Must(0, "plan", "--detailed-exitcode")
	r.Must(0, "check", "--staged")
}

func numberedNames(from, to int) (all []string) {
	for i := from; i < to; i++ {
		all = append(all, fmt.Sprint("n", i))
	}
	return all
}

func (r project) historyCommands() (commands []string) {
	r.t.Helper()
	var result struct{ Runs []struct{ Command string } }
	must(r.t, json.Unmarshal([]byte(r.Must(0, "history", "--format", "json").Stdout), &result))
	for _, run := range result.Runs {
		commands = append(commands, run.Command)
	}
	return commands
}

func (r project) withHooks(flags ...string) project {
	r.t.Helper()
	r.Must(0, append([]string{"git-hooks", "install"}, flags...)...)
	r.Must(0, "apply")
	return r
}

// remote returns another repository, which holds one skill.
func (r project) remote(name string) project {
	r.git("init", "-q", "../"+name)
	remote := r.at("../" + name)
	remote.write(oneResource("skill", name, "v1"))
	remote.commit()
	return remote
}

func (r project) declared(name string) string {
	return "overlays: " + name + `: {source: "file://` + r.Dir + `", dir: "pack"}` + "\n"
}

func (r project) holdLock() *reconcile.Session {
	session, err := reconcile.Lock(context.Background(), state.Root{Dir: r.Dir}, "a test", nil)
	must(r.t, err)
	r.t.Cleanup(func() { session.Close() })
	return session
}
