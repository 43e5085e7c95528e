// Package flow edits collections that are written between brackets, with commas:
// all of JSON, TOML's arrays and inline tables, and YAML's flow style.
package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends/internal/align"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// Node is a value and its place in the source.
type Node struct {
	Start, End int
	Value      value.Value
	Items      []Item // of a map or list
	ReadOnly   string // if set, why the value cannot be changed, such as "an alias"
}

// Item is a field or an element.
type Item struct {
	From int        // where the key starts, or else the value
	Key  value.Path // nil in a list
	Node
}

// EachEntry visits the fields at a depth below node, whose own key is given, with the places of their values.
func EachEntry(node Node, key value.Path, depth int, visit func(value.Path, ...tree.Span)) {
	for _, item := range node.Items {
		switch path := slices.Concat(key, item.Key); {
		case item.Key == nil || len(path) > depth:
		case len(path) == depth:
			visit(path, tree.Span{Start: item.Start, End: item.End})
		default:
			EachEntry(item.Node, path, depth, visit)
		}
	}
}

// Syntax is how a format spells things, in the style of one file.
type Syntax struct {
	// Scalar spells a null, boolean, number or string. It returns "" for one that the format lacks.
	Scalar func(value.Value) string
	// Key spells a key and its separator, such as `"name": `.
	Key func(value.Path) string
	// Comment returns the length of the comment that s starts with, without its line ending, or 0.
	Comment func(s string) int

	EOL    string
	Unit   string // one level of indentation
	Gap    string // after a comma, on one line
	Pad    string // inside the braces of a map on one line
	Expand bool   // whether a new collection gets a line for each item, where its parent has
	// ShortLists keeps a new list of scalars on one line where it fits, as formatters do.
	ShortLists bool
}

// Context is where a value stands in its document, which decides how it is laid out.
type Context struct {
	Path   value.Path
	Indent string // of its line
	Lines  bool   // whether its parent has a line for each item
}

// Under returns the context of a field or element.
func (c Context) Under(key ...string) Context {
	c.Path = slices.Concat(c.Path, key)
	return c
}

// Editor rewrites the values of one source. It keeps the first refusal in Err.
type Editor struct {
	Syntax
	Src string
	Err error

	indented int // bytes of indentation in the new text
}

// CanIndent counts the indentation of a new line, and reports whether the text is still within the size limit.
// A file with a wide indent would otherwise multiply a few entries until memory runs out.
func (e *Editor) CanIndent(width int) bool {
	e.indented += width
	if e.Err == nil {
		e.Err = splice.CheckSize(e.indented)
	}
	return e.Err == nil
}

// Refuse records that the value at an offset cannot be changed, since it is what.
func (e *Editor) Refuse(offset int, at Context, what string) {
	if e.Err == nil {
		e.Err = tree.Refusal(tree.At(e.Src, offset), fmt.Sprintf("cannot edit %s: it is %s", tree.Name(at.Path), what))
	}
}

// Document returns the whole source with its top-level map changed. A nil want takes the braces too.
func (e *Editor) Document(top Node, want value.Map, at Context) string {
	if want != nil {
		return e.editSpan(top, tree.Span{End: len(e.Src)}, want, at)
	}
	edited, after := e.Edit(top, want, at), e.Src[top.End:]
	if e.Err == nil {
		if edited = edited[1 : len(edited)-1]; splice.Blank(edited) {
			edited = ""
			after, _ = splice.CutEOL(after)
		}
	}
	return e.Src[:top.Start] + edited + after
}

// Edit returns the text that replaces node.
func (e *Editor) Edit(node Node, want value.Value, at Context) string {
	return e.editSpan(node, tree.Span{Start: node.Start, End: node.End}, want, at)
}

// editSpan returns the text that replaces a span around node.
func (e *Editor) editSpan(node Node, span tree.Span, want value.Value, at Context) string {
	if value.Equal(node.Value, want) {
		return e.Src[span.Start:span.End]
	}
	if node.ReadOnly != "" {
		e.Refuse(node.Start, at, node.ReadOnly)
		return ""
	}
	switch want := want.(type) {
	case value.Map:
		if _, ok := node.Value.(value.Map); ok {
			keys := make([]value.Path, len(node.Items))
			for i, item := range node.Items {
				keys[i] = item.Key
			}
			return e.rebuild(node, span, align.Fields(keys, want), at)
		}
	case value.List:
		if have, ok := node.Value.(value.List); ok {
			return e.rebuild(node, span, align.Elements(have, want), at)
		}
	}
	return e.Src[span.Start:node.Start] + e.Write(want, at) + e.Src[node.End:span.End]
}

// Write spells a new value, just as adding its items to an empty one would.
func (e *Editor) Write(v value.Value, at Context) string {
	if at.Lines && !e.CanIndent(len(at.Indent)) {
		return ""
	}
	var items []string
	inner := Context{at.Path, at.Indent + e.Unit, at.Lines && e.Expand}
	switch v := v.(type) {
	case value.Map:
		for _, field := range v {
			items = append(items, e.writeEntry(align.Entry{Key: value.Path{field.Key}, Value: field.Value}, inner))
		}
		return "{" + e.join(items, e.Pad, at) + "}"
	case value.List:
		for _, element := range v {
			items = append(items, e.Write(element, inner))
		}
		if e.ShortLists && IsFlat(v) && fitsLine(items, at) {
			at.Lines = false
		}
		return "[" + e.join(items, "", at) + "]"
	case value.Null, value.Bool, value.Number, value.String:
		if spelled := e.Scalar(v); spelled != "" {
			return spelled
		}
	}
	if e.Err == nil {
		e.Err = diag.Problem{
			Message: fmt.Sprintf("cannot write %s at %s in this format", value.Describe(v), tree.Name(at.Path)),
			Mend:    "give it another value, or leave it out",
		}
	}
	return ""
}

// IsFlat reports whether a list has elements, and all are scalars.
func IsFlat(list value.List) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(element value.Value) bool {
		_, isMap := element.(value.Map)
		_, isList := element.(value.List)
		return isMap || isList
	})
}

// fitsLine reports whether a list fits in the 80 columns that formatters allow by default, with its key and a comma.
func fitsLine(items []string, at Context) bool {
	const columns = 80
	return len(at.Path) > 0 && len(at.Indent+`"`+at.Path[len(at.Path)-1]+`": [`+strings.Join(items, ", ")+"],") <= columns
}

func (e *Editor) writeEntry(entry align.Entry, parent Context) string {
	if entry.Key == nil {
		return e.Write(entry.Value, parent)
	}
	return e.Key(entry.Key) + e.Write(entry.Value, parent.Under(entry.Key...))
}

func (e *Editor) join(items []string, pad string, at Context) string {
	switch {
	case len(items) == 0:
		return ""
	case at.Lines && e.Expand:
		next := e.EOL + at.Indent + e.Unit
		return next + strings.Join(items, ","+next) + e.EOL + at.Indent
	}
	return pad + strings.Join(items, ","+e.Gap) + pad
}
