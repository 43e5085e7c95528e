package frontmatter

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/value"
)

// UnreadLine is a line that looks meant to set a field, and does not.
type UnreadLine struct {
	Number int
	Key    string
	PartOf string // the field whose text it has joined; empty if it is in the body
}

// Unread returns the lines of text, which parsed as document, that start with one of keys and leave it unset:
// `tools = Read`, an indented `tools: Read`, or a field under a fence that is mistyped or missing.
func Unread(text string, document Document, keys []string) []UnreadLine {
	head := text[:len(text)-len(document.Body)]
	if !document.Present {
		head = withoutOpeningFence(text)
	}
	var found []UnreadLine
	number, current, isBlock := 0, "", false
	for line := range strings.Lines(head) {
		number++
		if key, _, isField := cutKey(line); isField && document.Fields.Get(key) != nil {
			_, rest, _ := strings.Cut(line, ":")
			current, isBlock = key, strings.IndexAny(strings.TrimSpace(rest), "|>") == 0
			continue
		}
		key := keyMeantBy(line, keys, isBlock)
		if key == "" || document.Fields.Get(key) != nil {
			continue
		}
		if _, isText := document.Fields.Get(current).(value.String); isText || !document.Present {
			found = append(found, UnreadLine{number, key, current})
		}
	}
	return found
}

// withoutOpeningFence returns the start of a text that may be meant as frontmatter: two lines if the first is something
// like a fence, or else a first paragraph that a fence ends.
func withoutOpeningFence(text string) string {
	first, next := lineAt(text, 0)
	if len(first) > 1 && strings.Trim(first, "-+—– \t") == "" {
		_, end := lineAt(text, next)
		return text[:end]
	}
	paragraph, _, _ := strings.Cut(text, "\n\n")
	end := strings.Index(paragraph, "\n---")
	if end < 0 || !strings.Contains(markdown.Prose(paragraph), "\n---") { // a sample in code is no fence
		return ""
	}
	return text[:end+1]
}

// keyMeantBy returns the one of keys that a line starts with, if the rest looks like its value.
// inBlock says that the line follows `key: |` or `key: >`.
func keyMeantBy(line string, keys []string, inBlock bool) string {
	content := strings.TrimSpace(line)
	end := strings.IndexAny(content, " \t:=;：")
	if end < 0 || !slices.Contains(keys, content[:end]) {
		return ""
	}
	rest := strings.TrimSpace(content[end:])
	value := strings.TrimLeft(rest, ":=;： \t")
	hasSeparator, isIndented := value != rest, line[0] != content[0]
	isPhrase := func(item string) bool { return strings.Contains(item, " ") || strings.HasSuffix(item, ".") }
	isProse := slices.ContainsFunc(SplitList(value), isPhrase)
	if hasSeparator && inBlock && isIndented && isProse || !hasSeparator && (isIndented || isProse) {
		return ""
	}
	return content[:end]
}
