package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/value"
)

// Bridge says whether a hook or a denial goes through `dotpack bridge`. Empty means that no field sets it.
type Bridge string

// The values of the bridge field.
const (
	BridgeAuto     Bridge = "auto"
	BridgeRequired Bridge = "required"
	BridgeOff      Bridge = "off"
)

// Hook is one command that a host runs on an event.
type Hook struct {
	Event   string
	Matcher string // empty matches everything
	Command string
	Timeout float64   // seconds; zero is the host's default
	Extra   value.Map // keys of the source that have no field here, such as a type other than "command"
	Bridge  Bridge    // the mode that a source sets beside the command, which wins over the resource's
}

// Condition returns the permission rule in the hook's if, or nothing.
func (h Hook) Condition() string {
	rule, _ := h.Extra.Get("if").(value.String)
	return string(rule)
}

func (c *checker) readHook(n *cueval.Node, r *Resource) {
	hook := Hook{Event: c.event(n.Get("event")), Matcher: n.Get("matcher").Text(), Command: n.Get("command").Text()}
	if problem, ok := expansion.Matcher(hook.Matcher); !ok {
		c.ReportValue(n.Get("matcher"), problem.Message, problem.Mend)
	}
	if timeout := n.Get("timeout"); timeout != nil {
		hook.Timeout, _ = strconv.ParseFloat(timeout.Scalar, 64) // the schema reports what is no number
	}
	if condition := n.Get("if"); condition != nil {
		hook.Extra = value.Map{{Key: "if", Value: value.String(condition.Text())}}
		if _, err := permission.Parse(c.withSampleInputs(condition.Text())); err != nil && condition.Text() != "" {
			c.ReportValue(condition, "if is not a permission rule: "+err.Error(), `write one rule, such as "Bash(git push *)"`)
		}
	}
	r.Hooks, r.Bridge = []Hook{hook}, Bridge(n.Get("bridge").Text())
}

// Events returns the canonical names of hook events.
func Events() []string {
	return strings.Fields(`
		PreToolUse PostToolUse UserPromptSubmit Stop SessionStart SessionEnd
		PostToolUseFailure PostToolBatch Notification UserPromptExpansion StopFailure SubagentStart SubagentStop
		PreCompact PostCompact PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle
		TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove
		InstructionsLoaded CwdChanged FileChanged DirectoryAdded MessageDisplay`)
}

// event reports only a name that is close to a canonical one, as a typo is, since hosts keep adding events.
func (c *checker) event(n *cueval.Node) string {
	event, events := n.Text(), Events()
	if event != "" && !slices.Contains(events, event) {
		if fix := text.Suggest(event, events, ""); fix != "" {
			c.ReportValue(n, fmt.Sprintf("unknown event %q", event), fix)
		}
	}
	return event
}
