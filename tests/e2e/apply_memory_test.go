package e2e

import (
	"strings"
	"testing"
)

// The block joins the text that the folder has, and never enters a nested repository.
func TestMemoryForAFolder(t *testing.T) {
	t.Parallel()
	const start = "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\n"
	p := newProject(t, tree{
		"dotpack.cue":            start,
		"services/api/AGENTS.md": "Hand text.\n",
		"o/memory/api.md":        "---\ndir: services/api\n---\nUse tabs.\n",
		"o/rules/all.md":         "---\nglobs: \"**/*.go\"\n---\nGo.\n", "vendor/lib/AGENTS.md": "Theirs.\n",
	})
	p.at("vendor/lib").git("init", "--quiet")
	before := p.tree("vendor/lib/.git")
	p.Must(0, "apply")
	after := p.tree()
	contains(t, after["services/api/AGENTS.md"], "Hand text.\n", "Use tabs.")
	if strings.Contains(after["AGENTS.md"], "Use tabs.") || after["vendor/lib/AGENTS.md"] != "Theirs.\n" {
		t.Errorf("root: %q, nested repository: %q", after["AGENTS.md"], after["vendor/lib/AGENTS.md"])
	}
	p.Must(0, "destroy")
	same(t, p.tree(".dotpack", "vendor/lib/.git"), before)
	p.write(tree{"o/memory/lib.md": "---\ndir: vendor/lib\n---\nOurs.\n"})
	contains(t, p.Must(1, "apply").Stderr, "vendor/lib")
}

// Codex reads the memory files from the root down to the folder, and cuts their sum at 32 KiB.
func TestMemoryForAFolderSharesTheLimit(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": "hosts: [\"codex\"]\noverlays: o: source: \"./o\"\n", "AGENTS.md": strings.Repeat("1234567\n", 30<<7),
		"o/memory/svc.md": "---\ndir: svc\n---\n" + strings.Repeat("abcdefg\n", 4<<7),
	})
	contains(t, p.Must(0, "plan").Stderr, "svc/AGENTS.md", "32 KiB", "memory/svc")
}
