package importer

// findMemory finds the hand-written memory files that become sources.
func (j *job) findMemory() {}

// memoryPaths returns those files, from the root.
func (j *job) memoryPaths() []string { return nil }
