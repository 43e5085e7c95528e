package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func (p project) commitAs(author, date, subject string) string {
	p.t.Helper()
	p.git("add", "-A")
	p.git("commit", "-q", "--author", author+" <team@example.test>", "--date", date+"T12:00:00Z", "-m", subject)
	return p.git("rev-parse", "HEAD")[:12]
}

func TestWhyGivesTheCommitThatBroughtAResource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, output := range []string{"commit", "ignore"} {
		p := newProject(t, tree{
			"dotpack.cue": localOverlay + `output: "` + output + `"`, "o/skills/a/SKILL.md": skillWithBody("a", "A."),
		})
		p.Must(0, "apply")
		lacks(t, p.Must(0, "why", "skill/a").Output(), "added", "not shown")
		first := p.commitAs("Platform", "2026-03-02", "Add a")
		p.write(tree{"o/skills/a/SKILL.md": skillWithBody("a", "A, changed."), "o/skills/b/SKILL.md": namedSkill("b")})
		p.Must(0, "apply")
		second := p.commitAs("Payments", "2026-04-01", "Add b")

		containsWords(t, p.Must(0, "why", "skill/a").Stdout,
			"added 2026-03-02 by Platform in "+first+": Add a", "last changed 2026-04-01 by Payments in "+second)
		b := p.Must(0, "why", "skill/b").Stdout
		containsWords(t, b, "added 2026-04-01 by Payments in "+second)
		lacks(t, b, "last changed")
		contains(t, p.Must(0, "why", "skill/b", "--format", "json").Stdout, `"author": "Payments"`, `"2026-04-01T12:00:00`)

		shallow := p.freshClone("--depth=1", "--no-local").Must(0, "why", "skill/a")
		lacks(t, shallow.Stdout, "Payments")
		contains(t, shallow.Stderr, "git fetch --unshallow")

		p.remove("o/skills/a")
		p.Must(0, "apply")
		p.commitAs("Payments", "2026-05-01", "Drop a")
		p.write(tree{"o/skills/a/SKILL.md": namedSkill("a")})
		p.Must(0, "apply")
		lacks(t, p.Must(0, "why", "skill/a").Stdout, "added", "last changed")
		back := p.commitAs("Storefront", "2026-06-01", "Bring a back")
		containsWords(t, p.Must(0, "why", "skill/a").Stdout, "added 2026-06-01 by Storefront in "+back)
	}
}

func TestWhyGivesTheSourcesLicence(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	url, _ := gitSource(t, tree{
		"LICENSE":                         "\r\n        Apache License\r\n    Version 2.0, January 2004\r\n",
		"kit/skills/plain/SKILL.md":       namedSkill("plain"),
		"kit/skills/own/SKILL.md":         namedSkill("own"),
		"kit/skills/own/LICENSE.txt":      "Copyright 2026 Acme\n",
		"kit/skills/stated/SKILL.md":      "---\nname: stated\ndescription: D.\nlicense: MPL-2.0\n---\nText.\n",
		"kit/skills/stated/licensing.txt": "Not a licence.\n",
	})
	p := newProject(t, tree{
		"dotpack.cue":             localOverlay + `overlays: far: {source: "` + url + `", dir: "kit"}`,
		"o/skills/local/SKILL.md": namedSkill("local"),
		"o/LICENSE@":              "../../home/secret",
	})
	p.home().write(tree{"secret": "A private line\n"})
	p.Run("apply")
	for id, want := range map[string]string{
		"skill/plain":  "licence Apache License, Version 2.0 (far:LICENSE)",
		"overlay/far":  "licence Apache License, Version 2.0 (far:LICENSE)",
		"skill/own":    "licence see far:kit/skills/own/LICENSE.txt",
		"skill/stated": "licence MPL-2.0 (far:LICENSE)",
		"skill/local":  "licence none is stated",
	} {
		containsWords(t, p.Must(0, "why", id).Stdout, want)
	}
}
