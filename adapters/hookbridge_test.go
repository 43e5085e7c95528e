package adapters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func guard(mode schema.Bridge, matcher, condition string) *schema.Resource {
	r := hook("h", schema.Hook{Event: "PreToolUse", Matcher: matcher, Command: "./g.sh"})
	if r.Bridge = mode; condition != "" {
		r.Hooks[0].Extra = value.Map{pick.TextField("if", condition)}
	}
	return r
}

// calls gives a line for each handler of hook/h, with its file, matcher and call, and for each remark but lost answers.
func calls(t *testing.T, out adapters.Output) []string {
	t.Helper()
	var lines []string
	for _, want := range out.Wants {
		elements := value.List{want.Value}
		if want.Form == state.FormFile {
			document := disk{files: files{want.Path: string(want.File.Data)}}.Document(want.Path)
			elements, _ = document.At(value.Path{"hooks", "PreToolUse"}).(value.List)
		}
		for _, element := range elements {
			for _, command := range hookgroup.Commands(element) {
				if spec, isLine := line.Find(command); isLine {
					spec.Matcher, spec.Run = "", ""
					command = strings.Join(append([]string{"bridge"}, spec.Words()[3:]...), " ")
				}
				if strings.Contains(string(value.JSON(element)), `"bash":"exit 0","powershell":"exit 0"`) {
					command += " (not on Copilot)"
				}
				if want.Resource == "hook/h" {
					lines = append(lines, want.Path+" "+pick.Text(pick.Map(element).Get("matcher"))+": "+command)
				}
			}
		}
	}
	out.Losses = slices.DeleteFunc(out.Losses, func(l adapters.Loss) bool { return l.Code == adapters.LossAnswer })
	return append(lines, remarks(out)...)
}

func TestBridgeModes(t *testing.T) {
	const (
		push     = "Bash(git push *)"
		codex    = ".codex/hooks.json "
		claude   = ".claude/settings.json "
		copilot  = ".github/hooks/h.json "
		withPush = "bridge if=Bash@28git+push+@2A@29"
	)
	allowing := func(in adapters.Input) adapters.Input { in.Lossy = schema.LossyAllow; return in }
	ownMode, ownCommand := guard("required", "Bash", ""), guard("auto", "Bash", "")
	ownMode.Hooks[0].Bridge = schema.BridgeOff
	ownCommand.HostFields = map[string]value.Map{"codex": {pick.TextField("command", "./codex.sh")}}
	for _, c := range []outlineCase{
		{"absent", input("claude-code codex", guard("", "Bash", "")), []string{
			claude + "Bash: ./g.sh", codex + "Bash: ./g.sh",
			"warning: hook/h may fail to block on codex, since a hook there gets the host's own input",
		}},
		{"absent, on an event that stops nothing",
			input("codex", hook("h", schema.Hook{Event: "SessionEnd", Command: "c"})), []string{codex + ": c"}},
		{"off", input("codex", guard("off", "Bash", "")), []string{codex + "Bash: ./g.sh"}},
		{"off beside the command", input("codex", ownMode), []string{codex + "Bash: ./g.sh"}},
		{"a command for one host", input("codex", ownCommand), []string{codex + "Bash: ./codex.sh"}},
		{"auto", input("claude-code codex", guard("auto", "Bash", "")), []string{
			claude + "Bash: ./g.sh", codex + "Bash: bridge",
		}},
		{"required", input("codex", guard("required", "Bash", "")), []string{codex + "Bash: bridge required"}},
		{"if", input("codex", guard("", "Bash", push)), []string{codex + "Bash: " + withPush}},
		{"if, and off", input("codex", guard("off", "Bash", push)), []string{"codex omits hook/h: field if"}},
		{"if, off and allowed", allowing(input("codex", guard("off", "Bash", push))), []string{
			codex + "Bash: ./g.sh", "codex loses hook/h: field if",
		}},
		{"a patch through the shell", input("codex", guard("auto", "Write", "")), []string{
			codex + "Write|apply_patch: bridge", codex + "Bash: bridge indirect",
		}},
		{"the shell too", input("codex", guard("auto", "Edit|Bash", "")), []string{codex + "Edit|apply_patch|Bash: bridge"}},
		{"a server", input("codex", guard("auto", "mcp__my-db__drop|mcp__b__(x|y)", "")), []string{
			codex + "mcp__my_db__drop|mcp__b__(?:(x|y)).*: bridge",
		}},
		{"servers by an expression", input("codex", guard("auto", "mcp__.*drop", "")), []string{
			codex + "mcp__.*__.*: bridge indirect",
		}},
		{"an expression that any tool may match", input("codex", guard("auto", "Bash|.*delete.*", "")), []string{
			codex + "Bash: bridge", codex + "mcp__.*__.*: bridge indirect",
		}},
		{"and a server, once", input("codex", guard("auto", "mcp__db__drop|.*delete.*", "")), []string{
			codex + "mcp__.*__.*: bridge indirect",
		}},
		{"an expression for built-in tools", input("codex", guard("auto", "^Ba.*", "")), []string{codex + "Bash: bridge"}},
		{"all but some tools", input("codex", guard("auto", "^(?!Read|Edit|Write|MultiEdit)", "")), []string{
			codex + "Bash|spawn_agent: bridge", codex + "mcp__.*__.*: bridge indirect",
		}},
		{"a server's spelling in an expression", input("copilot-cli", guard("auto", ".*__drop", "")), []string{
			copilot + ".*(?:.*__drop).*: bridge", copilot + ".*-.*: bridge indirect",
		}},
		{"a part of a name", input("copilot-cli", guard("auto", "^Web", "")), []string{copilot + ".*(?:^Web).*: bridge"}},
		{"several files", input("gemini-cli", guard("auto", "Read", "")), []string{
			".gemini/settings.json ^(read_file|read_many_files)$: bridge",
		}},
		{"no such tool", input("codex", guard("auto", "Glob", "")), []string{"codex omits hook/h: a matcher for tool Glob"}},
		{"once on each host that reads Claude Code's", input("claude-code copilot-cli cursor", guard("auto", "Bash", "")),
			[]string{
				claude + `Bash: [ -n "$CURSOR_PROJECT_DIR" ] && [ -z "$CLAUDECODE" ] && exit 0; ./g.sh (not on Copilot)`,
				copilot + "Bash: bridge", ".cursor/hooks.json Shell: bridge",
			}},
		{"a condition that Copilot would ignore", input("claude-code copilot-cli", guard("off", "Bash", push)), []string{
			claude + "Bash: ./g.sh (not on Copilot)", "copilot-cli omits hook/h: field if",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, calls(t, render(t, c.in))); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestTheHostWaitsLongerThanTheBridge(t *testing.T) {
	for _, c := range []struct {
		host    string
		seconds float64
		want    string
	}{
		{"gemini-cli", 0, `"timeout":605000`}, {"qwen-code", 0.5, `"timeout":6`}, {"codex", 10, `"timeout":15`},
		{"hermes", 0, `"timeout":300`}, {"hermes", 298, `"timeout":300`}, {"hermes", 301, "a timeout above 300"},
	} {
		r := guard("auto", "Bash", "")
		r.Hooks[0].Timeout = c.seconds
		got := strings.Join(outline(render(t, atHome(input(c.host, r)))), "\n")
		if !strings.Contains(got, c.want) || strings.Contains(got, "a timeout above") != (c.seconds > 300) {
			t.Errorf("%s with %v seconds gives\n%s", c.host, c.seconds, got)
		}
	}
}

func TestALostAnswerIsNoErrorButALostGuardIs(t *testing.T) {
	in := input("gemini-cli", guard("auto", "Bash", ""))
	in.Lossy = schema.LossyError
	if out := render(t, in); len(out.Losses) == 0 || out.Losses[0].Code != adapters.LossAnswer {
		t.Errorf("got %v", out.Losses)
	}

	codex, _ := adapters.Default().Host("codex")
	own := *codex
	own.Name, own.Hooks.Bridge = "heron", adapters.Bridge{}
	var registry adapters.Registry
	registry.Register(own)
	in = input("heron", only(guard("auto", "Bash", ""), "heron"))
	out, err := registry.Render(in)
	if err != nil || len(out.Wants) != 1 || len(out.Losses) != 1 || out.Losses[0].Code != adapters.LossGuard {
		t.Errorf("a host with no table for the bridge gives %v, %v", outline(out), err)
	}
	in.Lossy = schema.LossyError
	if _, err := registry.Render(in); err == nil {
		t.Error("no error")
	}
}

// A change here voids the approvals that users gave, so the fixture is not rewritten with -update.
func TestEachHostsLineIsAsStored(t *testing.T) {
	free, strict := guard("auto", "Bash", ""), guard("required", "Bash", "Bash(git push *)")
	free.Hooks[0].Command, strict.Name = `"$CLAUDE_PROJECT_DIR"/g.sh`, "strict"
	var got string
	for _, in := range []adapters.Input{
		input("antigravity-cli claude-code codex copilot-cli cursor gemini-cli qwen-code", free, strict),
		atHome(input("hermes", free, strict)),
	} {
		for _, want := range render(t, in).Wants {
			got += heading(want) + "\n" + string(want.File.Data)
		}
	}
	if diff := cmp.Diff(testenv.ReadFile(t, "testdata", "lines-v1.txt"), got); diff != "" {
		t.Errorf("(-stored +got)\n%s", diff)
	}
}

func TestOnlyALineAsWrittenCountsAsOurs(t *testing.T) {
	codex, _ := adapters.Default().Host("codex")
	handler := pick.Map(hookgroup.Handlers(render(t, input("codex", guard("auto", "Bash", ""))).Wants[0].Value)[0])
	if found, ok := codex.Bridged(handler); !ok || found.Command != "./g.sh" || found.Matcher != "Bash" {
		t.Fatalf("got %+v", found)
	}
	for _, edit := range [][3]string{
		{"command", "'./g.sh'", "'./other.sh'"},
		{"command", "run=./g.sh", "run=./other.sh"},
		{"command", "exit 2", "exit 2; ./other.sh"},
		{"command", "dotpack", "./other.sh; dotpack"},
		{"commandWindows", "& ./g.sh", "& ./other.sh"},
	} {
		text := strings.Replace(pick.Text(handler.Get(edit[0])), edit[1], edit[2], 1)
		if _, ok := codex.Bridged(handler.With(edit[0], value.String(text))); ok {
			t.Errorf("takes for its own: %s", text)
		}
	}
}

func TestTheRuleHookExistsOnce(t *testing.T) {
	denying := func(name string, mode schema.Bridge) *schema.Resource {
		rules := &schema.Permissions{Deny: []string{"Bash(" + name + " *)"}}
		return &schema.Resource{Kind: schema.KindPermission, Name: name, Bridge: mode, Permissions: rules}
	}
	for _, host := range []string{"antigravity-cli", "claude-code", "codex", "copilot-cli", "cursor", "pi"} {
		var hooks []string
		for _, want := range render(t, input(host, denying("a", ""), denying("b", "required"), denying("c", "auto"))).Wants {
			if text := heading(want) + string(want.File.Data); strings.Contains(text, "rules=") {
				hooks = append(hooks, text)
			}
		}
		if len(hooks) != 1 || !strings.Contains(hooks[0], "required") {
			t.Errorf("%s gets %q", host, hooks)
		}
	}

	for _, want := range render(t, input("claude-code copilot-cli cursor", denying("a", ""))).Wants {
		for _, handler := range hookgroup.Handlers(want.Value) {
			owner, _ := adapters.Default().Host(want.Hosts[0])
			for _, name := range []string{"copilot-cli", "cursor"} {
				if reader, _ := adapters.Default().Host(name); !reader.Skips(owner, pick.Map(handler)) {
					t.Errorf("%s runs %s", name, heading(want))
				}
			}
		}
	}
}
