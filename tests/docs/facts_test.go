package docs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/git/fetch"
)

func TestLimitsAreThoseOfTheCode(t *testing.T) {
	count := message.NewPrinter(language.English).Sprint
	mib := func(size int) string { return fmt.Sprintf("%d MiB", size>>20) }
	gib := func(size int) string { return fmt.Sprintf("%d GiB", size>>30) }
	growth := fmt.Sprintf("%d times %%s, plus %d KiB", limit.Growth, limit.Expanded(0)>>10)
	want := map[string]string{
		"A file that is parsed":              mib(limit.ParsedBytes),
		"An `overlay.toml` or `overlay.cue`": mib(limit.ManifestBytes),
		"A file that is only copied":         gib(limit.CopiedBytes),
		"Files in one overlay":               count(limit.Files),
		"The tree of one git source":         gib(4 * limit.CopiedBytes),
		"Nesting of folders":                 count(limit.Depth),
		"Fields of one map in a resource":    count(limit.Fields),
		"One glob":                           fmt.Sprintf("%d KiB", limit.PatternBytes>>10),
		"Links followed to reach one file":   count(limit.Links),
		"Definitions of hosts in one store":  count(limit.Hosts),
		"One CUE evaluation": fmt.Sprintf("%.0f s and %s", limit.EvaluationTime.Seconds(),
			mib(limit.EvaluationBytes)),

		"What YAML aliases and merge keys add to a spec or to frontmatter": fmt.Sprintf(growth+", and %s values", "its size",
			count(limit.Values)),
		"What they add to a host's or another tool's YAML": fmt.Sprintf("%s values, or %s of text",
			count(limit.Values), mib(limit.ParsedBytes)),
		"The prefix in a YAML `%TAG` directive":                      fmt.Sprintf("%d bytes", limit.TagPrefixBytes),
		"The globs that the braces of one glob stand for":            count(limit.Alternatives),
		"A rule's globs with their braces expanded":                  fmt.Sprintf(growth, "the source"),
		"Mentions of one name in a manifest's `rules` or `requires`": count(limit.Growth),
		"The text of a declaration's values":                         mib(limit.ComputedBytes) + " more than its file",
		"The specs and prompts of a declaration's agents together":   mib(limit.PromptBytes),

		"The [shared files](references.md#shared-files) of one skill": count(limit.SharedFiles) + " files and " +
			mib(limit.SharedBytes),

		"Dependencies of one declaration": fmt.Sprintf("%d, in chains of at most %d", limit.Dependencies,
			limit.DependencyDepth),
		"What `${inputs.NAME}` adds to one overlay": fmt.Sprintf("%s, and %s references in one text",
			mib(limit.ComputedBytes), count(limit.Fields)),

		"What links repeat": count(limit.RepeatedFiles) + " files and " + mib(limit.RepeatedBytes),
		"Files that `import --from` reaches below one folder":       count(limit.Files),
		"Files and folders that `import` looks through without git": count(limit.Files),

		"A host's input": mib(limit.ParsedBytes),
		"A shell command that is matched against denials": fmt.Sprintf("%s, and %s words and nodes",
			mib(limit.CommandBytes), count(limit.CommandSteps)),
		"Its words":                             mib(limit.CommandWordBytes),
		"Wrappers or shells around one program": count(limit.CommandLayers),
		"The parser's stack":                    count(limit.CommandFrames) + " frames",
		"Folder entries that a command's globs are compared with": count(limit.GlobEntries),

		"A shared file":                   mib(limit.ParsedBytes),
		"The history's record of one run": gib(limit.CopiedBytes),
	}
	shown := map[string]string{}
	rows := regexp.MustCompile(`(?m)^\| ([^,:;|]+)(?:[,:;].*)? \| (\d.*) \|$`)
	for _, row := range rows.FindAllStringSubmatch(read(t, "docs/reference/limits.md"), -1) {
		shown[row[1]] = row[2]
	}
	if diff := cmp.Diff(want, shown); diff != "" {
		t.Errorf("docs/reference/limits.md differs from internal/base/limit (-code +page):\n%s", diff)
	}
}

func TestVersionRangesHaveTheDocumentedBounds(t *testing.T) {
	bounds, checked := regexp.MustCompile(`(?i)from (\S+), below (\S+)`), 0
	for _, row := range table(t, reference+"updating.md", "Range |") {
		found := bounds.FindStringSubmatch(row[1])
		if found == nil {
			continue
		}
		checked++
		for tag, want := range map[string]bool{found[1]: true, found[2]: false} {
			if _, allowed := fetch.JoinRefs(codeSpans(row[0])[0], "v"+tag); allowed != want {
				t.Errorf("%s allows %s: %t", row[0], tag, allowed)
			}
		}
	}
	if checked == 0 {
		t.Error("the table gives no bounds")
	}
}

// TestOtherToolsSamples compares the samples that cannot run with the files that their tools would read.
func TestOtherToolsSamples(t *testing.T) {
	t.Run("action", func(t *testing.T) {
		var action struct{ Inputs map[string]yaml.Node }
		var steps []struct {
			Uses string
			With map[string]string
		}
		decode(t, read(t, "action.yml"), &action)
		decode(t, yamlSample(t, "docs/reference/ci.md"), &steps)
		step := steps[len(steps)-1]
		if !strings.HasSuffix(step.Uses, "/dotpack") {
			t.Fatalf("the last step uses %s", step.Uses)
		}
		for name := range step.With {
			if _, found := action.Inputs[name]; !found {
				t.Errorf("the action has no input %s", name)
			}
		}
	})
	t.Run("pre-commit", func(t *testing.T) {
		type hook struct{ ID string }
		var shipped []hook
		var sample struct{ Repos []struct{ Hooks []hook } }
		decode(t, read(t, ".pre-commit-hooks.yaml"), &shipped)
		decode(t, yamlSample(t, "docs/reference/git-hooks.md"), &sample)
		if len(sample.Repos) != 1 || !slices.Equal(sample.Repos[0].Hooks, shipped) {
			t.Errorf("the sample has %v, want the hooks %v", sample.Repos, shipped)
		}
	})
}

func yamlSample(t *testing.T, path string) string {
	t.Helper()
	examples := parsePage(path, read(t, path)).examples
	samples := slices.DeleteFunc(examples, func(e example) bool { return e.language != "yaml" })
	if len(samples) != 1 {
		t.Fatalf("%s has %d YAML samples, and this test checks one", path, len(samples))
	}
	return samples[0].text
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}
