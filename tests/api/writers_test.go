package api_test

import (
	"go/ast"
	"slices"
	"strings"
	"testing"
)

// writers are the packages and files that may change anything on disk, with what they change. Git itself
// changes the index, when gitrepo.Stage asks it to.
var writers = map[string]string{
	"reconcile":               "a project's or a home's files, the lock and the journal",
	"internal/git/fetch":      "the download cache",
	"internal/disk/statcache": "the stat cache",

	"internal/run/history/list.go":       "the note that a run's setup script has run",
	"internal/command/doctor/program.go": "the scratch home in which a host tells its version",
	"cmd/dotpack/manpages.go":            "the man pages, when a release is built",
	"cmd/dotpack/pprof.go":               "profiles, in a build for the benchmark",
}

// developmentTools are not part of the product.
var developmentTools = []string{"internal/testkit", "internal/host/hostgen", "bench"}

var writingFunctions = strings.Fields(`
	os.Chmod os.Chown os.Chtimes os.CopyFS os.Create os.CreateTemp os.Lchown os.Link os.Mkdir os.MkdirAll os.MkdirTemp
	os.OpenRoot os.Remove os.RemoveAll os.Rename os.Symlink os.Truncate os.WriteFile
	os.O_WRONLY os.O_RDWR os.O_CREATE os.O_APPEND os.O_TRUNC flock.New`)

func writes(s source) []string {
	var found []string
	for node := range ast.Preorder(s.File) {
		if name := qualified(node); slices.Contains(writingFunctions, name) {
			found = append(found, s.at(node)+": "+name)
		}
	}
	return found
}

func TestOnlyTheListedWritersWrite(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range sources(t) {
		for _, write := range writes(s) {
			switch {
			case writers[s.name] != "":
				seen[s.name] = true
			case writers[s.dir()] != "":
				seen[s.dir()] = true
			case !isIn(s.name, developmentTools...):
				t.Errorf("%s; hand reconcile a plan instead", write)
			}
		}
	}
	for writer := range writers {
		if !seen[writer] {
			t.Errorf("%s no longer writes; take it off the list", writer)
		}
	}
}
