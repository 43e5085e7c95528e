package declaration

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// SetOverlayInputs changes a declared overlay's with from before to after. It refuses to change a value that CUE
// computes.
func SetOverlayInputs(file string, data []byte, overlay string, before, after value.Map) ([]byte, error) {
	s, err := parseWithOverlay(file, data, overlay)
	if err != nil {
		return nil, err
	}
	path, edited := value.Path{"overlays", overlay, "with"}, s
	if len(before) == 0 && len(s.occurrences(path)) == 0 {
		edited, err = s.addToEntry(path, s.format(after))
	} else {
		edited, err = s.editStruct(path, before, after)
	}
	if err != nil {
		return nil, err
	}
	return edited.validatedBytes(s)
}

// AddOverlayTrust adds the globs that a declared overlay's trust lacks, and the list itself if there is none.
func AddOverlayTrust(file string, data []byte, overlay string, globs []string) ([]byte, error) {
	return addToList(file, data, value.Path{"overlays", overlay, "trust"}, globs, func(config *schema.Config) []string {
		if i := slices.IndexFunc(config.Overlays, func(o schema.Overlay) bool { return o.Name == overlay }); i >= 0 {
			return config.Overlays[i].Trust
		}
		return nil
	})
}
