package edit

import "github.com/dotpack/dotpack/internal/source/declaration"

// declare edits the shared or the personal declaration. It returns, for a message, the file that the last edit went to.
func (a *Amendment) declare(personal bool, edit func(*declaration.Editor) error) (shown string, err error) {
	writes, file, err := a.w.With(a.writes...).EditDeclaration(personal, edit)
	for i := 0; i < len(writes) && err == nil; i++ {
		err = a.rewrite(a.w.Root.Abs(writes[i].Path), func([]byte) ([]byte, error) { return writes[i].Content.Data, nil })
	}
	return a.w.Display(file), err
}
