package plan

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
)

// ReadLedger reads the shared and the personal records of root; in the user scope, the shared pins
// and this machine's claims. A nil fsys is the real file system.
func ReadLedger(fsys Disk, root state.Root) (*state.Ledger, error) {
	if fsys == nil {
		fsys = disk.OS{}
	}
	guard, ledger := disk.NewGuard(fsys, root), &state.Ledger{}
	if root.User {
		ledger, err := readUserLedger(fsys, guard, root)
		if err == nil {
			markPersonalPins(ledger, root)
		}
		return ledger, err
	}
	for _, personal := range []bool{false, true} {
		records, err := readRecords(fsys, guard, root.RecordsDir(personal), personal, state.IsRecordName)
		if err != nil {
			return nil, err
		}
		ledger.Records = append(ledger.Records, records...)
	}
	written, err := guard.Locate(root.WrittenPath())
	if err == nil && written.Info != nil {
		ledger.Written, err = claims.ReadRecord(fsys, root.WrittenPath(), written.Location, false)
	}
	return ledger, err
}

// markPersonalPins marks the pins among a machine's own records, which are those of its personal declaration.
func markPersonalPins(ledger *state.Ledger, root state.Root) {
	for _, record := range ledger.Records {
		for i := range record.Pins {
			record.Pins[i].Personal = path.Dir(record.Path) == root.RecordsDir(true)
		}
	}
}

func readRecords(
	fsys Disk, guard *disk.Guard, dir string, personal bool, picks func(name string) bool,
) ([]state.Record, error) {
	folder, err := guard.Locate(dir)
	if err != nil || folder.Info == nil {
		return nil, err
	}
	entries, err := fsys.ReadDir(folder.Location)
	if err != nil {
		return nil, disk.Explain(folder.Location, err)
	}
	records := make([]state.Record, len(entries))
	err = parallel.Each(len(entries), func(i int) (err error) {
		name, location := dir+"/"+entries[i].Name(), filepath.Join(folder.Location, entries[i].Name())
		if !picks(entries[i].Name()) {
			return nil
		}
		if !entries[i].Type().IsRegular() {
			place, err := guard.Locate(name)
			if err != nil {
				return err
			}
			location = place.Location
		}
		records[i], err = claims.ReadRecord(fsys, name, location, personal)
		return err
	})
	return slices.DeleteFunc(records, func(r state.Record) bool { return r.Path == "" }), err
}
