package decode_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/value"
)

func places(n decode.Node) string {
	return fmt.Sprintf("%d:%d %d:%d", n.KeyLine, n.KeyColumn, n.Line, n.Column)
}

func TestJSONCKeepsOrderSpellingAndPlaces(t *testing.T) {
	root, err := decode.JSONC([]byte("{\"z\": 0, // [\r\n \"a\": [1.50,\n  \"\\u00e9\",],\n\"z\": null} // end"))
	if got := string(value.JSON(root.Value)); err != nil || got != `{"z":null,"a":[1.50,"é"]}` {
		t.Fatalf("got %s, %v", got, err)
	}
	got := []string{places(root.Get("z")), places(root.Get("a")), places(root.Get("a").Items()[1])}
	if want := []string{"4:1 4:6", "2:2 2:7", "0:0 3:3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONCRefusesWithoutQuotingTheText(t *testing.T) {
	for src, want := range map[string]string{
		"{\n\"a\": canary}":      "f:2:6: is not valid JSON: a string or word is malformed",
		"[1":                     "f:2:1: is not valid JSON: ",
		strings.Repeat("[", 1e6): "f:1: the JSON is nested past the limit",
	} {
		_, err := decode.JSONC([]byte(src))
		if err == nil || !strings.HasPrefix(diag.InFile("f", err).Error(), want) {
			t.Errorf("%.20q: got %v, want %s", src, err, want)
		}
	}
}

func TestHasTrailingComma(t *testing.T) {
	for src, want := range map[string]bool{
		`{"a": [1,]}`: true, `{"a": 1,} // end`: true, `{"a": ",]" /* , */}`: false, `[1,`: false,
	} {
		if decode.HasTrailingComma(src) != want {
			t.Errorf("%s: want %v", src, want)
		}
	}
}

func readYAML(src string) (decode.Node, []decode.Flaw, error) {
	for document, err := range decode.YAMLDocuments(src) {
		if err != nil {
			return decode.Node{}, nil, err
		}
		return decode.NewYAML(len(src)).Read(document)
	}
	return decode.Node{}, nil, nil
}

func TestYAMLExpandsAliasesAndKeepsSpelling(t *testing.T) {
	root, flaws, err := readYAML("b: &b {x: 010, y: 2}\nc:\n  <<: *b\n  y: 2026-01-02\nd: *b\n")
	want := `{"b":{"x":"010","y":2},"c":{"y":"2026-01-02","x":"010"},"d":{"x":"010","y":2}}`
	if got := string(value.JSON(root.Value)); got != want || flaws != nil || err != nil {
		t.Fatalf("got %s, %v, %v", got, flaws, err)
	}
	if x := root.Get("c").Get("x"); !x.IsNumber || places(x) != "1:8 1:11" || places(root.Get("d")) != "5:1 5:4" {
		t.Errorf("c.x is %+v, and d at %s", x, places(root.Get("d")))
	}
}

func TestYAMLListsItsFlaws(t *testing.T) {
	root, flaws, err := readYAML("a: 1\na: 2\n[k]: 3\nt: !tag x\n<<: 4\n")
	want := []decode.Flaw{
		{Kind: decode.RepeatedKey, At: diag.Position{Line: 2, Column: 1}, Key: "a"},
		{Kind: decode.ComplexKey, At: diag.Position{Line: 3, Column: 1}},
		{Kind: decode.CustomTag, At: diag.Position{Line: 4, Column: 4}},
		{Kind: decode.BadMerge, At: diag.Position{Line: 5, Column: 5}},
	}
	if got := string(value.JSON(root.Value)); got != `{"a":2,"t":"x"}` || !slices.Equal(flaws, want) || err != nil {
		t.Errorf("got %s, %+v, %v", got, flaws, err)
	}
}

func TestYAMLErrors(t *testing.T) {
	_, _, err := readYAML("a: 1\nb: *gone\n")
	failure, ok := errors.AsType[*decode.SyntaxError](err)
	if !ok || failure.Fault != decode.UnknownAnchor || failure.At != (diag.Position{Line: 2, Column: 4}) {
		t.Errorf("got %#v", err)
	}
	for _, src := range []string{"a: &a [*a]", "%TAG ! " + strings.Repeat("x", 300) + "\n---\na: 1"} {
		_, _, err := readYAML(src)
		if problem, ok := errors.AsType[diag.Problem](err); !ok || problem.Line != 1 {
			t.Errorf("%.20s: got %v", src, err)
		}
	}
}

func TestAliasesAreBoundedInProportion(t *testing.T) {
	long := strings.Repeat("x", 50_000)
	merges := "m0: &m0 {a: 1}\n"
	for i := range 30 {
		merges += fmt.Sprintf("m%d: &m%d {<<: [*m%d, *m%d]}\n", i+1, i+1, i, i)
	}
	for name, c := range map[string]struct {
		source string
		line   int // of the refusal, if any
	}{
		"a text used ten times": {"a: &a " + long + "\nb: [" + strings.Repeat("*a,", 10) + "]", 0},
		"a text":                {"a: &a " + long + "\nb: [" + strings.Repeat("*a,", 100) + "]", 2},
		"a key":                 {"a: &a\n  ? " + long + "\n  : 1\nb: [" + strings.Repeat("*a,", 100) + "]", 4},
		"merges":                {merges, 10},
		"a loop":                {"a: 1\nb: &b {<<: *b}", 2},
		"depth through aliases": {"a: &a " + nested(150, "") + "\nb: " + nested(150, "*a"), 2},
	} {
		_, _, err := readYAML(c.source)
		if problem, _ := errors.AsType[diag.Problem](err); (err == nil) != (c.line == 0) || problem.Line != c.line {
			t.Errorf("%s: %v, want line %d", name, err, c.line)
		}
	}
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}
