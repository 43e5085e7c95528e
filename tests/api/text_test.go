package api_test

import (
	"go/ast"
	"go/constant"
	"go/token"
	"strings"
	"testing"
)

// mayNameTheMark are the package that turns bytes into text, and the audit's table of invisible characters.
var mayNameTheMark = []string{"internal/base/text", "internal/source/audit/hidden.go"}

// spelled returns the text of a literal: a string, a character, a code point, or a list of bytes.
func spelled(node ast.Node) string {
	switch n := node.(type) {
	case *ast.BasicLit:
		literal := constant.MakeFromLiteral(n.Value, n.Kind, 0)
		if n.Kind == token.STRING {
			return constant.StringVal(literal)
		}
		code, _ := constant.Int64Val(constant.ToInt(literal))
		if code < 0x100 {
			return string([]byte{byte(code)})
		}
		return string(rune(code))
	case *ast.CompositeLit:
		var joined strings.Builder
		for _, element := range n.Elts {
			if literal, ok := element.(*ast.BasicLit); ok && literal.Kind != token.STRING {
				joined.WriteString(spelled(literal))
			}
		}
		return joined.String()
	}
	return ""
}

// byteOrderMarks returns where a file spells the mark of UTF-8 or UTF-16, in a regular expression too.
func byteOrderMarks(s source) []string {
	var found []string
	for node := range ast.Preorder(s.File) {
		content := spelled(node)
		isMark := qualified(node) == "text.BOM" || strings.Contains(strings.ToLower(content), "feff")
		for _, mark := range []string{"\ufeff", "\xff\xfe", "\xfe\xff"} {
			isMark = isMark || strings.Contains(content, mark)
		}
		if isMark {
			found = append(found, s.at(node))
		}
	}
	return found
}

func TestOnlyPackageTextSpellsAByteOrderMark(t *testing.T) {
	for _, s := range sources(t) {
		if isIn(s.name, mayNameTheMark...) || isIn(s.name, developmentTools...) {
			continue
		}
		for _, place := range byteOrderMarks(s) {
			t.Errorf("%s spells a byte order mark; read with text.Decode, or edit with text.CutBOM", place)
		}
	}
}

func TestTheSearchFindsAByteOrderMark(t *testing.T) {
	for code, want := range map[string]int{
		`text.BOM`:                 1,
		`"\xef\xbb\xbf"`:           1,
		`'\uFEFF'`:                 1,
		`0xfeff`:                   1,
		`"\xff\xfe"`:               1,
		"`^\\x{FEFF}`":             1,
		`[]byte{0xef, 0xbb, 0xbf}`: 1,
		`[]byte{254, 255}`:         1,
		`[]rune{0xfe0f, 0xfffe}`:   0,
		`text.CutBOM("é")`:         0,
		`1.5`:                      0,
	} {
		if found := byteOrderMarks(parse(t, "x.go", "package x; var _ = "+code)); len(found) != want {
			t.Errorf("%s: found %q, want %d", code, found, want)
		}
	}
}
