package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	lockedLint = "---\nname: lint\ndescription: Lints.\n---\nLint it.\n"
	// lockedLintHash is what skills 1.7.4 records for the folder in skillsUpstream.
	lockedLintHash = "e89c15c42375bd842b7febd2c04be675cf5de5730ba1dd2e1f104159994b220c"
	installedLint  = ".agents/skills/lint/SKILL.md"
)

type lockEntry map[string]string

// skillsUpstream returns a repository of skills, and its address.
func skillsUpstream(t *testing.T, more tree) (project, string) {
	t.Helper()
	up := newProject(t, more, tree{
		"skills/lint/SKILL.md": lockedLint, "skills/lint/b.txt": "b\n", "skills/lint/metadata.json": "{}\n",
		"skills/other/SKILL.md": namedSkill("other"), "commands/go.md": "Go.\n",
	})
	up.commit()
	return up, "file://" + filepath.ToSlash(up.Dir)
}

func skillsLock(entries map[string]lockEntry) string {
	data, _ := json.Marshal(map[string]any{"version": 1, "skills": entries})
	return string(data)
}

func lintEntry(url string) lockEntry {
	return lockEntry{
		"source": url, "sourceType": "git", "skillPath": "skills/lint/SKILL.md", "computedHash": lockedLintHash,
	}
}

func installedByTheTool(name, content string) tree {
	return tree{
		".agents/skills/" + name + "/SKILL.md": content, ".claude/skills/" + name + "@": "../../.agents/skills/" + name,
	}
}

// withLockedLint returns a project in which the tool has installed that skill.
func withLockedLint(t *testing.T, url string, more tree) project {
	t.Helper()
	testenv.Unix(t)
	return newProject(t, installedByTheTool("lint", lockedLint), tree{
		".agents/skills/lint/b.txt": "b\n", "skills-lock.json": skillsLock(map[string]lockEntry{"lint": lintEntry(url)}),
	}, more)
}

func TestSkillsArePinnedWhereNothingChanges(t *testing.T) {
	t.Parallel()
	up, url := skillsUpstream(t, nil)
	up.edit("skills/lint/SKILL.md", "Lint it.", "Lint it well.")
	up.remove("skills/lint/b.txt")
	up.commit()
	p := withLockedLint(t, url, nil)
	before := p.tree()
	p.Must(0, "import", "--from", "skills")
	same(t, p.tree("dotpack.cue", ".dotpack"), before)
	contains(t, p.read("dotpack.cue"), `hosts: ["claude-code", "codex"]`, `["skill/lint"]`, `["skills/lint"]`)
	p.Must(0, "check")
	p.Must(2, "outdated", "--exit-code")
	p.Must(0, "update", "--yes")
	contains(t, p.read(".claude/skills/lint/SKILL.md"), "Lint it well.")
	same(t, p.has(".agents/skills/lint/b.txt"), false)
	same(t, p.tree()[".claude/skills/lint@"], before[".claude/skills/lint@"])
}

func TestAnEditedSkillShadowsItsUpstream(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	up, url := skillsUpstream(t, tree{"overlay.toml": "name = \"kit\"\npriority = 700\n", "setup*": "exit 1\n"})
	p := withLockedLint(t, url, tree{
		installedLint: lockedLint + "Mine.\n", ".agents/skills/lint/.env": "API_KEY=" + apiKey + "\n",
	})
	p.says(0, "shadows its upstream", "import", "--from", "skills", "--clean")
	same(t, p.has("skills-lock.json"), false)
	p.Must(0, "check")
	up.edit("skills/lint/SKILL.md", "Lint it.", "Lint it well.")
	up.commit()
	p.says(0, "skill/lint", "update", "--yes")
	p.Must(0, "apply", "--force")
	same(t, p.read(installedLint), lockedLint+"Mine.\n")
	same(t, holding(p.tree(), apiKey), []string{".agents/skills/lint/.env"})
}

func TestLinksAndPrivateFilesInAnEditedSkillStayTheUsers(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	t.Parallel()
	_, url := skillsUpstream(t, nil)
	p := withLockedLint(t, url, tree{
		installedLint: lockedLint + "Mine.\n", ".agents/skills/lint/.env": "PIN=4711\n",
		".agents/skills/lint/notes.md@": "../../../NOTES.md", "NOTES.md": "My notes.\n",
	})
	p.says(0, "shadows its upstream", "import", "--from", "skills")
	p.Must(0, "check")
	same(t, holding(p.tree(), "PIN=4711"), []string{".agents/skills/lint/.env"})
	same(t, holding(p.tree(), "My notes."), []string{"NOTES.md"})
}

func TestAScriptThatWasMadeExecutableIsAnEdit(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	t.Parallel()
	_, url := skillsUpstream(t, tree{"skills/lint/fix.sh": "exit 0\n"})
	p := withLockedLint(t, url, tree{".agents/skills/lint/fix.sh*": "exit 0\n"})
	p.says(0, "shadows its upstream", "import", "--from", "skills")
	p.Must(0, "check")
}

// With the history rewritten, only the lock's hash tells an old copy from an edited one.
func TestAnUneditedSkillIsKnownByItsHash(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, form := range []string{"files", "tree", "wrong"} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			up, url := skillsUpstream(t, nil)
			entry := lintEntry(url)
			entry["computedHash"] = map[string]string{
				"files": lockedLintHash, "wrong": strings.Repeat("0", 64),
				"tree": strings.TrimSpace(up.git("rev-parse", "HEAD:skills/lint")),
			}[form]
			up.edit("skills/lint/SKILL.md", "Lint it.", "Lint it well.")
			up.git("commit", "-qa", "--amend", "-m", "again")
			p := withLockedLint(t, url, tree{"skills-lock.json": skillsLock(map[string]lockEntry{"lint": entry})})
			output := p.Must(0, "import", "--from", "skills").Output()
			same(t, p.read(installedLint), lockedLint)
			p.Must(0, "apply")
			p.Must(0, "check")
			same(t, strings.Contains(output, "has changed since it was installed"), form != "wrong")
			same(t, strings.Contains(p.read(installedLint), "well"), form != "wrong")
		})
	}
}

func TestEverySortOfLockedSkill(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	_, url := skillsUpstream(t, tree{
		"skills/react/SKILL.md": namedSkill("acme-react"), "skills/taste/SKILL.md": namedSkill("design"),
		"deep/old/SKILL.md": namedSkill("old"), "skills/moved/SKILL.md": namedSkill("moved"),
		"skills/moved/notes.md@": "../../notes.md", "notes.md": "Notes.\n",
	})
	lone, _ := gitSource(t, tree{"SKILL.md": namedSkill("lone")})
	at := func(file string) lockEntry { return lockEntry{"source": url, "sourceType": "git", "skillPath": file} }
	taken := map[string]lockEntry{
		"acme-react": at("skills/react/SKILL.md"), "design": at("skills/taste/SKILL.md"), "old": at(""),
		"moved": at("before/moved/SKILL.md"), "lone": {"source": lone, "sourceType": "git", "skillPath": "SKILL.md"},
		"near": {"source": "./tools", "sourceType": "local"}, "packed": {"source": "kit", "sourceType": "node_modules"},
	}
	left := map[string]lockEntry{
		"gone": at("../../gone/SKILL.md"), "lost": {"source": url + "-lost", "sourceType": "git"},
		"site": {"source": "docs.example.test", "sourceType": "well-known"}, "far": {"source": "..", "sourceType": "local"},
		"option": {"source": "--upload-pack=x", "sourceType": "git"},
		"secret": {"source": "https://me:" + apiKey + "@git.example.test/x.git", "sourceType": "git"},
	}
	all := map[string]lockEntry{}
	files := tree{
		"tools/near/SKILL.md": namedSkill("near"), "node_modules/kit/skills/packed/SKILL.md": namedSkill("packed"),
		".agents/skills/moved/notes.md": "Notes.\n",
	}
	for _, entries := range []map[string]lockEntry{taken, left} {
		for name, entry := range entries {
			all[name], files = entry, merged(files, installedByTheTool(name, namedSkill(name)))
		}
	}
	p := withLockedLint(t, url, merged(files, tree{"skills-lock.json": skillsLock(all)}))
	before := p.tree()
	output := p.Must(0, "import", "--from", "skills", "-v").Output()
	contains(t, output, "Imported 7 resources", `"gone"`, "lost not", `"site"`, `"far"`, `"option"`, `"secret"`)
	lacks(t, output+p.read("dotpack.cue"), apiKey, "edited")
	p.Must(0, "check")
	same(t, p.tree("dotpack.cue", ".dotpack"), before)

	p.Must(0, "import", "--from", "skills", "--clean")
	same(t, decode[struct{ Skills map[string]lockEntry }](t, p.read("skills-lock.json")).Skills, left)
	p.Must(0, "revert", "--yes")
	same(t, p.tree("dotpack.cue", ".dotpack"), before)
}

func TestSkillsThatWereCopiedOrNotInstalled(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	_, url := skillsUpstream(t, nil)
	p := newProject(t, tree{
		"skills-lock.json": skillsLock(map[string]lockEntry{
			"lint": lintEntry(url), "other": {"source": url, "sourceType": "git", "skillPath": "skills/other/SKILL.md"},
		}),
		installedLint: lockedLint, ".agents/skills/lint/b.txt": "b\n", ".claude/skills/lint/SKILL.md": lockedLint + "Mine.\n",
	})
	before := p.tree()
	p.says(0, "not in the cache", "import", "--from", "skills", "--offline")
	same(t, p.tree(), before)
	p.says(0, "so it stays yours", "import", "--from", "skills")
	p.Must(0, "apply", "--force")
	p.Must(0, "check")
	contains(t, p.read(".claude/skills/lint/SKILL.md"), "Mine.")
	same(t, p.read(".claude/skills/other/SKILL.md"), namedSkill("other"))
}

func TestIgnoredCopiesOfSkillsAreUpdated(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	up, url := skillsUpstream(t, nil)
	p := withLockedLint(t, url, tree{".gitignore": "/.agents/skills\n/.claude/skills\n"})
	p.Must(0, "import", "--from", "skills")
	p.commit()
	p.Must(0, "check")
	up.edit("skills/lint/SKILL.md", "Lint it.", "Lint it well.")
	up.commit()
	p.Must(0, "update", "--yes")
	contains(t, p.read(installedLint), "Lint it well.")
}

func TestTheRealSkillsTool(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	program := testenv.Program(t, "skills")
	for _, scope := range []string{"project", "user"} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			up, file := skillsUpstream(t, tree{"skills/lint/Z_a.md": "z\n", "skills/lint/z-a/x.md": "x\n"})
			// The tool locks a user's skill only for an address with an owner. Git turns this one into the folder.
			server := httptest.NewServer(http.NotFoundHandler())
			t.Cleanup(server.Close)
			url := server.URL + "/acme/kit.git"
			p := newProject(t)
			p.Env = append(p.Env, "DISABLE_TELEMETRY=1", "DO_NOT_TRACK=1")
			p.git("config", "--global", "url."+file+".insteadOf", url)
			add, root := []string{"add", url, "-y", "-s", "lint", "-a", "claude-code", "-a", "codex"}, p
			if scope == "user" {
				add, root = append(add, "-g"), p.home()
			}
			p.mustExec(program, add...)
			up.edit("skills/lint/SKILL.md", "Lint it.", "Lint it well.")
			up.commit()
			root.edit(installedLint, "Lint it.", "Lint mine.") // so only the tool's hash can find the commit

			before := root.tree(".dotpack", ".cache", ".local", ".agents/.dotpack")
			p.Must(0, "import", "--from", "skills", "--clean", "--scope", scope)
			p.Must(0, "revert", "--yes", "--scope", scope)
			same(t, root.tree(".dotpack", ".cache", ".local", ".agents/.dotpack"), before)

			p.says(0, "shadows its upstream", "import", "--from", "skills", "--clean", "--scope", scope)
			p.Must(0, "check", "--scope", scope)
			p.says(2, "kit", "outdated", "--exit-code", "--scope", scope)
			p.Must(0, "update", "--yes", "--scope", scope)
			contains(t, root.read(".claude/skills/lint/SKILL.md"), "Lint mine.")
			p.Must(0, "remove", "edited", "--scope", scope)
			p.Must(0, "apply", "--yes", "--scope", scope)
			contains(t, root.read(".claude/skills/lint/SKILL.md"), "Lint it well.")
			same(t, root.has("skills-lock.json") || root.has(".agents/.skill-lock.json"), false)
		})
	}
}
