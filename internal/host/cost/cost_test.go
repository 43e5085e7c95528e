package cost_test

import (
	"math"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/host/cost"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const description = "Use when a pull request needs a review of its tests, its error handling and its names."

func hostNamed(t *testing.T, name string) *adapters.Host {
	t.Helper()
	host, ok := adapters.Default().Host(name)
	if !ok {
		t.Fatalf("there is no host %s", name)
	}
	return host
}

// The counts are those of the encoding o200k_base.
func TestTokensComesCloseToATokenizer(t *testing.T) {
	for text, counted := range map[string]float64{
		description: 19,
		"## Tests\n\n- Run `go test ./...` before you commit.\n- Keep lines under 120 columns.\n": 23,
		"Используйте этот навык, когда нужно проверить изменения перед слиянием.":                 17,
		"在合并之前，使用这个技能检查代码的测试和错误处理。":                                                               16,
	} {
		if got := float64(cost.Tokens(text)); math.Abs(got/counted-1) > 0.3 {
			t.Errorf("%q gives %v, and has %v", text, got, counted)
		}
	}
	if got := cost.Tokens(""); got != 0 {
		t.Errorf("no text gives %d", got)
	}
	if text := "One.\n\nTwo.\n"; cost.Tokens(text) != cost.Tokens(strings.ReplaceAll(text, "\n", "\r\n")) {
		t.Error("line endings count")
	}
}

func TestWhatStandsInTheContext(t *testing.T) {
	body := strings.Repeat("Read the whole change first. ", 100)
	manual := value.Map{{Key: "disable-model-invocation", Value: value.String("yes")}}
	scoped := value.Map{{Key: "paths", Value: value.Strings("*.go")}}
	const nothing, line, whole = "nothing", "a line", "the whole text"
	for _, c := range []struct {
		name, host string
		resource   schema.Resource
		want       string
	}{
		{"skill", "codex", schema.Resource{Kind: schema.KindSkill}, line},
		{"manual skill", "codex", schema.Resource{Kind: schema.KindSkill, Fields: manual}, nothing},
		{"manual skill", "gemini-cli", schema.Resource{Kind: schema.KindSkill, Fields: manual}, line},
		{"skill with paths", "claude-code", schema.Resource{Kind: schema.KindSkill, Fields: scoped}, nothing},
		{"skill with paths", "codex", schema.Resource{Kind: schema.KindSkill, Fields: scoped}, line},
		{"agent", "claude-code", schema.Resource{Kind: schema.KindAgent, Fields: manual}, line},
		{"manual agent", "copilot-cli", schema.Resource{Kind: schema.KindAgent, Fields: manual}, nothing},
		{"agent with no place", "pi", schema.Resource{Kind: schema.KindAgent}, nothing},
		{"command", "claude-code", schema.Resource{Kind: schema.KindCommand}, line},
		{"manual command", "claude-code", schema.Resource{Kind: schema.KindCommand, Fields: manual}, nothing},
		{"command", "gemini-cli", schema.Resource{Kind: schema.KindCommand}, nothing},
		{"command as a manual skill", "codex", schema.Resource{Kind: schema.KindCommand}, nothing},
		{"command as a skill", "goose", schema.Resource{Kind: schema.KindCommand}, line},
		{"rule", "codex", schema.Resource{Kind: schema.KindRule}, whole},
		{"rule with globs", "claude-code", schema.Resource{Kind: schema.KindRule, Globs: []string{"*.go"}}, nothing},
		{"rule with globs", "codex", schema.Resource{Kind: schema.KindRule, Globs: []string{"*.go"}}, line},
		{"rule on request", "cursor", schema.Resource{Kind: schema.KindRule, Activation: schema.ActivationRequest}, line},
		{"rule by name", "cursor", schema.Resource{Kind: schema.KindRule, Activation: schema.ActivationManual}, nothing},
		{"rule by name", "codex", schema.Resource{Kind: schema.KindRule, Activation: schema.ActivationManual}, line},
		{"memory", "codex", schema.Resource{Kind: schema.KindMemory}, whole},
		{"a folder's memory", "codex", schema.Resource{Kind: schema.KindMemory, Dir: "web"}, nothing},
		{"server", "codex", schema.Resource{Kind: schema.KindServer}, nothing},
	} {
		c.resource.Name, c.resource.Description, c.resource.Body = "review", description, body
		got := line
		switch tokens := cost.Of(hostNamed(t, c.host), schema.ScopeProject, &c.resource); {
		case tokens == 0:
			got = nothing
		case tokens >= cost.Tokens(body):
			got = whole
		}
		if got != c.want {
			t.Errorf("%s on %s costs %s, want %s", c.name, c.host, got, c.want)
		}
	}
}

func TestALongDescriptionCountsAsFarAsTheHostReads(t *testing.T) {
	of := func(host string, words int) int {
		skill := &schema.Resource{Kind: schema.KindSkill, Name: "x", Description: strings.Repeat("más ", words)}
		return cost.Of(hostNamed(t, host), schema.ScopeProject, skill)
	}
	if of("claude-code", 1000) != of("claude-code", 2000) || of("gemini-cli", 1000) >= of("gemini-cli", 2000) {
		t.Error("only the first host cuts a description")
	}
}

func TestAnInstalledPageCostsWhatItsResourceDoes(t *testing.T) {
	for _, c := range []struct {
		host, file, content string
		resource            schema.Resource
	}{
		{"codex", "SKILL.md", "\ufeff---\r\ndescription: " + description + "\r\n---\r\nBody.\r\n",
			schema.Resource{Kind: schema.KindSkill, Description: description}},
		{"codex", "review.toml", "description = \"" + description + "\"\n",
			schema.Resource{Kind: schema.KindAgent, Description: description}},
		{"claude-code", "review.md", "# Review it\n\nAt length.\n",
			schema.Resource{Kind: schema.KindCommand, Description: "Review it"}},
		{"vscode", "review.instructions.md", "---\napplyTo: \"**\"\n---\nUse tabs.\n",
			schema.Resource{Kind: schema.KindRule, Body: "Use tabs.\n"}},
	} {
		c.resource.Name = "review"
		host := hostNamed(t, c.host)
		page, ok := cost.ParsePage(c.file, []byte(c.content))
		got, want := page.On(host, c.resource.ID()), cost.Of(host, schema.ScopeProject, &c.resource)
		if !ok || got != want || want == 0 {
			t.Errorf("%s on %s costs %d, want %d", c.file, c.host, got, want)
		}
	}
}
