package importer

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

const (
	isLink    = "is a link, and what it leads to stays yours"
	isLinkFix = "to manage it, replace the link with a copy and import again, or declare its target as an overlay"
)

// found is a copy on disk that dotpack does not manage yet.
type found struct {
	readback.Copy
	area     *area
	location string
	hash     string   // of an element
	owners   []string // the chosen hosts whose own it is; the first has its form
	readers  []string // the hosts that it serves, declared or not
	readback.Reading
	isIgnored bool // by git

	// The rest is for an import in place.
	way      string // its file, or a skill's folder, by the name that it has in its area
	isLinked bool   // a link leads to it
	isNamed  bool   // paths must name it, since an earlier folder there has its id too
}

func newFound(a *area, item *scan.Item) *found {
	f := &found{area: a, location: item.Location, hash: item.ElementHash(), readers: slices.Clone(a.readers)}
	f.Copy = readback.Copy{Kind: item.Kind, Name: item.Name, Form: item.Form, Path: item.Path, Key: item.Key}
	if item.Form != state.FormFile {
		f.Value = item.Value
	} else if !kind.Of(item.Kind).Nested {
		f.Name = path.Base(item.Name)
	}
	return f
}

func (f *found) id() schema.ID { return f.Resource.ID() }

func (f *found) address() claims.Address { return claims.At(f.Path, f.Key, f.hash) }

func (f *found) claim(id schema.ID, hosts ...string) state.Claim {
	return state.Claim{Resource: id, Hosts: hosts, Path: f.Path, Form: f.Form, Key: f.Key, Hash: f.hash}
}

// area is one folder or shared file, with the hosts that load a kind from it.
type area struct {
	path     string
	realPath string // the path without links, once the area is opened
	kind     schema.Kind
	places   map[string]scan.Place // by host
	natives  []string              // the hosts in whose form its content is
	readers  []string              // all the hosts that a copy there serves
	others   []string              // those that load it too, but get a copy in their own place
}

// findAreas returns the places of every registered host, without the personal ones.
func (j *job) findAreas() []*area {
	var all []*area
	for _, info := range kind.All() {
		if info.Folder == "" { // an import writes sources into an overlay
			continue
		}
		byPath, others := map[string]*area{}, map[string][]string{}
		for _, host := range j.w.Registry.Hosts() {
			for _, place := range scan.Places(j.w.Registry, host, info.Kind, j.w.Root) {
				// A skill has the same form everywhere. Of another kind, a host needs a copy in its own place.
				isNative := !place.Reused && !place.HoldsSkills && (!place.Foreign || info.Shape == kind.Tree)
				if place.Personal || !isNative && !place.Reused {
					others[place.Path] = append(others[place.Path], host.Name)
					continue
				}
				if byPath[place.Path] == nil {
					byPath[place.Path] = &area{path: place.Path, kind: info.Kind, places: map[string]scan.Place{}}
					all = append(all, byPath[place.Path])
				}
				a := byPath[place.Path]
				a.places[host.Name], a.readers = place, append(a.readers, host.Name)
				if isNative {
					a.natives = append(a.natives, host.Name)
				}
			}
		}
		for path, a := range byPath {
			a.others = others[path]
		}
	}
	return all
}

// find collects the chosen hosts' copies, and reads them back.
func (j *job) find(everyHost bool) {
	var trees []*area
	for _, a := range j.areas {
		switch shape := kind.Of(a.kind).Shape; {
		case shape == kind.Text || !j.isPresent(a.path):
		case shape == kind.Tree:
			trees = append(trees, a)
		default:
			j.findIn(a)
		}
	}
	j.copies = j.onePerFile(j.copies)
	j.findSkills(trees, everyHost)
	j.leaveUnread()
	j.splitGroups()
	j.copies = slices.DeleteFunc(j.copies, j.isManaged)
	j.translate()
	j.checkEntries()
}

// leaveUnread lists the chosen hosts' places from which dotpack takes nothing.
func (j *job) leaveUnread() {
	for _, name := range j.chosen {
		host, _ := j.w.Registry.Host(name)
		for _, k := range schema.Kinds() {
			for _, place := range host.Locations[k].Unread {
				if !j.w.Root.User && j.isPresent(place) {
					j.leave(place, "is a place of another version of "+name+", which dotpack does not read",
						"write what it holds as "+string(k)+" sources in an overlay")
				}
			}
		}
	}
}

// open reports whether an area can be imported from. The way there may have a link only in the user scope,
// or for an import in place.
func (j *job) open(a *area) bool {
	place, err := j.guard.Locate(a.path)
	if err != nil || place.Info == nil {
		return false
	}
	a.realPath = place.Path
	// A shared file's name tells its format.
	if j.options.InPlace && (kind.Of(a.kind).IsWholeFiles() || path.Ext(place.Path) == path.Ext(a.path)) {
		return true
	}
	if !j.w.Root.User {
		return place.Path == a.path
	}
	info, err := j.w.FS.Lstat(j.w.Root.Abs(a.path))
	return err == nil && (place.Info.IsDir() || info.Mode()&fs.ModeSymlink == 0)
}

// list returns what one of its readers finds in an opened area.
func (j *job) list(a *area, reader string) *scan.Listing {
	host, _ := j.w.Registry.Host(reader)
	place := a.places[reader]
	place.Path = a.realPath
	files := *j.files
	if kind.Of(a.kind).IsWholeFiles() {
		files.Follows = j.follows
	}
	return scan.In(&files, host, place)
}

// skips reports whether an import passes over a path in the area in silence, as it does with dot files.
func (a *area) skips(file string) bool {
	below := strings.TrimPrefix(file, a.realPath)
	deepest := limit.Depth + 1
	if kind.Of(a.kind).Runs { // subfolders hold the scripts
		deepest = 1
	}
	return strings.Contains(below, "/.") || strings.Count(below, "/") > deepest
}

// ownerOf returns the chosen host in whose form an area is read, or nil if it is no chosen host's own.
func (j *job) ownerOf(a *area) *adapters.Host {
	var natives []*adapters.Host
	for _, name := range sets.Among(a.natives, j.chosen) {
		host, _ := j.w.Registry.Host(name)
		natives = append(natives, host)
	}
	if natives == nil {
		return nil
	}
	// Where the tables prefer none, each has the form of the place.
	return cmp.Or(scan.OwnerAmong(j.w.Registry, natives, a.places[natives[0].Name]), natives[0])
}

func (j *job) findIn(a *area) {
	host := j.ownerOf(a)
	if host == nil {
		return
	}
	if !j.open(a) {
		j.leaveLink(a.path)
		return
	}
	// A host that ignores another's file for a type of hook in it needs copies of its own.
	a.readers = slices.DeleteFunc(a.readers, func(reader string) bool {
		isUnknownType := func(f scan.FileFault) bool { return f.Code == scan.UnknownType }
		return a.kind == schema.KindHook && slices.ContainsFunc(j.list(a, reader).Faults, isUnknownType)
	})
	listing := j.list(a, host.Name)
	j.leaveUnreadable(a, listing)
	for _, link := range slices.DeleteFunc(listing.Links, a.skips) {
		j.leaveLink(link)
	}
	isCode := a.kind == schema.KindHook && host.Hooks.Plugin != ""
	seen := map[claims.Address]bool{} // equal elements of one list are one copy
	for _, item := range listing.Items {
		switch f := newFound(a, item); {
		case a.skips(item.Path) || seen[f.address()]:
		case isBridgesOwn(item):
		case isCode:
			j.leave(item.Path, "is code, which cannot be read as a hook", "keep it by hand")
		case scan.IsReadme(item.Path), item.Form == state.FormElement && item.Fields() == nil:
		case !item.Has(scan.OtherSuffix):
			f.owners, seen[f.address()] = []string{host.Name}, true
			j.copies = append(j.copies, f)
		case scan.IsMarkdown(item.Path) || slices.Contains([]string{".toml", ".hook"}, path.Ext(item.Path)),
			a.kind == schema.KindRule && slices.Contains([]string{"", ".txt", ".yaml"}, path.Ext(item.Path)):
			j.leave(item.Path, "has no name or place under which "+host.Name+" loads a "+string(a.kind), "")
		}
	}
}

// isBridgesOwn reports whether an item holds only hooks that dotpack adds by itself for the bridge.
func isBridgesOwn(item *scan.Item) bool {
	for _, group := range item.Groups {
		for _, handler := range group.Handlers() {
			if hook, isBridged := group.Bridged(handler); !isBridged || hook.Command != "" && !hook.Indirect {
				return false
			}
		}
	}
	return slices.ContainsFunc(item.Groups, func(group scan.Group) bool { return len(group.Handlers()) > 0 })
}

// leaveUnreadable lists the folders and shared files in which nothing could be found.
// A file that is one copy is listed when it is read back.
func (j *job) leaveUnreadable(a *area, listing *scan.Listing) {
	isCopy := map[string]bool{}
	for _, item := range listing.Items {
		isCopy[item.Path] = item.Form == state.FormFile
	}
	for _, fault := range listing.Faults {
		switch {
		case isCopy[fault.Path] || a.skips(fault.Path):
		case fault.Code == scan.Unreadable:
			j.left = append(j.left, diag.All(diag.InFile(fault.Path, fault.Err))...)
		case fault.Code == scan.NotAMap:
			j.leave(fault.Path, fault.Cause, fault.Fix+", then import again")
		}
	}
}
