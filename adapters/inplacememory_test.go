package adapters_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// inPlace makes a source, named after its first word, of each memory file in the view.
func inPlace(hosts string, view files, more ...*schema.Resource) adapters.Input {
	paths := map[schema.ID]string{}
	for _, file := range slices.Sorted(maps.Keys(view)) {
		if body := view[file]; strings.HasSuffix(file, ".md") && !strings.HasPrefix(body, "-> ") && body != "Plain." {
			r := &schema.Resource{Kind: schema.KindMemory, Name: strings.Fields(body)[0], Body: body}
			if !strings.HasPrefix(file, "~") {
				r.Dir = kind.MemoryDir(file)
			}
			more, paths[r.ID()] = append(more, r), file
		}
	}
	in := seeing(input(hosts, more...), view)
	in.InPlace = paths
	return in
}

func TestMemoryInPlaceArrivesOnce(t *testing.T) {
	team := read(t, schema.KindMemory, "team", "Team.")
	nested := files{"CLAUDE.md": "root", "api/CLAUDE.md": "api"}
	notForCodex := inPlace("claude-code codex", nested)
	notForCodex.Resources[1].Hosts = []string{"claude-code"}
	rule := inPlace("claude-code codex", files{"CLAUDE.md": "Plain."}, team, read(t, schema.KindRule, "r", "Rule."))
	rule.InPlace["rule/r"] = ".claude/rules/r.md"
	rule.Imported = map[schema.ID]map[string]adapters.Place{"rule/r": {"claude-code": {Path: ".claude/rules/r.md"}}}
	const fallback = `.codex/config.toml [codex] project_doc_fallback_filenames += "CLAUDE.md"`
	checkOutlines(t, []outlineCase{
		{"hosts that read it", inPlace("claude-code copilot-cli opencode pi", nested), nil},
		{"by name", inPlace("claude-code codex copilot-cli gemini-cli", nested),
			[]string{fallback, `.gemini/settings.json [gemini-cli] context.fileName += "CLAUDE.md"`}},
		{"no name for what is kept from a host", notForCodex, []string{"AGENTS.md [codex] memory: root"}},
		{"a copy hides the source from others", inPlace("claude-code codex kiro pi", files{"CLAUDE.md": "root"}),
			[]string{"AGENTS.md [codex kiro pi] memory: root"}},
		{"twice is said once", inPlace("copilot-cli kiro", nested), []string{
			"api/AGENTS.md [kiro] memory: api", "AGENTS.md [kiro] memory: root",
			"warning: copilot-cli sees memory/api, memory/root twice, in AGENTS.md and CLAUDE.md",
		}},
		{"beside an overlay", inPlace("claude-code opencode", files{"CLAUDE.md": "root"}, team), []string{
			"AGENTS.md [opencode] memory: Team.", "AGENTS.md [opencode] memory: root",
			".claude/CLAUDE.md [claude-code] memory: Team.",
		}},
		{"beside another text", inPlace("claude-code codex", files{"CLAUDE.md": "root", "AGENTS.md": "other"}),
			[]string{"AGENTS.md [codex] memory: root", ".claude/CLAUDE.md [claude-code] memory: other"}},
		{"only AGENTS.md", inPlace("claude-code codex gemini-cli", files{"AGENTS.md": "root"}), []string{
			".claude/rules/dotpack-memory.md [claude-code] imports: @../../AGENTS.md",
			`.gemini/settings.json [gemini-cli] context.fileName += "AGENTS.md"`,
		}},
		{"a link", inPlace("claude-code codex kiro", files{"CLAUDE.md": "root", "AGENTS.md": "-> CLAUDE.md"}), nil},
		{"a pointer", inPlace("claude-code codex", files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "root"}), nil},
		{"one tier for all folders", inPlace("opencode pi", files{"AGENTS.md": "root", "api/CLAUDE.md": "api"}),
			[]string{"api/AGENTS.md [opencode pi] memory: api"}},
		{"two names in a folder", inPlace("codex", files{"CLAUDE.md": "a", "GEMINI.md": "b"}),
			[]string{"AGENTS.md [codex] memory: a", "AGENTS.md [codex] memory: b"}},
		{"the user's own list", inPlace("gemini-cli kiro",
			files{"GEMINI.md": "root", ".gemini/settings.json": `{"context":{"fileName":["AGENTS.md"]}}`}), []string{
			"AGENTS.md [kiro] memory: root", "warning: gemini-cli sees memory/root twice, in AGENTS.md and GEMINI.md",
		}},
		{"imports", inPlace("amp codex", files{".claude/CLAUDE.md": "see @a.md @types/node", ".claude/a.md": "Plain."}),
			[]string{
				"AGENTS.md [amp codex] memory: see @.claude/a.md @types/node",
				"codex loses memory/see: the text that it imports from .claude/a.md",
			}},
		{"a rule that it has as a file", rule, []string{
			"AGENTS.md [codex] memory: Team.", ".claude/rules/r.md [claude-code]", "AGENTS.md [codex] rules: Rule.",
			".claude/CLAUDE.md [claude-code] memory: Team.",
		}},
		{"at home", atHome(inPlace("claude-code codex opencode", files{"~/.claude/CLAUDE.md": "mine"})),
			[]string{"~/.codex/AGENTS.md [codex] memory: mine"}},
	})
}
