package markdown

import (
	"strings"
	"testing"
)

func TestLinks(t *testing.T) {
	for text, want := range map[string]string{
		`[a](b.md) ![c]( ../d.png "title") [e](f(1).md#top)`:       "b.md|../d.png|f(1).md",
		"[a](<my file.md>) [b](my%20file.md?raw=1) [c](100%.md)":   "my file.md|my file.md|100%.md",
		"[a]: ../b.md 'title'\r\n[^note]: text\r\nsee [c]: d.md":   "../b.md",
		`<a href="../a b.md">, <img src='c.png'>, x="d.md"`:        "../a b.md|c.png",
		"[a](https://x.test/../b) [b](#top) [c](/d.md) [e](a:b)":   "",
		"See ../a.md. Or `../b/`, (./../c), @../d and ../../e.md。": "../a.md|../b/|./../c|../d|../../e.md",
		"cd ../.. and so on.../x, a../b, /../c":                    "../..",
		"[../a.md](../a.md)":                                       "../a.md|../a.md",
		"run ${DIR}/../a.sh, or [it]({base}/../b.sh)":              "${DIR} ../a.sh|{base} ../b.sh",
		"```\n[a](b.md)\n```\n[c](d.md)":                           "b.md fenced|d.md",
		"[a](":                                                     "",
	} {
		var found []string
		for link := range Links(text) {
			described := strings.TrimSpace(link.After + " " + link.Path)
			if link.InFence {
				described += " fenced"
			}
			found = append(found, described)
		}
		if got := strings.Join(found, "|"); got != want {
			t.Errorf("%q has the links %q, want %q", text, got, want)
		}
	}
}

func TestALinkIsSpelledForItsForm(t *testing.T) {
	for text, want := range map[string]string{
		"[a](x#top)":   "[a](my%20%281%29%25.md#top)",
		"[a](<x#top>)": "[a](<my (1)%25.md#top>)",
	} {
		for link := range Links(text) {
			text = text[:link.Start] + link.Spell("my (1)%.md") + text[link.End:]
		}
		if text != want {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

func FuzzLinks(f *testing.F) {
	f.Add("[a](<b>) ../c\n[d]: e\n<a href=\"f\"> $X/../g")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for link := range Links(text) {
			if link.Start < end || link.End <= link.Start || strings.Contains(text[link.Start:link.End], "\n") {
				t.Fatalf("%+v after %d", link, end)
			}
			end = link.End
		}
	})
}
