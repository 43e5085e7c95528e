package declaration_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue/format"
	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// isClean reports whether cue fmt would change nothing but a byte order mark and line endings.
func isClean(data []byte) bool {
	content, _ := text.Decode(data)
	out, err := format.Source([]byte(content))
	return content == "" || err == nil && string(out) == content
}

func ids(count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = fmt.Sprintf("skill/number-%d", i)
	}
	return all
}

// layouts are ways to write the overlay kit and the server wiki. No edit below may lose a comment of theirs.
var layouts = [][]string{
	{`hosts: ["one"] // hosts`, "// hosts\nhosts: [\n\"one\", // one\n]"},
	{
		`overlays: kit: source: "github:o/kit" // kit`,
		`overlays: {kit: {source: "github:o/kit", include: ["skill/a", "skill/b"]}} // kit`,
		"overlays: {\n// kit\nkit: {\nsource: \"github:o/kit\" // source\n" +
			"include: [\n// first\n\"skill/a\",\n\"skill/b\", // b\n]\n}\n// last\n}",
		"overlays: kit: {\nsource: \"github:o/kit\"\npriority: 1 // priority\n}",
	},
	{
		`mcp: wiki: {command: "w", args: ["x", "y"]} // wiki`,
		"mcp: {\nwiki: {\ncommand: \"w\" // command\nargs: [\n\"x\",\n\"y\", // y\n]\n}\n}",
	},
	{"", "// a comment", "\n// apart\n", `lossy: "warn" // lossy`, `unmanaged: ["rule/r"] // unmanaged`},
}

// edits are all that commands make.
var edits = []func(data []byte, count int) ([]byte, error){
	func(data []byte, count int) ([]byte, error) {
		o := overlay("added", "./s")
		o.Exclude, o.Prefix, o.Bridge = ids(count), "p-", schema.BridgeAuto
		return declaration.AddOverlay(data, o)
	},
	func(data []byte, _ int) ([]byte, error) { return addX(data) },
	func(data []byte, _ int) ([]byte, error) {
		data, err := declaration.AddOverlay(data, overlay("a-longer-name", "s"))
		if err != nil {
			return nil, err
		}
		return declaration.RemoveOverlay("", data, "a-longer-name")
	},
	func(data []byte, count int) ([]byte, error) { return declaration.AddUnmanaged("", data, ids(count)) },
	func(data []byte, count int) ([]byte, error) { return declaration.AddHosts("", data, ids(count)) },
	func(data []byte, count int) ([]byte, error) {
		return declaration.AddRules("", data, "deny", []string{"Bash(rm *)", "Read(./.env)"}[:1+count%2])
	},
	func(data []byte, _ int) ([]byte, error) { return declaration.AddBase("", data, "base.md") },
	func(data []byte, _ int) ([]byte, error) {
		return declaration.SetOverlayField("", data, "kit", "ref", "v1")
	},
	func(data []byte, count int) ([]byte, error) {
		return declaration.AddToOverlayList("", data, "kit", "exclude", ids(count))
	},
	func(data []byte, count int) ([]byte, error) {
		return declaration.AddToOverlayList("", data, "kit", "include", ids(count))
	},
	func(data []byte, _ int) ([]byte, error) {
		return declaration.RemoveFromOverlayList("", data, "kit", "include", "skill/a")
	},
	func(data []byte, count int) ([]byte, error) {
		return declaration.AddEntry("", data, "mcp", "mcp-server/new", value.Map{
			{Key: "command", Value: value.String("n")},
			{Key: "args", Value: value.Strings(ids(count)...)},
			{Key: "env", Value: value.Map{{Key: "A", Value: value.String("1")}, {Key: "LONG", Value: value.String("\n")}}},
		})
	},
	func(data []byte, _ int) ([]byte, error) {
		return declaration.EditEntries("", data, []declaration.Edit{{
			Section: "mcp", Name: "wiki",
			Before: value.Map{{Key: "args", Value: value.Strings("x", "y")}},
			After:  value.Map{{Key: "args", Value: value.Strings("y")}, {Key: "cwd", Value: value.String("tools")}},
		}})
	},
}

func TestEveryEditKeepsCommentsAndLayout(t *testing.T) {
	const untidy = "output:    \"commit\"   //untidy"
	rapid.Check(t, func(t *rapid.T) {
		var parts []string
		for _, choices := range layouts {
			parts = append(parts, rapid.SampledFrom(choices).Draw(t, "layout"))
		}
		content := strings.Join(rapid.Permutation(parts).Draw(t, "order"), "\n") + "\n"
		wasClean := rapid.Bool().Draw(t, "clean")
		if !wasClean {
			content = untidy + "\n" + content
		}
		for wasClean && !isClean([]byte(content)) {
			out, _ := format.Source([]byte(content))
			content = string(out)
		}
		data, isWindows := []byte(content), rapid.Bool().Draw(t, "windows")
		if isWindows {
			data = []byte(text.BOM + strings.ReplaceAll(content, "\n", "\r\n"))
		}
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(edits)-1), 1, 3, rapid.ID).Draw(t, "edits") {
			edited, err := edits[i](data, rapid.IntRange(1, 9).Draw(t, "count"))
			if err != nil {
				t.Fatalf("edit %d of\n%s\n%v", i, data, err)
			}
			data = edited
		}
		after, _ := text.Decode(data)
		switch {
		case !slices.Equal(comments(after), comments(content)):
			t.Fatalf("the comments changed:\n%s\nbecame\n%s", content, after)
		case wasClean != isClean(data), !wasClean && !strings.HasPrefix(after, untidy):
			t.Fatalf("the layout changed:\n%s\nbecame\n%s", content, after)
		case isWindows && string(data) != text.BOM+strings.ReplaceAll(after, "\n", "\r\n"):
			t.Fatalf("the encoding changed: %q", data)
		}
		for line := range strings.Lines(after) {
			if strings.Count(line, "skill/number-") > 8 {
				t.Fatalf("a long list is on one line:\n%s", after)
			}
		}
	})
}

func comments(cue string) []string {
	var all []string
	for line := range strings.Lines(cue) {
		if _, comment, found := strings.Cut(line, "//"); found {
			all = append(all, comment)
		}
	}
	return all
}

func TestALongListGetsALineForEachItem(t *testing.T) {
	lines := "[\n\t\"" + strings.Join(ids(5), "\",\n\t\"") + "\",\n]"
	add := func(data []byte) ([]byte, error) { return declaration.AddUnmanaged("", data, ids(5)) }
	eachEncoding(t, "base:  \"b\"\n", "base:  \"b\"\nunmanaged: "+lines+"\n", add)
	eachEncoding(t, "unmanaged:  [\"skill/number-0\"] // c\n", "unmanaged:  "+lines+" // c\n", add)
}

func TestAddEntryThenRemoveIt(t *testing.T) {
	const before = "hosts:  [\"one\"]\n"
	const after = before + `mcp: "my-wiki": {
	command: "w"
	args: ["a\"", "\\(b)"]
	env: {
		A:      "${A}"
		"_KEY": "k"
	}
}
`
	add := func(data []byte) ([]byte, error) {
		return declaration.AddEntry("d.cue", data, "mcp", "mcp-server/my-wiki", value.Map{
			{Key: "command", Value: value.String("w")},
			{Key: "args", Value: value.Strings(`a"`, `\(b)`)},
			{Key: "env", Value: value.Map{{Key: "A", Value: value.String("${A}")}, {Key: "_KEY", Value: value.String("k")}}},
		})
	}
	eachEncoding(t, before, after, add)
	eachEncoding(t, after, before, func(data []byte) ([]byte, error) {
		return declaration.RemoveEntry("d.cue", data, value.Path{"mcp", "my-wiki"}, "mcp-server/my-wiki")
	})
	_, err := add([]byte(after))
	wantError(t, err, "d.cue:2:6: mcp-server/my-wiki is already declared", "dotpack remove mcp-server/my-wiki")
}
