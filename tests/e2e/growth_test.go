package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/command/capture"
	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/command/importer"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func numberedFiles(count int, name, content string) tree {
	files := tree{}
	for i := range count {
		files[fmt.Sprintf(name, i)] = fmt.Sprintf(content, i)
	}
	return files
}

// growthLayouts give sources with a number of items, each of which holds "-old" once.
var growthLayouts = map[string]func(n int) tree{
	"servers in one file": func(n int) tree {
		return tree{"o/mcp-servers/a.mcp.json": "{\n" + numbered(n, "\"s%d\": {\"command\": \"c%[1]d-old\"},\n") + "}\n"}
	},
	"declared servers": func(n int) tree {
		return tree{"dotpack.cue": "hosts: [\"claude-code\"]\n" + numbered(n, "mcp: s%d: command: \"c%[1]d-old\"\n")}
	},
	"files of hooks": func(n int) tree {
		return numberedFiles(n, "o/hooks/h%d.hook.json",
			`{"event": "PreToolUse", "matcher": "T%d", "command": "run-%[1]d-old"}`)
	},
	"groups in one file of hooks": func(n int) tree {
		return tree{
			"o/hooks/h.hook.json": "{\"hooks\": [\n" +
				numbered(n, `{"event": "PreToolUse", "matcher": "T%d", "command": "run-%[1]d-old"},`+"\n") + "]}\n",
		}
	},
	"hooks in one group": func(n int) tree {
		return tree{
			"o/hooks/h.hook.json": `{"Stop": [{"hooks": [` + numbered(n, `{"command": "run-%d-old"},`+"\n") + "]}]}\n",
		}
	},
	"commands": func(n int) tree { return numberedFiles(n, "o/commands/c%d.md", "Do %d-old\n") },
	"memory":   func(n int) tree { return numberedFiles(n, "o/memory/m%d.md", "Start %d\nText %[1]d-old\nEnd %[1]d\n") },
	"files of one skill": func(n int) tree {
		files := numberedFiles(n, "o/skills/s/f%d.txt", "%d-old\n")
		files["o/skills/s/SKILL.md"] = "---\nname: s\ndescription: A skill.\n---\n"
		return files
	},
}

// appliedWorkspace returns a workspace in which the sources are applied.
func appliedWorkspace(t testing.TB, sources tree) *workspace.Workspace {
	t.Helper()
	dir := testenv.Dir(t)
	testenv.Write(t, dir, tree{"dotpack.cue": claudeOverlay})
	testenv.Write(t, dir, sources)
	w, err := workspace.Open(workspace.Options{Dir: dir, Env: testenv.Env(testenv.Dir(t))})
	must(t, err)
	o, err := pipeline.Plan(t.Context(), w, resolve.Request{})
	must(t, err)
	output := tree{}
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

// editedWorkspace is installed, with every item then edited in the host's files.
func editedWorkspace(t testing.TB, sources tree) *workspace.Workspace {
	t.Helper()
	w := appliedWorkspace(t, sources)
	for name, content := range testenv.Read(t, w.Root.Dir, "o", "dotpack.cue", ".dotpack") {
		if strings.Contains(content, "-old") {
			testenv.Write(t, w.Root.Dir, tree{name: strings.ReplaceAll(content, "-old", "-new")})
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
	for name, layout := range growthLayouts {
		t.Run(name, func(t *testing.T) {
			wantLinear(t, func(n int) func() {
				sources := layout(n)
				w := editedWorkspace(t, sources)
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
		w := appliedWorkspace(t, growthLayouts["commands"](n))
		return func() {
			o, err := capture.Forget(t.Context(), w, strings.Fields(numbered(n, ".claude/commands/c%d.md ")))
			if err != nil || len(o.Changes) != n {
				t.Fatalf("%v, %.500v", err, fmt.Sprint(o))
			}
		}
	})
}

func TestOneRefusedEntryHoldsBackNoOtherOfItsFile(t *testing.T) {
	const computed = "let c = \"c-old\"\nmcp: computed: command: c\n"
	declared := "\ufeffhosts: [\"claude-code\"]\r\n" +
		numbered(5, "mcp: s%d: {command: \"é\", args: [\"a\", \"%[1]d-old\"]} // mine\r\n")
	o, err := capture.Plan(t.Context(), editedWorkspace(t, tree{"dotpack.cue": declared + computed}), nil)
	if err != nil || len(o.Conflicts) != 1 || o.Conflicts[0].Resource != "mcp-server/computed" || len(o.Changes) != 5 {
		t.Fatalf("%v, %+v", err, o)
	}
	if got, want := string(o.Writes[0].Content.Data), strings.ReplaceAll(declared, "-old", "-new")+computed; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkCapture(b *testing.B) {
	for name, layout := range growthLayouts {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				w := editedWorkspace(b, layout(n))
				for b.Loop() {
					if _, err := capture.Plan(b.Context(), w, nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

var scannedLayouts = []string{"servers in one file", "files of hooks", "commands"}

func TestListWhyAndDoctorGrowLinearly(t *testing.T) {
	testenv.Slow(t)
	for _, name := range scannedLayouts {
		t.Run(name, func(t *testing.T) {
			wantLinear(t, func(n int) func() {
				w := appliedWorkspace(t, growthLayouts[name](n))
				w.Env = append(w.Env, "PATH=") // doctor would ask a host for its version
				return func() {
					index, err := inventory.Load(t.Context(), w)
					must(t, err)
					found, err := index.Why(".")
					all := index.Inventory(inventory.Extras{AlwaysOnBytes: true, Unmanaged: true})
					if listed := len(all.Resources); err != nil || len(found) < n || listed < n {
						t.Fatalf("%d listed and %d explained, of %d: %v", listed, len(found), n, err)
					}
					if r, err := doctor.Examine(t.Context(), w, nil); err != nil || len(r.Hosts[0].Loads) < n {
						t.Fatalf("doctor: %v", err)
					}
				}
			})
		})
	}
}

func TestImportGrowsLinearly(t *testing.T) {
	testenv.Slow(t)
	for _, name := range scannedLayouts {
		t.Run(name, func(t *testing.T) {
			wantLinear(t, func(n int) func() {
				options := appliedWorkspace(t, growthLayouts[name](n)).Options
				for _, ours := range []string{"dotpack.cue", ".dotpack", ".agents", "o"} {
					must(t, os.RemoveAll(filepath.Join(options.Dir, ours)))
				}
				w, err := workspace.Locate(options)
				must(t, err)
				return func() {
					if r, err := importer.Run(t.Context(), w, importer.Options{DryRun: true}); err != nil || len(r.Resources) != n {
						t.Fatalf("%v, %+v", err, r)
					}
				}
			})
		})
	}
}
