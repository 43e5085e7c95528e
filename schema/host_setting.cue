
// A host's main settings file.
#MainSettings: {
	#Places
}
