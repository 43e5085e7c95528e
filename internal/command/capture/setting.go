package capture

import (
	"path"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// setting moves the new value of one leaf into the declaration, beside the trial's earlier ones.
func (d *draft) setting(e *edit, r *schema.Resource) error {
	key, name := e.claim.Key, e.claim.Key[len(e.claim.Key)-1]
	if audit.HoldsSecret(name, e.value) {
		return refusal(key.String()+" holds a literal secret",
			"give it to the host in an environment variable, and undo the edit with `dotpack apply --force`")
	}
	parts := d.hostOf(e.claim).Settings.Split(pick.WithAt(nil, key, e.value))
	if len(parts) != 1 || parts[0].Form != e.claim.Form || len(parts[0].Key) != len(key) {
		return refusal(key.String()+" has become "+value.Describe(e.value)+" with parts that may be yours",
			"make the change in "+d.sourceName(e, r)+", then run `dotpack apply --force`")
	}
	settings := r.Settings
	if d.trial.entry != nil {
		settings = d.trial.entry.After
	}
	d.editEntry(r, kind.Of(r.Kind).Field, r.Settings, pick.WithAt(settings, key, e.value))
	if d.trial.entry != nil {
		d.trial.entry.Name = path.Base(r.Name) // the host
	}
	return nil
}

// noteMissingItem warns of a rule or a list's item that is gone. Nothing tells its edited form from one that the user
// added, so it is never captured.
func (f *finder) noteMissingItem(claim *state.Claim) {
	r, want := f.source(claim), f.wantsAt(f.wants, claim).withHash(claim.Hash)
	if r == nil || want == nil || !scan.IsItemized(r.Kind) && r.Server == nil || len(f.targets) > 0 && !f.isNamed(claim) {
		return
	}
	shown := value.JSON(audit.MaskValue(claim.Key[len(claim.Key)-1], want.Value))
	fix := "if you edited or removed it, do that in " + f.w.Display(r.Source.File) + "; `dotpack apply` adds it again"
	f.warn(claim.Path, fix, "%s of %s is missing from %s", shown, claim.Resource, claim.Key)
}
