package overlay

// applyPatches merges the declaration's patches into the selected resources.
func (l *loader) applyPatches() {}
