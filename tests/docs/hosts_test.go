package docs

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

func TestTheDocsMatchTheRegistry(t *testing.T) {
	m, err := inventory.MatrixOf(adapters.Default(), nil)
	if err != nil {
		t.Fatal(err)
	}
	overview := markdownTable(m.Overview()) + "\n" + inventory.Legend + "\n"
	for _, umbrella := range m.Umbrellas {
		overview += fmt.Sprintf("\n`%s` is an umbrella for `%s`.\n", umbrella.Name, strings.Join(umbrella.Members, "`, `"))
	}
	var paths []string
	steps, homes := [][]string{{"host", "kinds", "step"}}, [][]string{{"host", "variables"}}
	private := [][]string{{"host", "private places of its own", "can disable"}}
	for _, host := range m.Hosts {
		rows := host.Paths()
		for _, row := range rows[1:] {
			copy(row[1:], code(row[1:]...))
		}
		paths = append(paths, fmt.Sprintf("### %s\n\n%s, %s.\n\n%s", host.Name, host.Title, host.Evidence(), markdownTable(rows)))
		for _, step := range host.Steps() {
			steps = append(steps, []string{host.Name, step[0], step[1]})
		}
		if len(host.HomeVariables) > 0 {
			homes = append(homes, []string{host.Name, strings.Join(code(host.HomeVariables...), ", ")})
		}
		if row := privateRow(host); row[1]+row[2] != "" {
			private = append(private, row)
		}
	}
	keepInStep(t, "reference/hosts.md", map[string]string{"matrix": overview, "paths": strings.Join(paths, "\n"), "steps": markdownTable(steps)})
	keepInStep(t, "guide/scopes.md", map[string]string{"homes": markdownTable(homes), "private": markdownTable(private)})
}

func privateRow(host inventory.Host) []string {
	var places, switches []string
	for _, s := range host.Kinds {
		if s.Local != "" && s.Form != inventory.InMemory {
			places = append(places, fmt.Sprintf("%s: `%s`", s.Kind, s.Local))
		}
		if s.CanDisable {
			switches = append(switches, string(s.Kind))
		}
	}
	return []string{host.Name, strings.Join(places, "; "), strings.Join(switches, ", ")}
}

func code(words ...string) []string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if word != inventory.None {
			quoted[i] = "`" + word + "`"
		}
	}
	return quoted
}

func markdownTable(rows [][]string) string {
	var table strings.Builder
	for i, row := range rows {
		table.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return table.String()
}

// keepInStep compares the generated parts of a page, or with -update rewrites them.
func keepInStep(t *testing.T, name string, parts map[string]string) {
	t.Helper()
	location := filepath.Join(testenv.ModuleDir(), "docs", name)
	data, err := os.ReadFile(location)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	want := page
	for part, content := range parts {
		begin, end := "<!-- generated: "+part+" -->\n", "<!-- end -->\n"
		head, rest, _ := strings.Cut(want, begin)
		_, tail, found := strings.Cut(rest, end)
		if !found {
			t.Fatalf("docs/%s has no part %q", name, part)
		}
		want = head + begin + content + end + tail
	}
	if *update {
		if err := os.WriteFile(location, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, page); diff != "" {
		t.Errorf("docs/%s is out of step; run `go test ./tests/docs -run Docs -update`:\n%s", name, diff)
	}
}
