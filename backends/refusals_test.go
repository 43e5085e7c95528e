package backends_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/value"
)

func aliasBomb() string {
	src := "a0: &a0 [x, x]\n"
	for i := range 40 {
		src += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	return src
}

func TestRefusalsNameTheirCause(t *testing.T) {
	const conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"
	const begin, end = "<!-- dotpack:begin -->\n", "<!-- dotpack:end -->\n"
	deep := strings.Repeat("[", 100_000)
	dots := strings.Repeat("a.", 100_000)
	for _, c := range []struct{ file, src, want, at, cause string }{
		{".json", "{\n  \"a\": 1\n  \"b\": \"canary\"\n}", `{}`, ":3:3", "not valid JSON"},
		{".json", `{"token": canary}`, `{}`, ":1:11", "without double quotes"},
		{".json", `{"token": "canary`, `{}`, ":2:1", "never closed"},
		{".json", "[]", `{}`, ":1:1", "the top level is a list"},
		{".json", deep, `{}`, ":1:201", "nest more than 200"},
		{".json", "{\n" + conflict + "}", `{}`, ":2:1", "git conflict markers"},
		{".json", "\xff\xfe{\x00}\x00", `{}`, ":1", "UTF-16"},
		{".json", "{\"a\": \"\xe9\"}", `{}`, ":1:8", "not UTF-8"},
		{".json", `{"a": {}, "a": {}}`, `{"a":{"b":1}}`, ":1:7", "cannot edit a: it is a key that appears twice"},

		{".toml", "[a]\ntoken = canary\n", `{}`, ":2:9", "not valid TOML"},
		{".toml", "[a]\n[a]\n", `{}`, ":2:2", "a is already defined"},
		{".toml", "a = {}\n[a.b]\n", `{}`, ":2:2", "a.b is already defined"},
		{".toml", "a = 2001-13-01\n", `{}`, ":1:5", "out of range"},
		{".toml", "a = " + deep[:300] + strings.Repeat("]", 300), `{}`, ":1:205", "nest more than 200"},
		{".toml", "a = " + deep, `{}`, ":1:10005", "nest"},
		{".toml", "'.' = '" + dots + "' # " + dots + "\na = {" + dots + "a = 1}", `{}`, ":2:407", "nest more than 200"},
		{".toml", conflict, `{}`, ":1:1", "git conflict markers"},
		{".toml", "", `{"a":{"b":null}}`, "", "cannot write null at a.b"},
		{".toml", "", `{"a":12345678901234567891}`, "", "out of range"},

		{".yaml", "a:\n  b: 1\n  c: 2\n d: canary\n", `{}`, ":4:2", "not valid YAML"},
		{".yaml", "a: 1\nb: \"canary\n\n", `{}`, ":2:4", "not valid YAML"},
		{".yaml", "a: 1\ntoken: *canary\n", `{}`, ":2:8", "needs quotes"},
		{".yaml", "a: 1\nb: \"\x1b\"\n", `{}`, ":2:5", "control characters"},
		{".yaml", "a: 1\n---\nb: 2\n", `{}`, ":2:1", "several YAML documents"},
		{".yaml", "a: 1\rb: 2\r", `{}`, ":1:5", "neither LF nor CRLF"},
		{".yaml", "!", `{"a":1}`, ":1:1", "a rare form of YAML"},
		{".yaml", "- a\n", `{}`, ":1:1", "the top level is a list"},
		{".yaml", "a: 1\n" + conflict, `{}`, ":2:1", "git conflict markers"},
		{".yaml", aliasBomb(), `{}`, ":18:18", "aliases expand"},
		{".yaml", "# c\n%TAG !e! " + dots + "\n---\na: !e!x 1\n", `{}`, ":2", "%TAG directive is longer"},
		{".yaml", "a: &a [*a]", `{}`, ":1:8", "aliases expand"},
		{".yaml", "a: " + deep[:300] + strings.Repeat("]", 300), `{}`, ":1:204", "nest more than 200"},
		{".yaml", "a: &x {}\nb: *x\n", `{"a":{},"b":{"k":1}}`, ":2:4", "cannot edit b: it is an alias"},
		{".yaml", "a: &x {}\nb: *x\n", `{"a":{"k":1},"b":{}}`, ":1:4", "cannot edit a: it is shared through an anchor"},
		{".yaml", "a: &x {}\nb: *x\n", `{"b":{}}`, ":1:1", "shared through an anchor"},
		{
			".yaml", "a: &x {k: 1}\nb:\n  <<: *x\n", `{"a":{"k":1},"b":{"k":2}}`, ":3:3",
			"cannot edit b.k: it is supplied by a merge key",
		},
		{".yaml", "a:\n  1: x\n", `{"a":{"k":1}}`, ":2:3", "a map with non-string keys"},

		{".md", "a\n" + begin, `{}`, ":2", "has no <!-- dotpack:end -->"},
		{".md", end, `{}`, ":1", "has no <!-- dotpack:begin -->"},
		{".md", begin + end + begin + end, `{}`, ":3", "is repeated"},
		{".md", "<<<<<<< HEAD\n" + begin + end + "=======\n" + begin + end, `{}`, ":1:1", "git conflict markers"},
		{".md", "\xff\xfea\x00", `{}`, ":1", "UTF-16"},
		{".md", "", `{"other":1}`, "", "holds only"},
		{".gitignore", "# dotpack:begin\n", `{}`, ":1", "has no # dotpack:end"},
		{".gitignore", "", `{"lines":["a\nb"]}`, "", "single, non-blank lines"},
	} {
		t.Run(c.file+" "+c.cause, func(t *testing.T) {
			patched, err := editorFor(t, c.file).Patch([]byte(c.src), doc(c.want))
			if err == nil || patched != nil {
				t.Fatalf("got %q, %v", patched, err)
			}
			requireFix(t, err)
			problem := diag.All(err)[0]
			if problem.String() != c.at || !strings.Contains(problem.Message, c.cause) ||
				strings.Contains(err.Error(), "canary") {
				t.Errorf("got %s %q, want %s %q", problem.String(), problem.Message, c.at, c.cause)
			}
		})
	}
}

func TestValuesThatCannotBeWritten(t *testing.T) {
	for cause, v := range map[string]value.Value{
		"a holds text that is not UTF-8": value.String("caf\xe9"),
		"cannot write a date or time":    value.Opaque{What: "a date or time"},
	} {
		for _, extension := range treeFormats {
			_, err := editorFor(t, extension).Patch(nil, value.Map{{Key: "a", Value: v}})
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v, want %q", extension, err, cause)
			}
		}
	}
}

func TestNothingIsWrittenThatCouldNotBeReadAgain(t *testing.T) {
	testenv.Slow(t)
	wide := strings.Repeat(" ", 1<<20)
	entries := func(count int) value.Map {
		fields := value.Map{{Key: "k", Value: value.Number("1")}}
		for i := range count {
			fields = append(fields, value.Field{Key: fmt.Sprint("k", i), Value: value.Number("1")})
		}
		return value.Map{{Key: "a", Value: fields}}
	}
	refuses := func(file, src string, want value.Map) {
		t.Helper()
		_, err := editorFor(t, file).Patch([]byte(src), want)
		if err == nil || !strings.Contains(err.Error(), "would grow past the limit") {
			t.Errorf("%s: got %v", file, err)
		}
	}
	for file, src := range map[string]string{
		".json": "{\"a\": {\n" + wide + "\"k\": 1\n}}", ".toml": "[a]\n" + wide + "k = 1\n",
		".yaml": "a:\n" + wide + "k: 1\n",
	} {
		editorFor(t, file).patch(src, entries(1))
		refuses(file, src, entries(1000))
	}
	full := strings.Repeat("x", limit.ParsedBytes-10)
	refuses(".md", full, value.Map{{Key: "block", Value: value.String("text\n")}})
	refuses(".json", "//"+full, entries(1))
}
