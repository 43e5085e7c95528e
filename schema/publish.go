package schema

// PackageSource returns the CUE schema as a file of the named package. Beside a declaration's files of that package,
// it lets the cue command check them, and its language server complete them.
func PackageSource(name string) (string, error) {
	return declarationSchema.AsPackage(name, declarationDefinition)
}
