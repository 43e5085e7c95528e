package declaration

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// AddOverlay declares o, in the last overlays block if there is one, else at the end.
// It writes each field that is not at its default, so a false Setup or Enabled is written.
func (e *Editor) AddOverlay(o schema.Overlay) error {
	return e.edit(func(s *source) ([]byte, error) { return s.addOverlay(o) })
}

func (s *source) addOverlay(o schema.Overlay) ([]byte, error) {
	if at, declared := s.locate(overlayPath(o.Name)); declared {
		return nil, diag.Problem{
			Position: at,
			Message:  fmt.Sprintf("overlay %q is already declared", o.Name),
			Mend:     "choose another name with --name",
		}
	}
	edited, err := s.addEntry("overlays", s.label(o.Name), s.overlayFields(o))
	if err != nil {
		return nil, err
	}
	if len(edited.occurrences(overlayPath(o.Name))) != 1 {
		return nil, diag.Problem{
			Message: fmt.Sprintf("%q cannot be the name of an overlay", o.Name),
			Mend:    "choose another name with --name",
		}
	}
	return edited.validatedBytes(s)
}

// AddEntry declares a named entry of a section, such as a server of mcp. The id is for messages.
func (e *Editor) AddEntry(section string, id schema.ID, fields value.Map) error {
	return e.edit(func(s *source) ([]byte, error) { return s.addNamed(section, id, fields) })
}

func (s *source) addNamed(section string, id schema.ID, fields value.Map) ([]byte, error) {
	path := value.Path{section, id.Name()}
	if at, isDeclared := s.locate(path); isDeclared {
		return nil, diag.Problem{
			Position: at,
			Message:  string(id) + " is already declared",
			Mend:     "choose another name, or first run `dotpack remove " + shell.Word(string(id)) + "`",
		}
	}
	return s.addAll([]Edit{{Section: section, Name: id.Name(), After: fields}})
}

// AddEntries is [Editor.AddEntry] for many entries whose names are known to be free. It evaluates the result once.
func (e *Editor) AddEntries(entries []Edit) error {
	return e.edit(func(s *source) ([]byte, error) { return s.addAll(entries) })
}

func (s *source) addAll(entries []Edit) (_ []byte, err error) {
	edited := s
	for _, entry := range entries {
		written := make([]string, len(entry.After))
		for i, field := range entry.After {
			written[i] = s.formatField(field.Key, field.Value)
		}
		if edited, err = edited.addEntry(entry.Section, s.label(entry.Name), written); err != nil {
			return nil, err
		}
	}
	return edited.validatedBytes(s)
}

// Declares reports whether a declaration has a field, written out or computed. It need not be valid.
func (e *Editor) Declares(path value.Path) bool {
	s, err := e.sourceFor(path)
	if err != nil {
		return false
	}
	_, isDeclared := s.locate(path)
	return isDeclared
}

// locate finds a field that is written out or computed.
func (s *source) locate(path value.Path) (at diag.Position, isDeclared bool) {
	if written := s.occurrences(path); len(written) > 0 {
		return s.position(written[0].entry.Pos()), true
	}
	if other, pos := s.writtenElsewhere(path); other != nil {
		return other.position(pos), true
	}
	config, err := s.load()
	if err != nil {
		return diag.Position{}, false
	}
	at = config.Locate(path...) // that of the nearest parent, if there is no such field
	// What a function such as json.Unmarshal gives has no place of its own.
	isListed := func(r schema.Resource) bool { return slices.Equal(path, value.Path{kind.Of(r.Kind).Field, r.Name}) }
	isOverlay := func(o schema.Overlay) bool { return slices.Equal(path, overlayPath(o.Name)) }
	return at, at != config.Locate(path[:len(path)-1]...) ||
		slices.ContainsFunc(config.Inline, isListed) || slices.ContainsFunc(config.Overlays, isOverlay)
}

func overlayNames(config *schema.Config) []string {
	names := make([]string, len(config.Overlays))
	for i, overlay := range config.Overlays {
		names[i] = overlay.Name
	}
	return names
}

// addEntry writes a named entry in the last block of its section if there is one, else at the end.
func (s *source) addEntry(section, label string, fields []string) (*source, error) {
	oneLine, lines := label+": {"+strings.Join(fields, ", ")+"}", label+": "+fields[0]
	if len(fields) > 1 {
		lines = label + ": " + s.structLines(fields)
	}
	if strings.Contains(oneLine, "\n") {
		oneLine = lines
	}
	var block *ast.StructLit
	for _, field := range fieldsNamed(s.tree.Decls, section) {
		if lit, ok := field.Value.(*ast.StructLit); ok && lit.Lbrace.IsValid() && field.Constraint == token.ILLEGAL {
			block = lit
		}
	}
	if block == nil {
		return s.appendLines(section + ": " + lines)
	}
	return s.insertInto(block, oneLine, lines)
}

// insertInto adds a field at the end of a struct: as lines if the closing brace has its own line, else as oneLine.
func (s *source) insertInto(block *ast.StructLit, oneLine, lines string) (*source, error) {
	var last ast.Node
	if len(block.Elts) > 0 {
		last = block.Elts[len(block.Elts)-1]
	}
	if _, isFirst := s.indentAt(block.Rbrace.Offset()); isFirst {
		return s.insertLines(block.Rbrace, last, lines)
	}
	if last == nil {
		return s.spliceLines(block.Lbrace.Offset()+1, block.Lbrace.Offset()+1, oneLine)
	}
	return s.spliceLines(last.End().Offset(), last.End().Offset(), ", "+oneLine)
}

func (s *source) overlayFields(o schema.Overlay) []string {
	fields := []string{"source: " + quote(o.Source)}
	add := func(isSet bool, name, value string) {
		if isSet {
			fields = append(fields, name+": "+value)
		}
	}
	addPaths := func(isDue bool) {
		for _, kind := range slices.Sorted(maps.Keys(o.Paths)) {
			name := string(kind)
			if ast.StringLabelNeedsQuoting(name) {
				name = quote(name)
			}
			add(isDue, "paths: "+name, list(o.Paths[kind]))
		}
	}
	add(o.InPlace, "inPlace", "true")
	addPaths(o.InPlace) // they are what its source is
	add(o.Ref != "", "ref", quote(o.Ref))
	add(o.Dir != "", "dir", quote(o.Dir))
	if o.Priority != nil {
		add(true, "priority", strconv.Itoa(*o.Priority))
	}
	add(o.Include != nil, "include", list(o.Include))
	add(o.Exclude != nil, "exclude", list(o.Exclude))
	add(len(o.Hosts) > 0, "hosts", list(o.Hosts))
	for _, glob := range slices.Sorted(maps.Keys(o.Except)) {
		add(true, "except: "+quote(glob), list(o.Except[glob]))
	}
	add(o.Prefix != "", "prefix", quote(o.Prefix))
	addPaths(!o.InPlace)
	add(o.Files != "", "files", quote(string(o.Files)))
	add(o.Bridge != "", "bridge", quote(string(o.Bridge)))
	add(!o.Setup, "setup", "false")
	add(!o.Enabled, "enabled", "false")
	add(o.AcceptHiddenText != nil, "acceptHiddenText", list(o.AcceptHiddenText))
	add(len(o.With) > 0, "with", s.format(o.With))
	add(len(o.Trust) > 0, "trust", list(o.Trust))
	for _, patch := range o.Patches {
		add(true, "patch", s.formatField(string(patch.ID), patch.Fields))
	}
	return fields
}
