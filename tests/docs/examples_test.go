package docs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// exemption covers a page's examples in one language, or all of them.
type exemption struct{ page, language, why string }

var notRun = []exemption{
	{"docs/reference/commands.md", "", "cmd/dotpack generates the page, and checks them"},
	{"docs/reference/declaration.md", "cue", "schema loads them"},
	{"docs/reference/cue.md", "bash", "it needs the cue command; see TestTheRecipeForCUEsTools"},
	{"docs/develop/extending.md", "go", "they are the code of tests/api"},
	{"docs/reference/performance.md", "", "the benchmark takes minutes"},
	{"docs/develop/architecture.md", "text", "a diagram"},
	{"docs/reference/ci.md", "yaml", "it needs GitHub; see TestOtherToolsSamples"},
	{"docs/reference/git-hooks.md", "yaml", "it needs pre-commit; see TestOtherToolsSamples"},
}

// commandsNotRun would install dotpack, or start these tests again.
var commandsNotRun = []string{"go install ", "go test "}

func TestExamples(t *testing.T) {
	remotes := newRemotes(t)
	for _, p := range manual(t) {
		examples := p.examplesToRun()
		if len(examples) == 0 {
			continue
		}
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			var r *reader
			for _, e := range examples {
				if r == nil || e.notes["fixture"] != "" {
					r = newReader(t, p.path, e.notes["fixture"], remotes)
				}
				r.follow(e)
			}
		})
	}
}

func (p page) examplesToRun() []example {
	return slices.DeleteFunc(slices.Clone(p.examples), func(e example) bool {
		return slices.ContainsFunc(notRun, func(x exemption) bool {
			return x.page == p.path && (x.language == "" || x.language == e.language)
		})
	})
}

// follow does what a reader would do with an example.
func (r *reader) follow(e example) {
	r.line = e.line
	r.run(e.notes["before"])
	switch {
	case e.notes["output"] != "":
		r.compare(e.text, r.run(e.notes["output"]))
	case e.notes["save"] != "":
		testenv.Write(r.t, r.shell.Dir, testenv.Tree{e.notes["save"]: e.text})
	case e.language == "sh":
		r.run(e.text)
	case e.language == "console":
		r.replay(e.text)
	case e.file() == "policy.cue":
		testenv.Write(r.t, r.shell.Dir, testenv.Tree{e.file(): e.text})
		r.run("dotpack check --policy policy.cue")
	case e.file() != "":
		r.save(e.file(), e.text)
	default:
		r.errorf("no test runs this example; `go doc ./tests/docs` says how to have it run")
	}
}

// compare reports an example that is not what was printed, or with -update rewrites it.
func (r *reader) compare(shown, printed string) {
	if shown == printed {
		return
	}
	if text := read(r.t, r.page); *update && strings.Count(text, "\n"+shown+"```") == 1 {
		text = strings.Replace(text, "\n"+shown+"```", "\n"+printed+"```", 1)
		testenv.Write(r.t, testenv.ModuleDir(), testenv.Tree{r.page: text})
	} else {
		diff := cmp.Diff(shown, printed)
		r.errorf("the output differs (-shown +printed):\n%s\nIn full:\n%s", diff, printed)
	}
}

// replay runs the commands of a transcript.
func (r *reader) replay(transcript string) {
	var replayed strings.Builder
	for line := range strings.Lines(transcript) {
		if command, found := strings.CutPrefix(line, "$ "); found {
			replayed.WriteString(line + r.run(command))
		}
	}
	r.compare(transcript, replayed.String())
}

// save writes a file and plans. A plan that stays the same means that dotpack never read the file.
func (r *reader) save(path, text string) {
	if path == "dotpack.cue" && !regexp.MustCompile(`(?m)^hosts:`).MatchString(text) {
		declared, err := os.ReadFile(filepath.Join(r.shell.Dir, path))
		if err != nil {
			r.errorf("there is no declaration to add this to: %v", err)
		}
		text = string(declared) + text
	}
	before := r.project.Run("-C", r.shell.Dir, "plan", "--format", "json")
	testenv.Write(r.t, r.shell.Dir, testenv.Tree{path: text})
	after := r.project.Run("-C", r.shell.Dir, "plan", "--format", "json")
	var plan struct{ Warnings, Conflicts []json.RawMessage }
	switch err := json.Unmarshal([]byte(after.Stdout), &plan); {
	case after.Code != 0 || err != nil:
		r.errorf("with this as %s, plan exits with %d:\n%s", path, after.Code, after.Stderr)
	case len(plan.Warnings)+len(plan.Conflicts) > 0:
		r.errorf("with this as %s, plan finds fault:\n%s\n%s", path, plan.Warnings, plan.Conflicts)
	case after.Stdout == before.Stdout:
		r.errorf("writing this to %s does not change the plan", path)
	}
}
