package core_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestSettlingAMergeKeepsEachFilesEnding(t *testing.T) {
	own := testenv.Tree{".mcp.json": "{\"a\":1}\n", ".codex/config.toml": "# mine\na = 1\n", "AGENTS.md": "# Mine\n\nText\n", ".gitignore": "a\nb\n"}
	windows := func(content string) string { return "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n") }
	for name, c := range map[string]struct {
		save      func(string) string
		style     string
		committed bool // with its markers
	}{
		"a final newline":  {func(s string) string { return s }, "diff3", false},
		"no final newline": {strings.TrimSpace, "merge", false},
		"none, committed":  {strings.TrimSpace, "diff3", true},
		"CRLF and a BOM":   {windows, "merge", false},
		"CRLF and none":    {func(s string) string { return strings.TrimSpace(windows(s)) }, "diff3", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := testenv.Tree{"dotpack.cue": `hosts: ["claude-code", "codex"], output: "ignore", overlays: pack: source: "./pack"`}
			for name, content := range own {
				before[name] = c.save(content)
			}
			p := testenv.NewProject(t, before)
			commit := func() {
				testenv.Git(t, p.Dir, "add", "--all")
				testenv.Git(t, p.Dir, "commit", "--quiet", "-m", "state")
			}
			commit()
			testenv.Git(t, p.Dir, "tag", "start")
			for _, branch := range []string{"x", "y"} {
				testenv.Git(t, p.Dir, "checkout", "--quiet", "-b", branch, "start")
				testenv.Write(t, p.Dir, testenv.Tree{
					"pack/mcp-servers/" + branch + ".mcp.json": `{"` + branch + `": {"command": "` + branch + `"}}`,
					"pack/memory/" + branch + ".md":            branch + "\n",
					"pack/skills/" + branch + "/SKILL.md":      "---\nname: " + branch + "\ndescription: A skill.\n---\nText\n",
				})
				p.Must(0, "apply")
				commit()
			}
			p.Exec("git", "-c", "merge.conflictStyle="+c.style, "merge", "x")
			for name := range own {
				contains(t, read(t, p.Dir, name), "<<<<<<<")
			}
			if c.committed {
				commit()
			}
			p.Must(0, "apply")
			p.Must(0, "destroy")
			sameTree(t, "after destroy", before, testenv.Read(t, p.Dir, ".git", ".dotpack", "pack"))
		})
	}
}
