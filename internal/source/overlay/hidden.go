package overlay

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
)

// ChangedSince reports whether the resource that a shadow hides would install otherwise than it did in earlier
// content, which may have lacked it. Neither may have been placed.
func (c *Content) ChangedSince(earlier *Content, shadow Shadow) bool {
	return !slices.EqualFunc(earlier.hiddenBy(shadow), c.hiddenBy(shadow), identical)
}

func (c *Content) hiddenBy(shadow Shadow) []*schema.Resource {
	return slices.DeleteFunc(c.Resources(), func(r *schema.Resource) bool {
		return r.Overlay != shadow.Loser || r.ID() != shadow.Resource
	})
}
