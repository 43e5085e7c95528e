package scan

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
)

// sharedFileReaders has a reader for each kind of the shapes Entries and Elements. Unlike pages, those have no common
// form: an entry of servers needs a command or an address, and an element of hooks needs an event.
var sharedFileReaders = map[schema.Kind]func(scanner, *Listing){
	schema.KindServer: scanner.servers,
	schema.KindHook:   scanner.hooks,

	schema.KindPermission: scanner.permissions,
	schema.KindSetting:    scanner.settings,
}

// Itemized returns the kinds whose items are single rules or values, of which one resource may have hundreds.
func Itemized() []schema.Kind { return []schema.Kind{schema.KindPermission, schema.KindSetting} }

// IsItemized reports whether a kind is one of [Itemized].
func IsItemized(k schema.Kind) bool { return slices.Contains(Itemized(), k) }

// furtherReaders returns the reader for what a kind has outside its places, or nil.
func furtherReaders(k schema.Kind) func(scanner, []*Listing) []*Listing {
	if k == schema.KindPermission {
		return scanner.furtherRules
	}
	return nil
}
