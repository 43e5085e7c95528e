package schema

import "github.com/dotpack/dotpack/internal/base/cueval"

// Permissions are rules in Claude Code's syntax, such as "Bash(git push *)". Deny beats Ask, and Ask beats Allow.
type Permissions struct {
	Deny, Ask, Allow []string
}

func (c *checker) readPermissions(n *cueval.Node) []Resource {
	rules := Permissions{Deny: n.Get("deny").Texts(), Ask: n.Get("ask").Texts(), Allow: n.Get("allow").Texts()}
	if len(rules.Deny)+len(rules.Ask)+len(rules.Allow) == 0 {
		return nil
	}
	return []Resource{{Name: declaredName, Source: c.Position(n.At), Permissions: &rules}}
}
