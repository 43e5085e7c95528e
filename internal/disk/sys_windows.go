package disk

import (
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// IsHeld reports whether err means that another program has the file open, and does not share it.
func IsHeld(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// asListed returns a location in the one spelling that can be compared as text: the drive in capitals, and each name
// that exists as its folder lists it, not in another case or as a short name.
func asListed(location string) string {
	volume := filepath.VolumeName(location)
	listed := volume + `\`
	if len(volume) == len("C:") {
		listed = strings.ToUpper(listed)
	}
	for _, name := range segments(location[len(volume):]) {
		listed = filepath.Join(listed, listedName(listed, name))
	}
	return listed
}

func listedName(dir, name string) string {
	pattern, err := windows.UTF16PtrFromString(filepath.Join(dir, name))
	if err != nil || strings.ContainsAny(name, `*?<>"`) { // these would be wildcards
		return name
	}
	var found windows.Win32finddata
	search, err := windows.FindFirstFile(pattern, &found)
	if err != nil {
		return name
	}
	_ = windows.FindClose(search) // it was only read
	return windows.UTF16ToString(found.FileName[:])
}
