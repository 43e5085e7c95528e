package reconcile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const canSyncAll = true

func renameExclusive(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return renameByLink(from, to)
	}
	return err
}

func syncFileSystems(folders []string) error {
	synced := map[uint64]bool{}
	for _, location := range folders {
		var stat unix.Stat_t
		if unix.Stat(location, &stat) != nil {
			continue // pruned
		}
		device := uint64(stat.Dev) //nolint:unconvert // narrower on some processors
		if synced[device] {
			continue
		}
		synced[device] = true
		folder, err := os.Open(location)
		if err != nil {
			return err
		}
		err = unix.Syncfs(int(folder.Fd()))
		folder.Close()
		if err != nil {
			return &fs.PathError{Op: "syncfs", Path: location, Err: err}
		}
	}
	return nil
}
