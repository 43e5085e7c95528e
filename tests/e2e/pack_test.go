package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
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

var outputs = []string{"commit", "ignore"}

func packDeclaration(output string, more ...string) string {
	return twoHosts + fmt.Sprintf("output: %q\noverlays: main: source: \"./pack\"\n", output) + strings.Join(more, "")
}

// sample is a source in ./pack. NAME becomes the resource's name, and MARK its name and version, such as "a-v1".
type sample struct{ kind, path, content string }

var samples = []sample{
	{"skill", "skills/NAME/SKILL.md", "---\nname: NAME\ndescription: A skill.\n---\nMARK"},
	{"agent", "agents/NAME.md", "---\nname: NAME\ndescription: An agent.\n---\nMARK"},
	{"rule", "rules/NAME.md", "- **Rule** MARK"},
	{"scoped-rule", "rules/in-NAME.md", "---\nglobs: [\"MARK/**\"]\n---\nScoped MARK"},
	{"command", "commands/do-NAME.md", "---\ndescription: A command.\n---\nMARK"},
	{"memory", "memory/NAME.md", "Remember MARK."},
	{"mcp-server", "mcp-servers/NAME.mcp.json", `{"mcpServers": {"NAME": {"command": "MARK", "args": ["--stdio"]}}}`},
	{
		"hook", "hooks/NAME.hook.json",
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "MARK"}]}]}}`,
	},
}

// sourceOf returns the source of a resource. Whatever is installed from it holds its name and version.
func sourceOf(kind, name, version string) (path, content string) {
	found := samples[slices.IndexFunc(samples, func(s sample) bool { return s.kind == kind })]
	fill := strings.NewReplacer("NAME", name, "MARK", name+"-"+version).Replace
	return "pack/" + fill(found.path), fill(found.content) + "\n"
}

func oneResource(kind, name, version string) tree {
	path, content := sourceOf(kind, name, version)
	return tree{path: content}
}

// everyKind returns one resource of each kind for each name.
func everyKind(version string, names ...string) tree {
	files := tree{}
	for _, name := range names {
		for _, s := range samples {
			maps.Copy(files, oneResource(s.kind, name, version))
		}
	}
	return files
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
func (p project) applyAndCommit(trees ...tree) {
	p.t.Helper()
	p.write(trees...)
	p.Must(0, "apply")
	p.commit()
}

// wantSettled requires that neither git nor dotpack has anything to report.
func (p project) wantSettled() {
	p.t.Helper()
	same(p.t, p.git("status", "--porcelain"), "")
	p.Must(0, "plan", "--detailed-exitcode")
	p.Must(0, "check", "--staged")
}

func numberedNames(from, to int) (all []string) {
	for i := from; i < to; i++ {
		all = append(all, fmt.Sprint("n", i))
	}
	return all
}

func (p project) historyCommands() (commands []string) {
	p.t.Helper()
	var result struct{ Runs []struct{ Command string } }
	must(p.t, json.Unmarshal([]byte(p.Must(0, "history", "--format", "json").Stdout), &result))
	for _, run := range result.Runs {
		commands = append(commands, run.Command)
	}
	return commands
}

// withHooks installs the git hooks, and applies.
func (p project) withHooks(flags ...string) project {
	p.t.Helper()
	p.Must(0, append([]string{"git-hooks", "install"}, flags...)...)
	p.Must(0, "apply")
	return p
}

// remote returns another repository, which holds one skill.
func (p project) remote(name string) project {
	p.git("init", "-q", "../"+name)
	remote := p.at("../" + name)
	remote.write(oneResource("skill", name, "v1"))
	remote.commit()
	return remote
}

// declared returns the line that declares this repository's ./pack as a git overlay.
func (p project) declared(name string) string {
	return "overlays: " + name + `: {source: "file://` + p.Dir + `", dir: "pack"}` + "\n"
}

// holdLock takes the lock as another run would.
func (p project) holdLock() *reconcile.Session {
	session, err := reconcile.Lock(context.Background(), state.Root{Dir: p.Dir}, "a test", nil)
	must(p.t, err)
	p.t.Cleanup(func() { session.Close() })
	return session
}
