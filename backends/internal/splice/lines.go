package splice

import "strings"

// EOL returns the ending of the first line of src, or LF.
func EOL(src string) string {
	if i := strings.IndexByte(src, '\n'); i > 0 && src[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Terminate gives src a final line ending, so that an editor meets only whole lines.
// If it lacked one, restore takes the last one off the edited text.
func Terminate(src string) (whole string, restore func(string) string) {
	if src == "" || strings.HasSuffix(src, "\n") {
		return src, func(edited string) string { return edited }
	}
	if strings.HasSuffix(src, "\r") {
		return src + "\r\n", TrimEOL // a bare LF would join the CR in one ending
	}
	return src + EOL(src), TrimEOL
}

// TrimEOL takes one line ending off the end of s.
func TrimEOL(s string) string {
	if line, ok := strings.CutSuffix(s, "\n"); ok {
		return strings.TrimSuffix(line, "\r")
	}
	return s
}

// CutEOL takes one line ending off the start of s.
func CutEOL(s string) (rest string, found bool) {
	if rest, found = strings.CutPrefix(s, "\r\n"); found {
		return rest, true
	}
	return strings.CutPrefix(s, "\n")
}

// LineStart returns the offset of the line that holds offset at.
func LineStart(src string, at int) int { return strings.LastIndexByte(src[:at], '\n') + 1 }

// LineEnd returns the offset just past the line that holds offset at.
func LineEnd(src string, at int) int {
	if i := strings.IndexByte(src[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(src)
}

// LineBefore returns the line that ends at offset at, with its ending.
func LineBefore(src string, at int) string { return src[LineStart(src, max(at-1, 0)):at] }

// EmptyLineBefore returns the start of the empty line that ends at offset at, or else at.
func EmptyLineBefore(src string, at int) int {
	if line := LineBefore(src, at); TrimEOL(line) == "" {
		return at - len(line)
	}
	return at
}

// TrimIndent takes the spaces and tabs off the start of s.
func TrimIndent(s string) string { return strings.TrimLeft(s, " \t") }

// Indent returns the spaces and tabs at the start of s.
func Indent(s string) string { return s[:len(s)-len(TrimIndent(s))] }

// Blank reports whether s holds only spaces, tabs and line endings.
func Blank(s string) bool {
	for found := true; found; {
		s, found = CutEOL(TrimIndent(s))
	}
	return s == ""
}

// HashComment reports whether line holds only a comment that starts with #.
func HashComment(line string) bool { return strings.HasPrefix(TrimIndent(line), "#") }
