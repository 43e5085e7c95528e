package testenv

import "flag"

// SeedProperties makes property tests repeat the same cases, and leave no file when they fail.
// Call it from TestMain; -rapid.seed and -rapid.checks on the command line still win.
func SeedProperties(checks string) {
	settings := map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"}
	for name, setting := range settings {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
}
