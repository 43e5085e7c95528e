package plan_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const (
	allow = iota + 1
	ask
	deny
)

// rules is a map or a list named "bash" in a file, whose items are known by their names.
type rules struct {
	path             string
	form             state.Form
	head, line, tail string // its text; line has %s for the name
}

var orderedFiles = map[string]rules{
	"JSON keys":     {"a.json", state.FormEntry, "{\n  \"bash\": {\n", "    \"%s\": true,\n", "  },\n}\n"},
	"JSON elements": {"a.json", state.FormElement, "{\n  \"bash\": [\n", "    \"%s\",\n", "  ],\n}\n"},
	"YAML keys":     {"a.yaml", state.FormEntry, "bash:\n", "  %s: true\n", ""},
	"YAML elements": {"a.yaml", state.FormElement, "bash:\n", "  - %s\n", ""},
	"TOML keys":     {"a.toml", state.FormEntry, "[bash]\n", "%s = true\n", ""},
	"TOML elements": {"a.toml", state.FormElement, "bash = [\n", "  \"%s\",\n", "]\n"},
}

func (r rules) want(name string, order int) state.Want {
	want := keyed(state.FormElement, name, r.path, `"`+name+`"`, "bash")
	if r.form == state.FormEntry {
		want = keyed(state.FormEntry, name, r.path, "true", "bash", name)
	}
	want.Order = order
	return want
}

// tree returns the file with the named items. The user's, whose names start with "my", have a comment and odd spacing.
func (r rules) tree(names string) testenv.Tree {
	comment := "   # why\n"
	if r.path == "a.json" {
		comment = "   // why\n"
	}
	text := r.head
	for _, name := range strings.Fields(names) {
		text += fmt.Sprintf(r.line, name)
		if strings.HasPrefix(name, "my") {
			text = strings.TrimSuffix(text, "\n") + comment
		}
	}
	return testenv.Tree{r.path: text + r.tail}
}

func (r rules) names(p project) []string {
	format, _ := backends.For(r.path)
	root, err := format.Decode([]byte(p.tree()[r.path]))
	if err != nil {
		p.t.Fatal(err)
	}
	var names []string
	fields, _ := root.Get("bash").(value.Map)
	for _, field := range fields {
		names = append(names, field.Key)
	}
	list, _ := root.Get("bash").(value.List)
	for _, element := range list {
		names = append(names, string(element.(value.String)))
	}
	return names
}

func eachOrderedFile(t *testing.T, original string, test func(p project, r rules)) {
	for name, r := range orderedFiles {
		t.Run(name, func(t *testing.T) { test(newJournaledProject(t, r.tree(original)), r) })
	}
}

func TestNewItemsGoAsLateAsTheirOrderAllows(t *testing.T) {
	eachOrderedFile(t, "my1", func(p project, r rules) {
		wants := []state.Want{r.want("b", deny), r.want("z", allow)}
		p.expect("create b, create z", wants...)
		p.holds(r.tree("my1 z b"))
		wants = append(wants, r.want("m", ask), r.want("a", deny), r.want("x", allow))
		p.expect("create a, create m, create x", wants...)
		p.holds(r.tree("my1 x z m a b"))

		p.write(r.tree("my1 x z m b a my2")) // neither a tie nor the user's item is out of order
		p.expect("", wants...)
		p.expect("create aa", append(wants, r.want("aa", deny))...)
		p.holds(r.tree("my1 x z m b a my2 aa"))
		p.apply(plan.Input{})
		p.holds(r.tree("my1 my2"))
	})
}

func TestOrderIsRestoredByMovingOnlyOurOwnAndLeavesTheLedgerAlone(t *testing.T) {
	eachOrderedFile(t, "my1 my2", func(p project, r rules) {
		ledger := func() testenv.Tree { return testenv.Read(p.t, p.dir+"/.dotpack/ledger") }
		wants := []state.Want{r.want("a", allow), r.want("b", allow), r.want("c", deny)}
		p.expect("create a, create b, create c", wants...)
		recorded := ledger()

		p.write(r.tree("c my1 a my2 b"))
		p.expect("", r.want("a", 0), r.want("b", 0), r.want("c", 0)) // without an order, any will do
		p.expect("update c", wants...)
		p.holds(r.tree("my1 a my2 b c"))

		p.expect("update a", r.want("a", deny), r.want("b", allow), r.want("c", deny))
		p.holds(r.tree("my1 my2 b a c"))
		if diff := cmp.Diff(recorded, ledger()); diff != "" {
			p.t.Fatal(diff)
		}
		p.expect("delete a, delete b, delete c")
		p.holds(r.tree("my1 my2"))
	})
}

func TestOursMoveAroundAnAdoptedItem(t *testing.T) {
	eachOrderedFile(t, "my1 my2", func(p project, r rules) {
		wants := []state.Want{r.want("a", allow), r.want("b", allow), r.want("my1", deny)}
		p.expect("create a, create b, adopt my1", wants...)
		p.holds(r.tree("a b my1 my2"))
		p.write(r.tree("my1 a b my2"))
		p.expect("update a, update b", wants...)
		p.holds(r.tree("a b my1 my2"))
		p.apply(plan.Input{})
		p.holds(r.tree("my1 my2"))
	})
}

func TestAdoptedItemsInTheWrongOrderAreAConflictThatHoldsNothingBack(t *testing.T) {
	eachOrderedFile(t, "my1 my2", func(p project, r rules) {
		wants := []state.Want{r.want("my1", deny), r.want("my2", allow), r.want("z", deny)}
		p.expect("adopt my1, adopt my2, create z, conflict my2 (exists and is not ours)", wants...)
		p.force("conflict my2 (exists and is not ours)", wants...)
		p.holds(r.tree("my1 my2 z"))
		p.write(r.tree("my2 my1 z"))
		p.expect("", wants...)
	})
}

func TestAnEditedOrExtendedEntryIsNotMoved(t *testing.T) {
	rule := func(name string, order int) state.Want {
		want := keyed(state.FormEntry, name, "a.yaml", `{"do": "it"}`, name)
		want.Order = order
		return want
	}
	wants := []state.Want{rule("a", allow), rule("b", deny)}
	p := newJournaledProject(t, nil)
	p.expect("create a, create b", wants...)

	p.write(testenv.Tree{"a.yaml": "b:\n  do: it\n  mine:   1\na:\n  do: it\n"})
	p.expect("update a", wants...)
	p.holds(testenv.Tree{"a.yaml": "a:\n  do: it\nb:\n  do: it\n  mine:   1\n"})

	p.write(testenv.Tree{"a.yaml": "b:\n  do:   not\na:\n  do: it\n"})
	p.expect("update a, conflict b (edited by hand)", wants...)
	p.holds(testenv.Tree{"a.yaml": "a:\n  do: it\nb:\n  do:   not\n"})

	p.write(testenv.Tree{"a.yaml": "b:\n  do:   not\na:\n  do: it\n"})
	p.force("update b", wants...)
	p.holds(testenv.Tree{"a.yaml": "a:\n  do: it\nb:\n  do: it\n"})
}

func TestAPositionalElementIsNeverMoved(t *testing.T) {
	r := orderedFiles["JSON elements"]
	p := newJournaledProject(t, r.tree("my1"))
	wants := []state.Want{r.want("a", deny), r.want("b", allow)}
	wants[0].Positional, wants[1].Positional = true, true
	p.expect("create a", wants[0])
	p.expect("create b", wants...)
	p.holds(r.tree("my1 a b"))
}

func TestAfterAnyShuffleOursAreInOrderAndTheUsersBytesStay(t *testing.T) {
	rapid.Check(t, func(draw *rapid.T) {
		r := orderedFiles[rapid.SampledFrom(slices.Sorted(maps.Keys(orderedFiles))).Draw(draw, "file")]
		isMine := func(name string) bool { return strings.HasPrefix(name, "my") }
		p := newProject(t, r.tree("my1 my2 my3"))
		for range 3 {
			names := rapid.Permutation(r.names(p)).Draw(draw, "shuffled")
			p.write(r.tree(strings.Join(names, " ")))
			var wants []state.Want
			orders := map[string]int{}
			for _, name := range []string{"a", "b", "c", "d", "e", "my2"} {
				if order := rapid.IntRange(-1, deny).Draw(draw, name); order >= 0 {
					wants, orders[name] = append(wants, r.want(name, order)), order
				}
			}
			p.apply(plan.Input{Wants: wants})

			after := r.names(p)
			p.holds(r.tree(strings.Join(after, " ")))
			ordered := slices.DeleteFunc(slices.Clone(after), func(name string) bool { return orders[name] == 0 })
			if !slices.IsSortedFunc(ordered, func(a, b string) int { return orders[a] - orders[b] }) {
				draw.Fatalf("%v is out of order: %v", after, orders)
			}
			isOurs := func(name string) bool { return !isMine(name) }
			if !slices.Equal(slices.DeleteFunc(names, isOurs), slices.DeleteFunc(after, isOurs)) {
				draw.Fatalf("the user's items moved: %v", r.names(p))
			}
		}
	})
}
