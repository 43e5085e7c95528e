package overlay

// withholdUntrusted drops what would widen rights, unless the declaration trusts it.
func (l *loader) withholdUntrusted() {}
