package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestNewGoesIntoTheOverlayThatIsMeant(t *testing.T) {
	t.Parallel()
	declares := func(entry string) tree { return tree{"dotpack.cue": hostsField("claude-code") + "overlays: " + entry} }
	const manifest = "name = \"kit\"\n"
	inPlace := declares(`here: {source: ".", inPlace: true, paths: agent: [".codex/agents", ".claude/agents"]}`)
	for name, c := range map[string]struct {
		files      tree
		args       string
		file, said string
	}{
		"no overlay":     {args: "skill a", file: "skills/a/SKILL.md"},
		"one below":      {files: tree{"kit/overlay.toml": manifest}, args: "rule go/a", file: "kit/rules/go/a.md"},
		"one around":     {files: tree{"k/overlay.cue": "", "k/x/y": ""}, args: "agent a -C k/x", file: "k/agents/a.md"},
		"a declared one": {files: declares(`k: source: "./p/kit"`), args: "memory a", file: "p/kit/memory/a.md"},
		"its paths": {
			files: declares(`k: {source: "./k", paths: skill: ["*/x", "p"]}`), args: "skill a", file: "k/p/a/SKILL.md",
		},
		"under .agents":   {files: tree{".agents/skills/b/SKILL.md": ""}, args: "skill a", file: ".agents/skills/a/SKILL.md"},
		"in place":        {files: inPlace, args: "agent a", file: ".claude/agents/a.md"},
		"a hook in place": {files: inPlace, args: "hook a", said: "`dotpack hook add`"},
		"two":             {files: tree{"a/overlay.toml": "", "b/overlay.toml": ""}, args: "skill a", said: "here: a, b"},
		"one of two": {
			files: tree{"a/overlay.toml": "", "b/overlay.toml": ""}, args: "command c --overlay b", file: "b/commands/c.md",
		},
		"one outside":  {files: declares(`k: source: "~/kit"`), args: "skill a", said: "there is no overlay here"},
		"no such":      {args: "skill a --overlay kit", said: "is neither a folder"},
		"a bad name":   {args: "skill My_Skill", said: "as in my-skill"},
		"a folder's":   {files: tree{"My_Kit/a": ""}, args: "overlay My_Kit", file: "My_Kit/overlay.toml"},
		"a new folder": {args: "overlay My_Kit", said: "as in my-kit"},
		"a way out":    {args: "rule ../../a", said: "not every host takes the name"},
		"a bad kind":   {args: "skil a", said: `did you mean "skill"`},
		"a taken file": {files: tree{"scripts/a.sh": "mine"}, args: "hook a", said: "scripts/a.sh: exists already"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, args := newProject(t, c.files), strings.Fields("new "+c.args)
			before := p.tree()
			if c.said != "" {
				p.says(1, c.said, args...)
				same(t, p.tree(), before)
				return
			}
			p.says(0, "Would write "+c.file, append(args, "--dry-run")...)
			same(t, p.tree(), before)
			same(t, decode[struct{ Writes []string }](t, p.Must(0, append(args, "--format", "json")...).Stdout).Writes,
				[]string{c.file})
			same(t, p.tree(c.file), before)
			same(t, p.has(c.file), true)
		})
	}
}

func TestNewOverlayPassesLint(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, kind := range strings.Fields("overlay skill agent rule command hook memory mcp-server") {
		p.Must(0, "new", kind, "my-"+kind)
	}
	p.says(0, "1 overlay with 7 resources", "lint", "my-overlay")
	p.Must(0, "lint", "my-overlay", "--hosts", "claude-code,codex")
	p.says(1, `not every host takes the name ""`, "new", "overlay", "")
}

func TestNewQuotesANameThatYAMLWouldMisread(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Must(0, "new", "skill", "404")
	contains(t, p.read("skills/404/SKILL.md"), `name: "404"`)
}

func TestNewHookBlocksOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	p := newProject(t)
	p.Must(0, "new", "hook", "guard")
	for command, code := range map[string]int{"git push": 0, "git push --force origin": 2} {
		hook := exec.Command(filepath.Join(p.Dir, "scripts/guard.sh"))
		hook.Stdin = strings.NewReader(`{"tool_input": {"command": "` + command + `"}}`)
		output, _ := hook.CombinedOutput()
		if hook.ProcessState.ExitCode() != code {
			t.Errorf("%s: exit code %d, want %d: %s", command, hook.ProcessState.ExitCode(), code, output)
		}
	}
}
