package resource

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// samples has a source of each kind, with the number of strings in it that hold the reference ${X}.
var samples = map[schema.Kind]struct {
	source     string
	references int
}{
	schema.KindSkill:   {"---\ndescription: d\n---\n${X}\n", 0},
	schema.KindAgent:   {"---\nname: x\ntools: Read\nextra: ['${X}']\n---\n${X}\n", 2},
	schema.KindRule:    {"---\npaths: [src/**]\n---\n${X}\n", 1},
	schema.KindCommand: {"---\nmodel: opus\nallowed-tools: Bash(${X})\n---\n${X}\n", 2},
	schema.KindMemory:  {"---\ndir: api\n---\n${X}\n", 1},
	schema.KindServer: {
		`{"command": "${X}", "args": ["${X}"], "env": {"A": "${X}"}, "cwd": "${X}", "alpha": {"a": "${X}"}}`, 5,
	},
	schema.KindHook: {`{"event": "Stop", "command": "${X}", "statusMessage": "${X}", "alpha": {"a": "${X}"}}`, 3},
}

// parseAt parses data as the source of the resource called x.
func parseAt(t *testing.T, info kind.Info, data []byte) *schema.Resource {
	t.Helper()
	file := strings.TrimPrefix(SourcePath(schema.NewID(info.Kind, "x")), info.Folder+"/")
	if info.Shape == kind.Tree {
		file = path.Dir(file)
	}
	parsed, err := reader.Parse(info.Kind, file, data)
	if err != nil || len(parsed.Resources) != 1 || parsed.Resources[0].Name != "x" {
		t.Fatalf("%s: got %+v and %v, want one resource called x", file, parsed, err)
	}
	parsed.Resources[0].Source.Line = 0
	return parsed.Resources[0]
}

// withSources returns the kinds that an overlay can hold.
func withSources(t *testing.T) []kind.Info {
	all := slices.DeleteFunc(kind.All(), func(info kind.Info) bool { return info.Folder == "" })
	for _, info := range all {
		if samples[info.Kind].source == "" {
			t.Fatalf("kind %s has no sample", info.Kind)
		}
	}
	return all
}

func TestEveryKindReadsAsItWasEncoded(t *testing.T) {
	for _, info := range withSources(t) {
		r := parseAt(t, info, []byte(samples[info.Kind].source))
		equal(t, string(info.Kind), parseAt(t, info, must(Encode(r))), r)
	}
}

func TestMapStringsReachesEveryReference(t *testing.T) {
	for _, info := range withSources(t) {
		sample := samples[info.Kind]
		r := parseAt(t, info, []byte(sample.source))
		if err := MapStrings(r, strings.NewReplacer("${X}", "REPLACED").Replace); err != nil {
			t.Fatal(err)
		}
		equal(t, string(info.Kind), strings.Count(string(must(Encode(r))), "REPLACED"), sample.references)
	}
}

func TestAKindWithoutACodecIsAnError(t *testing.T) {
	r := &schema.Resource{Kind: "theme", Name: "x"}
	_, parseErr := reader.Parse(r.Kind, "x.md", nil)
	_, encodeErr := Encode(r)
	for _, err := range []error{parseErr, encodeErr, MapStrings(r, strings.ToUpper)} {
		if err == nil || !strings.Contains(err.Error(), `"theme" has no codec`) {
			t.Errorf("got %v, want the missing codec", err)
		}
	}
}

func TestASourcePathGivesBackItsName(t *testing.T) {
	for id, want := range map[schema.ID]string{
		"skill/lint":       "skills/lint/SKILL.md",
		"command/git/push": "commands/git/push.md",
		"command/x.prompt": "commands/x.prompt.prompt.md",
		"memory/README":    "memory/README.md",
		"hook/guard":       "hooks/guard.hook.json",
		"mcp-server/wiki":  "mcp-servers/wiki.mcp.json",
	} {
		equal(t, string(id), SourcePath(id), want)
	}
}
