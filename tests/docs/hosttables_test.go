package docs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

// hostRow is a row of a hand-written table, for one of the hosts that its first cell names.
type hostRow struct {
	host    inventory.Host
	support inventory.Support
	cells   []string // after the first
}

// hostRows finds the row of each host that has a place for the kind. A star must mark those that were not run.
func hostRows(t *testing.T, page, head string, kind schema.Kind) []hostRow {
	t.Helper()
	m, err := inventory.MatrixOf(adapters.Default(), nil)
	if err != nil {
		t.Fatal(err)
	}
	cells := map[string][]string{}
	for _, row := range table(t, reference+page, head) {
		for name := range strings.SplitSeq(row[0], ", ") {
			cells[strings.ReplaceAll(name, "`", "")] = row[1:]
		}
	}
	var rows []hostRow
	for _, host := range m.Hosts {
		support := host.Kinds[slices.IndexFunc(host.Kinds, func(s inventory.Support) bool { return s.Kind == kind })]
		star := ""
		if host.Proven == "" && host.Program != "" {
			star = `\*`
		}
		names := []string{host.Name, host.Title + star, strings.TrimSuffix(host.Title, " CLI") + star}
		if i := slices.IndexFunc(names, func(name string) bool { return cells[name] != nil }); i >= 0 {
			rows = append(rows, hostRow{host, support, cells[names[i]]})
		} else if support.Project+support.User != "" {
			t.Errorf("%s has no row for %s", page, names[1])
		}
	}
	return rows
}

func TestThePlacesOfRulesAreThoseOfTheHosts(t *testing.T) {
	for _, row := range hostRows(t, "permissions.md", "Host | Project | User", schema.KindPermission) {
		for i, place := range []string{row.support.Project, row.support.User} {
			cell := row.cells[i]
			isPlace := func(span string) bool {
				return strings.HasPrefix(span, place) || strings.HasSuffix(span, "/") && strings.HasPrefix(place, span)
			}
			native := place != "" && row.support.Form == inventory.Native
			if native && !slices.ContainsFunc(codeSpans(cell), isPlace) || !native && !strings.HasPrefix(cell, "None") {
				t.Errorf("permissions.md says %q for %s, whose place is %q (%s)", cell, row.host.Name, place, row.support.Form)
			}
		}
	}
}

// TestServersKeepTheLimitsThatTheTableGives applies a server for each column, on each host.
func TestServersKeepTheLimitsThatTheTableGives(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	columns := []string{`enabled: false`, `tools: deny: ["drop"]`, `tools: allow: ["find"]`, `cwd: "/srv/db"`}
	for _, row := range hostRows(t, "tool-limits.md", "Host | `enabled", schema.KindServer) {
		t.Run(row.host.Name, func(t *testing.T) {
			t.Parallel()
			p := testenv.NewProject(t, nil)
			testenv.Write(t, p.Home, testenv.Tree{".continue/config.yaml": "name: mine\n"}) // which dotpack never creates
			for i, limit := range columns {
				written, leftOut := applyServer(t, p, row, limit)
				cell, holds := row.cells[i], false
				switch entry := strings.Contains(written, "db-mcp"); cell {
				case "left out":
					holds = leftOut && !entry
				case "no entry":
					holds = !leftOut && !entry
				case "launcher":
					holds = entry && strings.Contains(written, "&& exec")
				default:
					missing := func(key string) bool { return !strings.Contains(written, key) }
					holds = entry && !slices.ContainsFunc(strings.Split(strings.Trim(cell, "`"), "."), missing)
				}
				if !holds {
					t.Errorf("tool-limits.md says %q for %s; left out: %t, written:\n%s", cell, limit, leftOut, written)
				}
			}
		})
	}
}

// applyServer returns the text of the host's files, after it has applied one server in the user scope.
func applyServer(t *testing.T, p *testenv.Project, row hostRow, limit string) (written string, leftOut bool) {
	declaration := fmt.Sprintf("hosts: [%q]\nmcp: db: {command: \"db-mcp\", %s}\n", row.host.Name, limit)
	testenv.Write(t, p.Home, testenv.Tree{".agents/dotpack.cue": declaration})
	var result struct{ Losses []struct{ Omitted bool } }
	printed := p.Must(0, "apply", "--scope", "user", "--format", "json").Stdout
	if err := json.Unmarshal([]byte(printed), &result); err != nil {
		t.Fatal(err)
	}
	files := testenv.Read(t, p.Home)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, ".agents/") })
	for _, loss := range result.Losses {
		leftOut = leftOut || loss.Omitted
	}
	return strings.Join(slices.Sorted(maps.Values(files)), "\n"), leftOut
}
