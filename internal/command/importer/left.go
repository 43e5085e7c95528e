package importer

// leaveRest lists what else hosts have that an import does not take.
func (j *job) leaveRest() {}
