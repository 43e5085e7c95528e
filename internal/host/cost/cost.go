// Package cost estimates how much of a model's context a host fills before the user has typed anything.
// It goes by the host's table, names no host and does no I/O.
package cost

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

// Of returns the standing tokens of one resource on one host. It is zero for what loads only on use.
func Of(host *adapters.Host, scope schema.Scope, r *schema.Resource) int {
	if standing := kinds[r.Kind]; standing != nil {
		return standing(host, scope, r)
	}
	return 0
}
