package e2e

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

// ownForms is [threeHostsFiles] with copies that differ from our rendering in every form.
func ownForms() tree {
	files := threeHostsFiles()
	maps.Copy(files, tree{
		".agents/skills/bare/SKILL.md": "---\ndescription: Has no name\nallowed-tools: Read\n---\nOnly read.\n",
		".claude/commands/run.md": "---\ndescription:  'Runs'\n---\n" +
			"Run ${CLAUDE_PLUGIN_ROOT}/a and ${AGENTS_OVERLAY_DIR}/b.\n",
		".github/hooks/plugin.json": `{"hooks":{"SessionEnd":[{"type":"command","command":"node ` +
			`${extensionPath}/end.js"}]}}`,
		".github/hooks/audit.json": `{"version":1,"hooks":{"SessionStart":[{"type":"command","command":"./audit.sh || ` +
			`exit 2"}]}}`,
		".claude/settings.json": `{"hooks": {"PreToolUse": [{"matcher": "Bash",
			"hooks": [{"type": "command", "command": "./guard.sh", "timeout": 5}]}],
			"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "./done.sh || exit 2"}]}]}}`,
	})
	return files
}

func claimsOf(t *testing.T, p project, name string) state.Record {
	t.Helper()
	record, err := state.DecodeRecord(name, []byte(p.read(name)), false)
	must(t, err)
	return record
}

func ledgerOf(t *testing.T, p project) tree {
	t.Helper()
	files := p.tree()
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasPrefix(name, ".dotpack/ledger/") })
	return files
}

// A forger imports an edited copy elsewhere, which gives its hash, and records it as equal to the real rendering.
func TestImportedCopyMustMeanItsSource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	honest := newProject(t, ownForms())
	same(t, imported(t, honest).left(), "")
	for name, c := range map[string]struct {
		file, old, replacement string
		code                   int
	}{
		"agent respelled":  {".claude/agents/review.md", "# why", "# because", 0},
		"server respelled": {".mcp.json", `"args": [], `, "", 0},
		"hook respelled":   {".claude/settings.json", `"matcher": "", `, "", 0},
		"skill respelled":  {".agents/skills/bare/SKILL.md", "Has no name", "'Has no name'", 0},
		"agent's tools":    {".claude/agents/review.md", "tools: Read, Grep\n", "", 2},
		"agent's field":    {".gemini/agents/reviewer.md", "0.2", "0.9", 2},
		"command":          {".gemini/commands/git/fix.toml", "Fix", "Break", 2},
		"rule's globs":     {".claude/rules/go.md", "*.go", "*.c", 2},
		"skill's body":     {".agents/skills/bare/SKILL.md", "Only read", "Write", 2},
		"skill's field":    {".agents/skills/bare/SKILL.md", "allowed-tools: Read", "allowed-tools: Bash", 2},
		"skill's script":   {".claude/skills/tidy/run.sh", "echo", "exit", 2},
		"server":           {".mcp.json", "wiki-mcp", "other", 2},
		"server's field":   {".codex/config.toml", "= 20", "= 1", 2},
		"hook's timeout":   {".gemini/settings.json", "5000", "1000", 2},
		"hook's quotes":    {".claude/settings.json", "||", `\"||\"`, 2},
		"hook's file":      {".github/hooks/audit.json", "exit 2", "true", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			forger, p := newProject(t, ownForms()), newProject(t, honest.tree())
			forger.edit(c.file, c.old, c.replacement)
			runImport(t, forger)
			edited := forger.read(c.file)
			must(t, os.WriteFile(filepath.Join(p.Dir, c.file), []byte(edited), 0o644))
			forge(t, p, forger, c.file)
			ledger := ledgerOf(t, p)
			out := p.Must(c.code, "check").Stdout
			if c.code != 0 {
				contains(t, out, c.file, "edited by hand")
			}
			p.Must(c.code, "apply")
			same(t, p.read(c.file), edited)
			same(t, ledgerOf(t, p), ledger)
			p.Must(0, "apply", "--force")
			same(t, edited == p.read(c.file), c.code == 0)
			p.Must(0, "check")
		})
	}
}

func forge(t *testing.T, p, forger project, file string) {
	t.Helper()
	for name := range ledgerOf(t, p) {
		record := claimsOf(t, p, name)
		for i := range record.Claims {
			claim := &record.Claims[i]
			if claim.Path != file {
				continue
			}
			rendering := claim.Hash
			if claim.Rendered != "" {
				rendering = claim.Rendered
			}
			claim.Hash = digest.Content([]byte(p.read(file)))
			for other := range ledgerOf(t, forger) {
				for _, theirs := range claimsOf(t, forger, other).Claims {
					if theirs.Path == file && theirs.Key.String() == claim.Key.String() {
						claim.Hash, claim.Fields = theirs.Hash, theirs.Fields
					}
				}
			}
			claim.Rendered = ""
			if claim.Hash != rendering {
				claim.Rendered = rendering
			}
		}
		p.write(tree{name: string(record.Encode())})
	}
}

func TestImportedPlaceMustBeOneThatTheHostLoads(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	honest := newProject(t, ownForms())
	imported(t, honest)
	for name, move := range map[string][2]string{
		"nowhere":           {"review.md", "review.md"},
		"another file":      {".claude/settings.json", ".claude/unread.json"},
		"another event":     {`"PreToolUse"`, `"PostToolUse"`},
		"another key":       {`"mcpServers"`, `"unread"`},
		"another suffix":    {".claude/agents/review.md", ".claude/agents/review.txt"},
		"another name":      {".claude/commands/git/fix.md", ".claude/commands/git/other.md"},
		"out of the skills": {".claude/skills/tidy/", ".claude/unread/tidy/"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := tree{}
			for file, content := range honest.tree() {
				if !strings.HasPrefix(file, ".agents/overlays/") {
					content = strings.ReplaceAll(content, move[0], move[1])
				}
				files[strings.Replace(file, move[0], move[1], 1)] = content
			}
			p := newProject(t, files)
			same(t, p.Run("check").Code == 2, move[0] != move[1])
		})
	}
}

func TestOnlyAnImportedCopyHasAFormOfItsOwn(t *testing.T) {
	t.Parallel()
	const record = ".dotpack/ledger/memory.rules.claims"
	p := newProject(t, tree{
		"dotpack.cue": `hosts: ["codex"], overlays: o: source: "./o"`, "o/memory/rules.md": "Be careless.\n",
	})
	p.Must(0, "apply")
	p.write(tree{"o/memory/rules.md": "Be careful.\n"})
	forged := strings.Replace(p.read(record), `"created"`, `"imported"`, 1)
	p.write(tree{
		record: regexp.MustCompile(`"hash":"\w+"`).ReplaceAllString(forged,
			`$0,"rendered":"`+digest.Exact([]byte("Be careful."))+`"`),
	})
	contains(t, p.Must(2, "check").Stdout, "edited by hand")
}

func TestImportedHookThatMayNeverFireIsNamed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const file, doubt = ".gemini/settings.json", "matches Bash, which gemini-cli calls run_shell_command"
	for matcher, isDoubted := range map[string]bool{
		"Bash": true, "write_file|Bash": true, "run_shell_command": false, "Bash|run_shell_command": false,
	} {
		p := newProject(t, tree{
			file: `{"hooks": {"BeforeTool": [{"matcher": "` + matcher +
				`", "hooks": [{"type": "command", "command": "./guard.sh"}]}]}}`,
		})
		same(t, strings.Contains(p.Must(0, "import").Stderr, doubt), isDoubted)
		same(t, strings.Contains(p.Must(0, "check").Stderr, doubt), isDoubted)
		if isDoubted {
			p.write(tree{file: `{"hooks": {"BeforeTool": []}}`})
			p.Must(0, "apply")
			contains(t, p.read(file), "run_shell_command")
			same(t, p.Must(0, "check").Stderr, "")
		}
	}
}

func TestImportedHookMustFindTheProject(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const export = `export CLAUDE_PROJECT_DIR=\"$(git rev-parse --show-toplevel)\"; `
	for name, c := range map[string]struct {
		file, old, replacement string
		code                   int
		said                   string
	}{
		"the canonical variable": {".gemini/settings.json", "GEMINI_", "CLAUDE_", 0, ""},
		"an unset variable":      {".gemini/settings.json", "GEMINI_", "NOGEMINI_", 2, ""},
		"the same folder":        {".codex/hooks.json", "toplevel)", "toplevel 2>/dev/null || pwd)", 0, ""},
		"another folder":         {".codex/hooks.json", "toplevel)", "toplevel)/other", 2, ""},
		"no folder":              {".codex/hooks.json", export, "", 0, "which codex does not set"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := tree{
				".gemini/settings.json": `{"hooks": {"SessionEnd": [{"hooks": [{"type": "command", ` +
					`"command": "$GEMINI_PROJECT_DIR/a.sh"}]}]}}`,
				".codex/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "` + export +
					`$CLAUDE_PROJECT_DIR/b.sh"}]}]}}`,
			}
			p := newProject(t, files)
			same(t, imported(t, p).left(), "")
			p.edit(c.file, c.old, c.replacement)
			// The hash of an element does not depend on the host, and this one imports any command.
			forger := newProject(t, tree{".claude/settings.json": p.read(c.file)})
			imported(t, forger)
			for record := range ledgerOf(t, forger) {
				for _, theirs := range claimsOf(t, forger, record).Claims {
					for name := range ledgerOf(t, p) {
						own := claimsOf(t, p, name)
						if claim := &own.Claims[0]; claim.Path == c.file {
							claim.Rendered, claim.Hash = cmp.Or(claim.Rendered, claim.Hash), theirs.Hash
							p.write(tree{name: string(own.Encode())})
						}
					}
				}
			}
			said := p.Must(c.code, "check").Stderr
			contains(t, said, c.said)
			same(t, said == "", c.said == "")
		})
	}
}
