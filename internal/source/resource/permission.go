package resource

import (
	"errors"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func ruleLists(p *schema.Permissions) map[permission.Decision]*[]string {
	return map[permission.Decision]*[]string{permission.Deny: &p.Deny, permission.Ask: &p.Ask, permission.Allow: &p.Allow}
}

func permissionParts(r *schema.Resource) Parts {
	var fields value.Map
	lists := ruleLists(r.Permissions)
	for _, list := range slices.Sorted(maps.Keys(lists)) {
		fields = withOptional(fields, string(list), value.Strings(*lists[list]...), len(*lists[list]) > 0)
	}
	return Parts{Entries: []value.Map{fields}}
}

func rebuildPermissions(_ Reader, r *schema.Resource, _ string, parts Parts) error {
	var c checker
	now := &schema.Permissions{}
	for _, field := range parts.Entries[0] {
		decision, rules := permission.Decision(field.Key), pick.Texts(field.Value)
		items, isList := field.Value.(value.List)
		switch list := ruleLists(now)[decision]; {
		case list == nil:
			fix := text.Suggest(field.Key, []string{"deny", "ask", "allow"}, "write deny, ask or allow")
			c.fail(0, fix, "%q is no list of rules", field.Key)
		case !isList || len(items) != len(rules):
			c.fail(0, `write it as ["Bash(git push *)"]`, "%s is not a list of strings", field.Key)
		default:
			*list = sets.Unique(rules)
			c.errs = append(c.errs, checkRules(decision, *list))
		}
	}
	if err := errors.Join(c.errs...); err != nil {
		return err
	} else if len(now.Deny)+len(now.Ask)+len(now.Allow) == 0 {
		return errNothingLeft
	}
	r.Permissions = now
	return nil
}

func checkRules(list permission.Decision, texts []string) error {
	var earlier []permission.Rule
	for _, written := range texts {
		rule, err := permission.Parse(written)
		if err == nil {
			err = rule.Check(list)
		}
		if err != nil {
			return err
		}
		if rule.IsException() && !slices.ContainsFunc(earlier, rule.CanExcept) {
			return problem(0, "put it after the rule that it narrows", "%q is an exception to no rule", written)
		}
		earlier = append(earlier, rule)
	}
	return nil
}
