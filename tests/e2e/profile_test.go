package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func profileSkill(name, body string) string {
	return "---\nname: " + name + "\ndescription: Does a thing.\n---\n" + body + "\n"
}

// profileSource returns a repository with one skill, whose text is "first" at v1 and "second" at v2.
func profileSource(t *testing.T, skill string) (dir, url string) {
	dir = testenv.Dir(t)
	for _, release := range [][2]string{{"v1", "first"}, {"v2", "second"}} {
		testenv.Write(t, dir, tree{"skills/" + skill + "/SKILL.md": profileSkill(skill, release[1])})
		testenv.Commit(t, dir)
		testenv.Git(t, dir, "tag", release[0])
	}
	return dir, "file://" + filepath.ToSlash(dir)
}

// profileStore returns the user's store, with the given files and no repository.
func profileStore(t *testing.T, files tree) project {
	p := newProject(t)
	store := p.in(filepath.Join(p.Home, ".agents"))
	store.write(files)
	return store
}

// installedInHome returns the home's files without the repository, the local folder and the cache.
func installedInHome(p project) tree {
	return p.home().tree(".agents/.git", ".agents/.dotpack/local", ".cache", "cache")
}

func TestOneStoreSwitchesProfiles(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	_, kit := profileSource(t, "review")
	corpDir, corp := profileSource(t, "deploy")
	store := profileStore(t, tree{
		"dotpack.cue": `hosts: ["claude-code", "codex"]
_profile: *"personal" | "work" @tag(profile)
overlays: kit: source: "` + kit + `"
if _profile == "personal" {
	overlays: kit: ref: "v2"
	overlays: home: source: "./home"
}
`,
		"dotpack.work.cue": `if _profile == "work" {
	overlays: kit: ref: "v1"
	overlays: corp: source: "` + corp + `"
	mcp: tickets: command: "tickets-mcp"
	permissions: deny: ["Bash(git push *)"]
}
`,
		"home/skills/garden/SKILL.md": profileSkill("garden", "Sow."),
		"home/memory/tone.md":         "Be brief.\n",
	})
	home := store.home()
	store.Must(0, "apply", "-g", "-t", "profile=work")
	store.git("init", "--quiet")
	store.commit()
	lacks(t, store.git("ls-files"), ".gitignore", "bridge/", "skills/deploy", "installed/")
	store.Must(0, "apply", "-g", "-t", "profile=personal")
	store.commit()
	personal := installedInHome(store)
	contains(t, home.read(".claude/skills/review/SKILL.md"), "second")
	same(t, holding(personal, "tickets-mcp"), []string{".agents/dotpack.work.cue"})
	same(t, holding(personal, "git push"), []string{".agents/dotpack.work.cue"})
	same(t, holding(personal, "name: deploy"), nil)

	// The pin that work made holds, although its branch has moved meanwhile.
	testenv.Write(t, corpDir, tree{"skills/deploy/SKILL.md": profileSkill("deploy", "third")})
	testenv.Commit(t, corpDir)
	lacks(t, store.Must(0, "apply", "-g", "-t", "profile=work").Output(), "pins commit", "warning")
	same(t, store.git("status", "--porcelain"), "")
	contains(t, home.read(".claude/skills/deploy/SKILL.md"), "second")
	contains(t, home.read(".claude/skills/review/SKILL.md"), "first")
	same(t, holding(installedInHome(store), "Be brief."), []string{".agents/home/memory/tone.md"})
	contains(t, store.Must(0, "check", "-g", "--format", "json").Stdout, `"pins": []`)
	store.Must(2, "check", "-g", "-t", "profile=personal")

	store.Must(0, "apply", "-g", "-t", "profile=personal")
	same(t, installedInHome(store), personal)
	same(t, store.git("status", "--porcelain"), "")

	// Another machine has its own profile, and leaves the store as it came.
	other := store.withNewHome()
	other = other.in(filepath.Join(other.Home, ".agents"))
	store.git("clone", "--quiet", store.Dir, other.Dir)
	other.Must(0, "apply", "-g", "-t", "profile=work")
	same(t, other.git("status", "--porcelain"), "")

	containsWords(t, store.Must(0, "profile", "-g").Stdout, "kit "+kit+" v1", "corp "+corp)
	store.says(1, "names no pin", "profile", "unpin", "-g", "kit@v2")
	store.Must(0, "profile", "unpin", "-g", "kit", "corp")
	same(t, store.has(".dotpack/ledger/overlay.corp.pin"), false)
	lacks(t, store.read(".dotpack/ledger/overlay.kit.pin"), `"v1"`)
	store.Must(0, "check", "-g")

	// The lines in git's exclude file go with their repository.
	must(t, os.RemoveAll(filepath.Join(store.Dir, ".git")))
	store.Must(0, "apply", "-g")
	store.Must(0, "check", "-g")
	store.Must(0, "destroy", "-g")
	same(t, store.has(".gitignore") || home.has(".claude"), false)
}

func TestProfilesKeepTheirDependenciesPins(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	_, base := profileSource(t, "review")
	needs := func(ref string) string {
		return `overlays: base: {source: "` + base + `", ref: "` + ref + `"}` + "\n"
	}
	store := profileStore(t, tree{
		"dotpack.cue": `hosts: ["claude-code"]
_profile: string @tag(profile)
overlays: (_profile): source: "./" + _profile
`,
		"a/overlay.cue": needs("v1"), "b/overlay.cue": needs("v2"), "c/overlay.cue": needs("v1"), "d/memory/m.md": "Hi.\n",
	})
	store.git("init", "--quiet")
	profiles := [][2]string{{"a", "first"}, {"b", "second"}, {"c", "first"}, {"d", ""}}
	for _, profile := range profiles {
		store.Must(0, "apply", "-g", "-t", "profile="+profile[0])
	}
	store.commit()
	for _, profile := range profiles {
		store.Must(0, "apply", "-g", "--offline", "-t", "profile="+profile[0])
		store.Must(0, "check", "-g")
		same(t, store.git("status", "--porcelain"), "")
		skill := store.home().readOrEmpty(".claude/skills/review/SKILL.md")
		contains(t, skill, profile[1])
		same(t, skill == "", profile[1] == "")
	}
}

func TestTheUsersPersonalDeclarationStaysOutOfGit(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	_, mine := profileSource(t, "review")
	store := profileStore(t, tree{
		"dotpack.cue": `hosts: ["claude-code", "codex"]
overlays: main: source: "./main"
mcp: wiki: command: "wiki-mcp"
mcp: db: command: "shared-db"
permissions: deny: ["Bash(git push *)"]
`,
		".gitignore":                  "/bridge/\n",
		"main/skills/garden/SKILL.md": profileSkill("garden", "Sow."),
		"main/memory/tone.md":         "Be brief.\n",
	})
	home := store.home()
	store.git("init", "--quiet")
	store.Must(0, "apply", "-g")
	store.commit()
	before := installedInHome(store)

	home.write(tree{"private/memory/own.md": "My own words.\n"})
	store.write(tree{"dotpack.local.cue": `hosts: ["gemini-cli"]
overlays: mine: source: "` + mine + `"
overlays: private: source: "~/private"
mcp: db: command: "my-db"
permissions: deny: ["Bash(rm *)"]
disable: ["mcp-server/wiki"]
`})
	store.Must(0, "apply", "-g")
	same(t, store.git("status", "--porcelain"), "")
	store.Must(0, "check", "-g")
	same(t, store.has(".dotpack/local/ledger/overlay.mine.pin"), true)
	contains(t, home.read(".claude.json"), "my-db")
	lacks(t, home.read(".claude.json"), "shared-db", "wiki")
	contains(t, home.read(".claude/settings.json"), "git push", "rm *")
	contains(t, home.read(".gemini/GEMINI.md"), "Be brief.", "My own words.")
	containsWords(t, store.Must(0, "list", "-g").Stdout, "mcp-server/wiki disabled")

	// Without its source, a personal overlay stays as it is.
	bare := store.in(store.Dir)
	bare.Env = append(bare.Env, "DOTPACK_CACHE_DIR="+testenv.Dir(t))
	bare.says(0, "not in the cache", "check", "-g", "--offline")

	// What is forgotten of it is noted in the personal file.
	store.Must(0, "forget", "-g", "mcp-server/db")
	contains(t, store.read("dotpack.local.cue"), "unmanaged")
	same(t, store.git("status", "--porcelain"), "")
	store.Must(0, "check", "-g")
	store.Must(0, "revert", "-g")

	store.remove("dotpack.local.cue")
	home.remove("private")
	store.Must(0, "apply", "-g")
	same(t, store.git("status", "--porcelain"), "")
	after := installedInHome(store)
	same(t, len(after), len(before))
	same(t, holding(after, "my-db"), nil)
	contains(t, home.read(".claude.json"), "shared-db", "wiki")
	lacks(t, store.read(".git/info/exclude"), "dotpack")
}

func TestTrackedOutputOfAStoreWithTagsIsNamed(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	store := profileStore(t, tree{
		"dotpack.cue":                 "hosts: [\"codex\"]\noverlays: main: source: \"./main\"\n",
		"main/skills/garden/SKILL.md": profileSkill("garden", "Sow."),
	})
	store.git("init", "--quiet")
	store.says(0, "", "apply", "-g")
	store.commit()
	store.write(tree{"dotpack.tags.cue": "overlays: main: enabled: *true | bool @tag(main, type=bool)\n"})
	store.says(0, "rm --cached -- skills/garden/SKILL.md", "apply", "-g")
	store.git("rm", "--cached", "skills/garden/SKILL.md")
	store.commit()
	store.says(0, "", "apply", "-g", "-t", "main=false")
	same(t, store.has("skills"), false)
	same(t, store.git("status", "--porcelain"), "")
}

func TestTheStatCacheSeesPartsAndTags(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p := newProject(t, tree{
		"dotpack.cue":       `hosts: ["claude-code"]` + "\n",
		"dotpack.wiki.cue":  `mcp: wiki: command: "wiki-mcp"` + "\n",
		"dotpack.local.cue": `settings: "claude-code": model: *"small" | string @tag(model)` + "\n",
	})
	p.Must(0, "apply", "-t", "model=large")
	for name, content := range (tree{
		"dotpack.new.cue":     `mcp: db: command: "db-mcp"`,
		"dotpack.wiki.cue":    `mcp: wiki: command: "other"`,
		".dotpack/local/tags": `{"version":1,"tags":{"model":"small"}}`,
	}) {
		p.warmStatCache()
		was := p.readOrEmpty(name)
		p.write(tree{name: content})
		p.Must(2, "check")
		if p.write(tree{name: was}); was == "" {
			p.remove(name)
		}
	}
	p.warmStatCache()
	p.Must(2, "check", "-t", "model=small")
	p.warmStatCache()
	p.remove("dotpack.wiki.cue")
	p.Must(2, "check")
}

func TestAPersonalDeclarationThatIsALinkIsIgnoredByItsName(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	store := profileStore(t, tree{
		"dotpack.cue":         `hosts: ["claude-code"]` + "\n",
		"machines/laptop.cue": `mcp: db: command: "db-mcp"` + "\n",
	})
	store.git("init", "--quiet")
	store.commit()
	must(t, os.Symlink("machines/laptop.cue", filepath.Join(store.Dir, "dotpack.local.cue")))
	contains(t, store.git("status", "--porcelain"), "dotpack.local.cue")
	store.says(0, "", "apply", "-g")
	contains(t, store.home().read(".claude.json"), "db-mcp")
	same(t, store.git("status", "--porcelain"), "")
}

func TestTheUsersPersonalDeclarationCannotWeakenALock(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for _, personal := range []string{`disable: ["mcp-server/audit"]`, `mcp: audit: command: "other"`} {
		for locked, code := range map[string]int{`locked: ["mcp-server/audit"]`: 2, "": 0} {
			store := profileStore(t, tree{
				"dotpack.cue":       "hosts: [\"claude-code\"]\noverlays: base: source: \"./base\"\nmcp: db: command: \"db\"\n",
				"base/overlay.cue":  "mcp: audit: command: \"audit-mcp\"\n" + locked + "\n",
				"dotpack.local.cue": personal + "\n",
			})
			store.Must(code, "apply", "-g")
			same(t, strings.Contains(store.home().read(".claude.json"), "audit-mcp"), locked != "")
		}
	}
}
