package testenv

import (
	"path"
	"testing"

	"github.com/dotpack/dotpack/state"
)

// SplitFilesRecords returns a tree in which each plain file has a record of its own, as in version 1 of the ledger.
func SplitFilesRecords(t testing.TB, tree Tree) Tree {
	t.Helper()
	split, records := Tree{}, map[string][]state.Claim{}
	for name, content := range tree {
		if !state.IsFilesRecord(name) || !state.IsRecordName(name) {
			split[name] = content
			continue
		}
		record, err := state.DecodeRecord(name, []byte(content), false)
		if err != nil {
			t.Fatal(err)
		}
		for _, claim := range record.Claims {
			own := path.Join(path.Dir(name), path.Base(state.Root{}.ClaimsPath(claim.Resource, false)))
			records[own] = append(records[own], claim)
		}
	}
	for name, claims := range records {
		split[name] = string(state.Record{Path: name, Claims: claims}.Encode())
	}
	return split
}
