package frontmatter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/value"
)

// Set returns data with one string field set, and every other byte kept. A new field goes last, and a
// file without frontmatter gets some. UTF-16 comes back as UTF-8. An error is a problem without a file.
func Set(data []byte, key, content string) ([]byte, error) {
	return set(data, key, value.String(content), quote(content))
}

// SetFlag is [Set] for a boolean.
func SetFlag(data []byte, key string, isOn bool) ([]byte, error) {
	return set(data, key, value.Bool(isOn), strconv.FormatBool(isOn))
}

func set(data []byte, key string, v value.Value, spelling string) ([]byte, error) {
	mark, rest, before, err := parseBytes(data)
	if err != nil {
		return nil, err
	}
	edited := []byte(mark + splice(rest, key, spelling))
	_, _, after, err := parseBytes(edited)
	want := before.Fields.With(key, v)
	if err != nil || after.Body != before.Body || !value.Equal(after.Fields, want) {
		return nil, problem(1, "the frontmatter has a form in which "+key+" cannot be set",
			"write it with one `key: value` to a line")
	}
	return edited, nil
}

func splice(source, key, spelling string) string {
	newline := lineEnding(source)
	line := key + ": " + spelling + newline
	block, _ := locate(source) // Parse has reported any error
	if block == nil {
		return "---" + newline + line + "---" + newline + source
	}
	start, end := block.end, block.end
	entries := split(source[block.start:block.end])
	for _, e := range slices.Backward(entries) {
		if e.key == key {
			start, end = block.start+e.start, block.start+e.end
			break
		}
	}
	if len(entries) > 0 {
		first := source[block.start+entries[0].start:]
		line = first[:len(first)-len(strings.TrimLeft(first, " \t"))] + line
	}
	return source[:start] + line + source[end:]
}

// quote spells content as a scalar on one line, which every YAML version reads as that string.
func quote(content string) string {
	if isPlainText(content) && !slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(content)) {
		return content
	}
	return strconv.Quote(content) // YAML has each escape that Go writes
}
