package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const testState = `{"version": 1, "hosts": ["alpha", "beta"], "alwaysOnBytes": {"alpha": 900, "beta": 10},
"overlays": {"main": {"source": "./x", "setup": true},
	"far": {"source": "https://me:canary@example.test/r", "setup": false}},
"resources": {
	"rule/style": {"kind": "rule", "overlay": "main"},
	"mcp-server/wiki": {"kind": "mcp-server", "command": "wiki"},
	"mcp-server/docs": {"kind": "mcp-server", "url": "u"}}}`

func TestPolicy(t *testing.T) {
	const servers = `resources: [=~"^mcp-server/"]: `
	missing := []string{"1 rule/x: the policy requires rule/x, which is missing"}
	for policy, want := range map[string][]string{
		``:                                         nil,
		`resources: "rule/style"!: kind: "rule"`:   nil,
		`resources: "rule/x"?: _|_`:                nil,
		servers + `command?: "a" | "wiki"`:         nil,
		servers + `{command: "wiki"} | {url: _}`:   nil,
		`hosts: [...string], resources: {...}`:     nil,
		"_t: {a: string, b: \"\\(a)\"}\n#D: a!: _": nil,
		"let most = 3\nfree: \"a\" | \"b\"\ncount: len(resources) & <=most": nil,

		`resources: "rule/x"!: _`:                               missing,
		`resources: "rule/x": _`:                                missing,
		`resources: "rule/x": {}`:                               missing,
		`resources: "rule/x": kind: "rule"`:                     missing,
		`resources: {for n in ["x", "style"] {"rule/\(n)": _}}`: missing,
		`resources: "rule/style"?: _|_`:                         {"1 rule/style: the policy does not allow rule/style"},
		`resources: [=~"^rule/"]: error("no rules")`: {
			"1 rule/style: the policy does not allow rule/style: no rules",
		},
		`overlays: close({main: _})`: {"1 overlay/far: the policy does not allow overlay/far"},
		servers + `command: "wiki"`: {
			"1 mcp-server/docs: the policy requires command of mcp-server/docs, which is missing",
		},
		servers + `{command: "wiki"} | {other: _}`: {
			"1 mcp-server/docs: mcp-server/docs fits none of the policy's choices",
		},
		`_count: len(resources) & <=2`: {
			"1 : the policy's check _count fails: 3 must be at most 2",
		},
		`_need: rule: resources["rule/x"]`: {`1 : the policy reads "rule/x", which is missing`},
		`overlays: far: source: =~"^github:"`: {
			`1 overlay/far: the policy does not allow source of overlay/far: it must be a match for "^github:"`,
		},
		"if len(hosts) > 1 {\none: error(\"keep to one host\")\n}": {"2 : the policy's check one fails: keep to one host"},
		"#Allowed: \"a\" | \"b\"\n" + servers + "command?: #Allowed": {
			`2 mcp-server/wiki: the policy does not allow command of mcp-server/wiki to be "wiki": it must be "a" or "b"`,
		},
		"for id, r in resources if r.kind == \"rule\" {\nchecks: (id): r.overlay & \"org\"\n}": {
			`2 rule/style: the policy's check checks."rule/style" fails: "main" and "org" differ`,
		},
		"alwaysOnBytes: [_]: <=100\noverlays: [_]: setup: false\nresources: \"rule/x\"!: _": {
			"1 : the policy does not allow alwaysOnBytes.alpha to be 900: it must be at most 100",
			"2 overlay/main: the policy does not allow setup of overlay/main to be true: it must be false",
			"3 rule/x: the policy requires rule/x, which is missing",
		},
	} {
		breaches, err := CheckPolicy("p.cue", []byte(policy), []byte(testState))
		var got []string
		for _, breach := range breaches {
			got = append(got, fmt.Sprintf("%d %s: %s", breach.Line, breach.Resource, breach.Message))
			if breach.File != "p.cue" || breach.Excerpt == "" || breach.Mend == "" {
				t.Errorf("%s: incomplete breach %v", policy, breach)
			}
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", policy, err, diff)
		}
	}
}

func TestPolicyThatCannotBeEvaluated(t *testing.T) {
	for policy, want := range map[string]string{
		"a: {":                   "p.cue:1:5: the file ends too early",
		"a: nothing":             "p.cue:1:4: this word names no field",
		`resource: "rule/x"!: _`: `did you mean "resources"?`,
		"5":                      "must be a set of fields",
	} {
		_, err := CheckPolicy("p.cue", []byte(policy), []byte(testState))
		wantError(t, err, want)
	}
	_, err := CheckPolicy("p.cue", nil, []byte("[]"))
	wantError(t, err, "not a JSON object")
}

// largeState returns a state with so many rules, each with about as many fields as a real one.
func largeState(rules int) string {
	resources := make([]string, rules)
	for i := range resources {
		resources[i] = fmt.Sprintf(`"rule/r%d": {"kind": "rule", "name": "r%[1]d", "overlay": "main",
"source": "rules/r%[1]d.md", "description": "", "personal": false, "hosts": ["alpha", "beta"], "state": "in step",
"states": {"alpha": "in step", "beta": "in step"}, "paths": ["AGENTS.md"], "losses": [], "globs": [], "model": "",
"tools": [], "command": "", "args": [], "url": "", "transport": "", "env": [], "headers": [], "hooks": [],
"variants": []}`, i)
	}
	return `{"version": 1, "hosts": ["alpha", "beta"], "resources": {` + strings.Join(resources, ",") + `}}`
}

func TestPolicySeesEveryFieldThatItCanReach(t *testing.T) {
	const style = `resources: "rule/style": `
	for policy, breaches := range map[string]int{
		style + `overlay: "main"`:                                          0,
		style + `overlay: "other"`:                                         1,
		style + `overlay?: "other"`:                                        1,
		style + `[=~"^over"]: "other"`:                                     1,
		style + `[string]: "rule"`:                                         1,
		style + `close({kind: _})`:                                         1,
		style + `{("over" + "lay"): "main"}`:                               0,
		style + `R={_n: len(R) & 2}`:                                       0,
		`resources: [_]: {kind: _, if kind == "rule" {overlay?: "other"}}`: 1,
		`#Rule: kind: _, ` + style + `#Rule`:                               1,
		`_n: len(resources["rule/style"]) & 2`:                             0,
		`R=resources: _, _n: len(R["rule/style"]) & 2`:                     0,
		`[=~"^res"]: [_]: overlay?: "other"`:                               1,
		`if true {` + style + `overlay?: "other"}`:                         1,
	} {
		got, err := CheckPolicy("p.cue", []byte(policy), []byte(testState))
		if err != nil || len(got) != breaches {
			t.Errorf("%s: got %v, %v, want %d breaches", policy, got, err, breaches)
		}
	}
}

func BenchmarkPolicy(b *testing.B) {
	state := largeState(1000)
	for name, policy := range map[string]string{
		"pattern":       `resources: [_]: overlay: "main"`,
		"comprehension": `for id, r in resources {_checks: (id): r.overlay & "main"}`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if breaches, err := CheckPolicy("p.cue", []byte(policy), []byte(state)); err != nil || breaches != nil {
					b.Fatal(breaches, err)
				}
			}
		})
	}
}
