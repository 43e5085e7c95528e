package adapters

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Checks is how a host treats files that dotpack did not write, and where it records trust.
// Rendering needs none of it, and the zero value is a host that forgives everything.
type Checks struct {
	Reading   map[schema.Kind]Reading
	Approvals []Approval
}

// Reading is how a host reads the files, or the entries, of one kind.
type Reading struct {
	Deep     bool     // it looks in subfolders, also where its format does not nest names
	Dotted   bool     // it looks in folders whose name starts with a dot
	NoLinks  bool     // it cannot use a file that is a link
	Suffixes []string // further endings that it reads
	Reserved []string // the subfolders of the user's own that the host fills and rewrites by itself
	Once     bool     // equal copies act once
	Merges   bool     // entries with one name merge key by key

	// What it refuses a file or an entry for.
	Needs      []string // keys that must be there
	Only       []string // if set, the keys that it accepts beside those of its format
	Fields     []Field  // keys whose value must fit; a pattern holds for each item of a list
	NeedsFixed bool     // a server must have the keys that mark its transport
	Fatal      bool     // it then does not start at all

	Ignores []string // other hosts' keys that have no effect
}

// Approval is the place in a host's own files that shows a user's consent. dotpack only reads it.
type Approval struct {
	Kinds []schema.Kind
	User  bool // the user's own resources need it too
	// Place may name {dir}, the project's folder; the {name} and {file} of a resource;
	// and a hook's {event} in snake case, with its {group} and {index}.
	Place Place
	// Values are those that mean consent, where {sha256} is the hash of the file. With none, any does.
	Values    []string
	Inherited bool   // a record for a folder above the project counts
	Variable  string // an environment variable that stands for consent
	Step      string
}

// Rejection says why the host refuses the whole of a JSON file that parses, and how to fix that.
// Both are empty if it takes the file.
func (h *Host) Rejection(name string, data []byte) (cause, fix string) {
	content, err := text.Decode(data)
	switch {
	case err != nil || !strings.HasSuffix(name, ".json"):
	case strings.TrimSpace(content) == "" || json.Valid([]byte(content)):
	case !h.TrailingCommas && hasTrailingComma(content):
		return "has a trailing comma", "remove the comma"
	case !h.Comments && !h.TrailingCommas:
		return "has a comment", "make it plain JSON"
	}
	return "", ""
}

// Fits reports whether the host takes v, in its own spelling, for the field.
func (f Field) Fits(v value.Value) bool {
	if list, isList := v.(value.List); isList && f.Type == List {
		isUnfit := func(item value.Value) bool { return !Field{Pattern: f.Pattern}.Fits(item) }
		return f.Pattern == "" || !slices.ContainsFunc(list, isUnfit)
	}
	word, isText := v.(value.String)
	if !isText {
		_, fits := f.translate(v)
		return fits
	}
	_, isNative := f.Values.Canonical(string(word))
	switch {
	case f.Type != Text:
		return false
	case isNative:
		return true
	case f.Pattern != "":
		return pattern(f.Pattern).MatchString(string(word))
	}
	return f.Values == nil
}
