package declaration

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// SetOverlayField gives a declared overlay a text field, such as ref. An empty text removes the field.
// It refuses to change a value that CUE computes.
func (e *Editor) SetOverlayField(overlay, field, text string) error {
	return e.editOverlay(overlay, field, func(s *source, path value.Path) ([]byte, error) { return s.setText(path, text) })
}

func (s *source) setText(path value.Path, text string) (_ []byte, err error) {
	edited := s
	_, isSet := s.locate(path)
	switch {
	case isSet && text == "":
		edited, err = s.setField(path, nil)
	case isSet:
		edited, err = s.setField(path, value.String(text))
	case text != "":
		edited, err = s.addToEntry(path, quote(text))
	}
	if err != nil {
		return nil, err
	}
	return edited.validatedBytes(s)
}

// AddToOverlayList adds the items that a declared overlay's include, exclude, hosts or trust lacks, and the list
// itself if there is none.
func (e *Editor) AddToOverlayList(overlay, field string, items []string) error {
	return e.editOverlay(overlay, field, func(s *source, path value.Path) ([]byte, error) {
		return s.addToList(path, items, overlayList(overlay, field))
	})
}

// RemoveFromOverlayList takes an item out of a declared overlay's list. The list stays, even if it is empty.
func (e *Editor) RemoveFromOverlayList(overlay, field, item string) error {
	return e.editOverlay(overlay, field, func(s *source, path value.Path) ([]byte, error) {
		return s.removeFromList(path, item, overlayList(overlay, field))
	})
}

func (s *source) removeFromList(
	path value.Path, item string, itemsIn func(*schema.Config) []string,
) (_ []byte, err error) {
	edited := s
	isItem := func(expr ast.Expr) bool {
		text, isText := textOf(expr)
		return isText && text == item
	}
	for i := range s.listsAt(path) {
		for lit := edited.listsAt(path)[i]; slices.ContainsFunc(lit.Elts, isItem); lit = edited.listsAt(path)[i] {
			if edited, err = edited.withoutItem(lit, slices.IndexFunc(lit.Elts, isItem)); err != nil {
				return nil, err
			}
		}
	}
	if config, err := edited.load(); err == nil && slices.Contains(itemsIn(config), item) {
		return nil, s.computedError(path)
	}
	return edited.validatedBytes(s)
}

func overlayPath(name string) value.Path { return value.Path{"overlays", name} }

func overlayList(overlay, field string) func(*schema.Config) []string {
	return func(config *schema.Config) []string {
		at := slices.IndexFunc(config.Overlays, func(o schema.Overlay) bool { return o.Name == overlay })
		if at < 0 {
			return nil
		}
		o := config.Overlays[at]
		return map[string][]string{"include": o.Include, "exclude": o.Exclude, "hosts": o.Hosts, "trust": o.Trust}[field]
	}
}

// editOverlay edits the file that has a field of an overlay, or else the one that has the overlay.
func (e *Editor) editOverlay(overlay, field string, change func(*source, value.Path) ([]byte, error)) error {
	path := append(overlayPath(overlay), field)
	return e.edit(func(s *source) ([]byte, error) {
		if _, isDeclared := s.locate(overlayPath(overlay)); !isDeclared {
			return nil, s.noSuchOverlay(overlay)
		}
		return change(s, path)
	}, path, append(overlayPath(overlay), "source"), overlayPath(overlay))
}
