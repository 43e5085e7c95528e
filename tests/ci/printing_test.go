package ci

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// printed returns all that the commands which look print, by command.
func printed(p *testenv.Project, more ...string) map[string]string {
	all := map[string]string{}
	for _, command := range append(more, "plan --diff -v", "check", "check --format github", "check --format markdown", "check --format sarif",
		"check --format json", "list -v", "list --unmanaged", "list --format json", "doctor -v", "import --dry-run -v", "apply -v", "why .mcp.json") {
		result := p.Run(strings.Fields(command)...)
		all[command] = result.Stdout + result.Stderr
	}
	return all
}

func TestNoTextOfASourceBecomesAWorkflowCommand(t *testing.T) {
	const text = `x\n::notice::CANARY\n  ::notice::CANARY ##[error]CANARY \u001b[2J`
	p := testenv.NewProject(t, tree{
		"dotpack.cue":              "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\nagents: a: spec: \"./a.yaml\"\n",
		"a.yaml":                   `system: "` + text + `"`,
		"o/mcp-servers/a.mcp.json": `{"a": {"command": "` + text + `", "` + text + `": 1}}`,
		"o/memory/m.md":            "Text.\n",
		"AGENTS.md":                "::notice::CANARY\n",
	})
	obeyed := regexp.MustCompile(`(?m)^\s*::notice|##\[|\x1b`)
	seen := 0
	for command, output := range printed(p, "agent show a") {
		if seen += strings.Count(output, "CANARY"); obeyed.MatchString(output) {
			t.Errorf("%s:\n%s", command, output)
		}
	}
	if seen == 0 {
		t.Error("the text was never printed")
	}
}

func TestNoPasswordOfAConnectionIsPrinted(t *testing.T) {
	const dsn, login = "Server=shown;Uid=me;Pwd=CANARY;", "root:CANARY@tcp(db)/x"
	p := testenv.NewProject(t, tree{
		".mcp.json": "{\"mcpServers\": {\n\"db\": {\"command\": \"x\", \"args\": [\"" + dsn + "\"], \"env\": {\"PWD\": \"/srv/app2\"}}\n}}\n",
		"dotpack.cue": fmt.Sprintf("hosts: [\"claude-code\"]\nmcp: w: {command: \"w\", args: [%q, %q]}\nhooks: h: {event: \"Stop\", command: %q}\nagents: a: spec: \"./a.yaml\"\n",
			dsn, login, "./missing.sh '"+dsn+"'"),
		"a.yaml": "system: Use " + dsn,
	})
	all := printed(p, "agent show a")
	wantText(t, all["plan --diff -v"], "Server=shown;Uid=me;Pwd=********;", "/srv/app2")
	p.Must(0, "check")
	testenv.Write(t, p.Dir, tree{"dotpack.cue": "hosts: [\"codex\"]\nlossy: \"" + dsn + "\"\ndisable: [\"" + login + "\"]\n"})
	for _, outputs := range []map[string]string{all, printed(p)} {
		for command, output := range outputs {
			if strings.Contains(output, "CANARY") {
				t.Errorf("%s:\n%s", command, output)
			}
		}
	}
}

func TestGitHubShowsAllThatIsPrinted(t *testing.T) {
	for count, want := range map[int]string{10: "", 11: "2 more are not shown", 40: "31 more are not shown"} {
		files := tree{"dotpack.cue": declaration}
		for i := range count {
			files[fmt.Sprintf("o/commands/c%d.md", i)] = "Go.\u202e\n" // a drift and a warning
		}
		p := testenv.NewProject(t, files)
		got := p.Must(2, "check", "--format", "github").Stdout
		for _, level := range []string{"error", "warning"} {
			annotations := regexp.MustCompile(`(?m)^::`+level+` file=([^,]+),.*`).FindAllStringSubmatch(got, -1)
			if len(annotations) != 10 || !strings.Contains(annotations[9][0], want) || want == "" && strings.Contains(got, "not shown") {
				t.Fatalf("%d findings of level %s:\n%s", count, level, got)
			}
			for _, annotation := range annotations {
				if _, err := os.Stat(filepath.Join(p.Dir, annotation[1])); err != nil {
					t.Error(err)
				}
			}
		}
	}
}

func TestEachSARIFResultHasWhatGitHubReads(t *testing.T) {
	type log struct {
		Runs []struct {
			Results []struct {
				PartialFingerprints map[string]string
				Locations           []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	p := drifted(t, ".")
	fingerprints := map[string]bool{}
	for range 2 {
		for _, r := range decode[log](t, p.Must(2, "check", "--format", "sarif").Stdout).Runs[0].Results {
			place := r.Locations[0].PhysicalLocation
			if _, err := os.Stat(filepath.Join(p.Dir, place.ArtifactLocation.URI)); err != nil || place.Region.StartLine < 1 || r.PartialFingerprints["dotpack/v1"] == "" {
				t.Errorf("%+v: %v", r, err)
			}
			fingerprints[r.PartialFingerprints["primaryLocationLineHash"]] = true
		}
		testenv.Write(t, p.Dir, tree{".mcp.json": "\n\n" + testenv.Read(t, p.Dir)[".mcp.json"]})
	}
	if len(fingerprints) != 5 {
		t.Errorf("five drifts, before and after their lines moved, have the fingerprints %v", fingerprints)
	}
}
