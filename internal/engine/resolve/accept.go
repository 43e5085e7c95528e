package resolve

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// accepts returns the test for the losses of a layer that a declaration accepts.
// A personal declaration cannot accept what is an error for the rest of a project's team.
func (r *resolver) accepts(l *Layer) func(adapters.Loss) bool {
	layers := r.Layers
	if !l.Personal && !r.w.Root.User && l.Config.Lossy == schema.LossyError {
		layers = layers[:1]
	}
	var tests []func(adapters.Loss) bool
	for _, layer := range layers {
		for pattern, hosts := range layer.Config.Accept {
			tests = append(tests, r.lossesOf(pattern, hosts...))
		}
	}
	return func(loss adapters.Loss) bool {
		return slices.ContainsFunc(tests, func(matches func(adapters.Loss) bool) bool { return matches(loss) })
	}
}

// lossesOf returns the test for one entry of accept.
func (r *resolver) lossesOf(pattern string, hosts ...string) func(adapters.Loss) bool {
	hosts = r.w.Registry.Expand(hosts)
	return func(loss adapters.Loss) bool {
		return slices.Contains(hosts, loss.Host) && overlay.MatchesAnyKind(pattern, loss.Resource)
	}
}

// warnOfUnusedAccept names the entries of accept that match no loss. An overlay that was not read may have some.
func (r *resolver) warnOfUnusedAccept(config *schema.Config) {
	if len(r.unavailableOverlays)+len(r.unavailableEntries) > 0 {
		return
	}
	for _, pattern := range slices.Sorted(maps.Keys(config.Accept)) {
		hosts := config.Accept[pattern]
		unused := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool {
			return slices.ContainsFunc(r.Losses, r.lossesOf(pattern, host))
		})
		warning := diag.Problem{
			Position: config.Locate("accept", pattern),
			Message:  fmt.Sprintf("accept %q matches no loss on %s", pattern, text.Some(unused, 3)),
			Mend:     "remove it; -v lists the losses",
		}
		switch {
		case len(hosts) == 0:
			warning.Message = fmt.Sprintf("accept %q names no host, so it accepts nothing", pattern)
		case len(unused) == 0:
			continue
		case len(unused) < len(hosts):
			warning.Mend = "take that out of its hosts"
		default:
			warning.Mend = text.Suggest(pattern, r.otherLossyIDs(pattern), warning.Mend)
		}
		r.Warnings = append(r.Warnings, warning)
	}
}

// otherLossyIDs returns the ids of the resources with a loss that a pattern does not match.
func (r *resolver) otherLossyIDs(pattern string) []string {
	var ids []string
	for _, loss := range r.Losses {
		if !overlay.MatchesAnyKind(pattern, loss.Resource) {
			ids = append(ids, string(loss.Resource))
		}
	}
	return sets.Union(ids)
}
