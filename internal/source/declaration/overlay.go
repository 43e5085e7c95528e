package declaration

import (
	"slices"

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
	switch isWritten := len(s.occurrences(path)) > 0; {
	case isWritten && text == "":
		edited, err = s.setField(path, nil)
	case isWritten:
		edited, err = s.setField(path, value.String(text))
	case s.computes(path):
		err = s.computedError(path)
	case text != "":
		edited, err = s.addField(path, quote(text), quote(text))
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
	if _, isDeclared := s.locateOverlay(overlay); !isDeclared {
		return nil, s.explainAbsence(overlay)
	}
	return s, nil
}

// computes reports whether a field that is not written out has a value all the same.
func (s *source) computes(path value.Path) bool {
	config, err := s.load()
	return err == nil && config.Locate(path...) != config.Locate(path[:len(path)-1]...)
}
