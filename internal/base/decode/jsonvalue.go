package decode

import (
	"iter"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// jsonIndex is a text with the ends of its objects and arrays, in the order that they open. It is all that a walk
// needs, and far smaller than a tree.
type jsonIndex struct {
	src        string
	containers []jsonContainer
}

// jsonContainer has the offset after a closing bracket, and the number of the next container that opens after it.
type jsonContainer struct{ end, next int }

// indexJSON takes any text. It also returns the offset at which nesting passes the limit, or -1.
func indexJSON(src string) (index *jsonIndex, tooDeepAt int) {
	index = &jsonIndex{src, make([]jsonContainer, 0, strings.Count(src, "{")+strings.Count(src, "["))}
	open := make([]int, 0, 16)
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			i = stringEnd(src, i) - 1
		case '/':
			length := JSONComment(src[i:])
			if length == 0 {
				return index, -1 // the parser stops here
			}
			i += length - 1
		case '{', '[':
			if open = append(open, len(index.containers)); len(open) > limit.Depth {
				return index, i
			}
			index.containers = append(index.containers, jsonContainer{})
		case '}', ']':
			if len(open) == 0 {
				return index, -1 // and here
			}
			index.containers[open[len(open)-1]] = jsonContainer{end: i + 1, next: len(index.containers)}
			open = open[:len(open)-1]
		}
	}
	return index, -1
}

// stringEnd returns the offset after the string that opens at start.
func stringEnd(src string, start int) int {
	i := start + 1
	for ; i < len(src) && src[i] != '"'; i++ {
		if src[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// valueAt returns the first value from an offset on, in a valid text. Before a closing bracket, that is empty.
// The number is that of the first container to open from there.
func (x *jsonIndex) valueAt(at, number int) JSONValue {
	for {
		switch x.src[at] {
		case ' ', '\t', '\r', '\n', ',', ':':
			at++
		case '/':
			at += JSONComment(x.src[at:])
		case '{', '[':
			return JSONValue{x, at, x.containers[number].end, number}
		case '"':
			return JSONValue{x, at, stringEnd(x.src, at), number}
		default:
			if length := strings.IndexAny(x.src[at:], ",}] \t\r\n/"); length >= 0 {
				return JSONValue{x, at, at + length, number}
			}
			return JSONValue{x, at, len(x.src), number}
		}
	}
}

// JSONValue is a value as it is written, for an editor: it has offsets, and a key that appears twice is there twice.
type JSONValue struct {
	index      *jsonIndex
	start, end int
	number     int // of the first container that opens at or after start
}

// Span returns the offsets of the value in its text.
func (v JSONValue) Span() (start, end int) { return v.start, v.end }

// Source returns the value's own part of the text.
func (v JSONValue) Source() string { return v.index.src[v.start:v.end] }

// IsObject reports whether v is an object.
func (v JSONValue) IsObject() bool { return v.index.src[v.start] == '{' }

// IsArray reports whether v is an array.
func (v JSONValue) IsArray() bool { return v.index.src[v.start] == '[' }

// Detached returns v in a copy of its own part of the text. What that decodes to does not keep the rest in memory.
func (v JSONValue) Detached() JSONValue {
	index, _ := indexJSON(strings.Clone(v.Source()))
	return index.valueAt(0, 0)
}

func (v JSONValue) first() JSONValue { return v.index.valueAt(v.start+1, v.number+1) }

// following returns the next key or value in the same container.
func (v JSONValue) following() JSONValue {
	if v.IsObject() || v.IsArray() {
		return v.index.valueAt(v.end, v.index.containers[v.number].next)
	}
	return v.index.valueAt(v.end, v.number)
}

func (v JSONValue) exists() bool { return v.start < v.end }

// Members yields the keys and values of an object.
func (v JSONValue) Members() iter.Seq2[JSONValue, JSONValue] {
	return func(yield func(JSONValue, JSONValue) bool) {
		if !v.IsObject() {
			return
		}
		for key := v.first(); key.exists(); {
			member := key.following()
			if !yield(key, member) {
				return
			}
			key = member.following()
		}
	}
}

// Elements yields the elements of an array.
func (v JSONValue) Elements() iter.Seq2[int, JSONValue] {
	return func(yield func(int, JSONValue) bool) {
		if !v.IsArray() {
			return
		}
		for i, element := 0, v.first(); element.exists() && yield(i, element); i++ {
			element = element.following()
		}
	}
}

// Len returns the count of an object's members or an array's elements.
func (v JSONValue) Len() int {
	count := 0
	for range v.Members() {
		count++
	}
	for range v.Elements() {
		count++
	}
	return count
}

// Text returns the content of v, which must be a string, as a key is.
func (v JSONValue) Text() string {
	if inner := v.index.src[v.start+1 : v.end-1]; !strings.Contains(inner, `\`) {
		return inner
	}
	return hujson.Literal(v.Source()).String()
}

// Value decodes v. It passes the fields of each object through merge, which decides on keys that appear twice.
func (v JSONValue) Value(merge func(value.Map) value.Map) value.Value {
	switch first := v.index.src[v.start]; first {
	case '{':
		fields := make(value.Map, 0, v.Len())
		for key, member := range v.Members() {
			fields = append(fields, value.Field{Key: key.Text(), Value: member.Value(merge)})
		}
		return merge(fields)
	case '[':
		list := make(value.List, v.Len())
		for i, element := range v.Elements() {
			list[i] = element.Value(merge)
		}
		return list
	case '"':
		return value.String(v.Text())
	case 't', 'f':
		return value.Bool(first == 't')
	case 'n':
		return value.Null{}
	}
	return value.Number(v.Source())
}
