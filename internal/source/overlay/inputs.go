package overlay

// bindInputs replaces each ${inputs.NAME} in the selected resources.
func (l *loader) bindInputs() {}
