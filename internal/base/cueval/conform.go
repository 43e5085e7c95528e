package cueval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
)

// Options add what a schema's text cannot say. The zero value adds nothing.
type Options struct {
	Names Names
	Tags  TagValues
	// Unlisted is called for each field that only a "..." allows, with the names that its struct lists.
	// The field is then removed from the tree. If Unlisted is nil, such fields stay.
	Unlisted func(field *Node, listed []string)
	// Misplaced words the problem of an unknown top-level field that belongs in another file. For any
	// other field it returns an empty message.
	Misplaced func(key string) (message, fix string)
}

// Names is a set of names that is known only at run time, such as those of installed programs.
type Names struct {
	Noun  string   // what one is called in a message, such as "program"
	Known []string // nil allows any name
	// ValueDefinition is the definition whose strings must be known names, such as "#Program".
	ValueDefinition string
	// ValueHint is added to the fix for an unknown name that is close to no known one.
	ValueHint string
	// FieldDefinition is the definition whose fields' labels must be known names, such as "#ProgramSettings"
	// in {[string]: #ProgramSettings}.
	FieldDefinition string
	// FieldHint is added to the fix for an unknown field in such a struct.
	FieldHint string
}

func (n Names) allows(name string) bool { return n.Known == nil || slices.Contains(n.Known, name) }

func (n Names) isValue(s *Shape) bool { return s.Definition != "" && s.Definition == n.ValueDefinition }

func (n Names) labelsFieldsOf(s *Shape) bool {
	return s.Each != nil && s.Each.Definition != "" && s.Each.Definition == n.FieldDefinition
}

// checker compares a document's values with their shapes.
type checker struct {
	*Document
	Options
}

// conform reports each way in which n departs from s.
func (c checker) conform(n *Node, s *Shape) {
	if n.Type == Broken { // reported by the evaluation
		return
	}
	matching := s.forType(n.Type)
	switch {
	case matching == nil:
		c.ReportValue(n, fmt.Sprintf("%s must be %s, not %s", n.Path(), s.describe(), n.Type), s.fixFor(n))
	case n.Type == Struct:
		c.conformStruct(n, matching)
	case n.Type == List:
		c.conformList(n, matching)
	default:
		c.conformScalar(n, matching)
	}
}

// forType returns s, or the choice of s, that takes a value of type t. It returns nil if there is none.
func (s *Shape) forType(t Type) *Shape {
	var found *Shape
	for _, choice := range s.Choices {
		switch matching := choice.forType(t); {
		case matching == nil:
		case found != nil: // only CUE can choose between two of one type
			return &Shape{Type: t, Each: &Shape{}}
		default:
			found = matching
		}
	}
	switch {
	case s.Choices != nil || t == Bytes:
		return found
	case s.Type == Any:
		return &Shape{Type: t, Each: s}
	case s.Type == t || s.Type == Number && t == Integer:
		return s
	}
	return nil
}

func (s *Shape) describe() string {
	switch {
	case s.Enum != nil && s.Type == String:
		return OneOf(s.Enum)
	case s.Enum != nil:
		return strings.Join(s.Enum, " or ")
	case s.Choices != nil:
		var choices []string
		for _, choice := range s.Choices {
			choices = append(choices, choice.describe())
		}
		return strings.Join(slices.Compact(choices), " or ")
	case s.Type == Any:
		return "plain data"
	}
	return s.Type.String()
}

// fixFor says how to turn n, which is of the wrong type, into an s.
func (s *Shape) fixFor(n *Node) string {
	switch {
	case n.Type == Bytes:
		return "use double quotes"
	case s.Enum != nil:
		return "write " + s.describe()
	case s.Type == String && n.Type != List && n.Type != Struct:
		return "put the value in double quotes"
	case s.Type == List && s.Each.forType(n.Type) != nil:
		return "put the value in square brackets"
	case s.Type == List:
		return "write a list in square brackets"
	case s.Type == Struct && len(s.Fields) > 0:
		return fmt.Sprintf("write fields in braces, such as {%s: ...}", s.Fields[0].Name)
	case s.Type == Struct:
		return "write fields in braces, such as {name: ...}"
	case n.Type == String:
		return "write " + s.describe() + ", without quotes"
	}
	return "write " + s.describe()
}

func (c checker) conformScalar(n *Node, s *Shape) {
	isOutsideEnum := s.Enum != nil && !slices.Contains(s.Enum, n.Scalar)
	switch {
	case isOutsideEnum && n.Type == String:
		c.ReportValue(n, fmt.Sprintf("%s must be %s, not %q", n.Path(), s.describe(), n.Scalar),
			text.Suggest(n.Scalar, s.Enum, "write one of those"))
	case isOutsideEnum:
		c.ReportValue(n, fmt.Sprintf("%s must be %s, not %s", n.Path(), s.describe(), n.Scalar), s.fixFor(n))
	case c.Names.isValue(s) && !c.Names.allows(n.Scalar):
		c.ReportValue(n, fmt.Sprintf("unknown %s %q", c.Names.Noun, n.Scalar),
			text.Suggest(n.Scalar, c.Names.Known, "write "+OneOf(c.Names.Known)+c.Names.ValueHint))
	case s.NonEmpty && n.Scalar == "":
		c.ReportValue(n, n.Path()+" is empty", "give it a value, or remove it")
	case s.Positive:
		if number, err := strconv.ParseFloat(n.Scalar, 64); err != nil || number <= 0 {
			c.ReportValue(n, n.Path()+" is out of range", "write a number above 0, or remove the field for the default")
		}
	}
}

func (c checker) conformList(n *Node, s *Shape) {
	if s.NonEmpty && len(n.Children) == 0 {
		fix := "add an item, or remove the field for the default"
		if c.Names.isValue(s.Each) {
			fix = "name at least one of " + OneOf(c.Names.Known)
		}
		c.ReportValue(n, n.Path()+" is empty", fix)
	}
	for _, item := range n.Children {
		c.conform(item, s.Each)
	}
}

func (c checker) conformStruct(n *Node, s *Shape) {
	kept := n.Children[:0]
	for _, field := range n.Children {
		switch listed := s.Field(field.Key); {
		case listed != nil && isEmptyString(field, listed) && s.requires(field.Key):
			c.ReportValue(field, field.Path()+" is empty", "give it a value")
		case listed != nil:
			c.conform(field, listed)
		case s.Each != nil && (!c.Names.labelsFieldsOf(s) || c.Names.allows(field.Key)):
			c.conform(field, s.Each)
		case s.Open && c.Unlisted != nil:
			c.Unlisted(field, s.Names())
			continue
		case s.Open:
			c.conform(field, &Shape{})
		default:
			c.reportUnknown(field, s)
		}
		kept = append(kept, field)
	}
	n.Children = kept
	for _, field := range s.Fields {
		if field.Required && n.Get(field.Name) == nil && !isMisspelt(n, field.Name, s) {
			c.ReportField(n, fmt.Sprintf("%s has no %s", n.Path(), field.Name), c.fixMissing(field))
		}
	}
	if len(s.Fields) == 0 { // the user chooses the names here, so _TOKEN is data and not a helper
		for _, hidden := range n.UnusedHidden {
			c.ReportField(hidden,
				fmt.Sprintf("%s in %s would be dropped: CUE hides a name that starts with _", hidden.Key, n.Path()),
				fmt.Sprintf("put the name in quotes: %q", hidden.Key))
		}
	}
}

// isEmptyString reports whether n is "" where s forbids that.
func isEmptyString(n *Node, s *Shape) bool {
	return s.NonEmpty && s.Type == String && n.Type == String && n.Scalar == ""
}

// isMisspelt reports whether an unknown field of n, which has its own problem, was meant to be name.
func isMisspelt(n *Node, name string, s *Shape) bool {
	return !s.Open && slices.ContainsFunc(n.Children, func(field *Node) bool {
		return s.Field(field.Key) == nil && text.Closest(field.Key, s.Names()) == name
	})
}

func (c checker) fixMissing(field Field) string {
	known := c.Names.Known
	if field.Type == List && c.Names.isValue(field.Each) {
		return fmt.Sprintf("add a line such as %s: %q", field.Name, known[:min(1, len(known))])
	}
	doc := strings.TrimRight(strings.Join(strings.Fields(field.Doc), " "), ".")
	if doc == "" {
		return "add " + field.Name
	}
	return fmt.Sprintf("add %s: %s%s", field.Name, strings.ToLower(doc[:1]), doc[1:])
}

func (c checker) reportUnknown(field *Node, s *Shape) {
	isTopLevel := field.parent.parent == nil
	if isTopLevel && c.Misplaced != nil {
		if message, fix := c.Misplaced(field.Key); message != "" {
			c.ReportField(field, message, fix)
			return
		}
	}
	known, otherwise := s.Names(), "remove it, or write "+OneOf(s.Names())
	if c.Names.labelsFieldsOf(s) {
		known = append(known, c.Names.Known...)
		otherwise += "; " + c.Names.FieldHint
	}
	message := fmt.Sprintf("unknown field %q", field.Key)
	if !isTopLevel {
		message += " in " + field.parent.Path()
	}
	c.ReportField(field, message, text.Suggest(field.Key, known, otherwise))
}

// OneOf returns `"a", "b" or "c"`.
func OneOf(words []string) string {
	var out strings.Builder
	for i, word := range words {
		if i > 0 && i == len(words)-1 {
			out.WriteString(" or ")
		} else if i > 0 {
			out.WriteString(", ")
		}
		out.WriteString(strconv.Quote(word))
	}
	return out.String()
}
