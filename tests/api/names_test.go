package api_test

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/base/sets"
)

// sourceFormat matches the words of the plugin format, which is a form of overlay and no host.
var sourceFormat = regexp.MustCompile(`(?i)\.claude-plugin|\b[a-z]+_(PLUGIN_(ROOT|DATA|OPTION_)|PROJECT_DIR)\b`)

// otherMeanings has, by file, a word that names no host there.
var otherMeanings = map[string]string{
	"internal/command/migrate/rulesync.go": "agentsmd", // a field of rulesync's sources
	"internal/kind/tools.go":               "vscode",   // a set of tools that a source may list
	"internal/source/audit/connection.go":  "amp",      // as in &amp;
}

var words = regexp.MustCompile(`OpenCode|[A-Z]?[a-z]+|[A-Z]+`)

// isHostPackage reports whether a folder below adapters describes a host or an umbrella, or imports them all.
func isHostPackage(dir string) bool {
	return strings.HasPrefix(dir, "adapters/") && !isIn(dir, "adapters/internal")
}

// hostsNamedIn returns the strings of a file that name a host. Comments may give examples.
func hostsNamedIn(s source) []string {
	var names []string
	for _, host := range adapters.Default().Hosts() {
		maker, _, _ := strings.Cut(host.Name, "-")
		names = append(names, maker, strings.ReplaceAll(host.Name, "-", ""), host.Program)
	}
	names = sets.Without(names, []string{"agents", "code", "continue", otherMeanings[s.name]}) // plain words too
	isName := func(word string) bool { return slices.Contains(names, strings.ToLower(word)) }
	var found []string
	for node := range ast.Preorder(s.File) {
		literal, ok := node.(*ast.BasicLit)
		if !ok || literal.Kind != token.STRING {
			continue
		}
		if slices.ContainsFunc(words.FindAllString(sourceFormat.ReplaceAllString(literal.Value, ""), -1), isName) {
			found = append(found, literal.Value)
		}
	}
	return found
}

func TestNoOtherCodeNamesAHost(t *testing.T) {
	for _, s := range sources(t) {
		if isHostPackage(s.dir()) || isIn(s.name, developmentTools...) {
			continue
		}
		if found := hostsNamedIn(s); len(found) > 0 {
			t.Errorf("%s names a host, which belongs in a host.cue under adapters/: %q", s.name, found)
		}
	}
}

func TestTheSearchFindsAHostsName(t *testing.T) {
	for code, want := range map[string]int{
		`if host == "codex" {}`:                      1,
		`open(".cursor/mcp.json")`:                   1,
		`_ = h.Name == "pi"`:                         1,
		`pin, cursor := 1, 2 /* codex */`:            0,
		`_ = "${CLAUDE_PLUGIN_ROOT}/.claude-plugin"`: 0,
	} {
		if found := hostsNamedIn(parse(t, "x.go", "package x; func f() {"+code+"}")); len(found) != want {
			t.Errorf("%s: found %q, want %d", code, found, want)
		}
	}
}

func TestOnlyTheListOfAllImportsAHost(t *testing.T) {
	listed := 0
	for _, s := range sources(t) {
		for _, imported := range s.imports() {
			switch {
			case !isHostPackage(imported) || isIn(s.name, developmentTools...):
			case s.dir() == "adapters/all":
				listed++
			case imported != "adapters/all" || s.Name.Name != "main":
				t.Errorf("%s imports %s; only a program may, and only through adapters/all", s.name, imported)
			}
		}
	}
	if registered := len(adapters.Default().Names()); listed != registered {
		t.Errorf("adapters/all imports %d packages, which register %d names", listed, registered)
	}
}
