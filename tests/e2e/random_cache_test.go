//go:build !windows

package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

// A cache may never change a result. After each step of a random history, every kind of run is made with the cache
// as the earlier runs left it, and again with none.

func namedPage(name, body string) string {
	return "---\nname: " + name + "\ndescription: Use " + name + ".\n---\n\n" + body + "\n"
}

// cachedSources has resources that stand alone, and some that something else depends on.
var cachedSources = tree{
	"kit/skills/lint/SKILL.md":    namedPage("lint", "Read [the notes](notes.md)."),
	"kit/skills/lint/notes.md":    "Notes.\n",
	"kit/skills/lint/run.sh*":     "#!/bin/sh\necho lint\n",
	"kit/skills/build/SKILL.md":   namedPage("build", "Build it."),
	"kit/skills/ship/SKILL.md":    namedPage("build", "It has another's name."),
	"kit/skills/review/SKILL.md":  namedPage("review", "Ask [the helper](../../agents/helper.md), or kit:lint."),
	"kit/skills/bare/SKILL.md":    "It has no frontmatter.\n",
	"kit/agents/helper.md":        namedPage("helper", "Help."),
	"kit/agents/reader.md":        "---\ndescription: Reads.\ntools: Read, Grep\n---\nRead.\n",
	"kit/commands/explain.md":     "Explain $ARGUMENTS.\n",
	"kit/commands/lint.md":        "---\ndescription: It has a skill's name.\n---\nLint.\n",
	"kit/commands/git/commit.md":  "---\ndescription: Commits.\n---\nCommit.\n",
	"kit/rules/tests.md":          "Write tests.\n",
	"kit/mcp-servers/db.mcp.json": `{"command": "db"}`,
	"more/skills/build/SKILL.md":  namedPage("build", "Build it."),
	"more/skills/extra/SKILL.md":  namedPage("extra", "More."),
}

var cachedHosts = []string{
	`["claude-code", "codex", "gemini-cli", "opencode"]`, `["claude-code"]`, `["codex", "cursor", "copilot-cli", "pi"]`,
	`["claude-code", "qwen-code", "goose", "kilo-code", "cline"]`,
}

// cachedVariants are added to the project, a few at a time. Those with the key "" go into the declaration.
var cachedVariants = []tree{
	{"": `overlays: more: source: "./more"`},
	{"": `overlays: kit: prefix: "acme-"`},
	{"": `overlays: kit: exclude: ["skill/ship", "file/skills/lint/notes.md"]`},
	{"": `overlays: kit: except: "agent/*": ["codex"]`},
	{"": `overlays: kit: files: "dir"`},
	{"": `overlays: kit: patch: "skill/bare": append: "Patched."`},
	{"": `permissions: deny: ["Bash(git push *)", "Read(./.env)"]`},
	{"": `hooks: lint: {event: "Stop", command: "sh .claude/skills/lint/run.sh"}`},
	{"": `lossy: "allow"`},
	{"": `gitattributes: true`},
	{"": `output: "ignore"`},
	{"": `unmanaged: ["skill/bare"]`},
	{"": `overlays: kit: files: "none"`, "kit/overlay.cue": `locked: ["skill/build"]`},
	{"": `overlays: kit: files: "none"`, "kit/overlay.cue": `policy: "policy.cue"`, "kit/policy.cue": "unmanaged: []"},
	{"CLAUDE.md": "@.claude/skills/lint/notes.md\n"},
	{".gitignore": ".claude/commands/\n"},
	{".agents/skills/": "", ".claude/skills@": "../.agents/skills"},
	{"dotpack.local.cue": `disable: ["agent/reader"]`},
}

// reactiveTexts are what some stage of a plan looks for.
var reactiveTexts = []string{
	"See [the build](../build/SKILL.md).", "See [nothing](../gone/SKILL.md).", "See [a rule](../rules/tests.md).",
	"Call /kit:lint.", "Run ${CLAUDE_PLUGIN_ROOT}/run.sh.", "Run ${AGENTS_OVERLAY_DIR}/run.sh.", "Use ${inputs.team}.",
	"Status: !`git status`", "Take $1 and $ARGUMENTS.", `Quote """ and \ here.`, "Read @notes.md.", "CRLF.\r",
	"Hidden \U000E0068\U000E0069\U000E0064\U000E0064\U000E0065\U000E006E text.", "A key: ghp_" + strings.Repeat("a1", 18),
	"<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs", "description: Use build.", "sh .claude/skills/build/SKILL.md",
}

type cacheModel struct {
	project
	*randomHistory
	sources []string
	// partial counts, by kind of run, the changes that were found without a whole resolution.
	partial map[string]int
}

func newCacheModel(t *testing.T, seed int, variants ...tree) *cacheModel {
	t.Helper()
	m := &cacheModel{randomHistory: newRandomHistory(seed), partial: map[string]int{}}
	files := merged(append([]tree{cachedSources}, variants...)...)
	declaration := "hosts: " + cachedHosts[seed%len(cachedHosts)] + "\noverlays: kit: source: \"./kit\"\n"
	for _, variant := range variants {
		declaration += variant[""] + "\n"
	}
	delete(files, "")
	t.Log(declaration, slices.Sorted(maps.Keys(merged(variants...))))
	m.project = newProject(t, files, tree{"dotpack.cue": declaration})
	for _, name := range slices.Sorted(maps.Keys(cachedSources)) {
		if !strings.HasSuffix(name, ".json") {
			m.sources = append(m.sources, strings.TrimSuffix(name, "*"))
		}
	}
	if result := m.Run("apply"); result.Code == 1 { // some variants breach a lock or a policy
		t.Fatal(result.Output())
	}
	m.commit()
	m.verify()
	return m
}

// apply may fail, as for a source with a conflict.
func (m *cacheModel) apply() { _, _ = inProcess{m.Dir, m.Home}.apply() }

// save writes a file in place, or by a rename as editors do.
func (m *cacheModel) save(name, content string) {
	m.t.Logf("%s: %q", name, content)
	location := filepath.Join(m.Dir, name)
	info, err := os.Stat(location)
	switch {
	case err != nil:
	case m.random.IntN(2) == 0:
		must(m.t, os.WriteFile(location, []byte(content), 0))
	default:
		must(m.t, errors.Join(os.WriteFile(location+"~", []byte(content), info.Mode()), os.Rename(location+"~", location)))
	}
}

func (m *cacheModel) addText(name, text string) { m.save(name, m.readOrEmpty(name)+text+"\n") }

func (m *cacheModel) editText() {
	m.addText(pick(m.randomHistory, m.sources), m.fresh("Edit "))
}

func (m *cacheModel) addReactiveText() {
	m.addText(pick(m.randomHistory, m.sources), pick(m.randomHistory, reactiveTexts))
}

func (m *cacheModel) restoreSources() {
	for _, name := range m.sources {
		original := cachedSources[name] + cachedSources[name+"*"]
		if now := m.readOrEmpty(name); now != original && m.random.IntN(4) > 0 {
			m.save(name, original)
		}
	}
}

func (m *cacheModel) editTop() {
	name := pick(m.randomHistory, m.sources)
	change := pick(m.randomHistory, [][2]string{
		{"description: ", "description: Longer. "}, {"name: ", "name: other-"}, {"---\n", "---\nmodel: opus\n"},
		{"---\n", "---\ndisable-model-invocation: true\n"}, {"---\n", "---\n# kit:lint\n"}, {"", "First line.\n"},
	})
	m.save(name, strings.Replace(m.readOrEmpty(name), change[0], change[1], 1))
}

// disturb changes a source, an installed file or a record in some other way than an edit of its text.
func (m *cacheModel) disturb() {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(m.tree())), func(name string) bool {
		return !strings.Contains(name, "lint") && !strings.Contains(name, "helper") || strings.ContainsAny(name, "@")
	})
	if len(names) == 0 {
		return
	}
	name := strings.TrimRight(pick(m.randomHistory, names), "*/")
	location := filepath.Join(m.Dir, name)
	m.t.Log("disturbs", name)
	pick(m.randomHistory, []func(){
		func() { _ = os.Remove(location) },
		func() { _ = os.Chmod(location, 0o755) },
		func() { m.write(tree{filepath.Dir(name) + "/new.md": "New.\n"}) },
		func() { m.save(name, strings.Replace(m.readOrEmpty(name), `"made":`, `"made":1`, 1)) },
		func() { m.save(name, strings.Replace(m.readOrEmpty(name), `"hash":"`, `"hash":"0`, 1)) },
		func() { m.save(name, strings.Replace(m.readOrEmpty(name), `"created"`, `"adopted"`, 1)) },
		func() { m.save(name, strings.ReplaceAll(m.readOrEmpty(name), "\n", "\r\n")) },
		func() { m.addText(name, "By hand.") },
	})()
}

func (m *cacheModel) stage() {
	paths := pick(m.randomHistory, [][]string{{"."}, {"."}, {"kit"}, {"kit", ".dotpack"}, {".", ":!.dotpack"}})
	m.t.Log("stages", paths)
	m.Exec("git", append([]string{"add", "--all", "--"}, paths...)...)
}

// settle brings all in step and commits it, as most of a project's history has it. What cannot be applied is undone.
func (m *cacheModel) settle() {
	m.t.Log("settles")
	if m.Run("apply", "--force").Code != 0 {
		m.git("reset", "--quiet", "--hard")
		m.git("clean", "--quiet", "--force", "-d")
	}
	m.commit()
}

func (m *cacheModel) goBack() {
	m.t.Log("goes back")
	m.Exec("git", "reset", "--quiet", "--hard", pick(m.randomHistory, []string{"HEAD", "HEAD~"}))
}

// cachedRun is one kind of run.
type cachedRun struct {
	resolve.Request
	isStaged, isJudged bool
}

var cachedRuns = map[string]cachedRun{
	"apply":        {},
	"hook":         {Request: resolve.Request{Purpose: resolve.ForHook, Sources: resolve.Confined}},
	"check":        {Request: resolve.Request{Purpose: resolve.ForCheck}},
	"judged check": {isJudged: true},
	"staged check": {Request: resolve.Request{Purpose: resolve.ForCheck}, isStaged: true},
}

// answer is all that a run tells its caller.
type answer struct {
	Outcome pipeline.Outcome
	Error   string
}

func (m *cacheModel) answer(run cachedRun) (a answer, isFromCache bool) {
	w, err := workspace.Open(workspace.Options{Dir: m.Dir, Env: testenv.Env(m.Home), Offline: true})
	must(m.t, err)
	defer w.Close()
	if run.isStaged {
		must(m.t, w.UseIndex())
	}
	found := &pipeline.Inspection{}
	if run.isJudged {
		var o *pipeline.Outcome
		if o, err = inventory.Check(m.t.Context(), w); err == nil {
			found.Outcome = *o
		}
	} else {
		found, err = pipeline.InspectPending(m.t.Context(), w, run.Request)
	}
	if err != nil {
		return answer{Error: err.Error()}, false
	}
	return answer{Outcome: found.Outcome}, !run.isJudged && found.Resolved == nil
}

// withoutCache calls do with the cache's files set aside.
func (m *cacheModel) withoutCache(do func()) {
	pattern, aside := filepath.Join(m.Dir, ".dotpack/local/stat-????"), testenv.Dir(m.t)
	files, _ := filepath.Glob(pattern) // the pattern is valid
	for _, file := range files {
		must(m.t, os.Rename(file, filepath.Join(aside, filepath.Base(file))))
	}
	do()
	made, _ := filepath.Glob(pattern)
	for _, file := range made {
		must(m.t, os.Remove(file))
	}
	for _, file := range files {
		must(m.t, os.Rename(filepath.Join(aside, filepath.Base(file)), file))
	}
}

func (m *cacheModel) verify() {
	m.t.Helper()
	sameContent := cmp.Comparer(func(a, b *schema.File) bool {
		return disk.ContentHash(a) == disk.ContentHash(b) && (a == nil || a.Executable == b.Executable)
	})
	m.awaitNextTick()
	for _, name := range slices.Sorted(maps.Keys(cachedRuns)) {
		got, isFromCache := m.answer(cachedRuns[name])
		if isFromCache && len(got.Outcome.Changes) > 0 {
			m.partial[name]++
		}
		var want answer
		m.withoutCache(func() { want, _ = m.answer(cachedRuns[name]) })
		if d := cmp.Diff(want, got, sameContent, cmpopts.IgnoreUnexported(pipeline.Outcome{})); d != "" {
			m.t.Fatalf("the cache changes the result of %s (-cold +cached):\n%s", name, d)
		}
	}
}

// awaitNextTick waits until the cache can trust the files that were just written.
func (m *cacheModel) awaitNextTick() {
	probe := filepath.Join(m.Home, "probe")
	now := func() int64 {
		must(m.t, os.WriteFile(probe, []byte("x"), 0o644))
		info, err := os.Stat(probe)
		must(m.t, err)
		return info.ModTime().UnixNano()
	}
	for start := now(); now() == start; {
		time.Sleep(time.Millisecond)
	}
}

func TestNoHistoryMakesACachedRunDifferFromAColdOne(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			c := newRandomHistory(seed)
			var variants []tree
			for _, i := range c.random.Perm(len(cachedVariants))[:min(seed, 1+seed%3)] {
				variants = append(variants, cachedVariants[i])
			}
			m := newCacheModel(t, seed, variants...)
			applyAndStage := func() { m.apply(); m.stage() }
			for range 12 {
				pick(c, []func(){
					m.editText, m.editText, m.editText, m.addReactiveText, m.addReactiveText, m.addReactiveText, m.editTop,
					m.disturb, m.disturb, m.restoreSources, m.goBack,
				})()
				pick(c, []func(){func() {}, m.stage, m.apply, applyAndStage, applyAndStage})()
				m.verify()
				if c.random.IntN(3) > 0 {
					m.settle()
					m.verify()
				}
			}
			t.Log("partial runs:", m.partial)
		})
	}
}

func TestNoTextOfOneResourceMakesACachedRunDiffer(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	t.Parallel()
	for _, name := range []string{"kit/skills/build/SKILL.md", "kit/agents/reader.md", "kit/commands/explain.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newCacheModel(t, 0)
			for _, text := range reactiveTexts {
				for _, content := range []string{cachedSources[name] + text + "\n", cachedSources[name]} {
					m.save(name, content)
					m.apply()
					m.git("add", "--all")
					m.verify()
				}
			}
		})
	}
}

func TestAnEditOfTextIsPlannedWithoutTheOtherResources(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	m := newCacheModel(t, 0, tree{"": `base: "kit/commands/explain.md"`})
	for name, isAlone := range map[string]bool{
		"kit/skills/lint/notes.md":   true,
		"kit/agents/reader.md":       true,
		"kit/commands/git/commit.md": true,
		"kit/agents/helper.md":       false, // a skill takes it in
		"kit/skills/review/SKILL.md": false, // it refers to others
		"kit/commands/explain.md":    false, // it is the base too
		"kit/rules/tests.md":         false, // it shares AGENTS.md
	} {
		clear(m.partial)
		m.addText(name, "More.")
		m.git("add", "--all")
		m.verify()
		want := map[string]int{}
		if isAlone {
			want = map[string]int{"apply": 1, "check": 1, "staged check": 1}
		}
		same(t, m.partial, want)
		m.apply()
		m.commit()
		m.verify()
	}
}

func TestAScriptThatGitConvertsMakesNoCachedRunDiffer(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	m := newCacheModel(t, 1)
	m.git("config", "core.autocrlf", "true")
	m.verify()
	const script = ".claude/skills/lint/run.sh"
	m.remove(script)
	m.git("checkout", "--", script)
	contains(t, m.read(script), "\r\n")
	m.verify()
	m.replaceAll(script, "\r\n", "\n")
	m.verify()
}

// verifyAfter applies and stages an edit, and then makes a further change.
func (m *cacheModel) verifyAfter(edit, then tree) {
	m.t.Helper()
	m.write(edit)
	m.apply()
	m.git("add", "--all")
	m.verify()
	m.write(then)
	m.verify()
}

func TestAnEditThatBreachesALockMakesNoCachedRunDiffer(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	// The declared kit stands in for the one that base requires only while the two are equal.
	vendored := tree{
		"":                         `overlays: base: {source: "./vendor/base", files: "none"}`,
		"vendor/base/overlay.toml": "name = \"base\"\nrequires = [\"kit\"]\n",
		"vendor/base/overlay.cue":  `locked: ["skill/build"]`,
	}
	for name, content := range cachedSources {
		if strings.HasPrefix(name, "kit/") {
			vendored["vendor/"+name] = content
		}
	}
	m := newCacheModel(t, 1, vendored)
	m.Must(0, "check")
	m.verifyAfter(tree{"kit/skills/lint/notes.md": "Other notes.\n"}, nil)
	m.says(2, "is locked", "check")
}

func TestAFilterThatIsAddedLaterMakesNoCachedRunDiffer(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	const notes = "kit/skills/lint/notes.md"
	m := newCacheModel(t, 1, tree{".gitattributes": "#\n"})
	m.git("config", "filter.upper.clean", "tr a-z A-Z")
	m.verifyAfter(tree{".gitattributes": notes + " filter=upper\n", notes: "More.\n"}, tree{notes: "Unstaged.\n"})
}

func TestTheTargetOfANewLinkMakesNoCachedRunDiffer(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	m := newCacheModel(t, 1, tree{"docs/old.md": ""})
	m.edit("dotpack.cue", `source: "./kit"`, `{source: ".", dir: "kit"}`)
	m.verifyAfter(nil, nil)
	const reader = "kit/agents/reader.md"
	m.verifyAfter(tree{reader: cachedSources[reader] + "See [it](../../docs/new.md).\n"}, tree{"docs/new.md": ""})
	m.says(0, "../../docs/new.md", "check")
}
