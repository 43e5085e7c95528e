package api_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// rule says what a package may import: any package of a lower layer but those in never, and of its own layer only
// those in uses. A path stands for the folders below it too.
type rule struct {
	layer int
	uses  []string
	never []string
}

var (
	noHosts   = []string{"adapters"}
	noSources = []string{"adapters", "internal/source"}
)

// rules is keyed by folder. A package follows the rule of the nearest folder at or above it.
var rules = map[string]rule{
	"diag":          {layer: 0},
	"value":         {layer: 0},
	"internal/base": {layer: 0, uses: []string{"diag", "value", "internal/base"}},

	"internal/guard/patch":      {layer: 0, uses: []string{"internal/base"}},
	"internal/guard/command":    {layer: 0, uses: []string{"internal/base", "internal/guard/patch"}},
	"internal/guard/permission": {layer: 0, uses: []string{"diag", "value", "internal/base", "internal/guard/command"}},
	"internal/guard/line":       {layer: 2},
	"internal/guard/rulefile":   {layer: 2},
	"internal/guard/bridge":     {layer: 4},
	"internal/guard/native":     {layer: 3, uses: []string{"adapters"}},

	"schema":   {layer: 1},
	"backends": {layer: 1, uses: []string{"backends"}},

	"state":                {layer: 2},
	"internal/kind":        {layer: 2},
	"internal/frontmatter": {layer: 2},
	"internal/formatter":   {layer: 2},

	"adapters":        {layer: 3, uses: []string{"adapters"}},
	"internal/claims": {layer: 3, uses: []string{"internal/disk"}},
	"internal/disk":   {layer: 3, uses: []string{"internal/disk"}},

	"plan":                   {layer: 4, never: noHosts},
	"internal/git/gitprog":   {layer: 4, never: noHosts},
	"internal/git":           {layer: 4, never: noHosts, uses: []string{"internal/git/gitprog"}},
	"internal/source":        {layer: 4, never: noHosts},
	"internal/source/agent":  {layer: 4, never: noHosts, uses: []string{"internal/git/gitrepo"}},
	"internal/source/plugin": {layer: 4, never: noHosts, uses: []string{"internal/source/resource"}},
	"internal/source/overlay": {layer: 4, never: noHosts, uses: []string{
		"internal/source/resource", "internal/source/plugin", "internal/source/agent",
	}},
	"internal/host":          {layer: 4},
	"internal/host/readback": {layer: 4, uses: []string{"internal/source/resource"}},

	"internal/run/history":  {layer: 5, never: noSources},
	"reconcile":             {layer: 5, never: noSources, uses: []string{"internal/run/history", "internal/run/merge"}},
	"internal/run/merge":    {layer: 5, never: noSources, uses: []string{"internal/run/history"}},
	"internal/run/setup":    {layer: 5, never: noSources, uses: []string{"internal/run/history", "reconcile"}},
	"internal/run/planfile": {layer: 5, never: noSources, uses: []string{"internal/run/setup"}},
	"internal/run/revert":   {layer: 5, never: noSources, uses: []string{"internal/run/history", "internal/run/merge"}},

	"internal/engine/workspace": {layer: 6},
	"internal/engine/resolve":   {layer: 6, uses: []string{"internal/engine/workspace"}},
	"internal/engine/pipeline":  {layer: 6, uses: []string{"internal/engine/workspace", "internal/engine/resolve"}},

	"internal/command":          {layer: 7},
	"internal/command/importer": {layer: 7, uses: []string{"internal/command/migrate"}},
	"internal/command/projects": {layer: 7, uses: []string{"internal/command/inventory"}},
	"internal/command/diff":     {layer: 7, uses: []string{"internal/command/projects"}},
	"internal/command/githooks": {layer: 7, uses: []string{"internal/command/projects", "internal/command/inventory"}},

	"internal/report": {layer: 8},
	"cmd":             {layer: 9},

	// Above the product, so that no part of it imports them.
	"internal/testkit":      {layer: 10, uses: []string{"internal/testkit"}},
	"internal/host/hostgen": {layer: 11},
	"bench":                 {layer: 11},
	"tests":                 {layer: 11},
}

// folderWithRule returns the key of the rule that a package follows, or ".".
func folderWithRule(dir string) string {
	if _, found := rules[dir]; found || dir == "." {
		return dir
	}
	return folderWithRule(path.Dir(dir))
}

func ruleOf(dir string) (rule, bool) {
	r, found := rules[folderWithRule(dir)]
	return r, found
}

func checkImport(dir, imported string) error {
	from, known := ruleOf(dir)
	to, _ := ruleOf(imported)
	switch {
	case !known:
		return fmt.Errorf("%s is in no layer", dir)
	case isIn(imported, from.never...):
		return fmt.Errorf("%s must not know %s", dir, imported)
	case to.layer > from.layer:
		return fmt.Errorf("%s is in layer %d, and %s above it", dir, from.layer, imported)
	case to.layer == from.layer && !isIn(imported, from.uses...):
		return fmt.Errorf("%s may import only %q of its own layer, not %s", dir, from.uses, imported)
	}
	return nil
}

func TestImportsFollowTheLayers(t *testing.T) {
	for _, s := range sources(t) {
		if _, known := ruleOf(s.dir()); !known {
			t.Errorf("%s is in no layer", s.name)
		}
		for _, imported := range s.imports() {
			if err := checkImport(s.dir(), imported); err != nil {
				t.Errorf("%s: %v", s.name, err)
			}
		}
	}
}

func TestEachImportAllowedWithinALayerIsMade(t *testing.T) {
	imports := map[string][]string{}
	for _, s := range sources(t) {
		folder := folderWithRule(s.dir())
		imports[folder] = append(imports[folder], s.imports()...)
	}
	for folder, r := range rules {
		for _, allowed := range r.uses {
			if !slices.ContainsFunc(imports[folder], func(imported string) bool { return isIn(imported, allowed) }) {
				t.Errorf("%s does not import %s; take it off the list", folder, allowed)
			}
		}
	}
}

func TestAnImportAgainstTheLayersIsRefused(t *testing.T) {
	for _, c := range []struct {
		dir, imported string
		allowed       bool
	}{
		{"plan", "state", true},
		{"state", "plan", false},
		{"plan", "adapters", false},
		{"reconcile", "internal/source/overlay", false},
		{"internal/command/importer", "internal/command/migrate", true},
		{"internal/command/importer", "internal/command/doctor", false},
		{"cmd/dotpack", "internal/testkit/testenv", false},
		{"internal/misc", "diag", false},
	} {
		if err := checkImport(c.dir, c.imported); (err == nil) != c.allowed {
			t.Errorf("%s imports %s: %v", c.dir, c.imported, err)
		}
	}
}

func TestInternalStaysShortEnoughToRead(t *testing.T) {
	entries, err := os.ReadDir(filepath.Join(testenv.ModuleDir(), "internal"))
	if err != nil || len(entries) > 15 {
		t.Errorf("internal has %d entries, and may have 15: %v", len(entries), err)
	}
}

// The page names a package by its path, or by its last folder after a neighbour's path.
func TestTheArchitecturePageNamesEveryPackage(t *testing.T) {
	page := testenv.ReadFile(t, testenv.ModuleDir(), "docs/develop/architecture.md")
	_, layers, _ := strings.Cut(page, "\n## Layers\n")
	for _, s := range sources(t) {
		dir := s.dir()
		isNamed := strings.Contains(layers, "`"+dir+"`") || strings.Contains(layers, ", `"+path.Base(dir)+"`")
		if !isNamed && isIn(dir, "internal") {
			t.Errorf("the table of layers lacks %s", dir)
		}
	}
}
