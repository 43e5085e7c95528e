package native_test

import (
	"testing"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Whatever a file holds, each rule has a valid canonical form or a reason, and a decision comes from a rule.
func FuzzRulesAreReadAndApplied(f *testing.F) {
	f.Add("A = ['a', r\"b\"]\nprefix_rule([\"git\", A], decision='''prompt''')\n", "A=1 git a > b")
	f.Add("[[rule]]\ntoolName = 'run_shell_command'\ncommandRegex = 'a|b'\ndecision = 'deny'\npriority = 1\n", "sh -c 'a'")
	f.Add(`{"bash": {"a *": "deny"}, "read": {"*/a*": "ask"}, "deny": ["Shell(a:b)", "Read(**/{a,b})"]}`, "cat a")
	f.Fuzz(func(t *testing.T, content, subject string) {
		parsed, _ := value.FromJSON([]byte(content))
		for _, host := range adapters.Default().Hosts() {
			key := host.Locations[schema.KindPermission].Key
			var rules []*native.Rule
			if host.Permissions.Suffix != "" {
				rules, _ = native.ReadFile(host, []byte(content))
			} else if len(key) == 1 {
				rules, _ = native.ReadDocument(host, value.Map{{Key: key[0], Value: pick.Map(parsed)}}, key)
			}
			for _, r := range rules {
				if _, err := permission.ParseSet(r.Canonical, nil, nil); err != nil || (r.Canonical == nil) == (r.Why == "") {
					t.Errorf("%s: %+v: %v", host.Name, r, err)
				}
			}
			judge := native.NewJudge(host, rules, nil, permission.Folders{Project: "/absent/p", Home: "/absent/h"}, "")
			for _, tool := range []string{"Bash", "Read", "Write", "WebFetch"} {
				v := judge.Decide(permission.Call{Tool: tool, Subject: subject})
				if (v.Rule == nil) != (v.Decision == permission.Default) {
					t.Errorf("%s: %s gets %+v", host.Name, tool, v)
				}
			}
		}
	})
}
