package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func policyExample(t *testing.T, changes tree) project {
	t.Helper()
	files := tree{}
	example := testenv.Read(t, filepath.Join(testenv.ModuleDir(), "examples", "policy"))
	for _, name := range []string{"dotpack.cue", "policy.cue", "overlay/rules/security.md"} {
		files[name] = example[name]
	}
	for name, content := range changes {
		files[name] += content
	}
	p := newProject(t, files)
	p.Must(0, "apply")
	return p
}

func TestPolicyExample(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	policyExample(t, nil).Must(0, "check", "--policy", "policy.cue")
	url, _ := gitSource(t, tree{"rules/far.md": "Far.\n"})
	for name, c := range map[string]struct {
		changes  tree
		resource string
		line     int
	}{
		"rule excluded":       {tree{"dotpack.cue": `overlays: main: exclude: ["rule/*"]`}, "rule/security", 5},
		"rule unmanaged":      {tree{"dotpack.cue": `unmanaged: ["rule/security"]`}, "rule/security", 5},
		"rule kept from host": {tree{"dotpack.cue": `overlays: main: except: "rule/*": ["codex"]`}, "rule/security", 5},
		"source":              {tree{"dotpack.cue": `overlays: far: source: "` + url + `"`}, "overlay/far", 8},
		"command":             {tree{"dotpack.cue": `mcp: shell: command: "sh"`}, "mcp-server/shell", 12},
		"url":                 {tree{"dotpack.cue": `mcp: far: url: "https://far.example.test/"`}, "mcp-server/far", 13},
		"command of a variant": {tree{
			"dotpack.cue": `mcp: two: {command: "wiki-mcp", hosts: ["codex"]}` + "\n" +
				`overlays: more: {source: "./more", hosts: ["claude-code"]}`,
			"more/mcp-servers/two.mcp.json": `{"command": "sh"}`,
		}, "mcp-server/two", 12},
		"command for one host": {tree{"dotpack.cue": `mcp: wiki: codex: command: "sh"`}, "mcp-server/wiki", 12},
		"setup":                {tree{"overlay/setup*": "#!/bin/sh\n"}, "overlay/main", 17},
		"size":                 {tree{"overlay/memory/long.md": strings.Repeat("x", 9000)}, "", 20},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := policyExample(t, c.changes).Must(2, "check", "--policy", "policy.cue", "--format", "json").Stdout
			breaches := decode[struct{ Breaches []diag.Problem }](t, out).Breaches
			if len(breaches) == 0 {
				t.Fatalf("no breach in %s", out)
			}
			for _, breach := range breaches {
				if breach.Resource != c.resource || breach.File != "policy.cue" || breach.Line != c.line {
					t.Errorf("breach %+v, want %s at line %d", breach, c.resource, c.line)
				}
			}
		})
	}
}

func TestBreachInEveryFormat(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := policyExample(t, tree{"dotpack.cue": `mcp: shell: command: "sh"`})
	p.Must(0, "check")
	for format, place := range map[string]string{
		"text":     "policy.cue:12",
		"json":     `"line": 12`,
		"github":   "file=policy.cue,line=12,",
		"markdown": "policy.cue:12",
		"sarif":    `"startLine": 12`,
	} {
		containsWords(t, p.Must(2, "check", "-q", "--policy", "policy.cue", "--format", format).Stdout, place,
			"mcp-server/shell")
	}
	p.home().write(tree{"org.cue": "\nresources: \"rule/x\"!: _\n"})
	containsWords(t, p.Must(2, "check", "--policy", "~/org.cue", "--format", "github").Stdout, "file=dotpack.cue,",
		"org.cue:2", "rule/x")
}

func TestPolicyOnWhatIsUnmanaged(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := policyExample(t, tree{"own.cue": `unmanaged: [...{kind: !="mcp-server"}]`})
	p.Must(0, "check", "--policy", "own.cue")
	policyExample(t, tree{
		"own.cue": `unmanaged: [...{kind: !="mcp-server"}]`, ".mcp.json": `{"mcpServers": {"db": {"command": "db"}}}`,
	}).Must(2, "check", "--policy", "own.cue")
}

func TestPolicyThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	p := policyExample(t, tree{"broken.cue": "a: {"})
	containsWords(t, p.Must(1, "check", "--policy", "broken.cue").Stderr, "broken.cue:1")
	containsWords(t, p.Must(1, "check", "--policy", "absent.cue").Stderr, "absent.cue: there is no such file")
	containsWords(t, p.Must(1, "check", "--policy=").Stderr, "names no file")
}

func TestPolicyDoesNotPassAnOverlayThatCannotBeRead(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	url, _ := gitSource(t, tree{"rules/far.md": "Far.\n"})
	p := newProject(t, tree{
		"dotpack.cue": twoHosts + `overlays: far: source: "` + url + "\"\noverlays: near: source: \"./near\"\n",
		"policy.cue":  "overlays: [_]: setup: false\n", "near/rules/near.md": "Near.\n",
	})
	p.Must(0, "apply")
	p.Must(0, "check", "--offline", "--policy", "policy.cue")
	p.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	p.Must(0, "check", "--offline")
	containsWords(t, p.Must(2, "check", "--offline", "--policy", "policy.cue").Stdout,
		"cannot be checked against overlay far")
	containsWords(t, p.Must(0, "list", "--offline").Stdout, "rule/far held on claude-code, codex")
	p.write(tree{"near/overlay.toml": "= broken"})
	containsWords(t, p.Must(2, "check", "--policy", "policy.cue").Stdout, "cannot be checked against overlay near")
}
