package declaration

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// others returns the declaration's other files, but for those that do not parse or start with @ignore.
func (s *source) others() []*source {
	var others []*source
	for _, file := range s.whole.Files {
		if file.File == s.file {
			continue
		}
		if other, err := parseOnly(s.whole, file.File, file.Data); err == nil && !other.startsWith("ignore") {
			others = append(others, other)
		}
	}
	return others
}

// startsWith reports whether an attribute that chooses files, such as @if, heads one that it can leave out.
func (s *source) startsWith(attribute string) bool {
	return s.file != s.whole.Files[0].File && cueval.StartsWith(s.tree, attribute)
}

func (s *source) isLeftOut() bool { return s.startsWith("if") && !cueval.Counts(s.tree, s.whole.Tags) }

// writtenElsewhere returns another file that counts and has the field at path, or nil.
func (s *source) writtenElsewhere(path value.Path) (*source, token.Pos) {
	for _, other := range s.others() {
		if written := other.occurrences(path); len(written) > 0 && !other.isLeftOut() {
			return other, written[0].entry.Pos()
		}
	}
	return nil, token.NoPos
}

// writtenForOtherTags returns a file that has the field at path, and is left out or has it in a comprehension.
func (s *source) writtenForOtherTags(path value.Path) (*source, token.Pos) {
	for _, file := range append([]*source{s}, s.others()...) {
		isLeftOut := file.isLeftOut()
		if isLeftOut && s.startsWith("if") { // as one profile's file and another's, they need never meet
			continue
		}
		if at := conditionalField(file.tree.Decls, path, isLeftOut); at.IsValid() {
			return file, at
		}
	}
	return nil, token.NoPos
}

// conditionalField returns where decls have the field at path in a comprehension, or anywhere if isConditional.
func conditionalField(decls []ast.Decl, path value.Path, isConditional bool) token.Pos {
	for _, decl := range decls {
		var inner ast.Expr
		rest, isInside := path, isConditional
		switch decl := decl.(type) {
		case *ast.Comprehension:
			inner, isInside = decl.Value, true
		case *ast.EmbedDecl:
			inner = decl.Expr
		case *ast.Field:
			if label, ok := dataLabel(decl); !ok || label != path[0] {
				continue
			}
			inner, rest = decl.Value, path[1:]
			if len(rest) == 0 {
				if isConditional {
					return decl.Pos()
				}
				continue
			}
		}
		for _, block := range structsIn(inner) {
			if at := conditionalField(block.Elts, rest, isInside); at.IsValid() {
				return at
			}
		}
	}
	return token.NoPos
}

// checkElsewhere refuses an edit that evaluating it would not show to be wrong: one that removes a field which
// another file has too, or changes one that is also written for other values of the tags.
func (s *source) checkElsewhere(original *source) error {
	hasTags := strings.Contains(s.text, "@tag") || s.startsWith("if")
	for _, other := range s.others() {
		hasTags = hasTags || strings.Contains(other.text, "@tag") || other.startsWith("if")
	}
	if !hasTags && len(s.whole.Files) < 2 {
		return nil
	}
	after := s.written()
	for _, path := range changedPaths(nil, original.written(), after) {
		if after.At(path) == nil {
			if other, at := s.writtenElsewhere(path); other != nil {
				return other.problem(at, path.String()+" is written in two files, of which this is one",
					"remove it from each by hand")
			}
		}
		if !hasTags {
			continue
		}
		if file, at := s.writtenForOtherTags(path); file != nil {
			return file.problem(at, path.String()+" is also written here, where it depends on a tag",
				"make the change by hand, so that it is right for each value of the tag")
		}
	}
	return nil
}

// changedPaths returns the fields that differ. A section, such as mcp, differs by its entries.
func changedPaths(path value.Path, before, after value.Map) (changed []value.Path) {
	was, now := pick.ByKey(before), pick.ByKey(after)
	added := slices.DeleteFunc(slices.Clone(after), func(field value.Field) bool { return was[field.Key] != nil })
	for _, field := range slices.Concat(before, added) {
		at := append(slices.Clip(path), field.Key)
		old, wasMap := was[field.Key].(value.Map)
		fields, isMap := now[field.Key].(value.Map)
		if wasMap && isMap || len(path) == 0 && (wasMap || isMap) {
			changed = append(changed, changedPaths(at, old, fields)...)
		} else if !value.Equal(was[field.Key], now[field.Key]) {
			changed = append(changed, at)
		}
	}
	return changed
}
