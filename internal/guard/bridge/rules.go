package bridge

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
)

// rules is what the rule files say about the caller.
type rules struct {
	deny   []string
	limits []rulefile.Agent
}

// enforce judges a tool call by the rule files. What could be read of them holds even if it also fails.
func (r *request) enforce(unreadable error) (verdict, error) {
	if r.Event != beforeTool {
		return verdict{}, unreadable
	}
	found, failure := r.readRules()
	if len(found.deny) == 0 && found.limits == nil {
		return verdict{}, failure
	}
	// Until the tool is known, any rule may be about it.
	r.isStrict = true
	if unreadable != nil {
		return verdict{}, unreadable
	}
	wanted := found.deny
	for _, agent := range found.limits {
		wanted = slices.Concat(wanted, agent.Tools, agent.DisallowedTools)
	}
	wanted = r.namingTool(wanted)
	var denials, broken []permission.Rule
	for _, text := range found.deny {
		if rule, err := permission.Parse(text); err == nil {
			denials = append(denials, rule)
		} else {
			tool, _, _ := strings.Cut(text, "(")
			broken = append(broken, permission.Rule{Text: text, Tool: tool})
		}
	}
	for _, c := range r.calls() {
		names, folders := r.names(c, wanted), r.folders(c)
		concerns := func(rule permission.Rule) bool { return slices.ContainsFunc(names, rule.Concerns) }
		if i := slices.IndexFunc(broken, concerns); i >= 0 {
			r.isStrict = true
			return verdict{}, fmt.Errorf("the rule %s in %s cannot be read; run `dotpack apply`", broken[i].Text, r.Rules)
		}
		isGuarded := found.limits != nil || slices.ContainsFunc(denials, concerns)
		r.isStrict = r.Required || isGuarded
		if !isGuarded {
			continue
		} else if c.lacksSubject() {
			return verdict{}, fmt.Errorf("this %s call has no %s", c.tool, c.subjectKey())
		}
		for _, name := range names {
			if rule, isDenied := (permission.Set{Deny: denials}).Denies(c.forRules(name), folders); isDenied {
				return verdict{block: "The permission rule " + rule.Text + " denies this call."}, nil
			}
		}
		for _, agent := range found.limits {
			if reason := overLimit(r.text("agent_type"), agent, c.forRules(names[0]), folders); reason != "" {
				return verdict{block: reason}, nil
			}
		}
	}
	r.isStrict = r.Required
	return verdict{}, failure
}

// readRules reads the line's file, and the personal one beside it if there is one.
func (r *request) readRules() (found rules, failure error) {
	base := r.project
	if r.User {
		base = r.store()
	}
	for _, name := range []string{r.Rules, rulefile.Personal(r.Rules)} {
		if name == "" {
			continue
		}
		location := filepath.Join(base, filepath.FromSlash(name))
		var file rulefile.File
		data, err := disk.ReadFile(disk.OS{}, location)
		switch {
		case err == nil:
			file, err = rulefile.Parse(location, data)
		case disk.IsAbsent(err) && name != r.Rules:
			continue
		case disk.IsAbsent(err):
			err = fmt.Errorf("%s is missing; run `dotpack apply`", location)
		}
		failure, found.deny = errors.Join(failure, err), append(found.deny, file.Deny...)
		if agent, isLimited := file.Agents[r.text("agent_type")]; isLimited {
			found.limits = append(found.limits, agent)
		}
	}
	return found, failure
}

// namingTool drops, for a host whose input names no server, the rules about a whole server.
// They would deny every other server's tools too.
func (r *request) namingTool(rules []string) []string {
	prefix, isServerless := strings.CutSuffix(r.host.ServerTool, "{tool}")
	if !isServerless || strings.Contains(prefix, "{server}") {
		return rules
	}
	suffix := "__" + strings.TrimPrefix(r.text("tool_name"), prefix)
	return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return !strings.HasSuffix(rule, suffix) })
}

// lacksSubject reports whether the call lacks the command or file that every call of its tool has.
func (c call) lacksSubject() bool {
	key := c.subjectKey()
	return (key == "command" || key == "file_path") && c.text(key) == ""
}
