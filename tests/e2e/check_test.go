package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

type checkItem struct {
	Project, Path, Resource, Cause, Mend, Message string
}

type checkResult struct {
	InStep                               bool
	Changes, Conflicts, Warnings, Errors []checkItem
	Projects                             []struct {
		Path           string
		InStep, Failed bool
	}
}

// drifted returns a repository whose project, in dir, has drifted in each of the five ways.
func drifted(t *testing.T, dir string) project {
	t.Helper()
	p := newProject(t)
	root := filepath.Join(p.Dir, dir)
	testenv.Write(t, root, tree{
		"dotpack.cue":           claudeOverlay + "mcp: old: command: \"old\"\nmcp: wiki: command: \"one\"\n",
		"o/commands/source.md":  "One.\nTwo.\n",
		"o/commands/edited.md":  "One.\nTwo.\nThree.\n",
		"o/commands/missing.md": "One.\n",
	})
	p.Must(0, "-C", dir, "apply")
	testenv.Write(t, root, tree{
		"dotpack.cue":          claudeOverlay + "mcp: wiki: command: \"two\"\n",
		"o/commands/source.md": "One.\nChanged.\n", ".claude/commands/edited.md": "One.\nTwo.\nMine.\n",
	})
	must(t, os.Remove(filepath.Join(root, ".claude/commands/missing.md")))
	return p
}

func TestEachDriftHasItsCauseAndFix(t *testing.T) {
	t.Parallel()
	p := drifted(t, ".")
	want := map[string][2]string{
		"mcp-server/wiki": {"declaration changed", "dotpack apply"},
		"command/source":  {"source changed", "dotpack apply"},
		"command/edited":  {"edited by hand", "dotpack capture .claude/commands/edited.md"},
		"command/missing": {"missing", "dotpack forget command/missing"},
		"mcp-server/old":  {"no longer declared", "declare it again"},
	}
	r, text := decode[checkResult](t, p.Must(2, "check", "--format", "json").Stdout), p.Must(2, "check").Stdout
	drifts := slices.Concat(r.Changes, r.Conflicts)
	if len(drifts) != len(want) {
		t.Errorf("drifts: %+v", drifts)
	}
	for _, drift := range drifts {
		if w := want[drift.Resource]; drift.Cause != w[0] || !strings.Contains(drift.Mend, w[1]) {
			t.Errorf("%+v, want %q", drift, w)
		}
		_, entry, _ := strings.Cut(text, " "+drift.Resource+" ")
		entry, _, _ = strings.Cut(entry, drift.Mend)
		if !strings.Contains(entry, "["+drift.Cause+"]") || strings.Count(entry, "fix: ") != 1 {
			t.Errorf("%s lacks its cause or fix in:\n%s", drift.Resource, text)
		}
	}
}

func TestAnnotations(t *testing.T) {
	t.Parallel()
	const dir = "a,b 100%"
	p := drifted(t, dir)
	var got []string
	for line := range strings.Lines(p.Must(2, "-C", dir, "check", "--format", "github").Stdout) {
		head, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "::error file=a%2Cb 100%25/"), "::")
		got = append(got, head)
		if strings.HasPrefix(line, "::") {
			contains(t, line, "%0Afix: ", "`dotpack -C 'a,b 100%25' ")
		}
	}
	same(t, got, []string{
		".claude/commands/edited.md,line=3,title=dotpack%3A edited by hand",
		"dotpack.cue,title=dotpack%3A missing",
		".claude/commands/source.md,line=2,title=dotpack%3A source changed",
		".mcp.json,line=3,title=dotpack%3A no longer declared",
		".mcp.json,line=6,title=dotpack%3A declaration changed",
		"Not in step: 5 drifts.",
	})
}

func TestAnnotationsInTheBlockAndInTOML(t *testing.T) {
	t.Parallel()
	const start = "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\n"
	p := newProject(t, tree{
		"dotpack.cue":        start + `mcp: wiki: command: "one"`,
		"o/memory/m.md":      "One.\nTwo.\n",
		"AGENTS.md":          "Mine.\n",
		".codex/config.toml": "# wiki\n",
	})
	p.Must(0, "apply")
	files := p.tree()
	p.write(tree{
		"dotpack.cue": start + `mcp: wiki: command: "two"`,
		"AGENTS.md":   strings.Replace(files["AGENTS.md"], "Two.", "Mine too.", 1),
	})
	at := func(file, text string) string {
		before, _, _ := strings.Cut(files[file], text)
		return fmt.Sprintf("file=%s,line=%d,", file, strings.Count(before, "\n")+1)
	}
	contains(t, p.Must(2, "check", "--format", "github").Stdout, at("AGENTS.md", "Two."),
		at(".codex/config.toml", "[mcp_servers.wiki]"))
}

func TestAnErrorComesOutInEachFormat(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"app/dotpack.cue": "hosts: [\"codex\"]\nlosy: \"warn\"\n"})
	contains(t, p.Must(1, "-C", "app", "check", "--format", "github").Stdout, "::error file=app/dotpack.cue,line=2,",
		"did you mean")
	contains(t, p.Must(1, "-C", "app", "check", "--format", "markdown").Stdout, "The check failed", "app/dotpack.cue:2")
	contains(t, p.Must(1, "-C", "app", "check", "--format", "sarif").Stdout, `"executionSuccessful": false`,
		`"results": []`)
	contains(t, p.Must(1, "check", "--format", "github").Stdout, "::error title=dotpack%3A error::there is no dotpack.cue")
}

func TestSARIF(t *testing.T) {
	t.Parallel()
	type log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID    string
				RuleIndex int
				Locations []struct {
					PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
				}
			}
		}
	}
	p := drifted(t, "my app")
	got := decode[log](t, p.Must(2, "check", "-r", "--format", "sarif").Stdout)
	if got.Version != "2.1.0" || len(got.Runs) != 1 || len(got.Runs[0].Results) != 5 {
		t.Fatalf("%+v", got)
	}
	for _, r := range got.Runs[0].Results {
		if got.Runs[0].Tool.Driver.Rules[r.RuleIndex].ID != r.RuleID ||
			!strings.HasPrefix(r.Locations[0].PhysicalLocation.ArtifactLocation.URI, "my%20app/") {
			t.Errorf("%+v", r)
		}
	}
}

func TestCIOutputIsBoundedAndStaysText(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files := tree{
		"dotpack.cue":                 claudeOverlay + "mcp: \"a\": command: \"x\"\n",
		"o/skills/a/SKILL.md":         "---\nname: a\ndescription: A.\n---\n",
		"o/skills/a/``@all [x](y).md": "\u202e\n",
	}
	for i := range 300 {
		files[fmt.Sprintf("o/commands/%s-%d.md", strings.Repeat("long", 50), i)] = "Go.\n"
	}
	p := newProject(t, files)
	annotations := p.Must(2, "check", "--format", "github").Stdout
	comment := p.Must(2, "check", "--format", "markdown").Stdout
	if count := strings.Count(annotations, "::error"); count != 10 || len(comment) > 65536 {
		t.Errorf("%d annotations, and a comment of %d bytes", count, len(comment))
	}
	contains(t, annotations, "293 more are not shown")
	contains(t, comment, "Not in step: 302 drifts.", "more are not shown")
	p.Must(0, "apply")
	contains(t, p.Must(0, "check", "--format", "markdown").Stdout, "Everything is in step.",
		"``` o/skills/a/``@all [x](y).md:1:1 ```")
}

func TestGitHubShowsAllThatIsPrinted(t *testing.T) {
	t.Parallel()
	for count, want := range map[int]string{10: "", 11: "2 more are not shown", 40: "31 more are not shown"} {
		files := tree{"dotpack.cue": claudeOverlay}
		for i := range count {
			files[fmt.Sprintf("o/commands/c%d.md", i)] = "Go.\u202e\n" // a drift and a warning
		}
		p := newProject(t, files)
		got := p.Must(2, "check", "--format", "github").Stdout
		for _, level := range []string{"error", "warning"} {
			annotations := regexp.MustCompile(`(?m)^::`+level+` file=([^,]+),.*`).FindAllStringSubmatch(got, -1)
			if len(annotations) != 10 || !strings.Contains(annotations[9][0], want) ||
				want == "" && strings.Contains(got, "not shown") {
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
	t.Parallel()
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
			_, err := os.Stat(filepath.Join(p.Dir, place.ArtifactLocation.URI))
			if err != nil || place.Region.StartLine < 1 || r.PartialFingerprints["dotpack/v1"] == "" {
				t.Errorf("%+v: %v", r, err)
			}
			fingerprints[r.PartialFingerprints["primaryLocationLineHash"]] = true
		}
		p.write(tree{".mcp.json": "\n\n" + p.tree()[".mcp.json"]})
	}
	if len(fingerprints) != 5 {
		t.Errorf("five drifts, before and after their lines moved, have the fingerprints %v", fingerprints)
	}
}
