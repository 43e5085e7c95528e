package agent

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const (
	liveEvent   = "UserPromptSubmit"
	liveTimeout = 5 // seconds
)

// LiveHook returns the hook that adds the fragment on each turn.
func LiveHook(hosts []string, scope schema.Scope) *schema.Resource {
	command := "dotpack prompt --live"
	if scope == schema.ScopeUser {
		command += " --scope user"
	}
	// Hosts take a failing hook as a refusal of the turn, or show its stderr.
	command += " 2>/dev/null || true"
	return &schema.Resource{
		Kind: schema.KindHook, Name: "dotpack-prompt", Hosts: hosts,
		Bridge: schema.BridgeOff, // it answers each host in that host's own terms
		Hooks:  []schema.Hook{{Event: liveEvent, Command: command, Timeout: liveTimeout}},
	}
}

// Live returns what the live hook prints for a turn, given the hook's stdin. It is empty without a fragment.
// With bare, additionalContext is at the top level, and not inside hookSpecificOutput.
func (p *Policy) Live(stdin []byte, getenv func(string) string, bare bool) []byte {
	var turn struct {
		Event          string `json:"hook_event_name"`
		PermissionMode string `json:"permission_mode"`
	}
	_ = json.Unmarshal(stdin, &turn) // input that cannot be read counts as a turn in the default mode
	hostMode := modeAgent
	if turn.PermissionMode == modePlan {
		hostMode = modePlan
	}
	fragment := p.Fragment(cmp.Or(strings.TrimSpace(getenv("DOTPACK_MODE")), hostMode), getenv("DOTPACK_LANE"))
	if fragment == nil {
		return nil
	}
	answer := value.Map{{Key: "additionalContext", Value: value.String(fragment.Body)}}
	if !bare {
		event := value.Field{Key: "hookEventName", Value: value.String(cmp.Or(turn.Event, liveEvent))}
		answer = value.Map{{Key: "hookSpecificOutput", Value: append(value.Map{event}, answer...)}}
	}
	return append(value.JSON(answer), '\n')
}
