package frontmatter

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/value"
)

// UnreadLine is a line that looks meant to set a field, and does not.
type UnreadLine struct {
	Number int
	Key    string
	PartOf string // the field whose text it has joined; empty if it is in the body
}

// Unread returns the lines of text, which parsed as document, that start with one of keys and leave it unset:
// `tools = Read`, an indented `tools: Read`, or the first field under a mistyped fence.
func Unread(text string, document Document, keys []string) []UnreadLine {
	head := text[:len(text)-len(document.Body)]
	if !document.Present {
		head = underMistypedFence(text)
	}
	var found []UnreadLine
	number, current := 0, ""
	for line := range strings.Lines(head) {
		number++
		if key, _, isField := cutKey(line); isField && document.Fields.Get(key) != nil {
			current = key
			continue
		}
		key := keyMeantBy(line, keys)
		if key == "" || document.Fields.Get(key) != nil {
			continue
		}
		if _, isText := document.Fields.Get(current).(value.String); isText || !document.Present {
			found = append(found, UnreadLine{number, key, current})
		}
	}
	return found
}

// underMistypedFence returns the first two lines of a text that opens with something like a fence.
func underMistypedFence(text string) string {
	fence, next := lineAt(text, 0)
	if len(fence) < 2 || strings.Trim(fence, "-+—– \t") != "" {
		return ""
	}
	_, end := lineAt(text, next)
	return text[:end]
}

// keyMeantBy returns the one of keys that a line starts with, if the rest looks like its value.
func keyMeantBy(line string, keys []string) string {
	content := strings.TrimSpace(line)
	end := strings.IndexAny(content, " \t:=;：")
	if end < 0 || !slices.Contains(keys, content[:end]) {
		return ""
	}
	rest := strings.TrimSpace(content[end:])
	hasSeparator := strings.IndexAny(rest, ":=;：") == 0
	// Without one, it is prose unless it is flush left and the rest is a list of words.
	isPhrase := func(item string) bool { return strings.Contains(item, " ") || strings.HasSuffix(item, ".") }
	if hasSeparator || line[0] == content[0] && !slices.ContainsFunc(SplitList(rest), isPhrase) {
		return content[:end]
	}
	return ""
}
