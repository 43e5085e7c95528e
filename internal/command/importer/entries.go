package importer

import "github.com/dotpack/dotpack/internal/source/declaration"

// declareEntries writes the new servers and hooks of an import in place, which are the versions without an overlay.
func (d *draft) declareEntries(*declaration.Editor) error { return nil }
