package bridge

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/value"
)

// defaultSeconds is how long Claude Code lets a hook run.
const defaultSeconds = 600

// runHook runs the hook for each call that it is about. They share its timeout, which the host's own is just above.
func (r *request) runHook(ctx context.Context) (verdict, error) {
	calls, total, err := r.selected()
	if err != nil || len(calls) == 0 {
		return verdict{}, err
	}
	seconds, _ := strconv.ParseFloat(r.Timeout, 64)
	if !(seconds > 0) {
		seconds = defaultSeconds
	}
	timeout := time.Duration(min(seconds, 1e9) * float64(time.Second))
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took more than %v", timeout))
	defer cancel()

	var all verdict
	allowed := 0
	for _, c := range calls {
		done, err := r.execute(ctx, value.JSON(r.inputFor(c)))
		v := r.interpret(done)
		if err != nil { // a refusal still counts, and the next file of a patch is still checked
			v = verdict{block: v.block, halt: v.halt}
			v.add(r.failed(fmt.Errorf("`%s`: %w", r.Run, err)))
		}
		if v.updated != nil && !value.Equal(v.updated, c.arguments) {
			r.rewrite(&all, c, v.updated)
		}
		if v.allows {
			allowed++
		}
		all.add(v)
		if all.halt != "" || all.block != "" && r.Event == beforeTool {
			break
		}
	}
	all.allows = allowed == total // an allow for one file of a patch says nothing about the others
	return all, nil
}

// rewrite adds a hook's changes to a call's arguments. Where the host cannot take them the call is refused, since
// the hook may have changed them to make it safe.
func (r *request) rewrite(v *verdict, c call, updated value.Map) {
	if c.isDerived || r.table.Rewrite(r.Event, updated) == nil {
		v.add(verdict{block: "A hook changed the input of this " + c.tool + " call, which this host cannot apply. " +
			"Make the call again with: " + string(value.JSON(updated))})
		return
	}
	if v.updated == nil {
		v.updated = r.arguments()
	}
	v.updated = r.rewritten(v.updated, c, updated)
}

// selected returns the calls that the matcher and the condition pick, each under the name that they know it by,
// and the number of calls that there are.
func (r *request) selected() (picked []call, total int, err error) {
	matches, err := line.Compile(r.Matcher)
	if err != nil {
		return nil, 0, err
	}
	if !r.isAboutTool() {
		if r.If != "" || !r.isTriggered(matches) {
			return nil, 0, nil
		}
		return []call{{}}, 1, nil
	}
	holds := func(permission.Call, permission.Folders) bool { return true }
	if r.If != "" {
		condition, err := permission.Parse(r.If)
		if err != nil {
			return nil, 0, fmt.Errorf("its condition %s cannot be read: %w", r.If, err)
		}
		holds = condition.Selects
	}
	calls := r.calls()
	for _, c := range calls {
		for _, name := range r.names(c, []string{r.Matcher, r.If}) {
			if (matches(name) || name == "Agent" && matches("Task")) && holds(c.forRules(name), r.folders(c)) {
				c.tool = name
				picked = append(picked, c)
				break
			}
		}
	}
	// A matcher may also name a tool as the host does. Its hook then gets the call as the host sent it.
	native := r.text("tool_name")
	_, isCanonical := r.host.BridgedTools().Native(native)
	if picked == nil && r.Matcher != "" && r.If == "" && !isCanonical && line.IsList(r.Matcher) && matches(native) {
		return []call{{tool: native, arguments: r.arguments(), dir: r.text("cwd")}}, 1, nil
	}
	return picked, len(calls), nil
}

// isTriggered applies the matcher on an event that is about no tool.
func (r *request) isTriggered(matches func(string) bool) bool {
	var key string
	switch r.Event {
	case "UserPromptSubmit", "Stop":
		// Some hosts also send these inside a subagent, or the first with no prompt after each tool's result.
		return r.text("agent_id") == "" && (r.Event == "Stop" || r.input.Get("prompt") != value.String(""))
	case "SessionStart", "ConfigChange":
		key = "source"
	case "SessionEnd":
		key = "reason"
	case "PreCompact", "PostCompact", "Setup":
		key = "trigger"
	case "SubagentStart", "SubagentStop":
		key = "agent_type"
	case "Notification":
		key = "notification_type"
	case "StopFailure":
		key = "error"
	case "InstructionsLoaded":
		key = "load_reason"
	case "UserPromptExpansion":
		key = "command_name"
	}
	return r.text(key) == "" || matches(r.text(key))
}
