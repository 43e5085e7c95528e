package workspace

import (
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Editor returns an editor of the shared declaration with all its files, or of the personal one.
func (w *Workspace) Editor(personal bool) (*declaration.Editor, error) {
	main := w.Declaration
	if personal {
		main = w.PersonalFile()
	}
	if !w.Exists(main) {
		return declaration.NewEditor(schema.Declaration{Files: []schema.Text{{File: main}}}), nil
	}
	whole, err := w.Texts(personal)
	if err != nil {
		return nil, err
	}
	return declaration.NewEditor(whole), nil
}

// EditDeclaration returns the writes for some edits of a declaration, and the file that the last one went to.
// If nothing changes, the one write leaves that file as it is.
func (w *Workspace) EditDeclaration(
	personal bool, edit func(*declaration.Editor) error,
) (writes []plan.Write, file string, err error) {
	editor, err := w.Editor(personal)
	if err == nil {
		err = edit(editor)
	}
	if err != nil {
		return nil, "", err
	}
	edited := editor.Edited()
	if edited == nil {
		write, err := w.Rewrite(editor.Last(), func(data []byte) ([]byte, error) { return data, nil })
		return []plan.Write{write}, editor.Last(), err
	}
	for _, text := range edited {
		write, err := w.Rewrite(text.File, func([]byte) ([]byte, error) { return text.Data, nil })
		if err != nil {
			return nil, "", err
		}
		writes = append(writes, write)
	}
	return writes, editor.Last(), nil
}
