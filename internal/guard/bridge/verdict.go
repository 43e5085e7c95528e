package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// verdict is what a hook or a rule says, in no host's spelling. An empty text means that it does not say that.
type verdict struct {
	block, ask, halt string // each with its reason
	context, notice  string
	allows           bool
	updated          value.Map // other arguments for the tool
}

// add joins the texts of another verdict to this one's.
func (v *verdict) add(other verdict) {
	v.block, v.ask, v.halt = join(v.block, other.block), join(v.ask, other.ask), join(v.halt, other.halt)
	v.context, v.notice = join(v.context, other.context), join(v.notice, other.notice)
}

func join(first, second string) string {
	switch {
	case first == "":
		return second
	case second == "" || strings.Contains("\n\n"+first+"\n\n", "\n\n"+second+"\n\n"):
		return first
	}
	return first + "\n\n" + second
}

// interpret reads a hook's exit code and output as Claude Code does. After a failure, only a refusal counts.
func (r *request) interpret(done result) verdict {
	reply := object(done.stdout)
	v, plain := r.readReply(reply, done.stderr), done.stdout
	if reply != nil {
		plain = ""
	}
	switch {
	case done.code == 2:
		v.block = cmp.Or(v.block, done.stderr, plain, unexplained)
	case done.code != 0:
		notice := strings.TrimSuffix(fmt.Sprintf("The hook `%s` exited with %d: %s", r.Run, done.code, done.stderr), ": ")
		return verdict{block: v.block, halt: v.halt, notice: notice}
	case slices.Contains([]string{"SessionStart", "UserPromptSubmit", "UserPromptExpansion"}, r.Event):
		v.context = cmp.Or(v.context, plain)
	}
	return v
}

// unexplained stands in for a missing reason, without which some hosts ignore a refusal.
const unexplained = "Blocked by a hook."

func (r *request) readReply(reply value.Map, stderr string) verdict {
	text := func(place string) string { return strings.TrimSpace(pick.Text(at(reply, place))) }
	// A hook that sees a host's variable may put its context at the top, for that host.
	context := cmp.Or(text("hookSpecificOutput.additionalContext"), text("additionalContext"), text("additional_context"))
	v := verdict{context: context, notice: text("systemMessage")}
	var decision, reason string
	halts := reply.Get("continue") == value.Bool(false)
	switch r.Event {
	case beforeTool:
		decision, reason = text("hookSpecificOutput.permissionDecision"), text("hookSpecificOutput.permissionDecisionReason")
		v.updated = pick.Map(at(reply, "hookSpecificOutput.updatedInput"))
		v.allows = decision == "" && text("decision") == "approve"
	case "PermissionRequest":
		decision, reason = text("hookSpecificOutput.decision.behavior"), text("hookSpecificOutput.decision.message")
		v.updated = pick.Map(at(reply, "hookSpecificOutput.decision.updatedInput"))
	}
	// Claude Code takes no answer that names another event. A refusal counts here all the same.
	v.allows = v.allows || decision == "allow" && text("hookSpecificOutput.hookEventName") == r.Event
	reason = cmp.Or(reason, text("reason"))
	switch {
	case decision == "deny" || text("decision") == "block":
		v.block = cmp.Or(reason, stderr, v.notice, unexplained)
	case decision == "ask" || decision == "defer":
		v.ask = cmp.Or(reason, "A hook wants this call confirmed.")
	}
	if halts {
		v.halt = cmp.Or(text("stopReason"), "Stopped by a hook.")
	}
	return v
}

// spell returns a verdict as the lines of the host's answer.
// What the host cannot do becomes the nearest thing that allows no more.
func (r *request) spell(v verdict) []value.Map {
	var answer, notice value.Map
	say := func(what adapters.BridgeAnswer, text string) bool {
		if text == "" || !what.CountsOn(r.Event) {
			return false
		}
		part := r.table.Say(r.Event, what, text)
		answer = merge(answer, part)
		return part != nil
	}
	isBefore := r.Event == beforeTool || r.Event == "PermissionRequest" || r.Event == "UserPromptSubmit"
	switch {
	case v.halt != "" && isBefore:
		v.block = cmp.Or(v.block, v.halt)
	case v.halt != "" && strings.HasSuffix(r.Event, "Stop"): // there, a block would go on
		v.block = ""
	case v.block == "" && v.ask != "" && !say(adapters.AnswerAsk, v.ask):
		v.block = "A hook wants the user to confirm this call, and this host cannot ask: " + v.ask
	}
	if !say(adapters.AnswerBlock, v.block) {
		v.notice = join(v.notice, v.block)
	}
	if !say(adapters.AnswerHalt, v.halt) {
		v.notice = join(v.notice, v.halt)
	}
	if v.block == "" && v.updated != nil {
		answer = merge(answer, r.table.Rewrite(r.Event, v.updated))
	}
	if v.block == "" && v.ask == "" && v.allows {
		say(adapters.AnswerAllow, "Allowed by a hook.")
	}
	say(adapters.AnswerContext, v.context)
	if v.notice != "" {
		notice = r.table.Say(r.Event, adapters.AnswerNotice, v.notice)
	}
	answer = overlaid(r.table.Say(r.Event, adapters.AnswerPass, ""), answer)
	if r.table.NoticeApart {
		return []value.Map{notice, answer}
	}
	return []value.Map{merge(answer, notice)}
}

// merge joins two answers. Texts in the same place, such as feedback and context, follow one another.
func merge(answer, part value.Map) value.Map {
	for _, field := range part {
		switch earlier := answer.Get(field.Key).(type) {
		case value.Map:
			field.Value = merge(earlier, pick.Map(field.Value))
		case value.String:
			field.Value = value.String(join(string(earlier), pick.Text(field.Value)))
		}
		answer = answer.With(field.Key, field.Value)
	}
	return answer
}
