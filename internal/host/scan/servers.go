package scan

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func (s scanner) servers(listing *Listing) {
	place := listing.Place
	document, location, refused := s.document(place.Root, place.Path)
	listing.fault(place.Path, refused...)
	if usual := s.usualKey(place); refused == nil && usual != nil && document.At(usual) != nil {
		listing.fault(place.Path, Fault{Code: OtherKey, Cause: "has servers under " + usual.String(), Other: usual.String()})
	}
	for _, entry := range listing.entries(place.Path, document) {
		item := listing.add(entry.Key, place.Path, location)
		item.Form, item.Key, item.Value = state.FormEntry, under(place.Key, entry.Key), entry.Value
		item.Content, item.Refused, item.Ignored = digest.Value(entry.Value), refused, s.ignoredKeys(item)
		if refused == nil {
			item.Refused = s.serverFaults(item)
		}
	}
}

// usualKey returns the key under which most people write servers, if the place has another.
func (s scanner) usualKey(place Place) value.Path {
	for _, host := range s.registry.Hosts() {
		if key := host.Locations[place.Kind].Key; host.Canonical && !slices.Equal(key, place.Key) {
			return key
		}
	}
	return nil
}

// entries returns what a shared file has under the key of the listing's place.
func (l *Listing) entries(path string, document value.Map) value.Map {
	key := l.Place.Key
	if len(key) == 0 {
		return document
	}
	found := document.At(key)
	if _, isMap := found.(value.Map); !isMap && found != nil && !value.Equal(found, value.Null{}) {
		cause := key.String() + " is " + value.Describe(found) + ", where a map belongs"
		l.fault(path, Fault{Code: NotAMap, Cause: cause, Fix: "correct it"})
	}
	return pick.Map(found)
}

func under(key value.Path, name string) value.Path { return append(slices.Clip(key), name) }

// shapesOf returns the host's shapes whose command or address an entry has.
func shapesOf(host *adapters.Host, entry value.Map) []*adapters.Shape {
	shapes := []*adapters.Shape{host.Servers.Stdio, host.Servers.HTTP, host.Servers.SSE}
	return slices.DeleteFunc(shapes, func(shape *adapters.Shape) bool {
		return shape == nil || entry.Get(cmp.Or(shape.Command, shape.URL)) == nil
	})
}

func (s scanner) serverFaults(item *Item) (f faults) {
	reading, entry := s.host.Checks.Reading[item.Kind], item.Fields()
	shapes := shapesOf(s.host, entry)
	f.addIf(len(shapes) == 0 && !reading.Merges,
		"has no command or address that the host knows", "add one, in the host's own spelling")
	if reading.NeedsFixed && len(shapes) > 0 {
		for _, field := range shapes[0].Fixed {
			f.addIf(entry.Get(field.Key) == nil, "has no "+field.Key, "set "+field.Key+" to "+string(value.JSON(field.Value)))
		}
	}
	f.addFields(reading, entry)
	if refused := s.host.Servers.NamePattern; refused != "" {
		matches, _ := regexp.MatchString(refused, item.Name) // the registry has checked the pattern
		f.addIf(matches, "has a character in its name that the host refuses", "rename it")
	}
	return f
}

// SwitchesItselfOff reports whether a server's entry has a switch that the host knows, set to off.
func SwitchesItselfOff(host *adapters.Host, entry value.Map) bool {
	keys := nativeKeys(host.Servers.Fields)
	return slices.Contains(keys, "enabled") && entry.Get("enabled") == value.Bool(false) ||
		slices.Contains(keys, "disabled") && entry.Get("disabled") == value.Bool(true)
}

// Merged is the server that a host makes of several entries with one name.
type Merged struct {
	Main  *Item     // the entry that gives its transport, else the first
	Entry value.Map // the keys of all

	NoTransport bool
	// Transports has the keys of its two transports, such as command and url, if it does not start for that.
	Transports []string
	// Overridden is set if two entries are each a whole server, and differ.
	Overridden bool
}

// Merge joins the entries of one name key by key, for a host that does so. An earlier entry wins.
func Merge(host *adapters.Host, entries []*Item) Merged {
	whole := slices.DeleteFunc(slices.Clone(entries), func(i *Item) bool { return len(shapesOf(host, i.Fields())) == 0 })
	merged := Merged{Main: slices.Concat(whole, entries)[0]}
	for _, item := range slices.Backward(entries) {
		for _, field := range item.Fields() {
			merged.Entry = merged.Entry.With(field.Key, field.Value)
		}
	}
	shapes := shapesOf(host, merged.Entry)
	merged.NoTransport = len(shapes) == 0
	// Where a key such as type marks the transport, it settles which one counts.
	if len(shapes) > 1 && shapes[0] == host.Servers.Stdio && len(shapes[0].Fixed) == 0 {
		merged.Transports = []string{shapes[0].Command, shapes[1].URL}
	}
	merged.Overridden = slices.ContainsFunc(whole, func(i *Item) bool { return i.Content != merged.Main.Content })
	return merged
}
