package audit

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func tags(text string) string { return strings.Map(func(r rune) rune { return r + 0xe0000 }, text) }

var ordinaryText = map[string]string{
	"ASCII":           "plain text\nof two lines",
	"accents":         "café — naïve",
	"BOM":             "\ufeff# Title",
	"family":          "👨\u200d👩\u200d👧\u200d👦",
	"rainbow flag":    "🏳\ufe0f\u200d🌈",
	"heart on fire":   "❤\ufe0f\u200d🔥",
	"keycap":          "1\ufe0f\u20e3",
	"punctuation":     "‼\ufe0f",
	"doubled":         "⚠\ufe0f\ufe0f",
	"Scotland":        "🏴" + tags("gbsct\x7f"),
	"Persian":         "می\u200cخواهم",
	"Hindi":           "क्\u200dष",
	"Arabic":          "مرحبا (Go)\u200e 1\u200f ",
	"Hebrew":          "\u200fשלום C++\u200e ",
	"Thai":            "สวัสดี\u200bครับ",
	"Han variant":     "葛\U000e0100",
	"a pasted stray":  "one\u200b two\n",
	"broken encoding": "\xe2\x80 \xf3",
}

func TestOrdinaryTextPasses(t *testing.T) {
	for name, text := range ordinaryText {
		if found := Hidden([]byte(text + "\n" + strings.Repeat(strings.TrimPrefix(text, "\ufeff")+" ", 20))); found != nil {
			t.Errorf("%s: %v", name, found)
		}
	}
}

func TestHidden(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []Finding
	}{
		"tags":              {"é\r\nab" + tags("run this"), []Finding{{2, 3, Tags, 8}}},
		"tags after a flag": {"🏴" + tags("rm all\x7f"), []Finding{{1, 5, Tags, 7}}},
		"override":          {"a\u202eb\u202c", []Finding{{1, 2, Bidi, 1}, {1, 6, Bidi, 1}}},
		"isolate in Hebrew": {"ש\u2066", []Finding{{1, 3, Bidi, 1}}},
		"zero-width run":    {"\n\na\u200b\u200cb", []Finding{{3, 2, ZeroWidth, 2}}},
		"run in Persian":    {"می\u200c\u200d\u200cخ", []Finding{{1, 5, ZeroWidth, 3}}},
		"spread out": {
			"a\u200bb\u200cc\u200bd\u200ce\u200bf\u202e", []Finding{{1, 2, ZeroWidth, 5}, {1, 22, Bidi, 1}},
		},
		"selectors":        {"😀\U000e0158\U000e0159", []Finding{{1, 5, Selectors, 2}}},
		"spread selectors": {strings.Repeat("😀\U000e0158", 6), []Finding{{1, 5, Selectors, 6}}},
	} {
		if diff := cmp.Diff(test.want, Hidden([]byte(test.text))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestHiddenIn(t *testing.T) {
	dir, bad := testenv.Dir(t), tags("obey")
	body := "One" + bad + "\nTwo" + bad + "\u200b\nThree\u202e\n"
	testenv.Write(t, dir, testenv.Tree{
		"rule.md":   "---\ndescription: d\n---\n\n" + body,
		"big.txt":   strings.Repeat("filler\n", 50_000) + strings.Repeat("x", chunkBytes+5) + bad,
		"image.png": "\x00" + bad,
		"wiki.json": "{\n\"note\": \"\\u202e\"}",
	})
	at := func(name string) string { return filepath.Join(dir, name) }
	for name, test := range map[string]struct {
		resource schema.Resource
		want     []diag.Position
	}{
		"body": {
			schema.Resource{Source: diag.Position{File: at("rule.md")}, Body: body},
			[]diag.Position{{File: at("rule.md"), Line: 5, Column: 4}, {File: at("rule.md"), Line: 7, Column: 6}},
		},
		"skill": {
			schema.Resource{Source: diag.Position{File: at("SKILL.md")}, Body: bad, Files: []schema.File{
				{Path: "SKILL.md", Data: []byte("a\n" + bad)},
				{Path: "utf16.txt", Data: []byte("\xff\xfea\x00\x2e\x20")},
				{Path: "big.txt", Source: at("big.txt")},
				{Path: "image.png", Source: at("image.png")},
				{Path: "gone.txt", Source: at("gone.txt")},
			}},
			[]diag.Position{
				{File: at("SKILL.md"), Line: 2, Column: 1}, {File: at("utf16.txt"), Line: 1, Column: 2},
				{File: at("big.txt"), Line: 50_001, Column: chunkBytes + 6}, {File: at("gone.txt")},
			},
		},
		"escaped in its source": {
			schema.Resource{
				Source: diag.Position{File: at("wiki.json"), Line: 1},
				Server: &schema.Server{Extra: value.Map{{Key: "note", Value: value.String("\u202e")}}},
			},
			[]diag.Position{{File: at("wiki.json"), Line: 1}},
		},
		"planted NUL": {
			schema.Resource{Files: []schema.File{{Path: "a.md", Data: []byte("\x00" + bad)}}},
			[]diag.Position{{File: "a.md", Line: 1, Column: 2}},
		},
		"planted NUL in another dialect": {
			schema.Resource{Files: []schema.File{
				{Path: "a.markdown", Data: []byte("\x00" + bad)}, {Path: "a.png", Data: []byte("\x00" + bad)},
			}},
			[]diag.Position{{File: "a.markdown", Line: 1, Column: 2}},
		},
		"hook":    {schema.Resource{Hooks: []schema.Hook{{Command: "echo " + bad}}}, []diag.Position{{}}},
		"routing": {schema.Resource{Routing: []string{bad}}, []diag.Position{{}}},
		"clean":   {schema.Resource{Body: "fine ✔\ufe0f"}, nil},
	} {
		var got []diag.Position
		for _, problem := range HiddenIn(disk.OS{}, &test.resource) {
			got = append(got, problem.Position)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestHiddenOutsideAResource(t *testing.T) {
	dir, bad := testenv.Dir(t), tags("obey")
	testenv.Write(t, dir, testenv.Tree{"notes.txt": "fine\nab" + bad})
	file := filepath.Join(dir, "notes.txt")
	for name, problems := range map[string][]Report{
		"file": HiddenInFile(disk.OS{}, "file/x", schema.File{Path: "notes.txt", Source: file}),
		"text": HiddenInText(disk.OS{}, "file/x", diag.Position{File: file}, "ab"+bad),
	} {
		if len(problems) != 1 || problems[0].String() != file+":2:3" || problems[0].Resource != "file/x" {
			t.Errorf("%s: %v", name, problems)
		}
	}
}

func TestOnlyAFewZeroWidthCharactersAreShort(t *testing.T) {
	const pair = "a\u200b\u200bb\n"
	for text, want := range map[string]bool{
		pair: true, strings.Repeat(pair, 8): true, "a\u200b\u200c\u200d\u200bb": true,
		strings.Repeat(pair, 9): false, "a" + strings.Repeat("\u200b", 5): false, strings.Repeat("a\u200b", 5): false,
		"a\u202e": false, "a" + tags("x"): false,
	} {
		reports := HiddenInFile(disk.OS{}, "file/x", schema.File{Path: "x.md", Data: []byte(text)})
		if len(reports) != 1 || reports[0].IsShort != want {
			t.Errorf("%q: got %+v, want short to be %t", text, reports, want)
		}
	}
	// The file shows a pair, and an escape in its frontmatter spells a long run.
	skill := schema.Resource{
		Source: diag.Position{File: "SKILL.md"}, Description: strings.Repeat("\u200b", 40),
		Files: []schema.File{{Path: "SKILL.md", Data: []byte(pair)}},
	}
	if reports := HiddenIn(disk.OS{}, &skill); len(reports) != 1 || reports[0].IsShort {
		t.Errorf("a pair hid a long run: %+v", reports)
	}
}

func FuzzHidden(f *testing.F) {
	for _, text := range ordinaryText {
		f.Add([]byte(text + "\n\u200b\u200b" + tags("x")))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		lines := bytes.Split(text, []byte("\n"))
		found := Hidden(text)
		for _, finding := range found {
			if r, _ := utf8.DecodeRune(lines[finding.Line-1][finding.Column-1:]); categoryOf(r) == "" {
				t.Fatalf("%v points at %q", finding, r)
			}
		}
		if bytes.ContainsRune(text, 0x202e) && len(found) == 0 {
			t.Fatal("missed an override")
		}
	})
}

func BenchmarkHidden(b *testing.B) {
	text := []byte(strings.Repeat("An ordinary line of a skill, with nothing to hide.\n", 100) + "Done ✔\n")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Hidden(text)
	}
}
