package scan

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// permissions adds an item for each rule in a shared file, or in the files of a folder.
func (s scanner) permissions(listing *Listing) {
	place := listing.Place
	if s.host.Permissions.Suffix != "" {
		s.ruleFiles(listing)
		return
	}
	document, location, refused := s.document(place.Root, place.Path)
	rules, err := native.ReadDocument(s.host, document, place.Key)
	if err != nil && refused == nil {
		problem := diag.All(err)[0]
		refused = []Fault{{Code: Rejected, Cause: problem.Message, Fix: problem.Mend}}
	}
	listing.fault(place.Path, refused...)
	if len(rules) > 0 {
		native.FindLines(rules, s.read(location, place.Path).data)
	}
	listing.addRules(place.Path, location, rules, refused)
}

// ruleFiles reads a folder of files that hold only rules, or one such file.
func (s scanner) ruleFiles(listing *Listing) {
	place, table := listing.Place, &s.host.Permissions
	location, info := s.resolve(place.Root, place.Path)
	files := []node{{location: location}}
	if info != nil && info.IsDir() {
		files = s.children(listing, files[0])
	}
	for _, file := range files {
		name := listing.pathOf(file)
		if file.isDir || file.isLink && s.StopAtLinks || !strings.HasSuffix(name, table.Suffix) {
			continue
		}
		var refused []Fault
		if !s.isListed(place.Root, name) {
			key := table.ListKey.String()
			refused = []Fault{{Code: Rejected, Cause: "is not among " + key, Fix: "add its folder to " + key}}
		}
		s.rulesOf(listing, name, file.location, refused, func(data []byte) ([]*native.Rule, error) {
			return native.ReadFile(s.host, data)
		})
	}
}

func (s scanner) rulesOf(
	listing *Listing, name, location string, refused []Fault, read func([]byte) ([]*native.Rule, error),
) {
	var rules []*native.Rule
	data, err := disk.ReadFile(s.fsys, location)
	if err == nil {
		rules, err = read(data)
	}
	if err != nil {
		refused = []Fault{unreadable(err)}
	}
	listing.fault(name, refused...)
	listing.addRules(name, location, rules, refused)
}

func (l *Listing) addRules(path, location string, rules []*native.Rule, refused []Fault) {
	for _, rule := range rules {
		rule.File, rule.User = location, l.Place.Root.User
		if rule.IsLinked = l.Place.LeadsOut(location); rule.IsGrant() || rule.IsLinked {
			if refused == nil && rule.Flaw == "" {
				l.unlisted = append(l.unlisted, rule)
			}
			continue
		}
		name := rule.Spelling()
		if rule.Decision != permission.Default {
			name = string(rule.Decision) + " " + name
		}
		item := l.add(name, path, location)
		item.Form, item.Key, item.Value, item.Rule = rule.Form, rule.Key, rule.Value, rule
		item.Content, item.Refused = digest.Value(rule.Value), refused
		if rule.Flaw != "" && refused == nil {
			item.Refused = []Fault{{Code: Invalid, Cause: rule.Flaw, Fix: "correct it, or remove it"}}
		}
	}
}

// mainFiles returns the places of the host's own files for servers, which hold its other settings too, with their
// content. Of two, the earlier wins.
func (s scanner) mainFiles() (places []Place, documents native.Documents) {
	for _, root := range s.roots {
		for _, place := range Places(s.registry, s.host, schema.KindServer, root) {
			if !place.Foreign {
				places = append(places, place)
			}
		}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return s.loadRank(b) - s.loadRank(a) })
	for _, place := range places {
		fields, location, refused := s.document(place.Root, place.Path)
		if refused != nil {
			fields = nil
		}
		documents = append(documents, native.Document{File: location, Fields: fields})
	}
	return places, documents
}

func (s scanner) loadRank(place Place) int {
	return slices.IndexFunc(s.host.Permissions.Enforcement.LoadOrder, func(name string) bool {
		return s.host.Path(name, place.Root) == place.Path
	})
}

// listedPlaces returns the files and folders of rules that the host's settings name, as far as the roots hold them.
// It reports whether the settings name any.
func (s scanner) listedPlaces() (places []Place, isSet bool) {
	key := s.host.Permissions.ListKey
	if key == nil {
		return nil, false
	}
	_, documents := s.mainFiles()
	for _, d := range documents {
		for _, name := range pick.Texts(d.Fields.At(key)) {
			isSet = true
			for _, root := range s.roots {
				inRoot, ok := path.Clean(name), strings.HasPrefix(name, "~/") == root.User
				if filepath.IsAbs(name) {
					inRoot, ok = root.Rel(filepath.Clean(name))
				}
				if ok && !slices.Contains(strings.Split(inRoot, "/"), "..") {
					places = append(places, s.placeAt(root, s.host.Path(inRoot, root)))
					break
				}
			}
		}
	}
	return places, isSet
}

// isListed reports whether the host loads a file of rules. The user's own load for as long as nothing is listed.
func (s scanner) isListed(root state.Root, name string) bool {
	places, isSet := s.listedPlaces()
	return s.host.Permissions.ListKey == nil || root.User && !isSet || slices.ContainsFunc(places, func(p Place) bool {
		return p.Root.User == root.User && (p.Path == name || p.Path == path.Dir(name))
	})
}

func (s scanner) placeAt(root state.Root, name string) Place {
	return Place{Place: adapters.Place{Path: name}, Kind: schema.KindPermission, Root: root, Owner: s.host}
}

// furtherRules lists the rules that lie outside the host's places for them, given the listings of those.
func (s scanner) furtherRules(usual []*Listing) []*Listing {
	var listings []*Listing
	seen := map[string]bool{}
	for _, listing := range usual {
		seen[listing.Place.Root.Abs(listing.Place.Path)] = true
	}
	listed, _ := s.listedPlaces()
	for _, place := range listed {
		location := place.Root.Abs(place.Path)
		if _, info := s.resolve(place.Root, place.Path); info != nil && !seen[location] && !seen[filepath.Dir(location)] {
			seen[location], listings = true, append(listings, In(s.Files, s.host, place))
		}
	}
	if name := s.host.Permissions.IgnoreFile; name != "" {
		listings = append(listings, s.ignored(name)...)
	}
	return slices.Concat(listings, s.profile(), s.bridgedRules())
}

func (s scanner) ignored(name string) []*Listing {
	location, info := s.resolve(s.roots[0], name)
	if info == nil || s.roots[0].User {
		return nil
	}
	listing := &Listing{Place: s.placeAt(s.roots[0], name)}
	s.rulesOf(listing, name, location, nil, native.ReadIgnored)
	return []*Listing{listing}
}

func (s scanner) profile() []*Listing {
	if s.host.Permissions.ProfileKey == nil {
		return nil
	}
	places, documents := s.mainFiles()
	rules := native.ReadProfile(s.host, documents)
	var listings []*Listing
	for i, d := range documents {
		own := slices.DeleteFunc(slices.Clone(rules), func(r *native.Rule) bool { return r.File != d.File })
		if len(own) > 0 {
			listing := &Listing{Place: s.placeAt(places[i].Root, places[i].Path)}
			native.FindLines(own, s.read(d.File, places[i].Path).data)
			listing.addRules(places[i].Path, d.File, own, nil)
			listings = append(listings, listing)
		}
	}
	return listings
}

// Judge returns the judge of a host's own rules, given the listings of its permissions.
// top is the root of the project's repository, or empty.
func Judge(
	files *Files, host *adapters.Host, listings []*Listing, folders permission.Folders, top string,
) *native.Judge {
	s := scanner{files, host}
	_, settings := s.mainFiles()
	listings = slices.Clone(listings)
	slices.SortStableFunc(listings, func(a, b *Listing) int { return s.loadRank(a.Place) - s.loadRank(b.Place) })
	for _, file := range host.Permissions.Enforcement.Ignores {
		if settings.At(file.Key) != value.Bool(false) {
			listings = append(listings, s.ignored(file.Path)...)
		}
	}
	var rules []*native.Rule
	for _, listing := range listings {
		rules = append(rules, listing.Rules()...)
	}
	for _, setting := range Loaded(files, host, schema.KindSetting) {
		if setting.Effect.Change == adapters.GuardsOff { // but a project's profile outranks the user's setting
			rules = slices.DeleteFunc(rules, func(r *native.Rule) bool {
				return r.NeedsSandbox() && (r.User || !setting.Place.Root.User)
			})
		}
	}
	rules = slices.DeleteFunc(rules, func(r *native.Rule) bool { return r.Bridged })
	return native.NewJudge(host, rules, settings, folders, top)
}

// Rules returns the rules of a listing that the host loads, with those that are no items.
func (l *Listing) Rules() []*native.Rule {
	var rules []*native.Rule
	for _, item := range l.Items {
		if item.Loads() {
			rules = append(rules, item.Rule)
		}
	}
	return append(rules, l.unlisted...)
}
