package yamltext

import (
	"reflect"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/value"
)

func TestTextStaysText(t *testing.T) {
	awkward := rapid.SampledFrom([]string{
		"", "No", "null", "1e3", "a: b", "a #b", "*", "- a", "a\n---\nb", "2026-01-01", "a ", "\x7f\u0085",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(awkward, rapid.StringN(0, 40, -1)).Draw(t, "text")
		inner := value.Map{{Key: text, Value: value.String(text)}}
		written := Fields(value.Map{{Key: "list", Value: value.List{value.String(text), inner, value.List{}}}})
		var got map[string][]any
		if err := yaml.Unmarshal([]byte(written), &got); err != nil {
			t.Fatalf("%v in\n%s", err, written)
		}
		if want := []any{text, map[string]any{text: text}, []any{}}; !reflect.DeepEqual(got["list"], want) {
			t.Fatalf("read %#v from\n%s", got, written)
		}
	})
}

func TestABodyIsNeverTakenForFrontmatter(t *testing.T) {
	if got := string(Markdown(nil, "---\na: b\n---")); got != "---\n---\n---\na: b\n---\n" {
		t.Errorf("got %q", got)
	}
}
