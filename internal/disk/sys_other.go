//go:build !windows

package disk

// IsHeld is false: only on Windows does an open file keep other programs out.
func IsHeld(error) bool { return false }

func asListed(location string) string { return location }
