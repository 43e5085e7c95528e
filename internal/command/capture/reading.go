package capture

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// hostOf returns the host whose form a claim has. Its other hosts only reuse that copy.
func (c *captureRun) hostOf(claim *state.Claim) *adapters.Host {
	var best *adapters.Host
	bestRank := -1
	for _, name := range claim.Hosts {
		host, ok := c.w.Registry.Host(name)
		if !ok {
			continue
		}
		rank, at := 0, host.Locations[claim.Resource.Kind()]
		if slices.ContainsFunc(slices.Concat(at.Project, at.User, at.Local), func(place string) bool {
			return strings.HasPrefix(claim.Path+"/", c.of(host.Path(place, c.w.Root)).Path+"/")
		}) {
			rank = 2
		}
		if host.Canonical || at.Primary {
			rank++
		}
		if rank > bestRank {
			best, bestRank = host, rank
		}
	}
	return best
}

// translate reads back both a rendering and the edited copy, so that they differ only by the edit.
func (c *captureRun) translate(e *edit, want *state.Want) (before, after readback.Reading, err error) {
	host := c.hostOf(e.claim)
	if host == nil {
		return before, after, errGenerated
	}
	translator, installed := readback.For(c.w.Registry, host), readback.CopyOf(*want)
	if before, err = translator.Read(installed); err != nil {
		return before, after, errGenerated
	}
	installed.Value = e.value
	if installed.Data, err = c.bytesOf(e.file); err == nil {
		after, err = translator.Read(installed)
	}
	return before, after, err
}

// read is translate, and refuses an edit of which a part has no canonical form.
func (c *captureRun) read(e *edit, want *state.Want) (before, after *schema.Resource, err error) {
	old, now, err := c.translate(e, want)
	if err != nil {
		return nil, nil, err
	}
	// Fields that others add to an entry survive an apply.
	if left := sets.Without(now.Left, old.Left); len(left) > 0 && e.claim.Form != state.FormEntry {
		return nil, nil, refusal("no source can hold "+strings.Join(left, ", "), keepFix(e))
	}
	return old.Resource, now.Resource, nil
}

func keepFix(e *edit) string {
	return "make the change in the source and run `dotpack apply --force`, " +
		"or keep this copy with `dotpack forget " + shell.Word(e.copy) + "`"
}
