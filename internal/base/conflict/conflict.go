// Package conflict reads the markers that a git merge leaves in a file.
package conflict

import (
	"bytes"

	"github.com/dotpack/dotpack/internal/base/markdown"
)

// Sides are the two versions of a conflicted file.
type Sides struct {
	Ours, Theirs []byte
	Line         int // of the first marker
	// AtEnd says that a conflict ends the file. Git has then given each side a final newline, whether it had one or not.
	AtEnd bool
}

type region int

const (
	common region = iota
	ours
	base
	theirs
)

// Split returns both versions of data, if it has a whole conflict. A diff3 base is dropped.
func Split(data []byte) (Sides, bool) {
	if !bytes.Contains(data, []byte("<<<<<<<")) {
		return Sides{}, false
	}
	var sides Sides
	current, number := common, 0
	for line := range bytes.Lines(data) {
		number++
		next, isMarker := current.after(line)
		sides.AtEnd = isMarker
		if isMarker {
			current = next
			if sides.Line == 0 {
				sides.Line = number
			}
			continue
		}
		if current == common || current == ours {
			sides.Ours = append(sides.Ours, line...)
		}
		if current == common || current == theirs {
			sides.Theirs = append(sides.Theirs, line...)
		}
	}
	return sides, sides.Line > 0 && current == common
}

// InMarkdown returns the line of a conflict that starts outside code fences, or 0.
// Inside a fence, markers are taken for an example.
func InMarkdown(data []byte) int {
	if _, conflicted := Split(data); !conflicted {
		return 0
	}
	var fence markdown.Fence
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !fence.Quotes(string(line)) && isMarker(line, '<') {
			return number
		}
	}
	return 0
}

func (r region) after(line []byte) (region, bool) {
	switch {
	case r == common && isMarker(line, '<'):
		return ours, true
	case r == ours && isMarker(line, '|'):
		return base, true
	case (r == ours || r == base) && isMarker(line, '='):
		return theirs, true
	case r == theirs && isMarker(line, '>'):
		return common, true
	}
	return r, false
}

func isMarker(line []byte, sign byte) bool {
	rest, ok := bytes.CutPrefix(line, bytes.Repeat([]byte{sign}, 7))
	return ok && (len(bytes.TrimSpace(rest)) == 0 || sign != '=' && rest[0] == ' ')
}
