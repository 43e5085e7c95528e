package reconcile

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/dotpack/dotpack/state"
)

// ReadBetweenRuns calls read until one call has seen no part of a run in progress, and returns that call's error.
// It writes nothing and takes no lock, since a run holds that while it asks the user or runs setup scripts.
// If it has to wait it calls waiting, which may be nil, once with the holder's pid and command.
func ReadBetweenRuns(ctx context.Context, root state.Root, waiting func(holder string), read func() error) error {
	local := root.Abs(root.LocalDir())
	for {
		before := activityIn(local)
		if !before.writing {
			err := read()
			if ctx.Err() != nil || activityIn(local) == before {
				return err
			}
			continue
		}
		if waiting != nil {
			holder, _ := holderIn(local)
			waiting(holder)
			waiting = nil
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

// activity differs between two moments if a run changed a file in between.
type activity struct {
	announced int64 // see [Session.announce]
	journal   bool
	writing   bool // the journal's run is alive
}

// activityIn looks at the time first: a run whose journal it then misses has ended, or will announce itself later.
func activityIn(local string) activity {
	var a activity
	location := filepath.Join(local, lockFile)
	info, err := os.Lstat(location)
	if err != nil || !info.Mode().IsRegular() {
		return a
	}
	a.announced = info.ModTime().UnixNano()
	if _, err := os.Lstat(filepath.Join(local, journalFolder)); err == nil {
		probe := flock.New(location, flock.SetFlag(os.O_RDONLY))
		free, err := probe.TryRLock()
		a.journal, a.writing = true, !free && err == nil
		_ = probe.Close() // it was only read
	}
	return a
}
