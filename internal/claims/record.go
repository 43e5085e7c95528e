package claims

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// RecordFolders is how many enclosing folders go with the ledger's last record: .dotpack/ledger and .dotpack.
// The local folder is never empty.
const RecordFolders = 2

// IsOverlayFile reports whether a claim with this id and overlay is on a plain file, or on the line that ignores one.
func IsOverlayFile(id schema.ID, overlay string) bool {
	return overlay != "" && id.Kind() == schema.KindFile
}

// RecordPath returns the path of the record that a claim is written to.
func RecordPath(root state.Root, claim *state.Claim) string {
	if IsOverlayFile(claim.Resource, claim.Overlay) {
		return root.FilesPath(claim.Overlay, claim.Personal)
	}
	return root.ClaimsPath(claim.Resource, claim.Personal)
}

// WithWritten returns the recorded claims, and those on the ignored files that this checkout wrote.
func WithWritten(ledger *state.Ledger) []*state.Claim {
	claims := ledger.Claims()
	for i := range ledger.Written.Claims {
		claims = append(claims, &ledger.Written.Claims[i])
	}
	return claims
}

// EditRecord returns a record's file after an edit, as [RecordFile] does, and whether the edit changed anything.
// Change gets a pointer to each of the record's claims, and returns its replacement, or false to drop it.
func EditRecord(
	record state.Record, added []state.Claim, change func(*state.Claim) (state.Claim, bool),
) (content *schema.File, changed bool) {
	after := state.Record{Path: record.Path, Pins: record.Pins}
	for i := range record.Claims {
		if claim, stays := change(&record.Claims[i]); stays {
			after.Claims = append(after.Claims, claim)
		}
	}
	after.Claims = append(after.Claims, added...)
	return RecordFile(after), !slices.EqualFunc(record.Claims, after.Claims, state.Claim.Equal)
}

// RecordFile returns the content of a record's file. It is nil for an empty record, whose file is deleted.
func RecordFile(record state.Record) *schema.File {
	if len(record.Claims)+len(record.Pins) == 0 {
		return nil
	}
	return &schema.File{Data: record.Encode()}
}

// ReadRecord reads the record that has the path name, and lies at location.
func ReadRecord(fsys disk.FS, name, location string, personal bool) (state.Record, error) {
	data, err := disk.ReadFile(fsys, location)
	if err != nil {
		return state.Record{}, err
	}
	record, err := state.DecodeRecord(name, data, personal)
	record.Hash = digest.Exact(data)
	return record, err
}
