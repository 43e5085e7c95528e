package schema

import (
	"fmt"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/version"
)

// checkVersion returns an error if the dotpack field of an evaluated document rules this dotpack out. That error is
// to be shown alone, since a file for another version may have fields and syntax that this one does not know.
func checkVersion(d *cueval.Document) error {
	wanted, at := d.TopLevelText("dotpack")
	if wanted == "" {
		return nil
	}
	switch isMet, err := version.Meets(wanted); {
	case err != nil:
		return d.Problem(at, fmt.Sprintf("%q is not a range of versions", wanted), `write one such as ">=0.2"`)
	case !isMet:
		return d.Problem(at, fmt.Sprintf("this needs dotpack %s, and this is dotpack %s", wanted, version.Current()),
			"upgrade to a release in that range from https://github.com/dotpack/dotpack/releases, "+
				"or with: go install github.com/dotpack/dotpack/cmd/dotpack@VERSION")
	}
	return nil
}
