package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"slices"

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
	var synced []unix.Stat_t
	for _, location := range folders {
		var stat unix.Stat_t
		if unix.Stat(location, &stat) != nil {
			continue // pruned
		}
		if slices.ContainsFunc(synced, func(other unix.Stat_t) bool { return other.Dev == stat.Dev }) {
			continue
		}
		synced = append(synced, stat)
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
