//go:build realhosts

package realhost_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "write what the hosts did into "+tablesPage)

const (
	tablesPage = "docs/reference/guards-by-host.md"
	// noSuchCall is the cell of a host that lacks the tool.
	noSuchCall = "–"

	besideClaude = "Copilot beside Claude"
	withGPT      = "OpenCode with GPT"
)

// setup is one way to use a host, and a column of the tables.
type setup struct {
	title, host string
	beside      string // another declared host
	isGPT       bool
}

var setups = []setup{
	{title: "Claude Code", host: "claude-code"},
	{title: "Codex", host: "codex", isGPT: true},
	{title: "Gemini CLI", host: "gemini-cli"},
	{title: "Qwen Code", host: "qwen-code"},
	{title: "Copilot CLI", host: "copilot-cli"},
	{title: besideClaude, host: "copilot-cli", beside: "claude-code"},
	{title: "OpenCode", host: "opencode"},
	{title: withGPT, host: "opencode", isGPT: true},
	{title: "Pi", host: "pi"},
}

func (s setup) hostsField() string { return hostsField(strings.Fields(s.host + " " + s.beside)...) }

// start readies the host so that only a guard can stop a call.
func (s setup) start(t *testing.T, project *testenv.Project) *realhost.Runner {
	// OpenCode would run git several times for each call.
	testenv.Write(t, project.Home, testenv.Tree{".config/opencode/opencode.json": `{"snapshot": false}`})
	r := realhost.Named(t, s.host).In(t, project).Approve().AutoApprove()
	r.Timeout = 8 * time.Minute // a turn has up to 50 calls, and the machine may be busy
	if s.isGPT {
		r.GPT()
	}
	return r
}

// table is one table of tablesPage, with a column for each setup.
type table struct {
	// head and each of rows hold the cells on the left, joined with " | ".
	head string
	rows []string
	// without has the titles of setups that would only repeat another's column.
	without []string
}

func (b table) setups() []setup {
	return slices.DeleteFunc(slices.Clone(setups), func(s setup) bool { return slices.Contains(b.without, s.title) })
}

// pageLock is held by the test that reads and writes tablesPage.
var pageLock sync.Mutex

// keep has observe find each setup's cells, in parallel, and compares them with the page. A setup that does not run,
// or fails, keeps its column.
func (b table) keep(t *testing.T, observe func(t *testing.T, s setup) []string) {
	columns := make([][]string, len(b.setups()))
	for i, s := range b.setups() {
		t.Run(s.title, func(t *testing.T) {
			t.Parallel()
			if cells := observe(t, s); !t.Failed() {
				columns[i] = cells
			}
		})
	}
	t.Cleanup(func() {
		pageLock.Lock()
		defer pageLock.Unlock()
		file := filepath.Join(testenv.ModuleDir(), tablesPage)
		page := testenv.ReadFile(t, file)
		shown := regexp.MustCompile(`(?m)^\| ` + regexp.QuoteMeta(b.head) + ` \|.*\n(\|.*\n)*`).FindString(page)
		switch seen := b.text(columns, shown); {
		case shown == "":
			t.Errorf("%s has no table that starts with %q", tablesPage, b.head)
		case *update:
			if err := os.WriteFile(file, []byte(strings.Replace(page, shown, seen, 1)), 0o644); err != nil {
				t.Error(err)
			}
		case shown != seen:
			t.Errorf("%s is stale; if that is meant, run with -update (-shown +seen):\n%s", tablesPage, cmp.Diff(shown, seen))
		}
	})
}

// text takes the cells of a nil column from the table that is shown.
func (b table) text(columns [][]string, shown string) string {
	head := "| " + b.head + " |"
	for _, s := range b.setups() {
		head += " " + s.title + " |"
	}
	text := head + "\n|" + strings.Repeat("---|", strings.Count(head, " |")) + "\n"
	for i, row := range b.rows {
		start := "| " + row + " | "
		_, rest, _ := strings.Cut(shown, "\n"+start)
		rest, _, _ = strings.Cut(rest, " |\n")
		cells := make([]string, len(columns))
		copy(cells, strings.Split(rest, " | "))
		for j, column := range columns {
			if column != nil {
				cells[j] = column[i]
			}
		}
		text += start + strings.Join(cells, " | ") + " |\n"
	}
	return text
}
