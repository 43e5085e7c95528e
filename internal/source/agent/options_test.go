package agent

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/value"
)

var sample = &Fragment{Body: "a \"b\"\n<c>", ID: "overlay:plan", Source: "overlay_policy"}

const sampleJSON = `{"body":"a \"b\"\n<c>","id":"overlay:plan","source":"overlay_policy"}`

// appended lists options and their compact form afterwards, with § for the fragment.
var appended = []struct{ options, want string }{
	{`{}`, `{"context_profile":{"prompt_fragments":[§]}}`},
	{" null\n", `{"context_profile":{"prompt_fragments":[§]}}`},
	{`{"context_profile":null}`, `{"context_profile":{"prompt_fragments":[§]}}`},
	{`{"context_profile":{"prompt_fragments":null,"z":1}}`, `{"context_profile":{"prompt_fragments":[§],"z":1}}`},
	{
		"{\r\n\t\"z\" : 1.0e0,  \"a\": 12345678901234567891 \r\n}",
		`{"z":1.0e0,"a":12345678901234567891,"context_profile":{"prompt_fragments":[§]}}`,
	},
	{
		`{"context_profile": {"prompt_fragments": [ "x" ]}, "a": "\u00e9"}`,
		`{"context_profile":{"prompt_fragments":["x",§]},"a":"é"}`,
	},
	{
		`{"context_profile":{"prompt_fragments":[` + sampleJSON + `]}}`,
		`{"context_profile":{"prompt_fragments":[§,§]}}`,
	},
}

// onlyInserts reports whether after is before with one run of text inserted, perhaps in place of a null.
func onlyInserts(before, after string) bool {
	for before != "" && after != "" && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	if rest, ok := strings.CutPrefix(after, ","); ok && !strings.HasSuffix(after, before) {
		return onlyInserts(before, rest) // the comma goes before any trailing space
	}
	return strings.HasSuffix(after, strings.TrimPrefix(before, "null"))
}

func TestAppend(t *testing.T) {
	for _, c := range appended {
		options, want := c.options, c.want
		out, err := Append([]byte(options), sample)
		if err != nil {
			t.Fatalf("%s: %v", options, err)
		}
		got, err := value.FromJSON(out)
		if err != nil || string(value.JSON(got)) != strings.ReplaceAll(want, "§", sampleJSON) ||
			!onlyInserts(options, string(out)) {
			t.Errorf("%s became %s (%v)", options, out, err)
		}
	}
}

func TestAppendNothing(t *testing.T) {
	for options, want := range map[string]string{
		`{ "context_profile": null }`: `{ "context_profile": null }`, "null\n": "{}\n",
	} {
		if got, err := Append([]byte(options), nil); err != nil || string(got) != want {
			t.Errorf("%s became %s (%v)", options, got, err)
		}
	}
}

func TestAppendRefuses(t *testing.T) {
	for options, want := range map[string]string{
		``:                       "the options are empty",
		`[]`:                     "list",
		"{\n\"a\": }":            "line 2",
		`{"context_profile":[]}`: "context_profile is a list, where an object belongs",
		`{"context_profile":{"prompt_fragments":"x"}}`: "context_profile.prompt_fragments is a string, where a list belongs",
		`{"context_profile":{},"context_profile":{}}`:  "context_profile",
	} {
		if _, err := Append([]byte(options), sample); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", options, err, want)
		}
	}
}

func FuzzAppend(f *testing.F) {
	for _, c := range appended {
		f.Add(c.options)
	}
	f.Fuzz(func(t *testing.T, options string) {
		out, err := Append([]byte(options), sample)
		if _, notStrict := value.FromJSON([]byte(options)); err != nil || notStrict != nil {
			return
		}
		got, _ := value.FromJSON(out)
		document, _ := got.(value.Map)
		fragments, _ := document.At(value.Path{profileKey, fragmentsKey}).(value.List)
		if len(fragments) == 0 || string(value.JSON(fragments[len(fragments)-1])) != sampleJSON ||
			!onlyInserts(options, string(out)) {
			t.Fatalf("%q became %q", options, out)
		}
	})
}
