package frontmatter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Edit returns data with the fields that edit gives. Those that stay keep their bytes, and new ones go
// last. With no field left the frontmatter goes. An error is a problem without a file.
func Edit(data []byte, edit func(value.Map) value.Map) ([]byte, error) {
	mark, rest, before, err := parseBytes(data)
	if err != nil {
		return nil, err
	}
	want := edit(before.Fields)
	if value.Equal(want, before.Fields) {
		return data, nil
	}
	for _, field := range slices.Concat(before.Fields, want) {
		if rest, err = spliceField(rest, field.Key, before.Fields.Get(field.Key), want.Get(field.Key)); err != nil {
			return nil, err
		}
		before.Fields = before.Fields.With(field.Key, want.Get(field.Key))
	}
	if block, _ := locate(rest); block != nil && strings.TrimSpace(rest[block.start:block.end]) == "" && len(want) == 0 {
		if bare := strings.TrimLeft(rest[block.body:], "\r\n"); block.exact && !strings.HasPrefix(bare, "---") {
			return []byte(mark + bare), nil
		}
	}
	_, _, after, err := parseBytes([]byte(mark + rest))
	if err != nil || after.Body != before.Body || len(want)+len(after.Fields) > 0 && !value.Equal(after.Fields, want) {
		return nil, problem(1, "the frontmatter has a form that cannot be edited", "write it with one `key: value` to a line")
	}
	return []byte(mark + rest), nil
}

// Split cuts data, as UTF-8 with its own line endings, where the body starts.
func Split(data []byte) (head, body string, err error) {
	mark, rest, _, err := parseBytes(data)
	body = rest
	if block, _ := locate(body); block != nil {
		body = body[block.body:]
	}
	return mark + rest[:len(rest)-len(body)], body, err
}

// parseBytes returns a file's document, and its text to edit, as [text.Editable] gives it.
func parseBytes(data []byte) (mark, rest string, document Document, err error) {
	decoded, err := text.Decode(data)
	if err == nil {
		mark, rest, err = text.Editable(data)
	}
	if err == nil {
		document, err = Parse(decoded)
	}
	return mark, rest, document, err
}

func spliceField(source, key string, before, after value.Value) (string, error) {
	if before == nil && after == nil || before != nil && after != nil && value.Equal(before, after) {
		return source, nil
	}
	newline := lineEnding(source)
	block, _ := locate(source) // Parse has reported any error
	if block == nil {
		source = "---" + newline + "---" + newline + source
		block, _ = locate(source)
	}
	start, end := block.end, block.end
	for _, e := range split(source[block.start:block.end]) {
		if e.key == key {
			start, end = block.start+e.start, block.start+e.end
		}
	}
	lines, err := spellField(text.LF(source[start:end]), key, after)
	return source[:start] + strings.ReplaceAll(lines, "\n", newline) + source[end:], err
}

// spellField writes a field in the style of its old lines, where those are YAML.
func spellField(old, key string, v value.Value) (string, error) {
	if v == nil {
		return "", nil
	}
	yaml, _ := backends.For(".yaml")
	field := value.Map{{Key: key, Value: v}}
	patched, _ := yaml.Patch([]byte(old), field) // loose lines give nothing
	for _, lines := range []string{requoted(old, v), string(patched)} {
		if read, err := Parse("---\n" + lines + "---\n"); err == nil && read.Strict && value.Equal(read.Fields, field) {
			return lines, nil
		}
	}
	lines, err := yaml.Patch(nil, field)
	return string(lines), err
}

// requoted puts a string between the quotes of a one-line field, or returns "".
func requoted(old string, v value.Value) string {
	content, isText := v.(value.String)
	key, head, _ := strings.Cut(old, ": ")
	switch head = strings.TrimSpace(head); {
	case !isText || unquote(head) == head:
		return ""
	case head[0] == '"':
		return key + ": " + strconv.Quote(string(content)) + "\n"
	}
	return key + ": '" + strings.ReplaceAll(string(content), "'", "''") + "'\n"
}
