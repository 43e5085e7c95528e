package native

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// statement is a call whose arguments are texts, lists and variables that hold those. Any other has no function.
type statement struct {
	line      int
	text      string // its first line
	function  string
	arguments value.Map // under their names, or else their positions
}

func (s statement) argument(position int, name string) value.Value {
	if v := s.arguments.Get(name); v != nil {
		return v
	}
	return s.arguments.Get(strconv.Itoa(position))
}

var starlarkToken = sync.OnceValue(func() *regexp.Regexp {
	const quoted = `r?(?:""".*?"""|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')`
	return regexp.MustCompile(`(?s)#[^\n]*|\\\n|` + quoted + `|\w+|\n|\S`)
})

// parseStarlark splits a source into statements, at the ends of lines that are in no bracket.
func parseStarlark(source string) ([]statement, error) {
	source += "\n"
	p := starlark{variables: map[string]value.Value{}}
	var statements []statement
	var current statement
	line, depth, counted := 1, 0, 0
	for _, span := range starlarkToken().FindAllStringIndex(source, -1) {
		line, counted = line+strings.Count(source[counted:span[0]], "\n"), span[0]
		switch token := source[span[0]:span[1]]; {
		case token[0] == '#' || token == "\\\n" || token == "\n" && (depth > 0 || len(p.tokens) == 0):
		case token == "\n":
			if isVariable := p.statement(&current); !isVariable {
				statements = append(statements, current)
			}
			p.tokens = nil
		default:
			if len(p.tokens) == 0 {
				first, _, _ := strings.Cut(source[span[0]:], "\n")
				current = statement{line: line, text: first}
				if span[0] > 0 && source[span[0]-1] != '\n' { // in a loop, a condition or a function
					p.tokens = []string{" "}
				}
			}
			p.tokens = append(p.tokens, token)
			switch token {
			case "(", "[", "{":
				depth++
			case ")", "]", "}":
				depth--
			}
			if token == `"` || token == "'" || depth < 0 || depth > limit.Depth {
				return nil, unbalanced(line)
			}
		}
	}
	if depth > 0 {
		return nil, unbalanced(current.line)
	}
	return statements, nil
}

func unbalanced(line int) error {
	at := diag.Position{Line: line}
	return diag.Problem{Position: at, Message: "a bracket or a quote has no match", Mend: "close it"}
}

// starlark reads the tokens of one statement.
type starlark struct {
	tokens    []string
	variables map[string]value.Value
}

func (p *starlark) next() (token string) {
	if len(p.tokens) > 0 {
		token, p.tokens = p.tokens[0], p.tokens[1:]
	}
	return token
}

func (p *starlark) takes(token string) bool {
	return len(p.tokens) > 0 && p.tokens[0] == token && p.next() != ""
}

// statement fills in a call, or sets a variable.
func (p *starlark) statement(s *statement) (isVariable bool) {
	name := p.next()
	if p.takes("=") {
		p.variables[name] = p.value(0)
		if len(p.tokens) > 0 {
			p.variables[name] = nil
		}
		return p.variables[name] != nil
	}
	isCall := p.takes("(") && p.items(")", func() bool {
		key := strconv.Itoa(len(s.arguments))
		if len(p.tokens) > 1 && p.tokens[1] == "=" {
			key, _ = p.next(), p.next()
		}
		v := p.value(0)
		s.arguments = append(s.arguments, value.Field{Key: key, Value: v})
		return v != nil
	})
	if isCall && len(p.tokens) == 0 {
		s.function = name
	}
	return false
}

// items calls read for each item up to a closing bracket, and reports whether all went well.
func (p *starlark) items(end string, read func() bool) bool {
	for !p.takes(end) {
		if !read() {
			return false
		}
		if !p.takes(",") {
			return p.takes(end)
		}
	}
	return true
}

// value returns a text or a list, or nil for anything else.
func (p *starlark) value(depth int) value.Value {
	token := p.next()
	if token == "[" {
		list := value.List{}
		if !p.items("]", func() bool { list = append(list, p.value(depth+1)); return list[len(list)-1] != nil }) {
			return nil
		}
		return list
	}
	if !strings.HasSuffix(token, `"`) && !strings.HasSuffix(token, "'") {
		list, _ := p.variables[token].(value.List)
		for _, element := range list {
			if _, isList := element.(value.List); isList && depth > 0 { // lists of lists could grow without bound
				return nil
			}
		}
		return p.variables[token]
	}
	return unquote(token)
}

func unquote(token string) value.Value {
	token, isRaw := strings.CutPrefix(token, "r")
	quotes := 1
	if len(token) >= 6 && token[0] == token[1] {
		quotes = 3
	}
	rest := token[quotes : len(token)-quotes]
	var out strings.Builder
	for rest != "" {
		r, _, tail, err := strconv.UnquoteChar(rest, token[0])
		if isRaw || err != nil {
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		out.WriteRune(r)
		rest = tail
	}
	return value.String(out.String())
}
