package doctoring_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// everyKind returns a declaration with one resource of each kind.
func everyKind(hosts ...string) testenv.Tree {
	return testenv.Tree{
		"dotpack.cue": `hosts: ["` + strings.Join(hosts, `", "`) + `"]
overlays: main: source: "./main"
mcp: db: command: "git"
mcp: docs: url: "https://docs.example.test/mcp"
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "true"}
`,
		"main/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints.\n---\nLint.\n",
		"main/agents/scout.md":      "---\nname: scout\ndescription: Looks.\ncolor: blue\n---\nLook around the code.\n",
		"main/rules/go.md":          "---\npaths: [\"*.go\"]\n---\nRun gofmt.\n",
		"main/commands/ship.md":     "---\ndescription: Ships.\n---\nShip it.\n",
		"main/memory/style.md":      "Use tabs.\n",
	}
}

// newProject returns a project whose PATH has git and nothing else, so that no host of this machine is run.
// A path of tree that starts with "~/" is in the home.
func newProject(t *testing.T, tree testenv.Tree) *testenv.Project {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git, links and scripts")
	}
	p := testenv.NewProject(t, nil)
	testenv.Write(t, p.Home, testenv.Tree{"bin/git@": git})
	p.Env = []string{"PATH=" + filepath.Join(p.Home, "bin")}
	write(t, p, tree)
	return p
}

func write(t *testing.T, p *testenv.Project, tree testenv.Tree) {
	t.Helper()
	for name, content := range tree {
		dir := p.Dir
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			dir, name = p.Home, rest
		}
		testenv.Write(t, dir, testenv.Tree{name: strings.ReplaceAll(content, "<project>", p.Dir)})
	}
}

// examine runs doctor, and holds it to its exit code and to a fix for each finding.
func examine(t *testing.T, p *testenv.Project, args ...string) *doctor.Report {
	t.Helper()
	result, report := p.Run(append([]string{"doctor", "--format=json"}, args...)...), &doctor.Report{}
	if err := json.Unmarshal([]byte(result.Stdout), report); err != nil {
		t.Fatalf("%v: %+v", err, result)
	}
	if want := min(report.Count(doctor.Error), 1) * 2; result.Code != want || strings.Contains(result.Stdout, "null") {
		t.Errorf("want exit code %d and no null: %+v", want, result)
	}
	for _, finding := range report.Findings {
		if finding.Mend == "" {
			t.Errorf("no fix: %+v", finding)
		}
	}
	return report
}

// lines returns the findings as "severity check path: message", without those of some checks.
func lines(report *doctor.Report, without ...string) []string {
	var all []string
	for _, f := range report.Findings {
		if !slices.Contains(without, f.Check) {
			all = append(all, string(f.Severity)+" "+f.Check+" "+f.String()+": "+f.Message)
		}
	}
	return all
}

// wantLines wants one line for each pattern, in which "…" stands for any text.
func wantLines(t *testing.T, got []string, patterns ...string) {
	t.Helper()
	matches := func(line, pattern string) bool {
		for part := range strings.SplitSeq(pattern, "…") {
			var found bool
			if _, line, found = strings.Cut(line, part); !found {
				return false
			}
		}
		return true
	}
	if !slices.EqualFunc(got, patterns, matches) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(patterns, "\n"))
	}
}
