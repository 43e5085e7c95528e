// Package scan says what a host loads, and what it refuses. It reads the files as they stand, whoever wrote them,
// and goes by the host's table alone, in which any field may be empty. It knows nothing of the ledger, names no
// host and writes nothing.
package scan

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Item is one thing in a host's place, in the units that a claim has: a file, an entry, or an element of a list.
type Item struct {
	Kind schema.Kind
	// Name comes from its file, folder or key, such as "git/commit". That of an element is its event.
	Name string
	// Called is the name that the host knows it by, which a skill's or an agent's file may state.
	Called string
	Place  Place

	Form     state.Form
	Path     string      // in the form of a claim's; of a skill, its SKILL.md
	Location string      // the real file
	Key      value.Path  // of an entry, or of an element's list
	Value    value.Value // an entry, an element, or a file's fields
	Groups   []Group     // of hooks, unless they are code

	Effect adapters.SettingEffect // of a setting

	Rule *native.Rule // of a permission

	Identity string // equal for copies of one thing, such as two skills with one name
	Content  string // equal for copies that say the same
	SHA256   string // of a file
	Size     int    // of a file, in bytes

	Refused []Fault  // empty if the host loads it
	Ignored []string // its keys that mean something only to other hosts
	Doubts  []Fault  // why the host may not load it as meant, although it is not known to refuse it
	Off     bool     // a setting of the host's switches it off
}

// Loads reports whether the host takes the item. A setting may still switch it off.
func (i *Item) Loads() bool { return len(i.Refused) == 0 }

// Has reports whether the host refuses the item for a fault with the code.
func (i *Item) Has(code Code) bool {
	return slices.ContainsFunc(i.Refused, func(f Fault) bool { return f.Code == code })
}

// Fields returns the item's value, if that is a map.
func (i *Item) Fields() value.Map {
	fields, _ := i.Value.(value.Map)
	return fields
}

// ElementHash returns the hash by which a claim knows an element of a list. It is empty for any other item.
func (i *Item) ElementHash() string {
	if i.Form != state.FormElement {
		return ""
	}
	return digest.Value(i.Value)
}

// Address returns where the item is, as a claim on it would say.
func (i *Item) Address() claims.Address { return claims.At(i.Path, i.Key, i.ElementHash()) }

// Listing is what a host finds in one place.
type Listing struct {
	Place  Place
	Items  []*Item
	Faults []FileFault
	Links  []string // the paths of the links in a folder, if [Files.StopAtLinks] is set
	// Hook is set for a rule file of the bridge, to the hook that enforces it.
	Hook *RuleHook

	// unlisted are the rules that count but are no items: those that only take something out of a denial,
	// and those that must not be quoted; see [Place.LeadsOut].
	unlisted []*native.Rule
}

// Host returns everything in a host's places, whether it loads it or not.
func Host(files *Files, host *adapters.Host) []*Item {
	var items []*Item
	for _, k := range schema.Kinds() {
		for _, listing := range Kind(files, host, k) {
			items = append(items, listing.Items...)
		}
	}
	return items
}

// Loaded returns the items of a kind that the host does not refuse.
func Loaded(files *Files, host *adapters.Host, k schema.Kind) []*Item {
	var items []*Item
	for _, listing := range Kind(files, host, k) {
		items = append(items, slices.DeleteFunc(listing.Items, func(item *Item) bool { return !item.Loads() })...)
	}
	return items
}

// Kind lists each place of a kind that exists, a real one once. A command that is stored as a skill is listed
// as a skill.
func Kind(files *Files, host *adapters.Host, k schema.Kind) []*Listing {
	var listings []*Listing
	s, seen := scanner{files, host}, map[string]bool{}
	for _, root := range files.roots {
		if kind.Of(k).Shape == kind.Text {
			listings = append(listings, s.memory(k, root))
			continue
		}
		for _, place := range Places(files.registry, host, k, root) {
			if files.Skips != nil && files.Skips(place) {
				continue
			}
			if place.HoldsSkills {
				if readsSkills(host, place) {
					continue
				}
				place.Kind = schema.KindSkill
			}
			if location, info := files.resolve(root, place.Path); info != nil && !seen[location] {
				seen[location] = true
				listings = append(listings, In(files, host, place))
			}
		}
	}
	if further := furtherReaders(k); further != nil {
		listings = append(listings, further(s, listings)...)
	}
	if faults := s.switchOff(k, listings); faults != nil {
		listings = append(listings, &Listing{Faults: faults})
	}
	return listings
}

// In lists one folder or shared file.
func In(files *Files, host *adapters.Host, place Place) *Listing {
	s, listing := scanner{files, host.In(scopeOf(place.Root))}, &Listing{Place: place}
	location, info := files.resolve(place.Root, place.Path)
	if info == nil {
		return listing
	}
	hidden := s.hidden(place, location)
	listing.fault(place.Path, hidden...)
	switch kind.Of(place.Kind).Shape {
	case kind.Tree:
		s.skills(listing)
	case kind.Page:
		s.pages(listing)
	case kind.Entries, kind.Elements:
		if read := sharedFileReaders[place.Kind]; read != nil {
			read(s, listing)
		}
		if place.Kind == schema.KindSetting { // its reader cannot call the others, since the table refers to it
			s.dropOtherKinds(listing)
		}
	case kind.Text: // which memory files load depends on all of them, so only Kind lists those
	}
	for _, item := range listing.Items {
		item.Refused = slices.Concat(hidden, item.Refused)
	}
	return listing
}

// LoadsOneCopy reports whether, of several items with one identity, only one takes effect on the host.
func LoadsOneCopy(host *adapters.Host, k schema.Kind) bool {
	return host.Locations[k].ByName || host.Checks.Reading[k].Once
}

// scanner reads files as one host does.
type scanner struct {
	*Files
	host *adapters.Host
}

// hidden returns a fault if the host reads another file instead of the one at a place.
func (s scanner) hidden(place Place, location string) []Fault {
	table := s.host.Locations[place.Kind]
	for _, first := range table.Project {
		if !slices.Contains(table.Hides(first), place.Path) {
			continue
		}
		if other, info := s.resolve(place.Root, first); info != nil && other != location {
			return []Fault{{Code: Hidden, Cause: "is hidden by " + first, Fix: "move its entries into " + first, Other: first}}
		}
	}
	return nil
}

// switchOff marks the items that the project's settings turn off. It returns the faults of those settings' files.
func (s scanner) switchOff(k schema.Kind, listings []*Listing) []FileFault {
	off := s.host.Locations[k].Off
	if off == nil || s.roots[0].User {
		return nil
	}
	var all []FileFault
	for _, file := range off.Files {
		settings, faults := Document(s.Files, s.host, s.roots[0], file)
		all = append(all, faults...)
		for _, listing := range listings {
			for _, item := range listing.Items {
				item.Off = item.Off || isOff(off, settings, item.Called)
			}
		}
	}
	return all
}

func isOff(off *adapters.Switch, settings value.Map, name string) bool {
	key := make(value.Path, len(off.Key))
	for i, segment := range off.Key {
		key[i] = strings.ReplaceAll(segment, "{name}", name)
	}
	setting := settings.At(key)
	if off.Element != "" {
		return slices.Contains(pick.Texts(setting), strings.ReplaceAll(off.Element, "{name}", name))
	}
	return setting != nil && value.Equal(setting, off.Value)
}

// add appends an item for a file. Its caller fills in the rest.
func (l *Listing) add(name, path, location string) *Item {
	item := &Item{
		Kind: l.Place.Kind, Name: name, Called: name, Identity: name,
		Place: l.Place, Form: state.FormFile, Path: path, Location: location,
	}
	l.Items = append(l.Items, item)
	return item
}

func (l *Listing) fault(path string, faults ...Fault) {
	for _, fault := range faults {
		l.Faults = append(l.Faults, FileFault{l.Place.Root, path, fault})
	}
}
