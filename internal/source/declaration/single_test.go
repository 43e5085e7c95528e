package declaration

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// These are the methods of [Editor] for the tests of a declaration that is one file.

func alone(file string, data []byte) *Editor {
	return NewEditor(schema.Declaration{Files: []schema.Text{{File: file, Data: data}}})
}

func editAlone(file string, data []byte, edit func(*Editor) error) ([]byte, error) {
	e := alone(file, data)
	if err := edit(e); err != nil {
		return nil, err
	}
	return e.whole.Files[0].Data, nil
}

func AddOverlay(data []byte, o schema.Overlay) ([]byte, error) {
	return editAlone("", data, func(e *Editor) error { return e.AddOverlay(o) })
}

func AddEntry(file string, data []byte, section string, id schema.ID, fields value.Map) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.AddEntry(section, id, fields) })
}

func AddBase(file string, data []byte, base string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.AddBase(base) })
}

func AddHosts(file string, data []byte, hosts []string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.AddHosts(hosts) })
}

func AddRules(file string, data []byte, decision string, rules []string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.AddRules(decision, rules) })
}

func AddUnmanaged(file string, data []byte, entries []string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.AddUnmanaged(entries) })
}

func AddToOverlayList(file string, data []byte, overlay, field string, items []string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.AddToOverlayList(overlay, field, items) })
}

func RemoveFromOverlayList(file string, data []byte, overlay, field, item string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.RemoveFromOverlayList(overlay, field, item) })
}

func SetOverlayField(file string, data []byte, overlay, field, text string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.SetOverlayField(overlay, field, text) })
}

func RemoveOverlay(file string, data []byte, name string) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.RemoveOverlay(name) })
}

func RemoveEntry(file string, data []byte, path value.Path, id schema.ID) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.RemoveEntry(path, id) })
}

func EditEntry(file string, data []byte, path value.Path, before, after value.Map) ([]byte, error) {
	return editAlone(file, data, func(e *Editor) error { return e.EditEntry(path, before, after) })
}

func EditEntries(file string, data []byte, edits []Edit) ([]byte, error) {
	return alone(file, data).EditEntries(file, data, edits)
}

func Undo(file string, before, after, now []byte) ([]byte, error) {
	return alone(file, now).Undo(file, before, after, now)
}
