package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAHandlerAddedToOurGroupStaysOnEveryHost(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const theirs = `{"type": "command", "command": "./notify.sh"},`
	guard := func(command string) tree {
		return tree{
			"pack/hooks/g.hook.json": `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", ` +
				`"command": "` + command + `"}]}]}}`,
		}
	}
	p := newProject(t, tree{"dotpack.cue": onEveryHost()})
	p.write(guard("first"))
	p.Must(0, "apply")
	group, edited := regexp.MustCompile(`"matcher": "[^"]+",\s*"hooks": \[`), tree{}
	for name, content := range p.tree(".git", ".dotpack", "pack") {
		if group.MatchString(content) {
			edited[name] = group.ReplaceAllString(content, "$0"+theirs)
		}
	}
	if len(edited) < 5 {
		t.Fatalf("the files with groups are %v", edited)
	}
	p.write(edited)
	p.Must(0, "check")

	p.write(guard("second"))
	p.Must(0, "apply")
	for name, content := range edited {
		if got := p.read(name); got != strings.Replace(content, "first", "second", 1) {
			t.Errorf("after an update %s is\n%s", name, got)
		}
	}
	p.Must(0, "destroy")
	for name := range edited {
		got := p.read(name)
		if !group.MatchString(got) || !strings.Contains(got, "./notify.sh") || strings.Contains(got, "second") {
			t.Errorf("after destroy %s is\n%s", name, got)
		}
	}
}

func TestOtherCommandsTellAnAddedHandlerFromOurs(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": `hosts: ["claude-code"], hooks: g: {event: "Stop", command: "our-guard"}`})
	p.Must(0, "apply")
	edited := strings.Replace(p.read(".claude/settings.json"), `"hooks": [`,
		`"hooks": [{"type": "command", "command": "their-notice"},`, 1)
	p.write(tree{".claude/settings.json": edited})
	_, unmanaged, _ := strings.Cut(p.Must(0, "list", "--unmanaged", "--format", "json").Stdout, `"unmanaged"`)
	if !strings.Contains(unmanaged, "their-notice") || strings.Contains(unmanaged, "our-guard") {
		t.Errorf("the unmanaged are %s", unmanaged)
	}
	contains(t, p.Run("doctor").Stdout, "(1 managed, 1 yours)")
	contains(t, p.Must(0, "capture").Stdout, "No changes")
	imported := p.Run("import")
	contains(t, imported.Output(), "shares its group")
	p.Must(0, "apply")
	if got := p.read(".claude/settings.json"); got != edited {
		t.Errorf("after import the file is\n%s", got)
	}
}
