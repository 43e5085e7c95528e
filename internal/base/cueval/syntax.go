package cueval

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// userFile is the name under which CUE knows the user's file, so that no message holds its path.
const userFile = "input.cue"

// cueName is the name under which CUE knows one of a document's files.
func cueName(index int) string {
	if index == 0 {
		return userFile
	}
	return userFile + strconv.Itoa(index)
}

// fileIndex reverses cueName. It reports false for a file that is not the user's.
func fileIndex(name string) (int, bool) {
	suffix, isUsers := strings.CutPrefix(name, userFile)
	if !isUsers || suffix == "" {
		return 0, isUsers
	}
	index, err := strconv.Atoi(suffix)
	return index, err == nil
}

// syntax is a parsed document.
type syntax struct {
	file     *ast.File
	others   []*ast.File
	computes bool // it has more than literals: a reference, an operator or a comprehension
	hasAlias bool
	used     map[string]bool // the names that it refers to
}

func (s *syntax) files() []*ast.File { return append([]*ast.File{s.file}, s.others...) }

// parse returns nil after reporting why d is not CUE.
func (d *Document) parse() *syntax {
	s := &syntax{used: map[string]bool{}}
	s.file = d.parseFile(s, 0, d.text)
	for i, other := range d.others {
		s.others = append(s.others, d.parseFile(s, i+1, other.Text))
	}
	if slices.Contains(s.files(), nil) {
		return nil
	}
	return s
}

// parseFile notes in s what one file uses. It returns nil after reporting why that is not CUE.
func (d *Document) parseFile(s *syntax, index int, source string) *ast.File {
	file, err := parser.ParseFile(cueName(index), source)
	if err != nil {
		lines := strings.Split(source, "\n")
		for _, e := range cueerrors.Errors(err) {
			d.reportSyntax(e, lines)
		}
		return nil
	}
	depth, labels, tooDeep := 0, map[ast.Node]bool{}, token.NoPos
	ast.Walk(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.StructLit, *ast.ListLit:
			if depth++; depth > limit.Depth && !tooDeep.IsValid() {
				tooDeep = n.Pos()
			}
		case *ast.Field:
			labels[n.Label] = true
			s.hasAlias = s.hasAlias || n.Alias != nil
		case *ast.Package:
			return false
		case *ast.Alias:
			s.computes, s.hasAlias = true, true
		case *ast.Ident:
			if !labels[n] {
				s.used[n.Name], s.computes = true, true
			}
		case *ast.File, *ast.BasicLit, *ast.EmbedDecl, *ast.CommentGroup, *ast.Comment:
		default:
			s.computes = true
		}
		return true
	}, func(n ast.Node) {
		switch n.(type) {
		case *ast.StructLit, *ast.ListLit:
			depth--
		}
	})
	if tooDeep.IsValid() {
		d.reportDepth(posOf(tooDeep))
		return nil
	}
	return file
}

func (d *Document) reportDepth(at Pos) {
	d.Report(at, fmt.Sprintf("values are nested more than %d deep", limit.Depth), "nest them less deeply")
}

var (
	unquotedLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[\s{,])([\w*]+(?:[-./][\w*]*)+|\d\w*):(?:\s|$)`)
	})
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })
)

func (d *Document) reportSyntax(e cueerrors.Error, lines []string) {
	at, line := posOf(e.Position()), ""
	if at.Line >= 1 && at.Line <= len(lines) {
		line = lines[at.Line-1]
	}
	bare := quotedText().ReplaceAllStringFunc(line, func(s string) string { return strings.Repeat(`"`, len(s)) })
	message := messageOf(e)
	switch label := unquotedLabel().FindStringSubmatchIndex(bare); {
	case strings.Contains(message, "escape sequence"):
		d.Report(at, "a backslash in this string starts no known escape",
			`double the backslash, or write a raw string: #"\d+"#`)
	case strings.Contains(message, "not terminated"):
		d.Report(at, "this string is not closed",
			`close it on the same line; text of several lines goes between lines of """`)
	case strings.Contains(message, "nesting"):
		d.reportDepth(at)
	case at.Line > 1 && strings.HasPrefix(message, "expected label") &&
		(strings.HasPrefix(bare, "import ") || strings.HasPrefix(bare, "package ")):
		d.Report(Pos{at.Line, 1, at.File}, "this line comes too late",
			"start the file with the package clause, if any, and then the imports")
	case label != nil:
		name := line[label[2]:label[3]]
		d.Report(Pos{at.Line, label[2] + 1, at.File},
			fmt.Sprintf("the name %s needs quotes", name), fmt.Sprintf("write %q", name))
	case strings.Contains(bare, "# ") || strings.Contains(bare, "/*"):
		d.Report(at, "this is not a CUE comment", "start a comment with //")
	case strings.Contains(bare, " = "):
		d.Report(Pos{at.Line, strings.Index(bare, " = ") + 2, at.File}, "a field is not set with =", "write name: value")
	case strings.Contains(message, "'EOF'"):
		d.Report(at, "the file ends too early", "close each { and [, and give each field a value")
	default:
		cause, _, _ := strings.Cut(message, ", found") // what was found may be a secret
		d.Report(at, "syntax error: "+cause,
			"write name: value, with strings in double quotes and commas between items")
	}
}

func posOf(pos token.Pos) Pos {
	index, isUsers := fileIndex(pos.Filename())
	if !pos.IsValid() || !isUsers {
		return Pos{}
	}
	position := pos.Position()
	return Pos{position.Line, position.Column, index}
}
