package core_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAHandlerAddedToOurGroupStaysOnEveryHost(t *testing.T) {
	t.Parallel()
	const theirs = `{"type": "command", "command": "./notify.sh"},`
	guard := func(command string) testenv.Tree {
		return testenv.Tree{"pack/hooks/g.hook.json": `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "` + command + `"}]}]}}`}
	}
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": onEveryHost()})
	testenv.Write(t, p.Dir, guard("first"))
	p.Must(0, "apply")
	group, edited := regexp.MustCompile(`"matcher": "[^"]+",\s*"hooks": \[`), testenv.Tree{}
	for name, content := range testenv.Read(t, p.Dir, ".git", ".dotpack", "pack") {
		if group.MatchString(content) {
			edited[name] = group.ReplaceAllString(content, "$0"+theirs)
		}
	}
	if len(edited) < 5 {
		t.Fatalf("the files with groups are %v", edited)
	}
	testenv.Write(t, p.Dir, edited)
	p.Must(0, "check")

	testenv.Write(t, p.Dir, guard("second"))
	p.Must(0, "apply")
	for name, content := range edited {
		if got := read(t, p.Dir, name); got != strings.Replace(content, "first", "second", 1) {
			t.Errorf("after an update %s is\n%s", name, got)
		}
	}
	p.Must(0, "destroy")
	for name := range edited {
		if got := read(t, p.Dir, name); !group.MatchString(got) || !strings.Contains(got, "./notify.sh") || strings.Contains(got, "second") {
			t.Errorf("after destroy %s is\n%s", name, got)
		}
	}
}

func TestOtherCommandsTellAnAddedHandlerFromOurs(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": `hosts: ["claude-code"], hooks: g: {event: "Stop", command: "our-guard"}`})
	p.Must(0, "apply")
	edited := strings.Replace(read(t, p.Dir, ".claude/settings.json"), `"hooks": [`, `"hooks": [{"type": "command", "command": "their-notice"},`, 1)
	testenv.Write(t, p.Dir, testenv.Tree{".claude/settings.json": edited})
	_, unmanaged, _ := strings.Cut(p.Must(0, "list", "--unmanaged", "--format", "json").Stdout, `"unmanaged"`)
	if !strings.Contains(unmanaged, "their-notice") || strings.Contains(unmanaged, "our-guard") {
		t.Errorf("the unmanaged are %s", unmanaged)
	}
	contains(t, p.Run("doctor").Stdout, "(1 managed, 1 yours)")
	contains(t, p.Must(0, "capture").Stdout, "No changes")
	imported := p.Run("import")
	contains(t, imported.Stdout+imported.Stderr, "shares its group")
	p.Must(0, "apply")
	if got := read(t, p.Dir, ".claude/settings.json"); got != edited {
		t.Errorf("after import the file is\n%s", got)
	}
}
