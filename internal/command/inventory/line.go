package inventory

import (
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// Lines finds where in its file a drift is.
type Lines struct {
	w     *workspace.Workspace
	wants map[[2]string]*state.Want // by resource and path
	files map[string]string
}

// NewLines returns the finder for the desired claims of one plan.
func NewLines(w *workspace.Workspace, wants []state.Want) Lines {
	l := Lines{w, map[[2]string]*state.Want{}, map[string]string{}}
	for i := range wants {
		want := &wants[i]
		l.wants[[2]string{string(want.Resource), want.Path}] = want
	}
	return l
}

// Of returns the line of a subject's key, of its section, or of a whole file's first difference; else zero.
// section is the text that stands in a section's place, if that is known.
func (l Lines) Of(subject plan.Subject, section string) int {
	content, want := l.content(subject.Path), l.wants[[2]string{string(subject.Resource), subject.Path}]
	offset := -1
	switch {
	case content == "":
	case want != nil && want.Form == state.FormFile:
		wanted := want.File.Data
		if wanted == nil && want.File.Source != "" {
			wanted, _ = l.w.ReadFile(want.File.Source) // without it, the first line serves
		}
		offset = commonPrefix(content, text.LF(string(wanted)))
	case section != "" && strings.Contains(content, section):
		offset = strings.Index(content, section)
		if want != nil {
			offset += commonPrefix(section, want.Text)
		}
	case want != nil && want.Form == state.FormSection || len(subject.Key) == 0:
		offset = strings.Index(content, "<!-- dotpack:begin -->")
	default:
		offset = keyOffset(content, subject.Key)
	}
	if offset < 0 {
		return 0
	}
	return strings.Count(content[:min(offset, len(content)-1)], "\n") + 1
}

func (l Lines) content(path string) string {
	if _, known := l.files[path]; !known {
		data, _ := l.w.ReadFile(l.w.Root.Abs(path)) // a file that cannot be read has no lines
		l.files[path] = ""
		if !digest.IsBinary(data) {
			l.files[path] = text.LF(string(data))
		}
	}
	return l.files[path]
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// keySpellings has what stands before and after a key.
var keySpellings = [][2]string{
	{`"`, `":`}, {`"`, `" :`}, // JSON
	{".", "]"}, {`."`, `"]`}, {"[", "."}, {"[", "]"}, // a header of TOML
	{" ", ":"}, {"\n", ":"}, // YAML
	{"\n", " ="}, // TOML
}

// keyOffset finds each segment after the one before it, spelt as a key of JSON, TOML or YAML.
// It stops at the deepest one that is there.
func keyOffset(content string, key []string) int {
	offset := -1
	for _, segment := range key {
		from := offset + 1
		found, end := -1, len(content)
		for _, around := range keySpellings {
			if i := strings.Index(content[from:end], around[0]+segment+around[1]); i >= 0 {
				found = from + i + len(around[0])
				end = min(len(content), found+len(segment)+len(`" :`)) // only an earlier one is of use now
			}
		}
		if found < 0 {
			break
		}
		offset = found
	}
	return offset
}
