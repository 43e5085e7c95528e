package declaration

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// SetOverlayField gives a declared overlay a text field, such as ref. An empty text removes the field.
// It refuses to change a value that CUE computes.
func SetOverlayField(file string, data []byte, overlay, field, text string) ([]byte, error) {
	s, err := parseWithOverlay(file, data, overlay)
	if err != nil {
		return nil, err
	}
	path, edited := value.Path{"overlays", overlay, field}, s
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

// AddToOverlayList adds the items that a declared overlay's include, exclude or hosts lacks, and the list itself
// if there is none.
func AddToOverlayList(file string, data []byte, overlay, field string, items []string) ([]byte, error) {
	if _, err := parseWithOverlay(file, data, overlay); err != nil {
		return nil, err
	}
	return addToList(file, data, value.Path{"overlays", overlay, field}, items, overlayList(overlay, field))
}

// RemoveFromOverlayList takes an item out of a declared overlay's list. The list stays, even if it is empty.
func RemoveFromOverlayList(file string, data []byte, overlay, field, item string) ([]byte, error) {
	s, err := parseWithOverlay(file, data, overlay)
	if err != nil {
		return nil, err
	}
	path, edited := value.Path{"overlays", overlay, field}, s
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
	if config, err := edited.load(); err == nil && slices.Contains(overlayList(overlay, field)(config), item) {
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
		return map[string][]string{"include": o.Include, "exclude": o.Exclude, "hosts": o.Hosts}[field]
	}
}

func parseWithOverlay(file string, data []byte, overlay string) (*source, error) {
	s, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	if _, isDeclared := s.locate(overlayPath(overlay)); !isDeclared {
		return nil, s.noSuchOverlay(overlay)
	}
	return s, nil
}
