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
	"github.com/dotpack/dotpack/schema"
)

// AddOverlay declares o, in the last overlays block if there is one, else at the end.
// It writes each field that is not at its default, so a false Setup or Enabled is written.
// The problems name no file.
func AddOverlay(data []byte, o schema.Overlay) ([]byte, error) {
	s, err := parse("", data)
	if err != nil {
		return nil, err
	}
	if at, declared := s.locateOverlay(o.Name); declared {
		return nil, diag.Problem{
			Position: at,
			Message:  fmt.Sprintf("overlay %q is already declared", o.Name),
			Mend:     "choose another name with --name",
		}
	}
	edited, err := s.addEntry(s.label(o.Name), overlayFields(o))
	if err != nil {
		return nil, err
	}
	if len(edited.entries(o.Name)) != 1 {
		return nil, diag.Problem{
			Message: fmt.Sprintf("%q cannot be the name of an overlay", o.Name),
			Mend:    "choose another name with --name",
		}
	}
	return edited.validatedBytes(s)
}

// locateOverlay finds an overlay that is written out or computed.
func (s *source) locateOverlay(name string) (at diag.Position, declared bool) {
	if entries := s.entries(name); len(entries) > 0 {
		pos := entries[0].entry.Pos()
		return diag.Position{File: s.file, Line: pos.Line(), Column: pos.Column()}, true
	}
	config, err := s.load()
	if err != nil || !slices.Contains(overlayNames(config), name) {
		return diag.Position{}, false
	}
	return config.Locate("overlays", name), true
}

func overlayNames(config *schema.Config) []string {
	names := make([]string, len(config.Overlays))
	for i, overlay := range config.Overlays {
		names[i] = overlay.Name
	}
	return names
}

func (s *source) addEntry(label string, fields []string) (*source, error) {
	oneLine, lines := label+": {"+strings.Join(fields, ", ")+"}", label+": "+fields[0]
	if len(fields) > 1 {
		indent := "\n" + s.indentUnit()
		lines = label + ": {" + indent + strings.Join(fields, indent) + "\n}"
	}
	var block *ast.StructLit
	for _, field := range fieldsNamed(s.tree.Decls, "overlays") {
		if lit, ok := field.Value.(*ast.StructLit); ok && lit.Lbrace.IsValid() && field.Constraint == token.ILLEGAL {
			block = lit
		}
	}
	if block == nil {
		return s.appendLines("overlays: " + lines)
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
		return s.splice(block.Lbrace.Offset()+1, block.Lbrace.Offset()+1, oneLine)
	}
	return s.splice(last.End().Offset(), last.End().Offset(), ", "+oneLine)
}

func overlayFields(o schema.Overlay) []string {
	fields := []string{"source: " + quote(o.Source)}
	add := func(isSet bool, name, value string) {
		if isSet {
			fields = append(fields, name+": "+value)
		}
	}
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
	for _, kind := range slices.Sorted(maps.Keys(o.Paths)) {
		name := string(kind)
		if ast.StringLabelNeedsQuoting(name) {
			name = quote(name)
		}
		add(true, "paths: "+name, list(o.Paths[kind]))
	}
	add(o.Files != "", "files", quote(string(o.Files)))
	add(o.Bridge != "", "bridge", quote(string(o.Bridge)))
	add(!o.Setup, "setup", "false")
	add(!o.Enabled, "enabled", "false")
	add(o.AcceptHiddenText != nil, "acceptHiddenText", list(o.AcceptHiddenText))
	return fields
}
