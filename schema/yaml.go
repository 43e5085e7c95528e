package schema

import (
	"errors"
	"fmt"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/value"
)

// readYAML returns the tree of a spec, or nil after reporting why d cannot be read.
func readYAML(d *cueval.Document) *cueval.Node {
	var content *yaml.Node
	for document, err := range decode.YAMLDocuments(d.Text()) {
		switch {
		case err != nil:
			reportYAML(d, err)
			return nil
		case document.Content[0].ShortTag() == "!!null":
		case content != nil:
			d.Report(posOf(decode.YAMLPosition(document)), "a second YAML document starts here", "keep one agent in a file")
			return nil
		default:
			content = document
		}
	}
	if content == nil {
		return cueval.NewRoot()
	}
	root, flaws, err := decode.NewYAML(len(d.Text())).Read(content)
	if err != nil {
		reportYAML(d, err)
		return nil
	}
	for _, flaw := range flaws {
		switch flaw.Kind {
		case decode.RepeatedKey:
			d.Report(posOf(flaw.At), fmt.Sprintf("the key %q appears twice", flaw.Key), "keep one of them")
		case decode.BadMerge:
			d.Report(posOf(flaw.At), "only a set of fields can be merged with <<", "merge an alias of one")
		case decode.ComplexKey, decode.CustomTag: // other tools share the file, and may have a use for these
		}
	}
	return fillNode(cueval.NewRoot(), root)
}

func reportYAML(d *cueval.Document, err error) {
	if syntax, ok := errors.AsType[*decode.SyntaxError](err); ok {
		d.Report(cueval.Pos{Line: syntax.ParserLine}, "invalid YAML: "+syntax.Cause,
			`indent with spaces, quote a value that holds ": " or starts with a symbol, and put long text under "key: |"`)
		return
	}
	for _, problem := range diag.All(err) {
		d.Report(cueval.Pos{Line: problem.Line, Column: max(1, problem.Column)}, problem.Message, problem.Mend)
	}
}

func posOf(at diag.Position) cueval.Pos { return cueval.Pos{Line: at.Line, Column: at.Column} }

// fillNode gives n the value of from. A key with no value is left out.
func fillNode(n *cueval.Node, from decode.Node) *cueval.Node {
	n.ValueAt = cueval.Pos{Line: from.Line, Column: from.Column}
	switch v := from.Value.(type) {
	case value.Map:
		n.Type = cueval.Struct
		for key, field := range from.Fields() {
			child := fillNode(&cueval.Node{Key: key, At: cueval.Pos{Line: field.KeyLine, Column: field.KeyColumn}}, field)
			if !child.Is(cueval.Null) {
				n.Children = append(n.Children, child)
			}
		}
	case value.List:
		n.Type = cueval.List
		for i, item := range from.Items() {
			child := &cueval.Node{Key: strconv.Itoa(i), At: cueval.Pos{Line: item.Line, Column: item.Column}}
			n.Children = append(n.Children, fillNode(child, item))
		}
	case value.Null:
		n.Type = cueval.Null
	case value.Bool:
		n.Type, n.Scalar = cueval.Bool, strconv.FormatBool(bool(v))
	case value.String:
		n.Type, n.Scalar = cueval.String, string(v)
	}
	if from.IsNumber {
		n.Type, n.Scalar = cueval.Number, "0" // no field of a spec is a number, so only the type matters
	}
	return n
}
