package adapters_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// sample has each kind, in the forms that need translating.
func sample(t testing.TB) []*schema.Resource {
	return []*schema.Resource{
		read(t, schema.KindSkill, "lint", "---\nname: lint\ndescription: Run the linters.\n---\nRun make lint.\n"),
		read(t, schema.KindAgent, "scout",
			"---\ndescription: \"Finds things: fast\"\ntools: Read, Grep\ncolor: green\nmodel: haiku\n---\nLook, and report.\n"),
		read(t, schema.KindAgent, "writer", "---\ndescription: Writes docs\n---\nWrite \"plainly\".\n"),
		read(t, schema.KindRule, "tabs", "Use tabs.\n"),
		read(t, schema.KindRule, "lang/go", "---\ndescription: Go style\nglobs: \"**/*.{go,mod}\"\n---\nRun gofmt.\n"),
		read(t, schema.KindCommand, "git/review",
			"---\ndescription: Review\nargument-hint: FILE\n---\nReview $0 of $ARGUMENTS, given !`git status`.\n"),
		read(t, schema.KindMemory, "team", "Run make test.\n"),
		server("wiki", schema.Server{
			Command: "wiki-mcp", Args: []string{"--stdio"}, Env: files{"WIKI_TOKEN": "${WIKI_TOKEN}", "MODE": "ro"},
		}),
		server("docs", schema.Server{
			Transport: schema.HTTP, URL: "https://example.test/mcp", Headers: files{"Authorization": "Bearer ${DOCS_TOKEN}"},
		}),
		server("feed", schema.Server{Transport: schema.SSE, URL: "https://example.test/sse"}),
		server("db", schema.Server{Command: "db-mcp"}),
		hook("guard", schema.Hook{Event: "PreToolUse", Matcher: "Bash|Edit", Command: "./guard.sh", Timeout: 15},
			schema.Hook{Event: "Stop", Command: "done"}),
	}
}

func TestEachHostGetsItsOwnForms(t *testing.T) {
	for _, host := range allHosts() {
		t.Run(host, func(t *testing.T) {
			in := input(host, sample(t)...)
			got := "# project\n" + inFull(render(t, in))
			got += "\n# user\n" + inPlaces(render(t, atHome(in)))
			in.Scope = schema.ScopeLocal
			got += "\n# local\n" + inPlaces(render(t, in))

			golden := filepath.Join("testdata", host+".golden")
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(golden)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("(-want +got; -update accepts it)\n%s", diff)
			}
		})
	}
}

func inFull(out adapters.Output) string {
	var lines []string
	for _, want := range out.Wants {
		lines = append(lines, heading(want))
		for line := range strings.Lines(string(want.File.Data)) {
			if line == "};\n" { // the rest of a plugin is fixed
				break
			}
			lines = append(lines, strings.TrimRight("    "+line, " \n"))
		}
		for _, command := range want.Runs {
			lines = append(lines, "  runs "+command)
		}
	}
	for _, step := range out.Steps {
		lines = append(lines, fmt.Sprintf("step for %s: %s", step.Kind, step.Text))
	}
	return strings.Join(append(lines, remarks(out)...), "\n") + "\n"
}

func inPlaces(out adapters.Output) string {
	var lines []string
	for _, want := range out.Wants {
		if want.Form == state.FormFile || want.Form == state.FormSection {
			lines = append(lines, want.Path)
		} else {
			lines = append(lines, heading(want))
		}
	}
	out.Losses = slices.DeleteFunc(out.Losses, func(loss adapters.Loss) bool { return !loss.Omitted })
	return strings.Join(append(slices.Compact(lines), remarks(out)...), "\n") + "\n"
}

func TestTheOrderOfHostsAndResourcesDoesNotCount(t *testing.T) {
	in := input(strings.Join(allHosts(), " "), sample(t)...)
	first := render(t, in)
	slices.Reverse(in.Hosts)
	slices.Reverse(in.Resources)
	if diff := cmp.Diff(inFull(first), inFull(render(t, in))); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkRender(b *testing.B) {
	var resources []*schema.Resource
	body := strings.Repeat("A line of ordinary guidance, of about the usual length.\n", 30)
	counts := map[schema.Kind]int{
		schema.KindSkill: 1000, schema.KindRule: 1000, schema.KindAgent: 500, schema.KindCommand: 500,
	}
	for kind, count := range counts {
		for i := range count {
			name := fmt.Sprintf("item-%d", i)
			source := "---\nname: " + name + "\ndescription: Does a thing.\n---\n" + body + "$ARGUMENTS\n"
			resources = append(resources, read(b, kind, name, source))
		}
	}
	for i := range 300 {
		resources = append(resources, server(fmt.Sprint("s", i), schema.Server{Command: "mcp", Env: files{"T": "${T}"}}))
	}
	for i := range 200 {
		guard := schema.Hook{Event: "PreToolUse", Matcher: "Bash", Command: fmt.Sprint("./h ", i)}
		resources = append(resources, hook(fmt.Sprint("h", i), guard))
	}
	in := input("claude-code codex gemini-cli opencode", resources...)
	b.ReportAllocs()
	for b.Loop() {
		render(b, in)
	}
}
