package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/text"
)

func (c *checker) readHook(n *cueval.Node, r *Resource) {
	hook := Hook{Event: c.event(n.Get("event")), Matcher: n.Get("matcher").Text(), Command: n.Get("command").Text()}
	if problem, ok := expansion.Matcher(hook.Matcher); !ok {
		c.ReportValue(n.Get("matcher"), problem.Message, problem.Mend)
	}
	if timeout := n.Get("timeout"); timeout != nil {
		hook.Timeout, _ = strconv.ParseFloat(timeout.Scalar, 64) // the schema reports what is no number
	}
	r.Hooks = []Hook{hook}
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
