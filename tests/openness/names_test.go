package openness_test

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const adaptersPath = "github.com/dotpack/dotpack/adapters/"

// mayNameHosts are the folders whose job is to describe, run or imitate hosts.
var mayNameHosts = []string{"internal/testkit/realhost", "internal/testkit/workload", "bench"}

// sourceFormat matches the words of the plugin format, which is a form of overlay and no host.
var sourceFormat = regexp.MustCompile(`(?i)\.claude-plugin|\b[a-z]+_(PLUGIN_(ROOT|DATA)|PROJECT_DIR)\b`)

// sources calls visit for each Go file that is no test.
func sources(t *testing.T, visit func(name string, content []byte)) {
	t.Helper()
	module, count := os.DirFS(testenv.ModuleDir()), 0
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata" || slices.Contains(mayNameHosts, name)):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(module, name)
		count++
		visit(name, content)
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("read %d files: %v", count, err)
	}
}

// isHostPackage reports whether a folder below adapters describes a host or an umbrella, or imports them all.
func isHostPackage(dir string) bool {
	return strings.HasPrefix(dir, "adapters/") && !strings.HasPrefix(dir, "adapters/internal")
}

// hostsNamedIn returns the identifiers and strings of a file that name a host. Comments may give examples.
func hostsNamedIn(content []byte) []string {
	var names []string
	for _, host := range adapters.Default().Hosts() {
		maker, _, _ := strings.Cut(host.Name, "-")
		names = append(names, maker, strings.ReplaceAll(host.Name, "-", ""), host.Program)
	}
	var found []string
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(content)), content, nil, 0)
	for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
		for _, word := range words.FindAllString(sourceFormat.ReplaceAllString(literal, ""), -1) {
			// As an identifier, a cursor is a position.
			if word = strings.ToLower(word); slices.Contains(names, word) && (kind == token.STRING || word != "cursor") {
				found = append(found, literal)
			}
		}
	}
	return found
}

var words = regexp.MustCompile(`OpenCode|[A-Z]?[a-z]+|[A-Z]+`)

func TestNoOtherCodeNamesAHost(t *testing.T) {
	sources(t, func(name string, content []byte) {
		if found := hostsNamedIn(content); len(found) > 0 && !isHostPackage(path.Dir(name)) {
			t.Errorf("%s names a host, which belongs in a table under adapters/: %q", name, found)
		}
	})
}

func TestTheSearchFindsAHostsName(t *testing.T) {
	for code, want := range map[string]int{
		`if host == "codex" {}`: 1, `isGeminiFile(x)`: 1, `open(".cursor/mcp.json")`: 1, `forOpenCode()`: 1, `h.Name == "pi"`: 1,
		`pin, cursor := 1, 2 // codex`: 0, `"${CLAUDE_PLUGIN_ROOT}/.claude-plugin"`: 0,
	} {
		if found := hostsNamedIn([]byte(code)); len(found) != want {
			t.Errorf("%s: found %q, want %d", code, found, want)
		}
	}
}

func TestOnlyTheListOfAllImportsAHost(t *testing.T) {
	listed := 0
	sources(t, func(name string, content []byte) {
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			imported, isBelow := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), adaptersPath)
			switch dir := path.Dir(name); {
			case !isBelow || !isHostPackage("adapters/"+imported):
			case dir == "adapters/all":
				listed++
			case imported != "all" || file.Name.Name != "main":
				t.Errorf("%s imports adapters/%s; only a program may, and only through adapters/all", name, imported)
			}
		}
	})
	if registered := len(adapters.Default().Names()); listed != registered {
		t.Errorf("adapters/all imports %d packages, which register %d names", listed, registered)
	}
}

func TestTheGuideShowsThisCode(t *testing.T) {
	var code strings.Builder
	for _, name := range []string{"host_test.go", "format_test.go", "exported_test.go"} {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		code.Write(content)
	}
	guide, err := fs.ReadFile(os.DirFS(testenv.ModuleDir()), "docs/extending.md")
	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllSubmatch(guide, -1)
	if err != nil || len(blocks) == 0 {
		t.Fatalf("docs/extending.md has no Go code: %v", err)
	}
	for _, block := range blocks {
		if !strings.Contains(code.String(), string(block[1])) {
			t.Errorf("docs/extending.md has code that is not in these tests:\n%s", block[1])
		}
	}
}
