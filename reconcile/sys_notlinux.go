//go:build !linux

package reconcile

import "errors"

// Only Linux can flush one file system and wait for it. Elsewhere each file is synced, many at once.
const canSyncAll = false

func syncFileSystems([]string) error { return errors.ErrUnsupported }
