package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
)

// checker reads one file's values, and collects all that is wrong with them.
type checker struct {
	*document
	hosts []string // nil if any name may be a host's
	// unlisted is told of each field that only an open struct's "..." allows.
	unlisted func(field *node, parent *shape)
}

func (c *checker) isHost(name string) bool { return c.hosts == nil || slices.Contains(c.hosts, name) }

// conform reports each way in which n departs from s.
func (c *checker) conform(n *node, s *shape) {
	if n.Form == formBroken { // reported by the evaluation
		return
	}
	fitting := s.fitting(n.Form)
	switch {
	case fitting == nil:
		c.reportValue(n, fmt.Sprintf("%s must be %s, not %s", n.path(), s.describe(), n.Form), s.fixFor(n))
	case n.Form == formStruct:
		c.conformStruct(n, fitting)
	case n.Form == formList:
		c.conformList(n, fitting)
	default:
		c.conformScalar(n, fitting)
	}
}

// fitting returns s, or the choice of s, that takes a value of form f.
func (s *shape) fitting(f form) *shape {
	for _, choice := range s.choices {
		if choice.fitting(f) != nil {
			return choice
		}
	}
	switch {
	case s.choices != nil || f == formBytes:
		return nil
	case s.form == formAny:
		return &shape{form: f, each: s}
	case s.form == f || s.form == formNumber && f == formInteger:
		return s
	}
	return nil
}

func (s *shape) describe() string {
	switch {
	case s.words != nil:
		return oneOf(s.words)
	case s.choices != nil:
		return s.choices[0].describe() + " or " + s.choices[1].describe()
	case s.form == formAny:
		return "plain data"
	}
	return s.form.String()
}

// fixFor says how to turn n, which is of the wrong form, into an s.
func (s *shape) fixFor(n *node) string {
	switch {
	case n.Form == formBytes:
		return "use double quotes"
	case s.words != nil:
		return "write " + oneOf(s.words)
	case s.form == formString && n.Form != formList && n.Form != formStruct:
		return "put the value in double quotes"
	case s.form == formList && s.each.fitting(n.Form) != nil:
		return "put the value in square brackets"
	case s.form == formList:
		return "write a list in square brackets"
	case s.form == formStruct && len(s.fields) > 0:
		return fmt.Sprintf("write fields in braces, such as {%s: ...}", s.fields[0].name)
	case s.form == formStruct:
		return "write fields in braces, such as {name: ...}"
	case n.Form == formString:
		return "write " + s.describe() + ", without quotes"
	}
	return "write " + s.describe()
}

func (c *checker) conformScalar(n *node, s *shape) {
	switch {
	case s.words != nil && !slices.Contains(s.words, n.Text):
		c.reportValue(n, fmt.Sprintf("%s must be %s, not %q", n.path(), oneOf(s.words), n.Text),
			text.Suggest(n.Text, s.words, "write one of those"))
	case s.definition == hostDefinition && !c.isHost(n.Text):
		c.reportValue(n, fmt.Sprintf("unknown host %q", n.Text), text.Suggest(n.Text, c.hosts, "write "+oneOf(c.hosts)))
	case s.nonEmpty && n.Text == "":
		c.reportValue(n, n.path()+" is empty", "give it a value, or remove it")
	case s.positive:
		if number, err := strconv.ParseFloat(n.Text, 64); err != nil || number <= 0 {
			c.reportValue(n, n.path()+" is out of range", "write a number above 0, or remove the field for the default")
		}
	}
}

func (c *checker) conformList(n *node, s *shape) {
	if s.nonEmpty && len(n.Children) == 0 {
		fix := "add an item, or remove the field for the default"
		if s.each.definition == hostDefinition {
			fix = "name at least one of " + oneOf(c.hosts)
		}
		c.reportValue(n, n.path()+" is empty", fix)
	}
	for _, item := range n.Children {
		c.conform(item, s.each)
	}
}

func (c *checker) conformStruct(n *node, s *shape) {
	for _, field := range n.Children {
		switch listed := s.field(field.Key); {
		case listed != nil && listed.nonEmpty && listed.form == formString && field.Form == formString && field.Text == "" && s.requires(field.Key):
			c.reportValue(field, field.path()+" is empty", "give it a value")
		case listed != nil:
			c.conform(field, listed)
		case s.each != nil && (!s.takesHosts() || c.isHost(field.Key)):
			c.conform(field, s.each)
		case s.open && c.unlisted != nil:
			c.unlisted(field, s)
		case s.open:
			c.conform(field, &shape{})
		default:
			c.reportUnknown(field, s)
		}
	}
	for _, field := range s.fields {
		if field.required && n.get(field.name) == nil && !misspelt(n, field.name, s) {
			c.reportField(n, fmt.Sprintf("%s has no %s", n.path(), field.name), c.fixMissing(field))
		}
	}
	if len(s.fields) == 0 { // the names here are the user's own
		for _, hidden := range n.Dropped {
			c.report(hidden.At, fmt.Sprintf("%s in %s would be dropped: CUE hides a name that starts with _", hidden.Key, n.path()),
				fmt.Sprintf("put the name in quotes: %q", hidden.Key))
		}
	}
}

func (s *shape) requires(name string) bool {
	return slices.ContainsFunc(s.fields, func(field fieldShape) bool { return field.required && field.name == name })
}

// misspelt reports whether an unknown field of n, which has its own problem, was meant to be name.
func misspelt(n *node, name string, s *shape) bool {
	return !s.open && slices.ContainsFunc(n.Children, func(field *node) bool {
		return s.field(field.Key) == nil && text.Closest(field.Key, s.names()) == name
	})
}

func (c *checker) fixMissing(field fieldShape) string {
	if field.form == formList && field.each.definition == hostDefinition {
		return fmt.Sprintf("add a line such as %s: %q", field.name, c.hosts[:min(1, len(c.hosts))])
	}
	if field.doc == "" {
		return "add " + field.name
	}
	return fmt.Sprintf("add %s: %s%s", field.name, strings.ToLower(field.doc[:1]), strings.TrimRight(field.doc[1:], ".\n"))
}

func (c *checker) reportUnknown(field *node, s *shape) {
	known, otherwise := s.names(), "remove it, or write "+oneOf(s.names())
	if s.takesHosts() {
		known = append(known, c.hosts...)
		otherwise += "; a field that only one host knows goes in braces under that host's name"
	}
	message, fix := fmt.Sprintf("unknown field %q", field.Key), text.Suggest(field.Key, known, otherwise)
	if field.parent.parent != nil {
		message += " in " + field.parent.path()
	} else if shapes()[personalDefinition].field(field.Key) != nil {
		message, fix = field.Key+" belongs in a personal declaration", "move it to dotpack.local.cue"
	}
	c.reportField(field, message, fix)
}

// oneOf returns `"a", "b" or "c"`.
func oneOf[T ~string](words []T) string {
	var out strings.Builder
	for i, word := range words {
		if i > 0 && i == len(words)-1 {
			out.WriteString(" or ")
		} else if i > 0 {
			out.WriteString(", ")
		}
		out.WriteString(strconv.Quote(string(word)))
	}
	return out.String()
}
