package ci

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

type tree = testenv.Tree

const declaration = "hosts: [\"claude-code\"]\noverlays: o: source: \"./o\"\n"

type item struct {
	Project, Path, Resource, Cause, Mend, Message string
}

type result struct {
	InStep                               bool
	Changes, Conflicts, Warnings, Errors []item
	Projects                             []struct {
		Path           string
		InStep, Failed bool
	}
}

func decode[T any](t *testing.T, text string) (decoded T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return decoded
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

// drifted returns a repository whose project, in dir, has drifted in each of the five ways.
func drifted(t *testing.T, dir string) *testenv.Project {
	t.Helper()
	p := testenv.NewProject(t, nil)
	root := filepath.Join(p.Dir, dir)
	testenv.Write(t, root, tree{
		"dotpack.cue":          declaration + "mcp: old: command: \"old\"\nmcp: wiki: command: \"one\"\n",
		"o/commands/source.md": "One.\nTwo.\n", "o/commands/edited.md": "One.\nTwo.\nThree.\n", "o/commands/missing.md": "One.\n",
	})
	p.Must(0, "-C", dir, "apply")
	testenv.Write(t, root, tree{
		"dotpack.cue":          declaration + "mcp: wiki: command: \"two\"\n",
		"o/commands/source.md": "One.\nChanged.\n", ".claude/commands/edited.md": "One.\nTwo.\nMine.\n",
	})
	if err := os.Remove(filepath.Join(root, ".claude/commands/missing.md")); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEachDriftHasItsCauseAndFix(t *testing.T) {
	p := drifted(t, ".")
	want := map[string][2]string{
		"mcp-server/wiki": {"declaration changed", "dotpack apply"},
		"command/source":  {"source changed", "dotpack apply"},
		"command/edited":  {"edited by hand", "dotpack capture .claude/commands/edited.md"},
		"command/missing": {"missing", "dotpack forget command/missing"},
		"mcp-server/old":  {"no longer declared", "declare it again"},
	}
	r, text := decode[result](t, p.Must(2, "check", "--format", "json").Stdout), p.Must(2, "check").Stdout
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
	const dir = "a,b 100%"
	p := drifted(t, dir)
	var got []string
	for line := range strings.Lines(p.Must(2, "-C", dir, "check", "--format", "github").Stdout) {
		head, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "::error file=a%2Cb 100%25/"), "::")
		got = append(got, head)
		if strings.HasPrefix(line, "::") {
			wantText(t, line, "%0Afix: ", "`dotpack -C 'a,b 100%25' ")
		}
	}
	if diff := cmp.Diff([]string{
		".claude/commands/edited.md,line=3,title=dotpack%3A edited by hand",
		"dotpack.cue,title=dotpack%3A missing",
		".claude/commands/source.md,line=2,title=dotpack%3A source changed",
		".mcp.json,line=3,title=dotpack%3A no longer declared",
		".mcp.json,line=6,title=dotpack%3A declaration changed",
		"Not in step: 5 drifts.",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnnotationsInTheBlockAndInTOML(t *testing.T) {
	const start = "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\n"
	p := testenv.NewProject(t, tree{"dotpack.cue": start + `mcp: wiki: command: "one"`, "o/memory/m.md": "One.\nTwo.\n", "AGENTS.md": "Mine.\n", ".codex/config.toml": "# wiki\n"})
	p.Must(0, "apply")
	files := testenv.Read(t, p.Dir)
	testenv.Write(t, p.Dir, tree{"dotpack.cue": start + `mcp: wiki: command: "two"`, "AGENTS.md": strings.Replace(files["AGENTS.md"], "Two.", "Mine too.", 1)})
	at := func(file, text string) string {
		before, _, _ := strings.Cut(files[file], text)
		return fmt.Sprintf("file=%s,line=%d,", file, strings.Count(before, "\n")+1)
	}
	wantText(t, p.Must(2, "check", "--format", "github").Stdout, at("AGENTS.md", "Two."), at(".codex/config.toml", "[mcp_servers.wiki]"))
}

func TestAnErrorComesOutInEachFormat(t *testing.T) {
	p := testenv.NewProject(t, tree{"app/dotpack.cue": "hosts: [\"codex\"]\nlosy: \"warn\"\n"})
	wantText(t, p.Must(1, "-C", "app", "check", "--format", "github").Stdout, "::error file=app/dotpack.cue,line=2,", "did you mean")
	wantText(t, p.Must(1, "-C", "app", "check", "--format", "markdown").Stdout, "The check failed", "app/dotpack.cue:2")
	wantText(t, p.Must(1, "-C", "app", "check", "--format", "sarif").Stdout, `"executionSuccessful": false`, `"results": []`)
	wantText(t, p.Must(1, "check", "--format", "github").Stdout, "::error title=dotpack%3A error::there is no dotpack.cue")
}

func TestSARIF(t *testing.T) {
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
		if got.Runs[0].Tool.Driver.Rules[r.RuleIndex].ID != r.RuleID || !strings.HasPrefix(r.Locations[0].PhysicalLocation.ArtifactLocation.URI, "my%20app/") {
			t.Errorf("%+v", r)
		}
	}
}

func TestCIOutputIsBoundedAndStaysText(t *testing.T) {
	files := tree{"dotpack.cue": declaration + "mcp: \"a\": command: \"x\"\n", "o/skills/a/SKILL.md": "---\nname: a\ndescription: A.\n---\n", "o/skills/a/``@all [x](y).md": "\u202e\n"}
	for i := range 300 {
		files[fmt.Sprintf("o/commands/%s-%d.md", strings.Repeat("long", 50), i)] = "Go.\n"
	}
	p := testenv.NewProject(t, files)
	annotations, comment := p.Must(2, "check", "--format", "github").Stdout, p.Must(2, "check", "--format", "markdown").Stdout
	if count := strings.Count(annotations, "::error"); count != 10 || len(comment) > 65536 {
		t.Errorf("%d annotations, and a comment of %d bytes", count, len(comment))
	}
	wantText(t, annotations, "293 more are not shown")
	wantText(t, comment, "Not in step: 302 drifts.", "more are not shown")
	p.Must(0, "apply")
	wantText(t, p.Must(0, "check", "--format", "markdown").Stdout, "Everything is in step.", "``` o/skills/a/``@all [x](y).md:1:1 ```")
}

// F02
func TestMemoryForAFolder(t *testing.T) {
	const start = "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\n"
	p := testenv.NewProject(t, tree{
		"dotpack.cue": start, "services/api/AGENTS.md": "Hand text.\n", "o/memory/api.md": "---\ndir: services/api\n---\nUse tabs.\n",
		"o/rules/all.md": "---\nglobs: \"**/*.go\"\n---\nGo.\n", "vendor/lib/AGENTS.md": "Theirs.\n",
	})
	testenv.Git(t, filepath.Join(p.Dir, "vendor/lib"), "init", "--quiet")
	before := testenv.Read(t, p.Dir, "vendor/lib/.git")
	p.Must(0, "apply")
	after := testenv.Read(t, p.Dir)
	wantText(t, after["services/api/AGENTS.md"], "Hand text.\n", "Use tabs.")
	if strings.Contains(after["AGENTS.md"], "Use tabs.") || after["vendor/lib/AGENTS.md"] != "Theirs.\n" {
		t.Errorf("root: %q, nested repository: %q", after["AGENTS.md"], after["vendor/lib/AGENTS.md"])
	}
	p.Must(0, "destroy")
	if diff := cmp.Diff(before, testenv.Read(t, p.Dir, ".dotpack", "vendor/lib/.git")); diff != "" {
		t.Error(diff)
	}
	testenv.Write(t, p.Dir, tree{"o/memory/lib.md": "---\ndir: vendor/lib\n---\nOurs.\n"})
	wantText(t, p.Must(1, "apply").Stderr, "vendor/lib")
}

// F11
func TestMemoryForAFolderSharesTheLimit(t *testing.T) {
	p := testenv.NewProject(t, tree{
		"dotpack.cue": "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\n", "AGENTS.md": strings.Repeat("1234567\n", 30<<7),
		"o/memory/svc.md": "---\ndir: svc\n---\n" + strings.Repeat("abcdefg\n", 4<<7),
	})
	wantText(t, p.Must(0, "plan").Stderr, "svc/AGENTS.md", "32 KiB", "memory/svc")
}
