package docs

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const updateCommand = "go test ./tests/docs -run Docs -update"

var update = flag.Bool("update", false, "rewrite the generated parts of the docs, and the output in their examples")

func TestTheDocsMatchTheRegistry(t *testing.T) {
	m, err := inventory.MatrixOf(adapters.Default(), nil)
	if err != nil {
		t.Fatal(err)
	}
	matrix := report.MatrixTable(m)
	private := [][]string{{"host", "private places of its own", "can disable"}}
	for i, host := range m.Hosts {
		matrix[i+1][0] = fmt.Sprintf("[%s](hosts/%[1]s.md)", host.Name)
		keepPage(t, "reference/hosts/"+host.Name+".md", hostPage(t, host))
		if row := privateRow(host); row[1]+row[2] != "" {
			private = append(private, row)
		}
	}
	if pages := glob(t, "docs/reference/hosts/*.md"); len(pages) != len(m.Hosts) {
		t.Errorf("there are %d hosts, and the pages %q", len(m.Hosts), pages)
	}
	overview := markdownTable(matrix) + "\n" + report.MatrixLegend + "\n"
	for _, umbrella := range m.Umbrellas {
		overview += fmt.Sprintf("\n`%s` is an umbrella for %s.\n", umbrella.Name, codeList(umbrella.Members))
	}
	keepParts(t, "reference/hosts.md", map[string]string{"matrix": overview})
	keepParts(t, "reference/scopes.md", map[string]string{"private": markdownTable(private)})
}

func hostPage(t *testing.T, row inventory.Host) string {
	host, _ := adapters.Default().Host(row.Name)
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from the host's definition by `%s`. -->\n\n# %s\n\n", updateCommand, row.Title)
	if row.Program == "" {
		fmt.Fprintf(&page, "`%s` is no one program.", row.Name)
	} else {
		fmt.Fprintf(&page, "`%s` is the program `%s`, %s.", row.Name, row.Program, report.Evidence(row))
	}
	definition := glob(t, "adapters/"+strings.ReplaceAll(row.Name, "-", "")+"*/host.cue")[0]
	fmt.Fprintf(&page, " [Its definition](../../../%s) has every detail,", definition)
	page.WriteString(" and [Hosts](../hosts.md) says how resources are translated.\n\n")
	if len(host.Markers) == 0 {
		page.WriteString("`init` and `import` declare it only if you name it.\n")
	} else {
		fmt.Fprintf(&page, "`init` and `import` find it by %s.\n", codeList(host.Markers))
	}
	if len(row.HomeVariables) > 0 {
		fmt.Fprintf(&page, "Its files in the home are moved by %s.\n", codeList(row.HomeVariables))
	}
	if row.MemoryLimit > 0 {
		fmt.Fprintf(&page, "It cuts always-on text at %s.\n", text.Bytes(row.MemoryLimit))
	}
	section := func(title string, rows [][]string) {
		if len(rows) > 1 {
			fmt.Fprintf(&page, "\n## %s\n\n%s", title, markdownTable(rows))
		}
	}
	paths := report.PathsTable(row)
	for _, cells := range paths[1:] {
		copy(cells[1:], code(cells[1:]...))
	}
	reads, steps := [][]string{{"kind", "places"}}, [][]string{{"kinds", "step"}}
	fields := [][]string{{"kind", "fields"}}
	for _, s := range row.Kinds {
		if len(s.Reads) > 0 {
			reads = append(reads, []string{string(s.Kind), codeList(s.Reads)})
		}
		if listed := host.Format(s.Kind).Fields; len(listed) > 0 {
			fields = append(fields, fieldsRow(string(s.Kind), listed))
		}
	}
	for _, step := range report.TrustSteps(row) {
		steps = append(steps, []string{step.Kinds, step.Text})
	}
	section("Where dotpack writes", paths)
	section("What else it reads", reads)
	section("Before a resource is active", steps)
	if !host.Canonical { // which keeps every field
		fields = append(fields, fieldsRow("mcp-server", host.Servers.Fields), fieldsRow("hook", host.Hooks.Fields))
		section("Further fields that it keeps", slices.DeleteFunc(fields, func(row []string) bool { return row[1] == "" }))
	}
	section("Hook events", namesTable(host.Hooks.Events))
	section("Tools in an agent's list", namesTable(host.Agents.Tools))
	section("Tools in a hook's matcher", namesTable(host.Hooks.Tools))
	return page.String()
}

func fieldsRow(kind string, fields []adapters.Field) []string {
	var names []string
	for _, field := range fields {
		name := "`" + field.Name + "`"
		if field.Native != "" {
			name += " (as `" + field.Native + "`)"
		}
		names = append(names, name)
	}
	return []string{kind, strings.Join(names, ", ")}
}

// namesTable has the words that are the same on both sides in one row, and a row for each other one that is written.
func namesTable(names adapters.Names) [][]string {
	rows := [][]string{{"in a resource", "on this host"}}
	var same []string
	for _, pair := range names {
		switch native, _ := names.Native(pair[0]); {
		case native != pair[1]: // it is only read
		case native == pair[0]:
			same = append(same, native)
		default:
			rows = append(rows, code(pair[:]...))
		}
	}
	if len(same) > 0 {
		rows = append(rows, []string{codeList(same), "the same"})
	}
	return rows
}

func privateRow(host inventory.Host) []string {
	var places, switches []string
	for _, s := range host.Kinds {
		if s.Local != "" && s.Form == inventory.Native {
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
		if word != report.EmptyCell {
			quoted[i] = "`" + word + "`"
		}
	}
	return quoted
}

func codeList(words []string) string { return strings.Join(code(words...), ", ") }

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

// keepParts compares the generated parts of a page, or with -update rewrites them.
func keepParts(t *testing.T, name string, parts map[string]string) {
	t.Helper()
	want := read(t, "docs/"+name)
	for part, content := range parts {
		begin, end := "<!-- generated: "+part+" -->\n", "<!-- end -->\n"
		head, rest, _ := strings.Cut(want, begin)
		_, tail, found := strings.Cut(rest, end)
		if !found {
			t.Fatalf("docs/%s has no part %q", name, part)
		}
		want = head + begin + content + end + tail
	}
	keepPage(t, name, want)
}

// keepPage compares a whole page, or with -update writes it.
func keepPage(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		testenv.Write(t, filepath.Join(testenv.ModuleDir(), "docs"), testenv.Tree{name: want})
	} else if diff := cmp.Diff(want, read(t, "docs/"+name)); diff != "" {
		t.Errorf("docs/%s is out of date; run `%s`:\n%s", name, updateCommand, diff)
	}
}
