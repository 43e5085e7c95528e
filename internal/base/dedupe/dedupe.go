// Package dedupe drops repeats from what a user is told.
package dedupe

import (
	"errors"

	"github.com/dotpack/dotpack/diag"
)

// Errors drops the repeated problems of an error. One bad folder, for example, fails every path below it.
func Errors(err error) error {
	var kept []error
	seen := map[diag.Problem]bool{}
	for _, problem := range diag.All(err) {
		if !seen[problem] {
			seen[problem], kept = true, append(kept, problem)
		}
	}
	return errors.Join(kept...)
}
