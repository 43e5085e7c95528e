package yaml

import (
	"strings"

	goyaml "gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/backends/internal/splice"
)

// scalar moves past a scalar, and reports whether its value holds its last line break.
func (l *locator) scalar(parsed *goyaml.Node) (open bool) {
	l.at = l.next()
	switch {
	case parsed.Style&goyaml.DoubleQuotedStyle != 0:
		l.quoted(`"`, `\`)
	case parsed.Style&goyaml.SingleQuotedStyle != 0:
		l.quoted(`'`, `''`)
	case parsed.Style&(goyaml.LiteralStyle|goyaml.FoldedStyle) != 0:
		return l.blockScalar(parsed.Value)
	default:
		l.words(parsed.Value)
	}
	return false
}

func (l *locator) quoted(quote, escape string) {
	l.require(l.take(quote))
	for ; l.at < len(l.src); l.at++ {
		if strings.HasPrefix(l.src[l.at:], escape) {
			l.at = min(l.at+1, len(l.src)-1)
		} else if l.src[l.at] == quote[0] {
			l.at++
			return
		}
	}
}

// words moves past the words of text, which folding and indentation leave as they are.
func (l *locator) words(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(spaces, r) }) {
		rest, found := strings.CutPrefix(strings.TrimLeft(l.src[l.at:], spaces), word)
		l.require(found)
		if !found {
			return
		}
		l.at = len(l.src) - len(rest)
	}
}

func (l *locator) blockScalar(text string) (open bool) {
	header := l.src[l.at:splice.LineEnd(l.src, l.at)]
	indicators := header[:len(header)-len(strings.TrimLeft(header, "|>+-0123456789"))]
	l.at += len(splice.TrimEOL(header))
	l.words(text)
	// The blank lines that the value holds are part of it.
	content := strings.TrimRight(text, spaces)
	lines := strings.Count(strings.TrimSuffix(text[len(content):], "\n"), "\n")
	if content == "" && text != "" {
		lines++
	}
	end := splice.LineEnd(l.src, l.at)
	for range lines {
		end = splice.LineEnd(l.src, end)
	}
	l.at = max(l.at, len(splice.TrimEOL(l.src[:end])))
	return !strings.Contains(indicators, "-")
}
