package expansion

import (
	"fmt"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

func TestGlobsAreMeasuredWithoutBeingExpanded(t *testing.T) {
	for glob, want := range map[string]choices{
		"a/**":       {1, 4},
		"*.{ts,tsx}": {2, 9},
		"{a,b}{c,d}": {4, 8},
		"{a{b,c},d}": {3, 5},
		`\{a,b}`:     {1, 5},
		"{a,b":       {2, 2},
	} {
		if got := measureGlob(glob); got != want {
			t.Errorf("%s: got %v, want %v", glob, got, want)
		}
	}
	for glob, want := range map[string]bool{
		"skill/{" + strings.Repeat("name,", 500) + "x}": true,
		"app/[id]/{a,b,c}/**/*.{ts,tsx,js,jsx}":         true,
		strings.Repeat("{a,b}", 9):                      true,
		strings.Repeat("{a,b}", 10):                     false,
		strings.Repeat("{a,b}", 500):                    false,
		"[!{]" + strings.Repeat("{,}[!,]", 40):          false,
		strings.Repeat("{a}", 2000):                     false,
	} {
		if problem, got := Glob(glob); got != want {
			t.Errorf("%.40s: %v", glob, problem)
		}
	}
	long := strings.Repeat("{a,b}", 8) + strings.Repeat("x", 3000)
	if _, ok := Globs([]string{long}, len(long)); ok {
		t.Error("256 copies of a long glob passed")
	}
}

func TestRegexp(t *testing.T) {
	for expression, want := range map[string]bool{
		`(?i)^mcp__[a-z]{1,64}__.*$`: true, `é.*`: true,
		strings.Repeat("a{1000}", 5): false, `(a{30}b){30}(c{900}){1}` + strings.Repeat("d{999}", 3): false,
		`(?i)[B-\x{1E942}]`: false, `(`: false,
	} {
		if _, err := Regexp(expression); (err == nil) != want {
			t.Errorf("%s: %v", expression, err)
		}
	}
}

func TestAliasesAreBoundedInProportion(t *testing.T) {
	long := strings.Repeat("x", 50_000)
	merges := "m0: &m0 {a: 1}\n"
	for i := range 30 {
		merges += fmt.Sprintf("m%d: &m%d {<<: [*m%d, *m%d]}\n", i+1, i+1, i, i)
	}
	for name, c := range map[string]struct {
		source string
		line   int // of the refusal, if any
	}{
		"a text used ten times": {"a: &a " + long + "\nb: [" + strings.Repeat("*a,", 10) + "]", 0},
		"a text":                {"a: &a " + long + "\nb: [" + strings.Repeat("*a,", 100) + "]", 2},
		"a key":                 {"a: &a\n  ? " + long + "\n  : 1\nb: [" + strings.Repeat("*a,", 100) + "]", 4},
		"merges":                {merges, 10},
		"a loop":                {"a: 1\nb: &b {<<: *b}", 2},
		"depth through aliases": {"a: &a " + nested(150, "") + "\nb: " + nested(150, "*a"), 2},
	} {
		var document yaml.Node
		if err := yaml.Unmarshal([]byte(c.source), &document); err != nil {
			t.Fatal(err)
		}
		if problem, ok := NewYAML(len(c.source)).Add(document.Content[0]); ok != (c.line == 0) || problem.Line != c.line {
			t.Errorf("%s: %v, want line %d", name, problem, c.line)
		}
	}
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}
