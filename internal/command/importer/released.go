package importer

import (
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// findReleased returns the resources whose copies an import may take over again: a destroy leaves
// both them and their sources, and only the ledger knew that the two belong together.
func (j *job) findReleased() map[schema.ID]bool {
	released, isOwn := map[schema.ID]bool{}, map[string]bool{}
	for _, o := range j.before.config.Overlays {
		isOwn[o.Name] = j.isOwnOverlay(o.Name)
	}
	for _, r := range j.before.resources {
		if isOwn[r.Overlay] && j.before.claims[r.ID()] == nil {
			released[r.ID()] = true
		}
	}
	return released
}

func (j *job) isReleased(v *version) bool { return v.first == nil && j.released[v.ID()] }

// awaits reports whether a released version is declared for a host, and has no copy of that host's yet.
func (j *job) awaits(v *version, host string) bool {
	return j.isReleased(v) && slices.Contains(v.Hosts, host) && v.copies[host] == nil
}

// retake gives a released version a copy that still means the same.
func (d *draft) retake(v *version, f *found) bool {
	at := slices.IndexFunc(f.owners, func(host string) bool { return d.awaits(v, host) })
	if at < 0 || !d.join(v, f) {
		return false
	}
	d.give(v, f.owners[at], f)
	return true
}

// onlyImported takes from the write of a record the claims that only an apply would make true.
func onlyImported(write plan.Write) (plan.Write, error) {
	record, err := state.DecodeRecord(write.Path, write.Content.Data, false)
	if err != nil {
		return write, err
	}
	record.Claims = slices.DeleteFunc(record.Claims, func(claim state.Claim) bool { return claim.Origin != state.Imported })
	write.Content = &schema.File{Data: record.Encode()}
	return write, nil
}

func notApplied(id schema.ID) error {
	return diag.Problem{
		Message: string(id) + " is declared already, and not yet applied here",
		Mend:    "`dotpack apply` adopts what is equal to it, and with --force replaces what is not",
	}
}
