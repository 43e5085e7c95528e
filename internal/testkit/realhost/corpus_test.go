//go:build realhosts

package realhost_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// Nothing of the corpus may run: no command or subagent of it is called, and its hooks get another command.

var streamed = []string{"-p", "hello", "--output-format", "stream-json"}

// listings are the runs in which a host names what it loaded, to the user or to the model.
var listings = map[string]struct {
	runs     [][]string
	unlisted string // a kind that it names nowhere
	grumble  string // a complaint that costs it nothing
}{
	"claude-code": {runs: [][]string{append(streamed, "--verbose")}},
	"codex":       {unlisted: "command"},
	// A rule names packages such as @scope/name, which it tries to import, as it would from any memory.
	"gemini-cli": {unlisted: "command", grumble: "[ImportProcessor]"},
	"opencode":   {runs: [][]string{{"debug", "config"}}},
	"pi":         {unlisted: "command"},
	"qwen-code":  {runs: [][]string{append(streamed, "--auth-type", "openai")}},
	// It rejects Claude Code's settings for their prompt hooks, and so has the other hooks in files of its own.
	"copilot-cli": {runs: [][]string{{"skill", "list"}}, grumble: "Invalid hook type"},
}

func TestHostsStartOnTheWholeCorpus(t *testing.T) {
	t.Parallel()
	sources := testenv.Shared(t, "corpus/sources")
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		project := newProject(t, corpusProject(t, sources))
		told := apply(t, project)
		runner := host.In(t, project).Approve()
		result := runner.Shell()
		result.RequestWith(realhost.ShellOutput)
		if len(result.Fired("corpus")) == 0 {
			t.Error("no hook fired")
		}
		for _, line := range regexp.MustCompile(`(?im)^.*(error|invalid|malformed|fail|skipp|ignor).*$`).FindAllString(result.Output, -1) {
			if grumble := listings[host.Name].grumble; grumble == "" || !strings.Contains(line, grumble) {
				t.Errorf("the host complains: %s", line)
			}
		}
		listed := result.RequestWith("hello").Text + result.RequestWith(realhost.ShellOutput).Text
		for _, args := range listings[host.Name].runs {
			listed += runner.Subcommand(args...).Output
		}
		wantListed(t, host, project, told, listed)
	})
}

// corpusProject declares the corpus for every host that can be run. It allows losses, so that the most is installed.
func corpusProject(t *testing.T, sources string) testenv.Tree {
	t.Helper()
	tree := testenv.Tree{"dotpack.cue": hostsField(realhost.Names()...) +
		"lossy: \"allow\"\noverlays: corpus: {source: " + strconv.Quote(sources) + ", files: \"none\"}\n"}
	runs := regexp.MustCompile(`"(command|bash|url)"\s*:\s*"(\\.|[^"\\])*"`)
	for name, content := range testenv.Read(t, filepath.Join(sources, "hooks")) {
		overlay := fmt.Sprint("hooks-", strings.ToLower(path.Dir(name)))
		tree[overlay+"/hooks/hooks.json"] = runs.ReplaceAllString(content, `"$1": "canary hook corpus"`)
		tree["dotpack.cue"] += fmt.Sprintf("overlays: %q: source: %q\n", overlay, "./"+overlay)
	}
	return tree
}

// wantListed looks for each skill, subagent and command that was written for the host, by its file's name or its own.
func wantListed(t *testing.T, host *realhost.Host, project *testenv.Project, told outcome, listed string) {
	t.Helper()
	words := map[string]bool{}
	for _, word := range regexp.MustCompile(`[\w-]+`).FindAllString(listed, -1) {
		words[word] = true
	}
	found := map[string]int{}
	for _, change := range told.Changes {
		kind, _, _ := strings.Cut(change.Resource, "/")
		isSkill := regexp.MustCompile(`^\.\w+/skills/[^/]+/SKILL\.md$`).MatchString(change.Path)
		if !slices.Contains(change.Hosts, host.Name) || kind == listings[host.Name].unlisted ||
			!isSkill && kind != "agent" && (kind != "command" || strings.Contains(change.Path, "/skills/")) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(project.Dir, change.Path))
		if err != nil {
			t.Fatal(err)
		}
		name, _, _ := strings.Cut(path.Base(strings.TrimSuffix(change.Path, "/SKILL.md")), ".")
		stated := regexp.MustCompile(`(?m)^name\s*[:=]\s*["']?([\w-]+)`).FindSubmatch(data)
		switch {
		case words[name] || stated != nil && words[string(stated[1])]:
			found[kind]++
		case !strings.Contains(string(data), "\ndisable-model-invocation: true"):
			t.Errorf("%s is not listed", change.Path)
		}
	}
	if t.Logf("listed: %v", found); found["skill"] == 0 {
		t.Error("no skill is listed")
	}
}
