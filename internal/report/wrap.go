package report

import (
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
)

// This file breaks lines for a terminal. It drops nothing but spaces at a break, and indents each further line,
// so that none can pass for a line of its own. Lines may hold colours. With 0 columns, they stay as they are.

const (
	// MinWidth is the narrowest terminal that output is laid out for.
	MinWidth = 20
	// leastText is the fewest columns that text gets beside a label.
	leastText = 24
	// continued starts a further line of a command or a diff.
	continued = "↪"
	tabStop   = 8
)

// firstCell returns the bytes and the columns of the character, or the code for a colour, that starts s.
func firstCell(s string) (size, columns int) {
	if size = colorLength(s); size > 0 {
		return size, 0
	}
	return text.FirstGlyph(s)
}

// cells returns the columns that a line fills.
func cells(line string) (columns int) {
	for line != "" {
		size, n := firstCell(line)
		line, columns = line[size:], columns+n
	}
	return columns
}

// fitting returns how many bytes of a line fit in some columns.
func fitting(line string, columns int) (end int) {
	for end < len(line) {
		size, n := firstCell(line[end:])
		if columns -= n; columns < 0 {
			break
		}
		end += size
	}
	return end
}

func fits(line string, columns int) bool { return columns == 0 || fitting(line, columns) == len(line) }

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// indentOf returns the bytes and the columns before a line's first word.
func indentOf(line string) (size, columns int) {
	for {
		if strings.HasPrefix(line[size:], " ") {
			size, columns = size+1, columns+1
		} else if n := colorLength(line[size:]); n > 0 {
			size += n
		} else {
			return size, columns
		}
	}
}

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	parts := strings.Split(line, "\t")
	for i, part := range parts[:len(parts)-1] {
		parts[i] += spaces(tabStop - cells(part)%tabStop)
	}
	return strings.Join(parts, "")
}

// breakAt returns where to break a line that is wider than room. The next line has nextRoom.
// A word, or a command in backquotes, moves there whole if it fits.
func breakAt(line string, room, nextRoom int) int {
	start, _ := indentOf(line)
	end := fitting(line, room)
	if end == 0 {
		end, _ = firstCell(line)
	}
	if start >= end || end == len(line) {
		return end
	}
	endsWithinNext := func(from int, closer string) bool {
		next := line[from : from+fitting(line[from:], nextRoom+1)]
		return strings.Contains(next, closer) || fits(line[from:], nextRoom)
	}
	if quote := strings.LastIndex(line[:end], " `"); quote > start && !strings.Contains(line[quote+2:end], "`") &&
		endsWithinNext(quote+1, "` ") {
		return quote
	}
	if space := strings.LastIndex(line[:end+1], " "); space == end || space > start && endsWithinNext(space+1, " ") {
		return space
	}
	for _, marks := range []string{" /,", "-_"} {
		if mark := strings.LastIndexAny(line[:end], marks); mark > (start+end)/2 {
			return len(strings.TrimSuffix(line[:mark+1], " "))
		}
	}
	return end
}

// wrap breaks a line, and indents its further lines by hang.
func wrap(line string, columns, hang int) string {
	return breakLine(line, columns, spaces(min(hang, columns-MinWidth/2)), false)
}

// wrapExactly is [wrap] for text in which a space counts, as in a command: each further line starts with a mark,
// and all that follows the mark is the text's own.
func wrapExactly(line string, columns, hang int) string {
	return breakLine(line, columns, spaces(min(hang, columns-MinWidth/2))+continued, true)
}

func breakLine(line string, columns int, lead string, keepsSpaces bool) string {
	if columns == 0 {
		return line
	}
	var out strings.Builder
	line = expandTabs(line)
	for room, nextRoom := columns, columns-cells(lead); !fits(line, room); room = nextRoom {
		at := breakAt(line, room, nextRoom)
		head, rest := line[:at], line[at:]
		if !keepsSpaces {
			head, rest = strings.TrimRight(head, " "), strings.TrimLeft(rest, " ")
		}
		if size, _ := indentOf(rest); size == len(rest) && !keepsSpaces {
			return out.String() + head + strings.ReplaceAll(rest, " ", "")
		}
		out.WriteString(head + "\n" + lead)
		line = rest
	}
	return out.String() + line
}

// eachLine changes the lines of a text, but not their ends.
func eachLine(s string, change func(line string) string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		body := strings.TrimRight(line, "\r\n")
		out.WriteString(change(body) + line[len(body):])
	}
	return out.String()
}

// wrapLines breaks each line that is still too wide.
func wrapLines(s string, columns int) string {
	return eachLine(s, func(line string) string {
		_, indent := indentOf(line)
		return wrap(line, columns, indent+2)
	})
}

// beside returns a label with a text that stays in its own column, or goes below if that is too narrow.
func (p *Printer) beside(label, content string) string { return p.hanging(label, content, 0) }

// hanging is [Printer.beside] with the further lines indented by hang, for one item of a list.
func (p *Printer) hanging(label, content string, hang int) string {
	column := cells(label)
	if fits(label+content, p.WidthOut) || p.WidthOut-column >= leastText {
		return wrap(label+content, p.WidthOut, column+hang)
	}
	_, indent := indentOf(label)
	return strings.TrimRight(label, " ") + "\n" + wrap(spaces(indent+4)+content, p.WidthOut, indent+4+hang)
}
