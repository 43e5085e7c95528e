package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/report"
)

// claimForm is one shape of claim. In its texts, the version replaces WORD.
type claimForm struct {
	path, content      string
	source, sourceText string
}

var claimForms = map[string]claimForm{
	"file": {".claude/commands/hi.md", "Say WORD.\n", "commands/hi.md", "Say WORD.\n"},
	"JSON entry": {
		".mcp.json", `{"mcpServers": {"wiki": {"command": "WORD"}}}`, "mcp-servers/wiki.mcp.json",
		`{"wiki": {"command": "WORD"}}`,
	},
	"TOML entry": {
		".codex/config.toml", "[mcp_servers.wiki]\ncommand = \"WORD\"\n", "mcp-servers/wiki.mcp.json",
		`{"wiki": {"command": "WORD"}}`,
	},
}

// claimOrigins say what is on disk before the first apply, and how that apply is made. The source says "one".
var claimOrigins = map[string]struct {
	disk string
	args []string
}{
	"created":  {"", []string{"apply"}},
	"adopted":  {"one", []string{"apply"}},
	"replaced": {"theirs", []string{"apply", "--force"}},
	"imported": {"one", []string{"import"}},
}

// ownershipRow is a line of the ownership table. A version of "" is absent.
// The action of a "removal" follows from what it leaves.
type ownershipRow struct {
	name, disk, wanted string
	command            string
	action, after      string
	// byOrigin holds the versions left on disk that differ from after.
	byOrigin map[string]string
}

func TestOwnershipOfWhatIsNotRecorded(t *testing.T) {
	t.Parallel()
	for name, f := range claimForms {
		for _, r := range []ownershipRow{
			{name: "absent", wanted: "one", command: "apply", action: "create", after: "one"},
			{name: "equal", disk: "one", wanted: "one", command: "apply", action: "adopt", after: "one"},
			{name: "different", disk: "theirs", wanted: "one", command: "apply", action: "conflict", after: "theirs"},
			{name: "not wanted", disk: "theirs", command: "destroy --force", after: "theirs"},
		} {
			t.Run(name+"/"+r.name, func(t *testing.T) {
				t.Parallel()
				f.try(t, f.project(t), r, "")
			})
		}
	}
}

func TestOwnershipOfWhatIsRecorded(t *testing.T) {
	t.Parallel()
	rows := []ownershipRow{
		{name: "as recorded", disk: "one", wanted: "one", command: "apply", after: "one"},
		{name: "changed", disk: "one", wanted: "two", command: "apply", action: "update", after: "two"},
		{
			name:     "gone",
			disk:     "one",
			command:  "apply",
			action:   "removal",
			byOrigin: map[string]string{"adopted": "one", "replaced": "theirs"},
		},
		{name: "destroyed", disk: "one", wanted: "one", command: "destroy", action: "removal",
			byOrigin: map[string]string{"adopted": "one", "imported": "one", "replaced": "theirs"}},
		{name: "missing", wanted: "one", command: "apply", action: "create", after: "one"},
		{name: "missing and gone", command: "apply", action: "record"},
		{name: "as wanted", disk: "two", wanted: "two", command: "apply", action: "record", after: "two"},
		{name: "edited", disk: "edit", wanted: "one", command: "apply", action: "conflict", after: "edit"},
		{name: "edited and changed", disk: "edit", wanted: "two", command: "apply", action: "conflict", after: "edit"},
		{name: "edited and gone", disk: "edit", command: "apply", action: "conflict", after: "edit"},
		{name: "edited and forced", disk: "edit", wanted: "one", command: "apply --force", action: "update", after: "one"},
	}
	for formName, f := range claimForms {
		for originName, origin := range claimOrigins {
			t.Run(formName+"/"+originName, func(t *testing.T) {
				t.Parallel()
				first := f.project(t)
				f.set(t, first, origin.disk, "one")
				if originName == "imported" {
					first.remove("dotpack.cue")
					must(t, os.RemoveAll(filepath.Join(first.Dir, ".agents")))
				}
				first.Must(0, origin.args...)
				for _, r := range rows {
					t.Run(r.name, func(t *testing.T) {
						p := newProject(t)
						must(t, os.CopyFS(filepath.Join(p.Dir, ".dotpack"), os.DirFS(filepath.Join(first.Dir, ".dotpack"))))
						p.write(first.tree(".dotpack"))
						f.try(t, p, r, originName)
					})
				}
			})
		}
	}
}

func (f claimForm) project(t *testing.T) project {
	host := "claude-code"
	if strings.HasPrefix(f.path, ".codex/") {
		host = "codex"
	}
	return newProject(t, tree{
		"dotpack.cue":            `hosts: ["` + host + `"]` + "\noverlays: main: source: \"./.agents/overlays/main\"\n",
		".agents/overlays/main/": "",
	})
}

func (f claimForm) set(t *testing.T, p project, disk, wanted string) {
	put := func(path, text, version string) {
		if version == "" {
			must(t, os.RemoveAll(filepath.Join(p.Dir, path)))
		} else {
			p.write(tree{path: strings.ReplaceAll(text, "WORD", version)})
		}
	}
	put(f.path, f.content, disk)
	put(".agents/overlays/main/"+f.source, f.sourceText, wanted)
}

func (f claimForm) try(t *testing.T, p project, r ownershipRow, origin string) {
	f.set(t, p, r.disk, r.wanted)
	run := p.Run(append(strings.Fields(r.command), "--format", "json")...)
	var result report.Result
	if err := json.Unmarshal([]byte(run.Stdout), &result); err != nil {
		t.Fatal(run)
	}
	action, code := "", 0
	for _, change := range result.Changes {
		action += string(change.Action)
	}
	if len(result.Conflicts) > 0 {
		action, code = action+"conflict", 2
	}
	after, differs := r.byOrigin[origin]
	if !differs {
		after = r.after
	}
	if r.action == "removal" {
		r.action = map[string]string{"": "delete", "one": "record", "theirs": "delete"}[after]
	}
	if r.disk == "edit" && r.wanted == "" && origin == "adopted" {
		r.action = "record" // removal leaves it anyway, so the edit is in nobody's way
	}
	if action != r.action || run.Code != code {
		t.Errorf("action %q and exit code %d, want %q:\n%s", action, run.Code, r.action, run.Stdout)
	}
	content := p.tree()[f.path]
	for _, version := range []string{"one", "two", "theirs", "edit"} {
		if strings.Contains(content, version) != (version == after) {
			t.Fatalf("%s should be left at version %q:\n%s", f.path, after, content)
		}
	}
	if r.command == "apply" {
		p.Must(code, "check")
	}
}
