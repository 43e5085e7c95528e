package expansion

import (
	"strings"
	"testing"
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
