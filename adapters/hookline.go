package adapters

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/adapters/internal/plugin"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const (
	beforeTool = "PreToolUse"
	// canonicalTimeout is the seconds that Claude Code gives a hook by default.
	canonicalTimeout = 600
	// timeoutMargin is the seconds that the bridge gets to end a hook and answer, before the host ends the bridge.
	timeoutMargin = 5
)

// lineFields returns the fields by which a handler calls the bridge. They depend on nothing but the table and spec.
func (h *Host) lineFields(spec line.Spec) value.Map {
	table := h.Hooks
	l := line.Line{Spec: spec, Fallback: h.fallback(spec), Owner: table.Variable, Piped: table.InputAsText}
	if table.Plugin != "" {
		return plugin.Handler(spec, l.Fallback.Command)
	}
	windows := map[string]line.Shells{"powershell": line.PowerShell, "cmd": line.PowerShell | line.Cmd}[table.WindowsShell]
	if table.WindowsKey != "" && windows != 0 {
		return value.Map{pick.TextField("command", l.Text(line.Sh)), pick.TextField(table.WindowsKey, l.Text(windows))}
	}
	return value.Map{pick.TextField("command", table.inShell(l.Text(line.Sh|windows)))}
}

// fallback returns what a line does where the bridge is absent.
func (h *Host) fallback(spec line.Spec) line.Fallback {
	say := func(answer BridgeAnswer, text string) string {
		if fields := h.Hooks.Bridge.Say(spec.Event, answer, text); fields != nil {
			return string(value.JSON(fields))
		}
		return ""
	}
	switch {
	case spec.Run == "" && spec.Rules == "":
		return line.Fallback{Answer: say(AnswerNotice, line.Notice), Message: line.Notice}
	case spec.Indirect:
	case spec.Required && spec.Event == beforeTool:
		return line.Fallback{Answer: say(AnswerBlock, line.Refusal), Message: line.Refusal, Refuses: true}
	case spec.Run != "" && spec.If == "":
		return line.Fallback{Command: h.unbridged(spec)}
	}
	return line.Fallback{Answer: say(AnswerPass, "")}
}

// unbridged returns a hook's command as the host runs it without the bridge: with what makes its folders work there.
func (h *Host) unbridged(spec line.Spec) string {
	table, command := h.Hooks, spec.Run
	if spec.PluginRoot != "" {
		command = "export " + pluginVariable + `="` + expand(spec.PluginRoot, spec.User, projectReference) + `"; ` + command
	}
	if !table.SetsProjectDir && strings.Contains(command, projectVariable) {
		command = "export " + projectVariable + `="` + projectIn(spec.Subdir) + `"; ` + command
	}
	if files := h.Locations[schema.KindHook].Project; table.StartsAside && !spec.User && len(files) > 0 &&
		strings.Contains(command, "/") {
		command = "cd " + strings.TrimSuffix(relative(path.Dir(files[0]), ""), "/") + "; " + command
	}
	return command
}

// inShell starts a shell for a command that needs one, if the host does not.
func (h Hooks) inShell(command string) string {
	if h.NoShell && shell.Needed(command) {
		return shell.Join("sh", "-c", command)
	}
	return command
}

// BridgedHook is a handler that calls `dotpack bridge`, as dotpack writes it.
type BridgedHook struct {
	// Hook is what it runs, with the command as the host would get it unbridged. The command is empty if the handler
	// only enforces rules, or tells the user that dotpack is missing.
	schema.Hook
	// Indirect is set on a second handler of the hook, for other tools that can do the work of those that it matches.
	Indirect bool
	// Fields are those of the handler that follow from the hook, and HostMatchers the host's matchers that do.
	Fields       value.Map
	HostMatchers []string
}

// Bridged reads a handler from one of the host's own files. It reports false unless writing the call again
// gives the same text, so that no other command can hide in a line.
func (h *Host) Bridged(handler value.Map) (BridgedHook, bool) {
	spec, found := line.Find(pick.Text(handler.Get("command")))
	if !found || spec.Host != h.Hooks.Bridge.Name || h.Hooks.Plugin != "" || !namesOnlyVariables(spec) {
		return BridgedHook{}, false
	}
	fields := h.lineFields(spec)
	if slices.ContainsFunc(fields, func(f value.Field) bool { return !value.Equal(handler.Get(f.Key), f.Value) }) {
		return BridgedHook{}, false
	}
	hook := schema.Hook{Event: spec.Event, Matcher: spec.Matcher, Bridge: schema.BridgeAuto}
	hook.Timeout, _ = strconv.ParseFloat(spec.Timeout, 64)
	if spec.Run != "" {
		hook.Command = h.Hooks.inShell(h.unbridged(spec))
	}
	if spec.If != "" {
		hook.Extra = value.Map{pick.TextField("if", spec.If)}
	}
	if spec.Required {
		hook.Bridge = schema.BridgeRequired
	}
	d := &draft{target: &target{Host: h}}
	matchers, _ := d.bridgedMatchers(hook)
	return BridgedHook{hook, spec.Indirect, withAll(fields, d.bridgedTimeout(hook.Timeout)), matchers}, true
}

// namesOnlyVariables checks the words that go into a line unquoted.
func namesOnlyVariables(spec line.Spec) bool {
	names := strings.Fields(spec.Skip)
	if anchor, _, _ := strings.Cut(spec.PluginRoot, "/"); spec.User && spec.PluginRoot != "" && anchor != "~" {
		names = append(names, strings.TrimPrefix(anchor, "$"))
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !shell.IsUpperName(name) })
}

// bridgedTimeout returns the field that keeps the host from ending a hook before the bridge does.
func (d *draft) bridgedTimeout(seconds float64) value.Map {
	table := d.Hooks
	if table.Plugin != "" || seconds == 0 && table.DefaultTimeout >= canonicalTimeout {
		return nil
	}
	withMargin := math.Ceil(seconds) + timeoutMargin
	if seconds == 0 {
		withMargin += canonicalTimeout
	}
	if table.MaxTimeout > 0 && seconds <= table.MaxTimeout {
		withMargin = min(withMargin, table.MaxTimeout)
	}
	return d.timeout(withMargin)
}
