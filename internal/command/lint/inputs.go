package lint

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
)

// checkInputs finds the inputs that nothing uses, and those that CUE puts into a hook's command unquoted.
func (r *review) checkInputs() {
	if len(r.Inputs) == 0 {
		return
	}
	file := r.CUE.Locate("inputs").File
	parsed, err := parser.ParseFile(file, r.read(file))
	if err != nil { // the engine has said why
		return
	}
	used := slices.Concat(r.Referred, inputsIn(parsed, r.Inputs, map[ast.Node]bool{}))
	for _, in := range r.Inputs {
		// A setup script gets every input.
		if !r.HasSetup && !covers(used, in) {
			r.add(UnusedInput, diag.Problem{
				Position: diag.Position{File: file, Line: in.At.Line},
				Message:  "nothing uses the input " + in.Name(),
				Mend:     fmt.Sprintf("write ${inputs.%s} where its value belongs, or remove it", in.Name()),
			})
		}
	}
	for _, command := range hookCommands(parsed) {
		spliced := inputsIn(command, r.Inputs, map[ast.Node]bool{})
		for _, in := range r.Inputs {
			if covers(spliced, in) && takesAnyText(in) {
				r.add(UnquotedInput, diag.Problem{
					Position: diag.Position{File: file, Line: command.Pos().Line()},
					Message:  "CUE puts the input " + in.Name() + " into this command unquoted, so the shell would run its value",
					Mend:     fmt.Sprintf("write ${inputs.%s}, which is quoted, or constrain the input", in.Name()),
				})
			}
		}
	}
}

// covers reports whether one of the names is that of an input, of a part of it, or of a group that holds it.
func covers(names []string, in cueval.Input) bool {
	own := in.Name() + "."
	return slices.ContainsFunc(names, func(name string) bool {
		return name == "" || strings.HasPrefix(own, name+".") || strings.HasPrefix(name, own)
	})
}

func takesAnyText(in cueval.Input) bool {
	isOpen := strings.Contains(in.Constraint, "string") || in.Constraint == "_" || strings.Contains(in.Constraint, "!=")
	return isOpen && !strings.Contains(in.Constraint, "=~")
}

// inputsIn returns the names of the inputs that some CUE refers to, also through other fields. "" is all of them.
func inputsIn(node ast.Node, inputs []cueval.Input, seen map[ast.Node]bool) []string {
	var names []string
	ast.Walk(node, func(n ast.Node) bool {
		if path, isInput := inputPath(n); isInput {
			names = append(names, strings.Join(path, "."))
			return false
		}
		if word, ok := n.(*ast.Ident); ok && word.Node != nil && !seen[word.Node] {
			seen[word.Node] = true
			names = append(names, inputsIn(word.Node, inputs, seen)...)
			for _, in := range inputs { // an input's default may name another by itself
				if in.At.Line == word.Node.Pos().Line() && slices.Contains(in.Path, word.Name) {
					names = append(names, in.Name())
				}
			}
		}
		return true
	}, nil)
	return names
}

// inputPath returns db and host for inputs.db.host.
func inputPath(n ast.Node) (path []string, isInput bool) {
	switch n := n.(type) {
	case *ast.Ident: // a label is bound to no node
		return nil, n.Name == "inputs" && n.Node != nil
	case *ast.SelectorExpr:
		name, _, _ := ast.LabelName(n.Sel)
		path, isInput = inputPath(n.X)
		return append(path, name), isInput
	case *ast.IndexExpr:
		if key, isLiteral := n.Index.(*ast.BasicLit); isLiteral {
			name, _, _ := ast.LabelName(key)
			path, isInput = inputPath(n.X)
			return append(path, name), isInput
		}
	}
	return nil, false
}

// hookCommands returns the commands below the field hooks that CUE puts together from parts.
func hookCommands(file *ast.File) []ast.Expr {
	var commands []ast.Expr
	var labels []string
	ast.Walk(file, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok {
			name, _, _ := ast.LabelName(field.Label)
			labels = append(labels, name)
			// A command that is all one input is meant to be run.
			if _, isWhole := inputPath(field.Value); name == "command" && labels[0] == "hooks" && !isWhole {
				commands = append(commands, field.Value)
			}
		}
		return true
	}, func(n ast.Node) {
		if _, ok := n.(*ast.Field); ok {
			labels = labels[:len(labels)-1]
		}
	})
	return commands
}
