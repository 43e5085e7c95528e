package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
)

// enforce judges a tool call by the line's rule file, and by the personal one beside it if there is one. Each is
// judged alone, so that an exception in one lifts nothing in the other, and one holds even if the other is broken.
func (r *request) enforce(unreadable error) (verdict, error) {
	if r.Event != beforeTool {
		return verdict{}, unreadable
	}
	var failure error
	for _, name := range []string{r.Rules, rulefile.Personal(r.Rules)} {
		if name == "" {
			continue
		}
		location := r.locateClaimed(name)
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
		failure = errors.Join(failure, err)
		if reason, err := r.judge(file, name, unreadable); reason != "" || err != nil {
			return verdict{block: reason}, err
		}
		r.isStrict = r.Required
	}
	return verdict{}, failure
}

// judge returns why a file refuses the host's call, or "". It keeps r.isStrict set while a rule may be about the call.
func (r *request) judge(file rulefile.File, name string, unreadable error) (string, error) {
	agent, isLimited := file.Agents[r.text("agent_type")]
	if len(file.Deny) == 0 && !isLimited {
		return "", nil
	}
	r.isStrict = true
	if unreadable != nil {
		return "", unreadable
	}
	denials, broken := parseDenials(file.Deny)
	wanted := r.namingTool(slices.Concat(file.Deny, agent.Tools, agent.DisallowedTools))
	for _, c := range r.calls() {
		names, folders := r.names(c, wanted), r.folders(c)
		concerns := func(rule permission.Rule) bool { return slices.ContainsFunc(names, rule.Concerns) }
		if i := slices.IndexFunc(broken, concerns); i >= 0 {
			return "", fmt.Errorf("the rule %s in %s cannot be read; run `dotpack apply`", broken[i].Text, name)
		} else if !isLimited && !slices.ContainsFunc(denials.Deny, concerns) {
			continue
		} else if c.lacksSubject() {
			return "", fmt.Errorf("this %s call has no %s", c.tool, c.subjectKey())
		}
		for _, name := range names {
			if rule, isDenied := denials.Denies(c.forRules(name), folders); isDenied {
				return "The permission rule " + rule.Text + " denies this call.", nil
			}
		}
		if !isLimited {
			continue
		} else if reason := overLimit(r.text("agent_type"), agent, c.forRules(names[0]), folders); reason != "" {
			return reason, nil
		}
	}
	return "", nil
}

// parseDenials returns the rules that parse, and the others as rules about the whole of their tool.
func parseDenials(texts []string) (denials permission.Set, broken []permission.Rule) {
	denials.Deny = make([]permission.Rule, 0, len(texts))
	for _, text := range texts {
		if rule, err := permission.Parse(text); err == nil {
			denials.Deny = append(denials.Deny, rule)
		} else {
			tool, _, _ := strings.Cut(text, "(")
			broken = append(broken, permission.Rule{Text: text, Tool: tool})
		}
	}
	return denials, broken
}

// namingTool drops, for a host whose input names no server, the rules about a whole server.
// They would deny every other server's tools too.
func (r *request) namingTool(rules []string) []string {
	prefix, isServerless := strings.CutSuffix(r.serverTemplate(), "{tool}")
	if !isServerless || strings.Contains(prefix, "{server}") {
		return rules
	}
	suffix := "__" + strings.TrimPrefix(r.text("tool_name"), prefix)
	return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return !strings.HasSuffix(rule, suffix) })
}

// lacksSubject reports whether the call lacks the command or file that every call of its tool has.
// Monitor may watch something other than a command.
func (c call) lacksSubject() bool {
	key := c.subjectKey()
	return (key == "command" || key == "file_path") && c.text(key) == "" && c.tool != "Monitor"
}
