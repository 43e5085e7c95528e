package schema

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/value"
)

const resourcesField = "resources"

// visibleState returns the state without the fields of resources that the policy cannot see.
// Most of an evaluation goes into those fields, and most policies name only a few.
func visibleState(policy *syntax, state value.Map) value.Map {
	named, isKnown := namedFields(policy)
	resources, isMap := state.Get(resourcesField).(value.Map)
	if !isKnown || !isMap {
		return state
	}
	resources = slices.Clone(resources)
	for i, resource := range resources {
		if fields, ok := resource.Value.(value.Map); ok {
			kept := value.Map{}
			for j, field := range fields {
				if j == 0 || named[field.Key] { // the judge holds an empty struct to more than a full one
					kept = append(kept, field)
				}
			}
			resources[i].Value = kept
		}
	}
	state = slices.Clone(state)
	for i := range state {
		if state[i].Key == resourcesField {
			state[i].Value = resources
		}
	}
	return state
}

// namedFields returns the fields of a resource that the policy spells out. isKnown is false if it
// could reach any other: by a reference, an alias, a pattern, an embedding or a closed struct.
func namedFields(policy *syntax) (named map[string]bool, isKnown bool) {
	if policy.used[resourcesField] || policy.used["self"] || policy.used["__self"] || policy.hasAlias {
		return nil, false
	}
	named = map[string]bool{}
	nameField := func(field *ast.Field) bool {
		name := labelName(field.Label)
		named[name] = true
		return name != ""
	}
	nameFieldsOfResource := func(resource *ast.Field) bool { return eachField(resource.Value, nameField) }
	for _, decl := range policy.file.Decls {
		switch decl := decl.(type) {
		case *ast.Package, *ast.ImportDecl, *ast.LetClause, *ast.CommentGroup:
		case *ast.Field:
			if name := labelName(decl.Label); name == "" || name == resourcesField && !eachField(decl.Value, nameFieldsOfResource) {
				return nil, false
			}
		default:
			return nil, false
		}
	}
	return named, true
}

// eachField reports whether expr is _ or a plain struct, all of whose fields pass the test.
func eachField(expr ast.Expr, test func(*ast.Field) bool) bool {
	if word, ok := expr.(*ast.Ident); ok {
		return word.Name == "_"
	}
	plain, ok := expr.(*ast.StructLit)
	return ok && !slices.ContainsFunc(plain.Elts, func(decl ast.Decl) bool {
		field, isField := decl.(*ast.Field)
		return !isField || !test(field)
	})
}
