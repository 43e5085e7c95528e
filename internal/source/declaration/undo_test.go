package declaration_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func TestUndoKeepsLaterEdits(t *testing.T) {
	const (
		a     = "mcp: a: command: \"x\"\n"
		b     = "mcp: b: command: \"y\"\n"
		entry = "hooks: c: {\n\tevent: \"Stop\"\n\t// Why.\n\tcommand: \"z\"\n}\n"
	)
	kit := func(fields string) string { return "overlays: kit: {\n\tsource: \"s\"\n" + fields + "}\n" }
	listed := func(items string) string {
		return "overlays: kit: {\n\tsource: \"s\"\n\tinclude: [" + items + "]\n}\n"
	}
	for name, c := range map[string]struct{ before, after, now, want string }{
		"an entry right after":  {"", a, a + b, b},
		"an entry in its place": {a + "// C.\n" + entry, a + "// C.\n", a + "// C.\n" + b, a + "// C.\n" + entry + b},
		"an entry with no place": {
			a + b, a, "base: \"f\"\n", "base: \"f\"\n" + b,
		},
		"undone already": {"", a, b, b},
		"a value": {
			kit("\tref:    \"v1\"\n"), kit("\tref:    \"v2\"\n"), kit("\tref:    \"v2\" // c\n"), kit("\tref:    \"v1\" // c\n"),
		},
		"a field, aligned again": {
			kit("\tref:    \"v1\"\n"), kit(""), "overlays: kit: {\n\tsource:   \"s\"\n\tpriority: 1\n}\n",
			"overlays: kit: {\n\tsource:   \"s\"\n\tref:      \"v1\"\n\tpriority: 1\n}\n",
		},
		"a field of what is gone": {kit("\tref:    \"v1\"\n"), kit(""), a, a},
		"an item of a new list":   {kit(""), listed(`"skill/a"`), listed(`"skill/a", "skill/b"`), listed(`"skill/b"`)},
		"a new list":              {kit(""), listed(`"skill/a"`), listed(`"skill/a"`) + a, kit("") + a},
		"an item of what is gone": {listed(`"a/*"`), listed(`"a/*", "b/*"`), kit(""), kit("")},
		"an item in its place": {
			listed(`"a/*", "b/*"`), listed(`"b/*"`), listed(`"b/*", "c/*"`), listed(`"a/*", "b/*", "c/*"`),
		},
		"an item with its comment": {
			"unmanaged: [\n\t\"a\",\n\t\"b\", // B\n]\n", "unmanaged: [\n\t\"a\",\n]\n",
			"unmanaged: [\n\t\"a\",\n\t\"c\",\n]\n", "unmanaged: [\n\t\"a\",\n\t\"b\", // B\n\t\"c\",\n]\n",
		},
		"a host that is needed since": {
			"hosts: [\"h\"]\n", "hosts: [\"h\", \"i\", \"j\"]\n",
			"hosts: [\"h\", \"i\", \"j\"]\nmcp: b: {command: \"y\", hosts: [\"j\"]}\n",
			"hosts: [\"h\", \"j\"]\nmcp: b: {command: \"y\", hosts: [\"j\"]}\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachEncoding(t, c.now, c.want, func(now []byte) ([]byte, error) {
				return declaration.Undo("d.cue", []byte(c.before), []byte(c.after), now)
			})
		})
	}
}

func TestUndoRefusesAnOverlap(t *testing.T) {
	const x, y, z = `mcp: a: command: "x"`, `mcp: a: command: "y"`, `mcp: a: command: "z"`
	for _, c := range []struct{ before, after, now, path string }{
		{"", x, y, "mcp.a"},
		{"", x, x + "\nmcp: a: args: [\"1\"]", "mcp.a"},
		{x, "", y, "mcp.a"},
		{x, y, z, "mcp.a.command"},
	} {
		var clash *declaration.Clash
		_, err := declaration.Undo("d.cue", []byte(c.before), []byte(c.after), []byte(c.now))
		if !errors.As(err, &clash) || clash.Path.String() != c.path {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	_, err := declaration.Undo("d.cue", []byte{}, []byte(x), []byte(x+"\nmcp: b: mcp.a"))
	wantError(t, err, "refers to mcp.a")
}

func TestUndoLeavesWhatTheLaterEditAloneWould(t *testing.T) {
	testenv.Slow(t)
	edits := []func([]byte) ([]byte, error){
		addX,
		func(data []byte) ([]byte, error) { return declaration.RemoveOverlay("d.cue", data, "first") },
		func(data []byte) ([]byte, error) {
			return declaration.SetOverlayField("d.cue", data, "kit", "ref", "v2")
		},
		func(data []byte) ([]byte, error) { return declaration.AddUnmanaged("d.cue", data, []string{"skill/a"}) },
		func(data []byte) ([]byte, error) { return declaration.AddUnmanaged("d.cue", data, ids(12)) },
		func(data []byte) ([]byte, error) {
			fields := value.Map{{Key: "command", Value: value.String("n")}}
			return declaration.AddEntry("d.cue", data, "mcp", "mcp-server/n", fields)
		},
	}
	rapid.Check(t, func(t *rapid.T) {
		must := func(data []byte, err error) []byte {
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
		declared := func(data []byte) string {
			config, err := schema.Load("d.cue", data, schema.ScopeLocal, nil)
			must(nil, err)
			all := slices.Clone(config.Unmanaged)
			for _, o := range config.Overlays {
				all = append(all, o.Name+"@"+o.Ref)
			}
			for _, r := range config.Inline {
				all = append(all, string(r.ID()))
			}
			return strings.Join(slices.Sorted(slices.Values(all)), " ")
		}
		drawn := append(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3).Draw(t, "pieces"),
			`overlays: first: source: "f"`, `overlays: kit: source: "k"`)
		before := []byte(strings.Join(rapid.Permutation(drawn).Draw(t, "order"), "\n") + "\n")
		order := rapid.Permutation(edits).Draw(t, "edits")
		after := must(order[0](before))
		now := must(order[1](after))
		got := must(declaration.Undo("d.cue", before, after, now))
		if declared(got) != declared(must(order[1](before))) || isClean(now) && !isClean(got) {
			t.Fatalf("from\n%s\ncame\n%s", now, got)
		}
	})
}
