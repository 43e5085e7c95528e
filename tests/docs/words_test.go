package docs

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// jsonKey matches a struct's tag.
const jsonKey = "`json:\"(\\w+)"

// constantOf matches the declaration of a constant of a string type.
func constantOf(typeName string) string { return `\w +` + typeName + ` += "([^"]+)"` }

// inSource returns the pattern's first group, for each match in the files below the folders. Tests are left out.
func inSource(t *testing.T, pattern string, roots ...string) []string {
	t.Helper()
	var words []string
	search := regexp.MustCompile(pattern)
	for _, root := range roots {
		err := fs.WalkDir(repository, root, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				for _, match := range search.FindAllStringSubmatch(read(t, name), -1) {
					words = append(words, match[1])
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(words) == 0 {
		t.Fatalf("nothing in %s matches %s", roots, pattern)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func overlayFileFields(t *testing.T) []string {
	_, definition, _ := strings.Cut(read(t, "schema/declaration.cue"), "\n#OverlayFile: {")
	definition, _, _ = strings.Cut(definition, "\n}")
	var names []string
	for _, field := range regexp.MustCompile(`\n\t(\w+)[?!]?:`).FindAllStringSubmatch(definition, -1) {
		names = append(names, field[1])
	}
	return names
}

// TestTablesHaveTheWordsOfTheCode compares the first column of each table that lists a fixed set of words.
func TestTablesHaveTheWordsOfTheCode(t *testing.T) {
	for _, c := range []struct {
		page, head string
		inCode     []string
		others     string // the page that names the words which the table has no row for
	}{
		{"lint.md", "Rule | Finds", inSource(t, constantOf("Rule"), "internal/command/lint"), ""},
		{"hosts.md", "Check | Finds", inSource(t, `\tcheck[A-Z]\w+ += "(\w+)"`, "internal/command/doctor"), ""},
		{"updating.md", "State |", inSource(t, constantOf("PinState"), "internal/command/projects"), ""},
		{"permissions.md", "Decision |", inSource(t, constantOf("Decision"), "internal/guard/permission"), ""},
		{"oversight.md", "State |", inSource(t, constantOf("State"), "internal/command/inventory"), "json.md"},
		{"ci.md", "Cause |", inSource(t, constantOf(`(?:plan\.)?Cause`), "plan", "internal/engine"), "overlays.md"},
		{"overlay-cue.md", "Field | Holds", overlayFileFields(t), ""},
		{"ledger.md", "Origin |", inSource(t, constantOf("Origin"), "state"), ""},
		{"ledger.md", "Field | Meaning", inSource(t, jsonKey, "state"), "ledger.md"},
	} {
		var listed []string
		for _, row := range table(t, reference+c.page, c.head) {
			for _, span := range codeSpans(row[0]) {
				word, _, _ := strings.Cut(span, ":") // as in `prompts: rows`
				listed = append(listed, word)
			}
		}
		if c.others != "" {
			named := codeSpans(parsePage(c.others, read(t, reference+c.others)).prose)
			for _, word := range c.inCode {
				if slices.Contains(named, word) && !slices.Contains(listed, word) {
					listed = append(listed, word)
				}
			}
		}
		if diff := cmp.Diff(c.inCode, listed, cmpopts.SortSlices(strings.Compare)); diff != "" {
			t.Errorf("%s, table %q (-code +page):\n%s", c.page, c.head, diff)
		}
	}
}

func TestTheDocumentedJSONKeysAreThoseOfTheCode(t *testing.T) {
	prose := read(t, reference+"json.md") + section(t, reference+"diff.md", "JSON") +
		section(t, reference+"lint.md", "In CI") + section(t, reference+"oversight.md", "`list`") +
		section(t, reference+"hosts.md", "As JSON")
	documented := codeSpans(prose)

	everywhere := []string{"cmd", "diag", "internal", "plan", "schema", "adapters"}
	keys := inSource(t, jsonKey, everywhere...)
	values := inSource(t, `"([a-z]\w*)[" ]`, everywhere...) // such as an action, or a command's name
	identifier := regexp.MustCompile(`^[a-z]\w*$`)
	for _, word := range documented {
		if identifier.MatchString(word) && !slices.Contains(keys, word) && !slices.Contains(values, word) {
			t.Errorf("the reference gives `%s` as a JSON key or value, and the code has neither", word)
		}
	}
	for _, key := range inSource(t, jsonKey, "internal/command", "diag") {
		if !slices.Contains(documented, key) {
			t.Errorf("the reference lacks the JSON key %s", key)
		}
	}
}

func TestEachVariableIsDocumented(t *testing.T) {
	var pages strings.Builder
	for _, p := range manual(t) {
		pages.WriteString(p.prose)
	}
	for _, name := range inSource(t, `"(DOTPACK_[A-Z_]+)"`, "cmd", "internal") {
		if !regexp.MustCompile(name + `\b`).MatchString(pages.String()) {
			t.Errorf("no page names the variable %s", name)
		}
	}
}
