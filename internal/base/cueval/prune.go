package cueval

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/value"
)

// prune returns the state without the fields of records that the policy cannot reach.
// Most of an evaluation goes into those fields, and most policies name only a few.
func prune(state value.Map, recordsField string, policy *syntax) value.Map {
	named, isKnown := namedFields(policy, recordsField)
	records, isMap := state.Get(recordsField).(value.Map)
	if !isKnown || !isMap {
		return state
	}
	records = slices.Clone(records)
	for i, record := range records {
		if fields, ok := record.Value.(value.Map); ok {
			kept := value.Map{}
			for j, field := range fields {
				if j == 0 || named[field.Key] { // one field stays, since visit checks an empty struct more strictly
					kept = append(kept, field)
				}
			}
			records[i].Value = kept
		}
	}
	return state.With(recordsField, records)
}

// namedFields returns the fields of a record that the policy spells out. isKnown is false if it
// could reach any other: by a reference, an alias, a pattern, an embedding or a closed struct.
func namedFields(policy *syntax, recordsField string) (named map[string]bool, isKnown bool) {
	if policy.used[recordsField] || policy.used["self"] || policy.used["__self"] || policy.hasAlias {
		return nil, false
	}
	named = map[string]bool{}
	nameField := func(field *ast.Field) bool {
		name := labelName(field.Label)
		named[name] = true
		return name != ""
	}
	nameFieldsOfRecord := func(record *ast.Field) bool { return eachField(record.Value, nameField) }
	for _, decl := range policy.file.Decls {
		switch decl := decl.(type) {
		case *ast.Package, *ast.ImportDecl, *ast.LetClause, *ast.CommentGroup:
		case *ast.Field:
			name := labelName(decl.Label)
			if name == "" || name == recordsField && !eachField(decl.Value, nameFieldsOfRecord) {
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
