package growth

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/command/capture"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const withOverlay = "hosts: [\"claude-code\"]\noverlays: o: source: \"./o\"\n"

func joined(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func files(count int, name, content string) testenv.Tree {
	tree := testenv.Tree{}
	for i := range count {
		tree[fmt.Sprintf(name, i)] = fmt.Sprintf(content, i)
	}
	return tree
}

// layouts give sources with a number of items, each of which holds "-old" once.
var layouts = map[string]func(n int) testenv.Tree{
	"servers in one file": func(n int) testenv.Tree {
		return testenv.Tree{"o/mcp-servers/a.mcp.json": "{\n" + joined(n, "\"s%d\": {\"command\": \"c%[1]d-old\"},\n") + "}\n"}
	},
	"declared servers": func(n int) testenv.Tree {
		return testenv.Tree{"dotpack.cue": "hosts: [\"claude-code\"]\n" + joined(n, "mcp: s%d: command: \"c%[1]d-old\"\n")}
	},
	"files of hooks": func(n int) testenv.Tree {
		return files(n, "o/hooks/h%d.hook.json", `{"event": "PreToolUse", "matcher": "T%d", "command": "run-%[1]d-old"}`)
	},
	"groups in one file of hooks": func(n int) testenv.Tree {
		return testenv.Tree{"o/hooks/h.hook.json": "{\"hooks\": [\n" + joined(n, `{"event": "PreToolUse", "matcher": "T%d", "command": "run-%[1]d-old"},`+"\n") + "]}\n"}
	},
	"hooks in one group": func(n int) testenv.Tree {
		return testenv.Tree{"o/hooks/h.hook.json": `{"Stop": [{"hooks": [` + joined(n, `{"command": "run-%d-old"},`+"\n") + "]}]}\n"}
	},
	"commands": func(n int) testenv.Tree { return files(n, "o/commands/c%d.md", "Do %d-old\n") },
	"memory":   func(n int) testenv.Tree { return files(n, "o/memory/m%d.md", "Start %d\nText %[1]d-old\nEnd %[1]d\n") },
	"files of one skill": func(n int) testenv.Tree {
		tree := files(n, "o/skills/s/f%d.txt", "%d-old\n")
		tree["o/skills/s/SKILL.md"] = "---\nname: s\ndescription: A skill.\n---\n"
		return tree
	},
}

// installed returns a workspace in which the sources are applied.
func installed(t testing.TB, sources testenv.Tree) *workspace.Workspace {
	t.Helper()
	dir := testenv.Dir(t)
	testenv.Write(t, dir, testenv.Tree{"dotpack.cue": withOverlay})
	testenv.Write(t, dir, sources)
	w, err := workspace.Open(workspace.Options{Dir: dir, Env: testenv.Env(testenv.Dir(t))})
	if err != nil {
		t.Fatal(err)
	}
	o, err := pipeline.Plan(t.Context(), w, resolve.Request{})
	if err != nil {
		t.Fatal(err)
	}
	output := testenv.Tree{}
	for _, write := range o.Writes {
		data := write.Content.Data
		if data == nil {
			if data, err = os.ReadFile(write.Content.Source); err != nil {
				t.Fatal(err)
			}
		}
		output[write.Path] = string(data)
	}
	testenv.Write(t, dir, output)
	return w
}

// edited is installed, with every item then edited in the host's files.
func edited(t testing.TB, sources testenv.Tree) *workspace.Workspace {
	t.Helper()
	w := installed(t, sources)
	for name, content := range testenv.Read(t, w.Root.Dir, "o", "dotpack.cue", ".dotpack") {
		if strings.Contains(content, "-old") {
			testenv.Write(t, w.Root.Dir, testenv.Tree{name: strings.ReplaceAll(content, "-old", "-new")})
		}
	}
	return w
}

// wantLinear fails if the bytes that work allocates grow much faster than the number of items.
func wantLinear(t *testing.T, prepare func(n int) (work func())) {
	t.Helper()
	allocated := func(n int) uint64 {
		work := prepare(n)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		work()
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(50), allocated(300); many > 9*few {
		t.Errorf("6 times the items take %d times the memory", many/few)
	}
}

func TestCaptureGrowsLinearly(t *testing.T) {
	testenv.Slow(t)
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			wantLinear(t, func(n int) func() {
				sources := layout(n)
				w := edited(t, sources)
				return func() {
					o, err := capture.Plan(t.Context(), w, nil)
					if err != nil || len(o.Conflicts) > 0 {
						t.Fatalf("%v, %.500v", err, fmt.Sprint(o))
					}
					written := map[string]string{}
					for _, write := range o.Writes {
						written[write.Path] = string(write.Content.Data)
					}
					for name, content := range sources {
						if want := strings.ReplaceAll(content, "-old", "-new"); want != content && written[name] != want {
							t.Fatalf("%s became %.500q", name, written[name])
						}
					}
				}
			})
		})
	}
}

func TestForgetGrowsLinearly(t *testing.T) {
	wantLinear(t, func(n int) func() {
		w := installed(t, layouts["commands"](n))
		return func() {
			if o, err := capture.Forget(t.Context(), w, strings.Fields(joined(n, ".claude/commands/c%d.md "))); err != nil || len(o.Changes) != n {
				t.Fatalf("%v, %.500v", err, fmt.Sprint(o))
			}
		}
	})
}

func TestOneRefusedEntryHoldsBackNoOtherOfItsFile(t *testing.T) {
	const computed = "let c = \"c-old\"\nmcp: computed: command: c\n"
	declared := "\ufeffhosts: [\"claude-code\"]\r\n" + joined(5, "mcp: s%d: {command: \"é\", args: [\"a\", \"%[1]d-old\"]} // mine\r\n")
	o, err := capture.Plan(t.Context(), edited(t, testenv.Tree{"dotpack.cue": declared + computed}), nil)
	if err != nil || len(o.Conflicts) != 1 || o.Conflicts[0].Resource != "mcp-server/computed" || len(o.Changes) != 5 {
		t.Fatalf("%v, %+v", err, o)
	}
	if got, want := string(o.Writes[0].Content.Data), strings.ReplaceAll(declared, "-old", "-new")+computed; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkCapture(b *testing.B) {
	for name, layout := range layouts {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				w := edited(b, layout(n))
				for b.Loop() {
					if _, err := capture.Plan(b.Context(), w, nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
