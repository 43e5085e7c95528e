package docs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	reference      = "docs/reference/"
	referenceIndex = reference + "README.md"
)

// comparedBy names the test file that generates a page, or compares it with the code, if no example on it runs here.
var comparedBy = map[string]string{
	"README.md":          "tests/docs/links_test.go",
	"commands.md":        "cmd/dotpack/reference_test.go",
	"declaration.md":     "schema/contract_test.go",
	"guards-by-host.md":  "internal/testkit/realhost/table_test.go",
	"host-definition.md": "tests/docs/hostfields_test.go",
	"json.md":            "tests/docs/words_test.go",
	"limits.md":          "tests/docs/facts_test.go",
}

// measured are the pages of results, which the command that they name reproduces.
var measured = map[string]string{"performance.md": "bench/run", "platforms.md": ".ci/wine"}

func TestEachReferencePageIsChecked(t *testing.T) {
	for _, file := range glob(t, reference+"*.md") {
		name, text := path.Base(file), read(t, file)
		switch test, command := comparedBy[name], measured[name]; {
		case test != "":
			if !strings.Contains(read(t, test), name) {
				t.Errorf("%s does not mention %s", test, name)
			}
		case command != "":
			if read(t, command); !strings.Contains(text, command) {
				t.Errorf("%s does not name %s, which reproduces it", file, command)
			}
		case len(parsePage(file, text).examplesToRun()) == 0:
			t.Errorf("nothing checks %s: give it an example that runs, or a test and a row in comparedBy", file)
		}
	}
}

// TestProseNamesRealCommandsAndFlags looks at code such as `dotpack mcp add` and `apply --force`, on every page.
func TestProseNamesRealCommandsAndFlags(t *testing.T) {
	flags := commandFlags(t)
	flagPattern := regexp.MustCompile(`^--?[a-z][a-z-]*`)
	for _, p := range manual(t) {
		for _, span := range codeSpans(p.prose) {
			line, named := strings.CutPrefix(span, "dotpack ")
			line, _, _ = strings.Cut(line, " -- ")
			words, command := strings.Fields(line), ""
			for len(words) > 0 && flags[strings.TrimSpace(command+" "+words[0])] != nil {
				command, words = strings.TrimSpace(command+" "+words[0]), words[1:]
			}
			if command == "" {
				if named && regexp.MustCompile(`^[a-z]`).MatchString(line) {
					t.Errorf("%s: `%s` is no command", p.path, span)
				}
				continue
			}
			for _, word := range words {
				flag := flagPattern.FindString(word)
				if flag != "" && !slices.Contains(flags[command], flag) && !slices.Contains(flags[""], flag) {
					t.Errorf("%s: `%s`: %s has no flag %s", p.path, span, command, flag)
				}
			}
		}
	}
}

// commandFlags returns the flags by command, and the global ones under "", from the page that cobra's tree generates.
func commandFlags(t *testing.T) map[string][]string {
	flags := map[string][]string{"bridge": {}, "help": {}} // which that page leaves out
	row := regexp.MustCompile("(?m)^\\| `(?:(-\\w), )?(--[\\w-]+)")
	for i, part := range strings.Split(read(t, reference+"commands.md"), "\n## dotpack ") {
		command, _, _ := strings.Cut(part, "\n")
		if i == 0 {
			command = ""
		}
		flags[command] = []string{"--help"}
		for _, names := range row.FindAllStringSubmatch(part, -1) {
			flags[command] = append(flags[command], names[1:]...)
		}
	}
	return flags
}
