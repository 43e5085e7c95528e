package resource

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// vocabulary is the keys of one kind's sources. Any other key is allowed, so only a near miss is a slip.
type vocabulary struct {
	keys []string
	// others are near one of keys, and mean something else to some host.
	others []string
	// mistaken has the words that people write for a key, and that are not near it, as [bareWord] gives them.
	mistaken map[string]string
}

// slipIn returns the warning for a field of fields that is one slip from a key which they lack, if it is one.
func (reader Reader) slipIn(k schema.Kind, fields value.Map, field value.Field) (diag.Problem, bool) {
	words := vocabularies[k]
	if slices.Contains(words.keys, field.Key) || slices.Contains(words.others, field.Key) {
		return diag.Problem{}, false
	}
	meant := words.mistaken[bareWord(field.Key)]
	if meant == "" {
		meant = Mistyped(field.Key, words.keys)
	}
	const shortest = 4 // a host with a shorter name is one slip from too many words
	if meant == "" && pick.Map(field.Value) != nil && len(field.Key) > shortest {
		meant = Mistyped(field.Key, reader.HostNames)
	}
	isSet := func(key string) bool { return fields.Get(key) != nil }
	if meant == "" || slices.ContainsFunc(kind.Spellings(meant), isSet) {
		return diag.Problem{}, false
	}
	return problem(0, DidYouMean(meant), "%q is not a field of the kind %s", field.Key, k), true
}

// slipsInJSON returns the slips among the keys of a server, a hook or a group of hooks.
func (reader Reader) slipsInJSON(k schema.Kind, entry decode.Node) []diag.Problem {
	var slips []diag.Problem
	for key, field := range entry.Fields() {
		if slip, found := reader.slipIn(k, pick.Map(entry.Value), value.Field{Key: key, Value: field.Value}); found {
			slip.Line = field.Line
			slips = append(slips, slip)
		}
	}
	return slips
}

// slipsInPage returns the slips in a page's frontmatter: keys that are mistyped, and lines that make no field.
func (reader Reader) slipsInPage(p *page, document frontmatter.Document) []diag.Problem {
	var slips []diag.Problem
	for _, field := range document.Fields {
		if slip, found := reader.slipIn(p.Kind, document.Fields, field); found {
			slip.Line = p.line(field.Key)
			slips = append(slips, slip)
		}
	}
	for _, line := range frontmatter.Unread(p.source, document, vocabularies[p.Kind].keys) {
		fix := DidYouMean(line.Key+": …") + " A field starts its line"
		slip := problem(line.Number, fix, "this line is read as more of %q, so %s is not set", line.PartOf, line.Key)
		if line.PartOf == "" {
			slip.Message = "this line is read as text and not as frontmatter, so " + line.Key + " is not set"
			slip.Mend = DidYouMean(line.Key+": …") + " Fields stand between two lines with only ---"
		}
		slips = append(slips, slip)
	}
	return slips
}

// DidYouMean words the fix of a slip.
func DidYouMean(meant string) string { return "did you mean " + strconv.Quote(meant) + "?" }

// Mistyped returns the known word that is one slip from word, or "" if none is or word is known. Case, hyphens and
// underscores aside, a slip is a letter more, less or wrong, or two that have changed places.
func Mistyped(word string, known []string) string {
	if slices.Contains(known, word) {
		return ""
	}
	bare := bareWord(word)
	for _, candidate := range known {
		if isOneSlipApart(bare, bareWord(candidate)) {
			return candidate
		}
	}
	return ""
}

func bareWord(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "-", ""), "_", ""))
}

func isOneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
