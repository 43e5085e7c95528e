package resolve

import (
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// warnOfUnskippedHooks names the project's hooks that one person's own host runs twice: bridged, and from a file of
// the project, where only a declared host is made to skip them. The wants are rendered as if that host were declared.
func (r *resolver) warnOfUnskippedHooks(wants []state.Want, personal *Layer, extra []string) {
	for _, name := range extra {
		host, _ := r.w.Registry.Host(name)
		var ids []string
		for i := range wants {
			want := &wants[i]
			if want.Resource.Kind() != schema.KindHook || len(want.Hosts) == 0 {
				continue
			}
			owner, _ := r.w.Registry.Host(want.Hosts[0])
			isSkipped := func(handler value.Value) bool { return host.Skips(owner, pick.Map(handler)) }
			if slices.ContainsFunc(hookgroup.Handlers(want.Value), isSkipped) && !slices.Contains(extra, owner.Name) {
				ids = append(ids, string(want.Resource))
			}
		}
		if ids != nil {
			r.Warnings = append(r.Warnings, diag.Problem{
				Position: personal.Config.Locate("hosts"),
				Message:  name + " also runs the project's copy of " + text.Some(sets.Unique(ids), 3) + ", unbridged",
				Mend:     "declare that host in " + workspace.DeclarationName + ", so that it skips that copy",
			})
		}
	}
}
