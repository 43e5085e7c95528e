package script

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func TestFindFollowsWhatScriptsName(t *testing.T) {
	for name, test := range map[string]struct {
		command string
		files   map[string]string
		named   []string
	}{
		"after cd":         {"cd dir && ./a.sh", map[string]string{"a.sh": "", "b.sh": ""}, []string{"a.sh"}},
		"a named document": {"cat dir/a.md", map[string]string{"a.md": "b.sh", "b.sh": ""}, []string{"a.md"}},
		"python imports": {
			"python3 dir/a.py",
			map[string]string{
				"a.py":          "from core.rules import x\nprint('other')",
				"core/rules.py": "import os, util", "util.py": "", "other.py": "",
			},
			[]string{"a.py", "core/rules.py", "util.py"},
		},
		"node require": {
			"node dir/a.js",
			map[string]string{"a.js": "const b = require('./lib/b')", "lib/b.js": "", "c.js": ""},
			[]string{"a.js", "lib/b.js"},
		},
		"a glob": {
			"sh dir/a.sh",
			map[string]string{"a.sh": `for f in "$D"/checks/*.sh`, "checks/1.sh": "", "c.sh": ""},
			[]string{"a.sh", "checks/1.sh"},
		},
		"the one beside": {
			"sh dir/x/a.sh",
			map[string]string{"x/a.sh": ". $D/lib.sh", "x/lib.sh": "a.sh", "y/lib.sh": ""},
			[]string{"x/a.sh", "x/lib.sh"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var wants []state.Want
			for path, content := range test.files {
				wants = append(wants, state.Want{
					Claim: state.Claim{Path: "dir/" + path, Form: state.FormFile, Plain: true},
					File:  schema.File{Data: []byte(content)},
				})
			}
			var named []string
			for _, group := range Find(nil, []*Runner{{Text: test.command, Dir: "dir"}}, wants) {
				for i := 0; group.Named && i < len(group.Paths); i++ {
					named = append(named, group.Paths[i][len("dir/"):])
				}
			}
			slices.Sort(named)
			if diff := cmp.Diff(test.named, named); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
