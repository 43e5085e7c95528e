// Package formatter knows how a code formatter, such as prettier, respells what dotpack generates.
// None of these respellings can add, drop or move a word. It does no I/O.
package formatter

import (
	"encoding/json"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/text"
)

// IgnoreLine keeps prettier from the statement below it.
const IgnoreLine = "// prettier-ignore\n"

var (
	listMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^( *)(?:[-*+]|(\d+)[.)]) +`)
	})
	// A code span and an underscore within a word match only so that they are passed over.
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`+[^`]*`+|[\\pL\\pN]_+[\\pL\\pN]|\\\\[*_\\[\\]]|_| {2,}")
	})
	singleQuoted = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^( *(?:- )*(?:[\w.-]+: )?)'((?:[^'\n]|'')*)'$`)
	})
)

// ListItem gives a Markdown list item one spelling of its marker, emphasis and escapes. Other lines stay as they are.
// A formatted source is not enough there: lists of several sources join and are numbered anew,
// and dotpack builds some items itself.
func ListItem(line string) string {
	marker := listMarker().FindStringSubmatch(line)
	if marker == nil {
		return line
	}
	sign := "- "
	if marker[2] != "" {
		sign = "1. "
	}
	rest := line[len(marker[0]):]
	if !strings.ContainsAny(rest, `\_`) && !strings.Contains(rest, "  ") {
		return marker[1] + sign + rest
	}
	return marker[1] + sign + markup().ReplaceAllStringFunc(rest, func(found string) string {
		switch {
		case found == "_" || found == `\_`:
			return "*"
		case found[0] == '\\':
			return found[1:]
		case found[0] == ' ':
			return " "
		}
		return found
	})
}

// SameLists reports whether two Markdown texts differ at most in the spelling of list items, outside code fences.
func SameLists(a, b string) bool {
	x, y := strings.Split(a, "\n"), strings.Split(b, "\n")
	if len(x) != len(y) {
		return false
	}
	var fence markdown.Fence
	for i := range x {
		if isCode := fence.Quotes(x[i]); x[i] != y[i] && (isCode || ListItem(x[i]) != ListItem(y[i])) {
			return false
		}
	}
	return true
}

// Respells reports whether [Unformatted] knows the kind of a file.
func Respells(name string) bool { return path.Ext(name) == ".md" || path.Ext(name) == ".json" }

// Unformatted returns what a generated file may have been before it was formatted, with LF line endings.
// The ledger holds only a hash, to compare each with.
func Unformatted(name string, data []byte) []string {
	content := text.LF(string(data))
	if path.Ext(name) == ".json" {
		return unformattedJSON(content)
	}
	if !strings.HasPrefix(content, "---\n") {
		return nil
	}
	fields, body, closed := strings.Cut(content, "\n---\n")
	if !closed {
		return nil
	}
	requoted := singleQuoted().ReplaceAllStringFunc(fields, func(line string) string {
		parts := singleQuoted().FindStringSubmatch(line)
		return parts[1] + strconv.Quote(strings.ReplaceAll(parts[2], "''", "'"))
	})
	var earlier []string
	for _, head := range []string{fields, requoted} {
		earlier = append(earlier, head+"\n---\n"+body, head+"\n---\n"+strings.TrimPrefix(body, "\n"))
	}
	return earlier
}

func unformattedJSON(content string) []string {
	format, _ := backends.For(".json")
	document, err := format.Decode([]byte(content))
	if err != nil || !json.Valid([]byte(content)) { // a comment is someone's edit
		return nil
	}
	written, err := format.Patch(nil, document)
	if err != nil {
		return nil
	}
	return []string{string(written)}
}
