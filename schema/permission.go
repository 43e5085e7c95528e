package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/guard/permission"
)

// Permissions are rules in Claude Code's syntax, such as "Bash(git push *)". Deny beats Ask, and Ask beats Allow.
type Permissions struct {
	Deny, Ask, Allow []string
}

func (c *checker) readPermissions(n *cueval.Node) []Resource {
	rules := Permissions{
		Deny:  c.permissionRules(n, permission.Deny),
		Ask:   c.permissionRules(n, permission.Ask),
		Allow: c.permissionRules(n, permission.Allow),
	}
	if len(rules.Deny)+len(rules.Ask)+len(rules.Allow) == 0 {
		return nil
	}
	return []Resource{{
		Name: declaredName, Source: c.Position(n.At), Permissions: &rules,
		Hosts: n.Get("hosts").Texts(), Bridge: Bridge(n.Get("bridge").Text()),
	}}
}

// permissionRules returns the rules of one list in order, each once.
func (c *checker) permissionRules(n *cueval.Node, list permission.Decision) []string {
	var texts []string
	var earlier []permission.Rule
	seen := map[string]bool{"": true} // the schema reports an item that is empty or no string
	for _, item := range n.Get(string(list)).Items() {
		if seen[item.Text()] {
			continue
		}
		seen[item.Text()] = true
		rule, err := permission.Parse(c.withSampleInputs(item.Text()))
		if err == nil {
			err = rule.Check(list)
		}
		if err == nil && rule.IsException() && !slices.ContainsFunc(earlier, rule.CanExcept) {
			err = diag.Problem{
				Message: fmt.Sprintf("%q is an exception to no rule", rule.Text),
				Mend:    fmt.Sprintf(`put it after a rule such as "%s(*.env)", whose path starts with no / or ~`, rule.Tool),
			}
		}
		for _, problem := range diag.All(err) {
			c.ReportValue(item, problem.Message, problem.Mend)
		}
		texts, earlier = append(texts, item.Text()), append(earlier, rule)
	}
	return texts
}

// withSampleInputs puts a word in place of each ${inputs.NAME} in a rule of an overlay.cue. The rule is checked again
// once it has the values.
func (c *checker) withSampleInputs(rule string) string {
	if !strings.Contains(rule, "${inputs.") || c.Root.Get("inputs") == nil {
		return rule
	}
	return regexp.MustCompile(`\$\{inputs\.[^{}]*\}`).ReplaceAllString(rule, "input")
}
