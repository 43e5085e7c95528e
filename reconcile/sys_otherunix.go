//go:build unix && !linux && !darwin

package reconcile

func renameExclusive(from, to string) error { return renameByLink(from, to) }
