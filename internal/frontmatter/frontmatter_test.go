package frontmatter

import (
	"fmt"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

var fieldCases = []struct {
	source, want string
	strict       bool
}{
	{"name: a\ndescription: Lints the code, twice.", `{"name":"a","description":"Lints the code, twice."}`, true},
	{"", `{}`, true},
	{"# only a comment", `{}`, true},
	{
		"a: 1.10\nb: 010\nc: 2024-01-02\nd: True\ne: ~\nf: 0x1F\ng: yes",
		`{"a":1.10,"b":"010","c":"2024-01-02","d":true,"e":null,"f":"0x1F","g":"yes"}`, true,
	},
	{"description: >\n  one\n  two\ntools:\n- Read\n- Grep", `{"description":"one two\n","tools":["Read","Grep"]}`, true},
	{"base: &b {x: 1}\nmore:\n  <<: *b\n  y: 2", `{"base":{"x":1},"more":{"y":2,"x":1}}`, true},
	{"model: opus # the best", `{"model":"opus"}`, true},
	{`description: "Fix #1" # why`, `{"description":"Fix #1"}`, true},
	{`{"name": "a"}`, `{"name":"a"}`, true},
	{"description: Use when: always\nname: a", `{"description":"Use when: always","name":"a"}`, false},
	{"description: Fix issue #12 now", `{"description":"Fix issue #12 now"}`, false},
	{"description: Fix #1\n  and more", `{"description":"Fix #1 and more"}`, false},
	{"description: \"Quoted\" and not", `{"description":"\"Quoted\" and not"}`, false},
	{`description: "Say "hi" twice"`, `{"description":"Say \"hi\" twice"}`, false},
	{
		"description: Reviews.\n\n<example>\nuser: \"hi\"\n</example>\nmodel: opus",
		`{"description":"Reviews.\n<example> user: \"hi\" </example>","model":"opus"}`, false,
	},
	{"tools: *", `{"tools":"*"}`, false},
	{"argument-hint: [a] [b]", `{"argument-hint":"[a] [b]"}`, false},
	{"argument-hint: [file]", `{"argument-hint":"[file]"}`, false},
	{"argument-hint: {{name}}", `{"argument-hint":"{{name}}"}`, false},
	{"globs: **/*\nalwaysApply: false", `{"globs":"**/*","alwaysApply":false}`, false},
	{"globs: [*.ts, **/*.{js,jsx}]", `{"globs":["*.ts","**/*.{js,jsx}"]}`, false},
	{`globs: "*.a", "*.b"`, `{"globs":"\"*.a\", \"*.b\""}`, false},
	{"paths:\n  - **/*.go\n  - \"a/*\"\n  - !*.md", `{"paths":["**/*.go","a/*","!*.md"]}`, false},
	{"paths:\n  - src/**\n  - !src/gen/**", `{"paths":["src/**","!src/gen/**"]}`, false},
	{"tools:\n\twrite: false\n\tread: true", `{"tools":{"write":false,"read":true}}`, false},
	{"permission:\n  bash:\n    git: *\nname:a", `{"permission":{"bash":{"git":"*"}},"name":"a"}`, false},
	{"display name: A\nname: a", `{"display name":"A","name":"a"}`, true},
	{"name:a", `{"name":"a"}`, false},
	{"name: a\nname: b", `{"name":"b"}`, false},
}

func TestParseReadsFieldsAsMeant(t *testing.T) {
	for _, c := range fieldCases {
		got, err := Parse("---\n" + c.source + "\n---\nBody\n")
		fields := string(value.JSON(got.Fields))
		if err != nil || fields != c.want || got.Strict != c.strict || got.Body != "Body\n" || !got.Present {
			t.Errorf("%q:\n got %s, strict %t, body %q, %v\nwant %s, strict %t",
				c.source, fields, got.Strict, got.Body, err, c.want, c.strict)
		}
	}
}

func TestParseFindsTheFences(t *testing.T) {
	for _, source := range []string{
		"--- \na: b\n---\t\nBody", "\n\n---\na: b\n---\nBody", "<!-- one\ntwo -->\n\n---\na: b\n---\nBody",
	} {
		got, err := Parse(source)
		if err != nil || got.Strict || got.Body != "Body" || got.Fields.Get("a") != value.String("b") {
			t.Errorf("%q: got %+v, %v", source, got, err)
		}
	}
	for _, source := range []string{
		"", "# Title\n---\na: b\n---\n", "---\nSome prose here.\n---\n", "---\n", "<!-- open\n---\na: b\n---\n",
		"----\na: b\n----\n",
	} {
		if got, err := Parse(source); err != nil || got.Present || got.Body != source {
			t.Errorf("%q: got %+v, %v; want no frontmatter", source, got, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for source, want := range map[string]string{
		"\n---\nname: a\nBody":       "line 2: the frontmatter that starts here never ends",
		"---\n" + bomb + "---\n":     "line 5: aliases expand to more than",
		"---\na: &a [*a]\n---\n":     "line 2: this alias stands inside",
		"---\n{a: b\nname: c\n---\n": "line 2: this line of the frontmatter is not a field",
	} {
		_, err := Parse(source)
		if err == nil || !strings.HasPrefix(err.Error(), want) || diag.All(err)[0].Mend == "" {
			t.Errorf("%.40q: got %v, want %s", source, err, want)
		}
	}
}

func TestSetKeepsOtherBytes(t *testing.T) {
	for _, c := range []struct{ source, content, want string }{
		{
			"---\nname:   old # x\n\n# keep\nd: a: b\n---\nname: body", "new",
			"---\nname: new\n\n# keep\nd: a: b\n---\nname: body",
		},
		{
			text.BOM + "---\r\nname: >\r\n  old\r\n  name\r\nd: e\r\n---\r\n", "new",
			text.BOM + "---\r\nname: new\r\nd: e\r\n---\r\n",
		},
		{"---\n  d: e\n---\n", "a: \"b\"\n", "---\n  d: e\n  name: \"a: \\\"b\\\"\\n\"\n---\n"},
		{"# Title\r\n", "no", "---\r\nname: \"no\"\r\n---\r\n# Title\r\n"},
		{"\xff\xfeA\x00", "1.10", "---\nname: \"1.10\"\n---\nA"},
	} {
		if got, err := Set([]byte(c.source), "name", c.content); err != nil || string(got) != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.source, got, err, c.want)
		}
	}
	if got, err := Set([]byte("---\n{a: b}\n---\n"), "name", "x"); err == nil {
		t.Errorf("a flow map became %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range fieldCases {
		f.Add("---\n" + c.source + "\n---\nBody\n")
	}
	f.Fuzz(func(t *testing.T, data string) {
		source, err := text.Decode([]byte(data))
		if err != nil {
			return
		}
		got, err := Parse(source)
		if err != nil {
			if found := diag.All(err)[0]; found.Line == 0 || found.Mend == "" {
				t.Fatalf("no line or fix: %v", err)
			}
			return
		}
		if !strings.HasSuffix(source, got.Body) {
			t.Fatalf("the body %q does not end the text", got.Body)
		}
		if head := strings.TrimSuffix(source, got.Body); got.Strict && !isYAML(head) {
			t.Fatal("strict, but not YAML")
		}
		if edited, err := Set([]byte(source), "name", "a: b"); err == nil && !strings.HasSuffix(string(edited), got.Body) {
			t.Fatalf("Set changed the body: %q", edited)
		}
	})
}

// isYAML reports whether the text between the fences of head parses.
func isYAML(head string) bool {
	return yaml.Unmarshal([]byte(head[len("---\n"):strings.LastIndex(head, "---")]), new(yaml.Node)) == nil
}

func FuzzPlainFieldsAgreeWithYAML(f *testing.F) {
	for _, c := range fieldCases {
		f.Add(c.source)
	}
	f.Add("a: b [c], {d} 'e' é—\"f\" a:b a#b\nc: false")
	f.Fuzz(func(t *testing.T, source string) {
		source += "\n"
		fast, ok := plainFields(source)
		if !ok {
			return
		}
		slow, strict, err := readFields(source, 1)
		if err != nil || !strict || string(value.JSON(fast)) != string(value.JSON(slow)) {
			t.Fatalf("fast %s, but slow %s, strict %t, %v", value.JSON(fast), value.JSON(slow), strict, err)
		}
	})
}
