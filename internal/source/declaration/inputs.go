package declaration

import "github.com/dotpack/dotpack/value"

// SetOverlayInputs changes a declared overlay's with from before to after. It refuses to change a value that CUE
// computes.
func (e *Editor) SetOverlayInputs(overlay string, before, after value.Map) error {
	return e.editOverlay(overlay, "with", func(s *source, path value.Path) (_ []byte, err error) {
		var edited *source
		if len(before) == 0 && len(s.occurrences(path)) == 0 {
			edited, err = s.addToEntry(path, s.format(after))
		} else {
			edited, err = s.editStruct(path, before, after)
		}
		if err != nil {
			return nil, err
		}
		return edited.validatedBytes(s)
	})
}
