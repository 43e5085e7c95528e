package declaration

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// AddBase names the file that holds the pristine text of the managed block.
func (e *Editor) AddBase(base string) error {
	return e.EditEntry(nil, nil, value.Map{{Key: "base", Value: value.String(base)}})
}

// EditEntry splices the differences between before and after into the struct at path, such as a server.
// It refuses to change a value that CUE computes.
func (e *Editor) EditEntry(path value.Path, before, after value.Map) error {
	var places []value.Path
	for _, field := range slices.Concat(after, before) {
		if !value.Equal(before.Get(field.Key), after.Get(field.Key)) {
			places = append(places, append(slices.Clip(path), field.Key))
		}
	}
	for depth := len(path); depth > 1; depth-- {
		places = append(places, path[:depth])
	}
	return e.edit(func(s *source) ([]byte, error) {
		edited, err := s.editStruct(path, before, after)
		if err != nil {
			return nil, err
		}
		return edited.validatedBytes(s)
	}, places...)
}

func (s *source) editStruct(path value.Path, before, after value.Map) (_ *source, err error) {
	// Additions go first, so that the struct that takes them is still there.
	for _, field := range after {
		at := append(slices.Clip(path), field.Key)
		old, wasMap := before.Get(field.Key).(value.Map)
		switch now, isMap := field.Value.(value.Map); {
		case before.Get(field.Key) == nil && len(s.occurrences(at)) == 0:
			s, err = s.addField(at, s.format(field.Value), s.format(field.Value))
		case isMap && (wasMap || before.Get(field.Key) == nil):
			s, err = s.editStruct(at, old, now)
		case !value.Equal(before.Get(field.Key), field.Value):
			s, err = s.setField(at, field.Value)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, field := range before {
		if after.Get(field.Key) == nil {
			if s, err = s.setField(append(slices.Clip(path), field.Key), nil); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// setField replaces each occurrence of a field, or with nil removes it.
func (s *source) setField(path value.Path, v value.Value) (_ *source, err error) {
	all := s.occurrences(path)
	if len(all) == 0 || slices.ContainsFunc(all, func(field occurrence) bool { return !isLiteral(field.entry.Value) }) {
		return nil, s.computedError(path)
	}
	for i := len(all) - 1; i >= 0 && err == nil; i-- {
		field := s.occurrences(path)[i] // each splice parses the file again
		if v == nil {
			start, end := s.span(field.whole, field.whole.previous)
			s, err = s.splice(start, end, "")
		} else {
			s, err = s.replace(field.entry.Value, v)
		}
	}
	return s, err
}

// replace keeps the layout and comments of a list.
func (s *source) replace(old ast.Expr, v value.Value) (_ *source, err error) {
	lit, wasList := old.(*ast.ListLit)
	items, isList := v.(value.List)
	if !wasList || !isList {
		return s.splice(old.Pos().Offset(), old.End().Offset(), s.format(v))
	}
	start := lit.Lbrack.Offset()
	if s, err = s.shorten(lit, items); err != nil {
		return nil, err
	}
	lit = s.listAt(start)
	var added []string
	for _, item := range items[len(lit.Elts):] {
		added = append(added, s.format(item))
	}
	for i := len(lit.Elts) - 1; i >= 0 && err == nil; i-- {
		s, err = s.replace(lit.Elts[i], items[i])
	}
	if added != nil && err == nil {
		return s.extend(s.listAt(start), added)
	}
	return s, err
}

// addField writes a new field in the nearest braces around its path, else at the end. Its value is
// oneLine between braces that share a line, and otherwise lines.
func (s *source) addField(path value.Path, oneLine, lines string) (*source, error) {
	for depth := len(path) - 1; depth > 0; depth-- {
		label := s.label(path[depth]) + ": "
		oneLine, lines = label+oneLine, label+lines
		for _, parent := range slices.Backward(s.occurrences(path[:depth])) {
			for _, block := range slices.Backward(structsIn(parent.entry.Value)) {
				if block.Lbrace.IsValid() {
					return s.insertInto(block, oneLine, lines)
				}
			}
		}
	}
	return s.appendLines(path[0] + ": " + lines)
}

// addToEntry is addField for a field of a named entry. An entry that is written without braces gains them,
// so that its fields stay together.
func (s *source) addToEntry(path value.Path, written string) (*source, error) {
	parts := s.occurrences(path[:len(path)-1])
	if len(parts) != 1 {
		return s.addField(path, written, written)
	}
	only, isStruct := parts[0].entry.Value.(*ast.StructLit)
	if !isStruct || only.Lbrace.IsValid() {
		return s.addField(path, written, written)
	}
	start, end := only.Pos().Offset(), only.End().Offset()
	tail, _, _ := strings.Cut(s.text[end:], "\n")
	braced := "{" + s.text[start:end] + "}"
	if rest := strings.TrimSpace(tail); !strings.Contains(braced, "\n") && (rest == "" || strings.HasPrefix(rest, "//")) {
		end += len(tail)
		indent, _ := s.indentAt(start)
		braced = "{\n" + indent + s.indentUnit() + s.text[start:end] + "\n" + indent + "}"
	}
	edited, err := s.splice(start, end, braced)
	if err != nil {
		return nil, err
	}
	return edited.addField(path, written, written)
}

func (s *source) computedError(path value.Path) error {
	if other, at := s.writtenElsewhere(path); other != nil {
		return other.problem(at, path.String()+" is written here, apart from the rest of its entry",
			"make the change by hand, or keep the entry in one file")
	}
	problem := diag.Problem{
		Position: diag.Position{File: s.file},
		Message:  "CUE computes " + path.String(),
		Mend:     "make the change there by hand",
	}
	if config, err := s.load(); err == nil {
		problem.Position = config.Locate(path...)
	}
	return problem
}
