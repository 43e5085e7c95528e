package decode_test

import (
	"slices"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/dotpack/dotpack/internal/base/decode"
)

func spansOf(v decode.JSONValue) [][2]int {
	start, end := v.Span()
	spans := [][2]int{{start, end}}
	for key, member := range v.Members() {
		spans = slices.Concat(spans, spansOf(key), spansOf(member))
	}
	for _, element := range v.Elements() {
		spans = append(spans, spansOf(element)...)
	}
	return spans
}

// FuzzJSONSpans checks that the index accepts what the parser does, and finds the same values.
func FuzzJSONSpans(f *testing.F) {
	for _, src := range []string{
		`{"a": [1, -2.5e3, [], {}, [[true]], null], "b\"\\": {"c": "]}\\"}, "a": false}`,
		"// [\r\n{/* } */\"a\"/**/:/*/*/1/**/,\"b\":[2// \"\n,],}", `7`, `"\u00e9"`, `[1 2]`, `]`, `{"a"}`, `["`, `/`, ``,
	} {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		root, failure := decode.ParseJSONC(src)
		if failure != nil && failure.Fault == decode.TooDeep {
			return
		}
		parsed, err := hujson.Parse([]byte(src + "\n"))
		if (err == nil) != (failure == nil) {
			t.Fatalf("%q gave %v, and the parser %v", src, failure, err)
		} else if err != nil {
			return
		}
		var want [][2]int
		for each := range parsed.All() {
			want = append(want, [2]int{each.StartOffset, each.EndOffset})
		}
		if got := spansOf(root); !slices.Equal(got, want) {
			t.Fatalf("%q has values at %v, want %v", src, got, want)
		}
	})
}
