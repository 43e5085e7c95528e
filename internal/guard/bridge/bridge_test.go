package bridge_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/bridge"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

type faultyReader struct{}

func (faultyReader) Read([]byte) (int, error) { panic("read") }

func TestUnknownWordsFailBeforeTheInputIsRead(t *testing.T) {
	for _, words := range []string{"2 codex Stop", "1 heron Stop", "1 codex Stop later=1", "1"} {
		_, err := bridge.Run(t.Context(), adapters.Default(), strings.Fields(words), bridge.Process{Stdin: faultyReader{}})
		if !errors.Is(err, line.ErrUnknown) {
			t.Errorf("%s: got %v", words, err)
		}
	}
}

func TestAFaultIsAnAnswer(t *testing.T) {
	for _, isRequired := range []bool{false, true} {
		spec := line.Spec{Host: "codex", Event: pre, Run: "true", Required: isRequired}
		answer, err := bridge.Run(t.Context(), adapters.Default(), spec.Words(), bridge.Process{Stdin: faultyReader{}})
		if err != nil || refuses(string(answer)) != isRequired || !strings.Contains(string(answer), "internal fault") {
			t.Errorf("required %v: got %s, %v", isRequired, answer, err)
		}
	}
}

func TestItFailsClosedOnlyBeforeAToolUnderRequiredOrADenial(t *testing.T) {
	s := newSite(t, testenv.Tree{
		"bash.json":   `{"version":1,"deny":["Bash(git push *)"]}`,
		"edit.json":   `{"version":1,"deny":["Edit(./locked/**)"]}`,
		"odd.json":    `{"version":1,"deny":["Bash(git push"]}`,
		"broken.json": "<<<<<<< HEAD\n",
		"newer.json":  `{"version":2,"deny":{}}`,
		"dir.json/a":  "",
	})
	ls, noPatch := shellCall("codex", "ls"), toolCall("codex", "apply_patch", `{"command":"no patch"}`)
	for _, c := range []struct {
		spec          line.Spec
		input, says   string
		refusesOnAuto bool
	}{
		{line.Spec{Run: "true"}, "{", "not a JSON object", false},
		{line.Spec{Run: "true"}, "{}", "names no tool", false},
		{line.Spec{Run: "./missing.sh"}, ls, "did not start", false},
		{line.Spec{Run: "sleep 60", Timeout: "0.01"}, ls, "more than 10ms", false},
		{line.Spec{Run: "true", Matcher: "(?<=a)b"}, ls, "matcher cannot be read", false},
		{line.Spec{Run: "true", If: "Bash(ls"}, ls, "condition Bash(ls cannot be read", false},
		{line.Spec{Rules: "missing.json"}, ls, "dotpack apply", false},
		{line.Spec{Rules: "broken.json"}, ls, "dotpack apply", false},
		{line.Spec{Rules: "newer.json"}, ls, "upgrade dotpack", false},
		{line.Spec{Rules: "dir.json"}, ls, "is a folder", false},
		{line.Spec{Rules: "bash.json"}, "[]", "not a JSON object", true},
		{line.Spec{Rules: "bash.json"}, toolCall("codex", "Bash", `{"cmd":"ls"}`), "has no command", true},
		{line.Spec{Rules: "edit.json"}, noPatch, "has no file_path", true},
		{line.Spec{Rules: "odd.json"}, ls, "Bash(git push in odd.json", true},
	} {
		spec := c.spec
		spec.Host, spec.Event = "codex", pre
		for _, spec.Required = range []bool{false, true} {
			got := s.run(spec, c.input)
			if refuses(got) != (spec.Required || c.refusesOnAuto) || !strings.Contains(got, c.says) {
				t.Errorf("%+v: got %s", spec, got)
			}
		}
	}
	for _, rules := range []string{"bash.json", "odd.json"} {
		if got := s.run(line.Spec{Host: "codex", Event: pre, Rules: rules}, noPatch); got != "" {
			t.Errorf("%s, which is about another tool: got %s", rules, got)
		}
	}
	got := s.run(line.Spec{Host: "codex", Event: prompt, Run: "./missing.sh", Required: true}, `{"prompt":"hi"}`)
	if !strings.HasPrefix(got, `{"systemMessage":`) {
		t.Errorf("a prompt: got %s", got)
	}
	if got := s.run(line.Spec{Host: "codex", Event: "SessionStart", Required: true}, "{"); got != "" {
		t.Errorf("the test for the bridge: got %s", got)
	}
}

func TestAHookRunsInTheProject(t *testing.T) {
	s := newSite(t, testenv.Tree{
		".git/HEAD": "", ".codex/hooks.json": "", ".agents/hooks.json": "",
		"web/.codex/hooks.json": "", "web/src/a": "", "vendor/lib/.git": "",
		"../plain/.codex/hooks.json": "", "../plain/src/a": "",
	})
	usual := s.env
	for _, c := range []struct {
		spec                line.Spec
		dir, variable, want string
	}{
		{line.Spec{Host: "codex"}, "src", "/stale", "/P"},
		{line.Spec{Host: "codex"}, "web/src", "", "/P"},
		{line.Spec{Host: "codex", Subdir: "web"}, "web/src", "", "/P/web"},
		{line.Spec{Host: "codex"}, "vendor/lib", "", "/P"},
		{line.Spec{Host: "codex"}, "../plain/src", "", s.home + "/plain"},
		{line.Spec{Host: "codex", User: true}, "src", "", "/P"},
		{line.Spec{Host: "codex", PluginRoot: ".agents/kit"}, "src", "", "/P /P/.agents/kit"},
		{line.Spec{Host: "codex", User: true, PluginRoot: "$AGENTS_HOME/kit"}, ".", "", "/P " + s.home + "/.agents/kit"},
		{line.Spec{Host: "antigravity-cli"}, ".agents", "", "/P"},
		{line.Spec{Host: "antigravity-cli", User: true}, "..", "", "/P"},
		{line.Spec{Host: "cursor", User: true}, "..", s.project, "/P"},
	} {
		spec := c.spec
		spec.Event, spec.Run = pre, `test "$CLAUDE_PROJECT_DIR" = "$(pwd -P)" && echo "<"$PWD $CLAUDE_PLUGIN_ROOT">"; exit 2`
		s.dir, s.env = filepath.Join(s.project, c.dir), slices.Concat(usual, []string{"CLAUDE_PROJECT_DIR=" + c.variable})
		got := s.run(spec, shellCall(spec.Host, "ls"))
		if !strings.Contains(strings.Replace(got, " >", ">", 1), "<"+c.want+">") {
			t.Errorf("%+v in %s: got %s, want %s", c.spec, c.dir, got, c.want)
		}
	}
}
