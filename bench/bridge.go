package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
)

const (
	bridgeRules = 200
	bridgeHost  = "codex"
	// allowedCost is the most that a bridged call may take beyond its hook, in runs of `dotpack version`.
	allowedCost = 1.5
	quietHook   = "exit 0"
)

// bridgeCall is one command, and what its output must hold to show that it did its work.
type bridgeCall struct {
	name    string
	command command
	prints  string
	samples []figure
	beyond  *bridgeCall // whose time is not counted
}

// measureBridge times the bridge on rules that apply wrote. The cases take turns, as those of measureHosts do.
func measureBridge(ctx context.Context, out io.Writer, program string, runs int, scratch string) error {
	t := trial{base: scratch + "/bridge"}
	if err := prepareBridge(ctx, &t, program); err != nil {
		return err
	}
	var errs []error
	bridged := func(name, prints string, spec line.Spec, tool, text string) *bridgeCall {
		spec.Host, spec.Event = bridgeHost, "PreToolUse"
		c := t.command("project", append([]string{program, "bridge"}, spec.Words()...)...)
		c.stdin = t.path(name + ".json")
		input := fmt.Sprintf(`{"session_id":"s","cwd":%q,"tool_name":%q,"tool_input":{"command":%q}}`, c.dir, tool, text)
		errs = append(errs, os.WriteFile(c.stdin, []byte(input), 0o644))
		return &bridgeCall{name: name, command: c, prints: prints}
	}
	shell, err := exec.LookPath("bash")
	rules := line.Spec{Rules: ".agents/" + rulefile.Name(bridgeHost), Required: true}
	version := &bridgeCall{name: "`dotpack version`", command: t.command("project", program, "version"), prints: dotpack}
	alone := &bridgeCall{name: "the hook alone", command: t.command("project", shell, "-c", quietHook)}
	hook := bridged("a hook", "", line.Spec{Run: quietHook, Matcher: "Bash", Required: true}, "Bash", "ls")
	hook.beyond = alone
	cases := []*bridgeCall{
		bridged("a command that passes", "", rules, "Bash", "cd src && cat a.go | grep -n TODO > ../todo.txt"),
		bridged("a command that is refused", "Bash(tool196 push *)", rules, "Bash", "A=1 sh -c 'tool196 push origin'"),
		bridged("a patch that passes", "", rules, "apply_patch",
			"*** Begin Patch\n*** Add File: src/b.go\n+package b\n*** Delete File: src/a.go\n*** End Patch"),
		hook,
	}
	if err := errors.Join(append(errs, err)...); err != nil {
		return err
	}
	for range runs * hostRounds {
		for _, c := range append(cases, version, alone) {
			if err := c.sample(ctx); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	reportBridge(out, version, cases)
	return nil
}

func prepareBridge(ctx context.Context, t *trial, program string) error {
	forms := []string{"Bash(tool%d push *)", "Read(./secrets%d/**)", "Edit(**/*.lock%d)", "mcp__db__drop%d"}
	var rules []string
	for i := range bridgeRules {
		rules = append(rules, strconv.Quote(fmt.Sprintf(forms[i%len(forms)], i)))
	}
	declaration := fmt.Sprintf("hosts: [%q]\nbridge: \"auto\"\npermissions: deny: [%s]\n",
		bridgeHost, strings.Join(rules, ", "))
	err := errors.Join(os.MkdirAll(t.path("home"), 0o755), os.MkdirAll(t.path("project", "src"), 0o755),
		os.WriteFile(t.path("project", "dotpack.cue"), []byte(declaration), 0o644))
	if err != nil {
		return err
	}
	return runAll(ctx, t.command("project", "git", "init", "--quiet"), t.command("project", program, "apply"))
}

func (c *bridgeCall) sample(ctx context.Context) error {
	sample, err := c.command.run(ctx)
	if err != nil {
		return err
	}
	if printed := c.command.tail(); !strings.Contains(printed, c.prints) || c.prints == "" && printed != "" {
		return fmt.Errorf("it printed %q, want %q", printed, c.prints)
	}
	c.samples = append(c.samples, sample)
	return nil
}

func reportBridge(out io.Writer, version *bridgeCall, cases []*bridgeCall) {
	base := summarize(version.samples).time
	fmt.Fprintf(out, "\n`dotpack bridge`, with %d rules or a hook: the median of %d runs, beyond the hook's own time.\n\n",
		bridgeRules, len(version.samples))
	printHead(out, "Case", "Time", "In runs of `dotpack version`")
	printRow(out, version.name, duration(base), "1.00")
	result := met
	for _, c := range cases {
		took := summarize(c.samples).time
		if c.beyond != nil {
			took -= summarize(c.beyond.samples).time
		}
		cost := took.Seconds() / base.Seconds()
		if cost > allowedCost {
			result = notMet
		}
		printRow(out, c.name, duration(took), fmt.Sprintf("%.2f", cost))
	}
	fmt.Fprintf(out, "\nEach at most %g times `dotpack version`: %s\n", allowedCost, result)
}
