package resource

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func settingParts(r *schema.Resource) Parts { return Parts{Entries: []value.Map{r.Settings}} }

func rebuildSettings(_ Reader, r *schema.Resource, _ string, parts Parts) error {
	if len(parts.Entries[0]) == 0 {
		return errNothingLeft
	}
	r.Settings = parts.Entries[0]
	return nil
}
