package command

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// walker follows a script in the order that a shell would run it, taking every branch.
type walker struct {
	*Script
	place
	folders       Folders
	variables     map[string]string // as patterns; see [word]
	steps, output int
	parts         int
}

func newWalker(folders Folders) *walker {
	return &walker{Script: &Script{}, place: place{dir: folders.Working}, folders: folders, variables: map[string]string{}}
}

// place is the working folder, which a subshell restores.
type place struct {
	dir, previous string
}

// context is what a command inherits from those around it.
type context struct {
	source string // the text that the nodes come from
	input  string // its standard input, if that is known
	route  Route
	layers int
	part   int
	piped  int // after a "|", one more than the index of the pipeline's first run
}

func (c context) by(way Route) context {
	c.route |= way
	return c
}

// spend counts one step and its bytes against the bounds, and reports whether to go on.
func (w *walker) spend(bytes int) bool {
	w.steps++
	w.output += bytes
	w.Cut = w.Cut || w.steps > limit.CommandSteps || w.output > limit.CommandWordBytes
	return !w.Cut
}

var errTooDeep = errors.New("too deep")

// shallowReader fails once the stack is deep, since the parser recurses without a bound of its own.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(limit.CommandFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser().Parse(shallowReader{strings.NewReader(text)}, "")
}

func (w *walker) script(text string, c context) {
	w.Cut = w.Cut || len(text) > limit.CommandBytes
	if !w.spend(len(text)) {
		return
	}
	c.source = text
	file, err := parse(text)
	switch {
	case errors.Is(err, errTooDeep):
		w.Cut = true
	case err != nil:
		w.unparsed(text, c.by(Unparsed))
	default:
		w.statements(file.Stmts, c)
	}
}

// statements, like the functions that it calls, returns what is printed, if that is known.
func (w *walker) statements(list []*syntax.Stmt, c context) (printed string) {
	if len(list) > 1 {
		c = c.by(Chained)
	}
	for _, s := range list {
		printed = w.statement(s, c)
	}
	return printed
}

func (w *walker) subshell(list []*syntax.Stmt, c context) (printed string) {
	defer w.restore(w.place)
	return w.statements(list, c)
}

func (w *walker) restore(p place) { w.place = p }

func (w *walker) statement(s *syntax.Stmt, c context) (printed string) {
	if !w.spend(0) {
		return ""
	}
	var redirects string
	for _, r := range s.Redirs {
		c = w.redirect(r, c.by(Redirected))
		if w.spend(len(redirects)) {
			redirects += " " + c.between(r.Pos(), r.Word.End())
		}
	}
	switch n := s.Cmd.(type) {
	case nil:
		return c.input
	case *syntax.CallExpr:
		return w.call(n, redirects, c)
	case *syntax.BinaryCmd:
		return w.binary(n, c.by(Chained))
	case *syntax.Subshell:
		return w.subshell(n.Stmts, c.by(Nested))
	case *syntax.Block:
		return w.statements(n.Stmts, c.by(Nested))
	case *syntax.FuncDecl:
		defer w.restore(w.place)
		w.inside(n, c)
	case *syntax.ForClause:
		w.loop(n, c.by(Nested))
	case *syntax.DeclClause:
		w.declaration(n, redirects, c)
	case *syntax.TimeClause:
		if n.Stmt != nil {
			return w.statement(n.Stmt, c.by(Wrapped))
		}
	default:
		w.inside(n, c)
	}
	return ""
}

// inside follows the statements anywhere within a node.
func (w *walker) inside(node syntax.Node, c context) {
	syntax.Walk(node, func(n syntax.Node) bool {
		s, isStatement := n.(*syntax.Stmt)
		if isStatement {
			w.statement(s, c.by(Nested))
		}
		return !isStatement && w.spend(0)
	})
}

func (w *walker) binary(n *syntax.BinaryCmd, c context) (printed string) {
	if n.Op == syntax.AndStmt || n.Op == syntax.OrStmt {
		w.statement(n.X, c)
		return w.statement(n.Y, c)
	}
	first := len(w.Runs)
	c.input = w.subshell([]*syntax.Stmt{n.X}, c)
	c.piped = cmp.Or(c.piped, first+1)
	return w.subshell([]*syntax.Stmt{n.Y}, c)
}

// loop follows the body once for each item, so that `for f in a .env; do cat $f; done` reads both.
func (w *walker) loop(n *syntax.ForClause, c context) {
	list, isList := n.Loop.(*syntax.WordIter)
	if !isList || len(list.Items) == 0 {
		w.inside(n, c)
		return
	}
	items, _ := w.words(list.Items, c)
	for _, item := range items {
		w.variables[list.Name.Value] = item.pattern
		w.statements(n.Do, c)
	}
	if len(items) == 0 {
		w.statements(n.Do, c)
	}
}

func (w *walker) redirect(r *syntax.Redirect, c context) context {
	targets, way := w.words([]*syntax.Word{r.Word}, c)
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		c.input = w.hereDocument(r, c)
	case syntax.WordHdoc:
		c.input = join(targets)
	case syntax.RdrIn:
		w.mention(Read, "", c.by(way), targets...)
	case syntax.DplIn:
	default:
		if r.Op != syntax.DplOut || strings.Trim(join(targets), "0123456789-") != "" {
			w.mention(Write, "", c.by(way), targets...)
		}
	}
	return c
}

func (w *walker) hereDocument(r *syntax.Redirect, c context) string {
	if r.Hdoc == nil {
		return ""
	}
	body := r.Hdoc.Lit()
	if isQuoted := strings.ContainsAny(c.text(r.Word), `'"\`); !isQuoted {
		body, w.Opaque = unescape(w.quoted(r.Hdoc.Parts, "$`\\", c)), true
	}
	if r.Op == syntax.Hdoc || !w.spend(len(body)) {
		return body
	}
	var out strings.Builder
	for line := range strings.Lines(body) {
		out.WriteString(strings.TrimLeft(line, "\t"))
	}
	return out.String()
}

func (w *walker) call(n *syntax.CallExpr, redirects string, c context) (printed string) {
	words, way := w.words(n.Args, c)
	for _, a := range n.Assigns {
		w.assign(a, c)
		way |= Assigned
	}
	return w.start(words, c.text(n)+redirects, c.by(way))
}

// declaration follows export, local and their like, which the parser does not take for calls.
func (w *walker) declaration(n *syntax.DeclClause, redirects string, c context) {
	words := []word{literal(n.Variant.Value)}
	for _, a := range n.Args {
		w.assign(a, c)
		words = append(words, literal(c.text(a)))
	}
	w.start(words, c.text(n)+redirects, c)
}

func (w *walker) assign(a *syntax.Assign, c context) {
	if a.Name == nil || a.Value == nil || a.Index != nil {
		w.inside(a, c)
		return
	}
	value := w.pattern(a.Value, c)
	if !hasUnknown(value) {
		value = escape(unescape(value))
	}
	if a.Append {
		value = w.variables[a.Name.Value] + value
	}
	if w.spend(len(value)) {
		w.variables[a.Name.Value] = value
	}
}

func (c context) text(n syntax.Node) string { return c.between(n.Pos(), n.End()) }

func (c context) between(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(c.source))
	return c.source[min(int(from.Offset()), end):end]
}

// unparsed takes each run of words between operators for a command. Quotes mean nothing, as one may be unclosed.
func (w *walker) unparsed(text string, c context) {
	plain := strings.NewReplacer(`"`, "", `'`, "", "\\\n", "", "${", "$",
		">>", " > ", ">", " > ", "<<", " ", "<", " < ")
	isOperator := func(r rune) bool { return strings.ContainsRune(";&|(){}`\n", r) }
	for piece := range strings.FieldsFuncSeq(plain.Replace(text), isOperator) {
		var words []word
		for fields := strings.Fields(piece); len(fields) > 0 && w.spend(0); fields = fields[1:] {
			switch field := fields[0]; {
			case field == "<" && len(fields) > 1:
				fields = fields[1:]
				w.mention(Read, "", c, w.loose(fields[0]))
			case field == ">" && len(fields) > 1 && fields[1] != ">":
				fields = fields[1:]
				w.mention(Write, "", c, w.loose(fields[0]))
			case len(words) > 0 || !isAssignment(field) && !among(field, "! if then elif else while until do"):
				words = append(words, w.loose(field))
			}
		}
		c.input = ""
		if len(words) > 0 && among(words[0].pattern, "apply_patch applypatch") {
			c.input = text
		}
		w.start(words, strings.TrimSpace(piece), c)
	}
}

func isAssignment(text string) bool {
	name, _, ok := strings.Cut(text, "=")
	return ok && syntax.ValidName(name)
}
