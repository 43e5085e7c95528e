package block

import (
	"fmt"
	"strings"

	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/value"
)

// scanner finds the block of a file, line by line.
type scanner struct {
	Format
	file
	fence  markdown.Fence
	inside bool
	opened int // the line number of the begin marker
}

func (s *scanner) run() error {
	offset, number := 0, 0
	for line := range strings.Lines(s.src) {
		number++
		if err := s.read(line, offset, number); err != nil {
			return err
		}
		offset += len(line)
	}
	openedAt, isOpen := s.fence.Open()
	switch {
	case s.inside:
		return s.unpaired(s.opened, fmt.Sprintf("%s has no %s after it", s.begin, s.Format.end))
	case !s.found && isOpen:
		s.start = openedAt
	case !s.found:
		s.start = len(s.src)
	}
	return nil
}

func (s *scanner) read(line string, offset, number int) error {
	if !s.markdown || s.inside {
		s.fence.Skip(line)
	} else if s.fence.Quotes(line) {
		return nil
	}
	switch marker := trimEnd(line); {
	case marker == s.begin && s.found:
		return s.unpaired(number, fmt.Sprintf("%s is repeated: the first is on line %d", s.begin, s.opened))
	case marker == s.begin:
		s.found, s.inside, s.start, s.opened = true, true, offset, number
		most := strings.Count(s.src[offset:], "\n")
		s.lines, s.offsets = make(value.List, 0, most), make([]int, 0, most)
	case marker == s.Format.end && !s.inside:
		return s.unpaired(number, fmt.Sprintf("%s has no %s before it", s.Format.end, s.begin))
	case marker == s.Format.end:
		s.inside, s.file.end = false, offset+len(line)
	case s.inside && (s.markdown || !splice.Blank(line)):
		if line = splice.TrimEOL(line); s.isEscapable(line) {
			line = line[1:]
		}
		s.lines, s.offsets = append(s.lines, value.String(line)), append(s.offsets, offset)
	}
	return nil
}

func (s *scanner) unpaired(line int, cause string) error {
	return diag.Problem{
		Position: diag.Position{Line: line},
		Message:  cause,
		Mend:     "keep one begin marker and one end marker, each on its own line, or delete the whole block",
	}
}
