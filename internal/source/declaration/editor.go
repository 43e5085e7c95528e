package declaration

import (
	"bytes"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Editor edits the files of one declaration. An edit goes to the file that has the field, and what is new goes to
// the main file. An edit that fails changes nothing.
type Editor struct {
	whole    schema.Declaration
	original []schema.Text
	last     string
}

// NewEditor starts from a declaration with at least one file. A main file that does not exist has nil Data.
func NewEditor(whole schema.Declaration) *Editor {
	return &Editor{whole: whole, original: whole.Files, last: whole.Files[0].File}
}

// IsNew reports whether the main file is yet to be written.
func (e *Editor) IsNew() bool { return e.whole.Files[0].Data == nil }

// Start gives the main file the text of a [Starter].
func (e *Editor) Start(hosts []string) { e.setMain(Starter(hosts)) }

// StartBare gives the main file the fields of a [Starter], without its examples.
func (e *Editor) StartBare(hosts []string) {
	const comment = "// `dotpack apply` gives each of these hosts what is declared below.\n"
	e.setMain([]byte(comment + "hosts: " + list(hosts) + "\nbridge: \"auto\"\n"))
}

func (e *Editor) setMain(data []byte) {
	e.whole.Files = withText(e.whole.Files, schema.Text{File: e.whole.Files[0].File, Data: data})
}

// Edited returns the files that have changed.
func (e *Editor) Edited() []schema.Text {
	var edited []schema.Text
	for i, file := range e.whole.Files {
		if !bytes.Equal(file.Data, e.original[i].Data) {
			edited = append(edited, file)
		}
	}
	return edited
}

// Last returns the file that the last edit went to.
func (e *Editor) Last() string { return e.last }

// edit changes the file that [Editor.sourceFor] chooses.
func (e *Editor) edit(change func(*source) ([]byte, error), places ...value.Path) error {
	s, err := e.sourceFor(places...)
	if err != nil {
		return err
	}
	data, err := change(s)
	if err != nil {
		return diag.InFile(s.file, err)
	}
	e.whole.Files, e.last = withText(e.whole.Files, schema.Text{File: s.file, Data: data}), s.file
	return nil
}

// sourceFor returns the file that has the first of the places that any has, or else the main file.
// Files that the tags leave out are passed over, and a value goes before a mere constraint.
func (e *Editor) sourceFor(places ...value.Path) (*source, error) {
	main, err := parse(e.whole, e.whole.Files[0].File, e.whole.Files[0].Data)
	if err != nil {
		return nil, err
	}
	files := append([]*source{main}, slices.DeleteFunc(main.others(), (*source).isLeftOut)...)
	for _, path := range places {
		for _, needsValue := range []bool{true, false} {
			for _, s := range files {
				if slices.ContainsFunc(s.occurrences(path), func(o occurrence) bool {
					return !needsValue || isLiteral(o.entry.Value)
				}) {
					return s, nil
				}
			}
		}
	}
	return main, nil
}

// withText returns a copy of files in which one has other bytes, or is added.
func withText(files []schema.Text, file schema.Text) []schema.Text {
	files = slices.Clone(files)
	i := slices.IndexFunc(files, func(other schema.Text) bool { return other.File == file.File })
	if i < 0 {
		return append(files, file)
	}
	files[i] = file
	return files
}
