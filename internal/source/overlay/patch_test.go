package overlay

import (
	"testing"

	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var patchable = testenv.Tree{
	"skills/s/SKILL.md":      "---\r\nname: s # kept\r\ndescription: d\r\nlicense: MIT\r\n---\r\nStep\r\n",
	"agents/a.md":            "---\ndescription: d\ntools: Read, Bash\nmodel: big\nalpha: {x: 1, z: 2}\n---\nText",
	"agents/spec/spec.yaml":  "description: d\nsystem: Text\n",
	"rules/r.md":             "---\nglobs: a/**\nalwaysApply: true\n---\nText\n",
	"mcp-servers/w.mcp.json": `{"command": "w", "args": ["a"], "env": {"A": "1", "B": "2"}}`,
	"hooks/one.hook.json":    `{"event": "Stop", "command": "one", "timeout": 5}`,
	"hooks/two.hook.json":    `[{"event": "Stop", "command": "a"}, {"event": "SessionEnd", "command": "b"}]`,
	"overlay.cue": `inputs: team: "pay"
		permissions: {deny: ["Bash(a)"], ask: ["Bash(b)"]}
		settings: alpha: {model: "big", env: A: "1"}`,
}

// jsonMap reads fields that a test writes as JSON.
func jsonMap(t *testing.T, fields string) (m value.Map) {
	t.Helper()
	if err := m.UnmarshalJSON([]byte(fields)); err != nil {
		t.Fatal(err)
	}
	return m
}

func withPatch(t *testing.T, declared schema.Overlay, id schema.ID, fields, addition string) fixture {
	t.Helper()
	declared.Patches = []schema.Patch{{ID: id, Fields: jsonMap(t, fields), Append: addition}}
	return single(t, patchable, declared)
}

func TestAPatchMergesIntoEachKind(t *testing.T) {
	patched := func(id schema.ID, fields, addition string) *schema.Resource {
		t.Helper()
		set := resolve(t, withPatch(t, schema.Overlay{}, id, fields, addition))
		equal(t, set.Overlays[0].Patched, []schema.ID{id})
		return get(t, set, id)
	}
	s := patched("skill/s", `{"description": "a: b", "license": null}`, "Ask ${inputs.team}.")
	equal(t, string(s.Files[0].Data), "---\r\nname: s # kept\r\ndescription: \"a: b\"\r\n---\r\nStep\r\n\r\nAsk pay.\r\n")
	equal(t, s.Description, "a: b")

	a := patched("agent/a", `{"tools": ["Grep"], "model": null, "alpha": {"x": 3}}`, "More")
	equal(t, []any{a.Tools, a.Model, a.Body, string(value.JSON(a.HostFields["alpha"]))},
		[]any{[]string{"Grep"}, "", "Text\n\nMore\n", `{"x":3,"z":2}`})
	spec := patched("agent/spec", `{"model": "small"}`, "More")
	equal(t, spec.Description+" "+spec.Model+" "+spec.Body, "d small Text\n\nMore\n")
	equal(t, patched("rule/r", `{"paths": ["b/**"]}`, "").Globs, []string{"b/**"})

	equal(t, patched("mcp-server/w", `{"args": ["b"], "env": {"A": null, "C": "3"}}`, "").Server, &schema.Server{
		Transport: schema.Stdio, Command: "w", Args: []string{"b"}, Env: map[string]string{"B": "2", "C": "3"},
	})
	const toRemote = `{"command": null, "args": null, "env": null, "url": "https://w.example"}`
	equal(t, patched("mcp-server/w", toRemote, "").Server,
		&schema.Server{Transport: schema.HTTP, URL: "https://w.example"})
	equal(t, patched("hook/one", `{"event": "PreToolUse", "matcher": "Bash", "timeout": null}`, "").Hooks,
		[]schema.Hook{{Event: "PreToolUse", Matcher: "Bash", Command: "one"}})
	equal(t, patched("hook/two", `{"timeout": 9}`, "").Hooks,
		[]schema.Hook{{Event: "Stop", Command: "a", Timeout: 9}, {Event: "SessionEnd", Command: "b", Timeout: 9}})

	equal(t, patched("permission/main", `{"ask": null, "allow": ["Bash(c)"]}`, "").Permissions,
		&schema.Permissions{Deny: []string{"Bash(a)"}, Allow: []string{"Bash(c)"}})
	setting := patched("setting/main/alpha", `{"model": "small", "env": {"A": null}}`, "")
	equal(t, string(value.JSON(setting.Settings)), `{"model":"small"}`)
	equal(t, setting.Locate("model").File, "overlays.main.patch.setting/main/alpha.model")
}

func TestAPatchMayNameItsTargetWithOrWithoutThePrefix(t *testing.T) {
	for _, id := range []schema.ID{"agent/a", "agent/k-a"} {
		set := resolve(t, withPatch(t, schema.Overlay{Prefix: "k-"}, id, `{"model": "small"}`, ""))
		equal(t, get(t, set, "agent/k-a").Model, "small")
		equal(t, set.Overlays[0].Patched, []schema.ID{"agent/k-a"})
	}
}

func TestAPatchedMemoryInPlaceStaysInItsFolder(t *testing.T) {
	for addition, body := range map[string]string{"": "Text\n", "More": "Text\n\nMore\n"} {
		own := schema.Overlay{
			Name: "own", Source: ".", InPlace: true, Paths: map[schema.Kind][]string{schema.KindMemory: {"api/ALPHA.md"}},
		}
		if addition != "" {
			own.Patches = []schema.Patch{{ID: "memory/api-alpha", Append: addition}}
		}
		r := get(t, resolve(t, project(t, testenv.Tree{"api/ALPHA.md": "Text\n"}, own)), "memory/api-alpha")
		equal(t, []string{r.Dir, r.Body}, []string{"api", body})
	}
}

func TestAWrongPatchIsAnErrorAtThePatch(t *testing.T) {
	for _, c := range []struct{ id, fields, addition, want string }{
		{"agent/spek", `{}`, "", `did you mean "agent/spec"?`},
		{"command/spec", `{}`, "", `did you mean "agent/spec"?`},
		{"skill/gone-for-good", `{}`, "", "patch.skill/gone-for-good: the patch of skill/gone-for-good has no target"},
		{"skill/s", `{"name": "t"}`, "", "patch.skill/s.name: the patch of skill/s cannot rename"},
		{"skill/s", `{"descripton": "t"}`, "", `did you mean "description"?`},
		{"skill/s", `{"hosts": ["alpha"]}`, "", "except"},
		{"skill/s", `{}`, "${inputs.none}", "patch.skill/s: ${inputs.none} is no input"},
		{"agent/a", `{"description": {"a": 1}}`, "", "patch.agent/a: the patch of agent/a makes it invalid"},
		{"rule/r", `{}`, "```sh\nmake", "never closed"},
		{"mcp-server/w", `{}`, "More", "patch.mcp-server/w.append"},
		{"mcp-server/w", `{"url": "https://w.example"}`, "", "exactly one of command and url"},
		{"mcp-server/w", `{"headers": {"A": "b"}}`, "", "does not take"},
		{"mcp-server/w", `{"envs": {"A": "b"}}`, "", `did you mean "env"?`},
		{"mcp-server/w", `{"alpah": {"A": "b"}}`, "", `did you mean "alpha"?`},
		{"setting/main/alpha", `{"env": {"A": "$AGENTS_OVERLAY_DIR/a"}}`, "", "alpha.env: env of setting/main/alpha holds"},
		{"permission/main", `{"deny": ["Bash(${AGENTS_OVERLAY_DIR}/a *)"]}`, "", "not replaced in rules"},
		{"hook/one", `{"event": "Stopp"}`, "", `did you mean "Stop"?`},
		{"hook/one", `{"command": null}`, "", "has no command"},
		{"hook/one", `{"hooks": []}`, "", "cannot hold further hooks"},
		{"hook/one", `{"hooks": [{"command": "a"}, {"command": "b"}]}`, "", "cannot hold further hooks"},
		{"hook/two", `{"command": "c"}`, "", "all of its 2 hooks"},
		{"permission/main", `{"deny": ["Bash(a"]}`, "", "does not end with"},
		{"permission/main", `{"deny": null, "ask": null}`, "", "nothing would be left"},
	} {
		refuse(t, withPatch(t, schema.Overlay{}, schema.ID(c.id), c.fields, c.addition), c.want)
	}
	refuse(t, withPatch(t, schema.Overlay{Exclude: []string{"rule/*"}}, "rule/r", `{}`, "x"), "an exclude for it")
	refuse(t, withPatch(t, schema.Overlay{Include: []string{"hook/*"}}, "rule/r", `{}`, "x"), "without it in include")
}

func TestRemovingAFieldThatIsNotThereIsAWarning(t *testing.T) {
	removing := func(id schema.ID, fields string, warnings ...string) {
		t.Helper()
		resolve(t, withPatch(t, schema.Overlay{}, id, fields, ""), warnings...)
	}
	removing("agent/a", `{"tool": null}`, `did you mean "tools"?`)
	removing("mcp-server/w", `{"env": {"A": null, "GONE": null}}`, "GONE: the patch of mcp-server/w removes env.GONE")
	removing("rule/r", `{"paths": null}`) // the source spells it globs
}

func TestRulesAndSettingsCannotNameTheOverlaysFolder(t *testing.T) {
	tree := testenv.Tree{"overlay.cue": `settings: alpha: statusLine: command: "${AGENTS_OVERLAY_DIR}/line.sh"`}
	refuse(t, single(t, tree, schema.Overlay{}), "overlay.cue:1:18: statusLine of setting/main/alpha holds")
	resolve(t, single(t, tree, schema.Overlay{Exclude: []string{"setting/main/alpha"}}))
}

func TestAPatchWaitsForItsOverlayAndItsHosts(t *testing.T) {
	in := withPatch(t, schema.Overlay{}, "rule/gone", `{}`, "x")
	in.Sources["main"] = Source{Remote: true, Unavailable: true}
	equal(t, ids(resolve(t, in)), "")

	forNoHost := schema.Overlay{Except: map[string][]string{"rule/r": {"alpha", "beta"}}}
	equal(t, resolve(t, withPatch(t, forNoHost, "rule/r", `{}`, "x")).Overlays[0].Patched, nil)
}

func TestASecretInAPatchIsReportedThere(t *testing.T) {
	secrets := func(token string) string {
		in := withPatch(t, schema.Overlay{}, "mcp-server/w", `{"env": {"API_TOKEN": "`+token+`"}}`, "")
		found := audit.Secrets(get(t, resolve(t, in), "mcp-server/w"))
		if found == nil {
			return ""
		}
		return found[0].File
	}
	equal(t, secrets("q8Zr4Lm2Xv9Tb7Nc1Kd5"), "overlays.main.patch.mcp-server/w.env.API_TOKEN")
	equal(t, secrets("${API_TOKEN}"), "")
}
