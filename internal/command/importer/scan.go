package importer

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const (
	isLink    = "is a link, and what it leads to stays yours"
	isLinkFix = "to manage it, replace the link with a copy and import again, or declare its target as an overlay"
)

// found is a copy on disk that dotpack does not manage yet.
type found struct {
	readback.Copy
	location string
	hash     string   // of an element
	owners   []string // the chosen hosts whose own it is; the first has its form
	readers  []string // the hosts that it serves, declared or not
	readback.Reading
	isIgnored bool // by git
}

func (f *found) id() schema.ID { return f.Resource.ID() }

func (f *found) claim(id schema.ID, hosts ...string) state.Claim {
	return state.Claim{Resource: id, Hosts: hosts, Path: f.Path, Form: f.Form, Key: f.Key, Hash: f.hash}
}

// scan finds the chosen hosts' copies, and translates them.
func (j *job) scan(everyHost bool) {
	var skills []*area
	for _, a := range j.areas() {
		owners := sets.Among(a.natives, j.chosen)
		switch {
		case a.kind == schema.KindMemory || !j.isPresent(a.Place):
		case a.kind == schema.KindSkill:
			skills = append(skills, a)
		case len(owners) > 0:
			host, _ := j.w.Registry.Host(owners[0])
			j.scanArea(a, host)
		}
	}
	j.scanSkills(skills, everyHost)
	j.copies = slices.DeleteFunc(j.copies, j.isSpokenFor)
	j.translate()
}

// isSpokenFor reports whether dotpack manages a copy already, or has been told to leave it alone.
func (j *job) isSpokenFor(f *found) bool {
	at := spotOf(f.Path, f.Key, f.Form, f.hash)
	switch id := j.before.wanted[at]; {
	case j.before.recorded[at], id != "" && !j.before.unsettled[id]:
	case j.released[id] && id.Kind() == f.Kind:
		return false
	case id != "":
		j.left = append(j.left, diag.All(diag.InFile(f.Path, notApplied(id)))...)
	case f.Form == state.FormElement && j.before.awaiting[spot{path: f.Path, key: f.Key.String()}]:
		j.leave(f.Path, "a hook under "+f.Key.String()+" may be a hand edit of one that dotpack manages", "settle that with `dotpack capture` or `dotpack apply`, then import again")
	case f.Form == state.FormElement && j.holdsOwnHandler(f):
		j.leave(f.Path, "a hook under "+f.Key.String()+" shares its group with one that dotpack manages", "move it to a group of its own, then import again")
	default:
		return false
	}
	return true
}

func (j *job) holdsOwnHandler(f *found) bool {
	isOurs := func(hash string) bool { return j.before.recorded[spotOf(f.Path, f.Key, f.Form, hash)] }
	return !value.Equal(hookgroup.Foreign(f.Value, isOurs), f.Value)
}

// open returns the real file or folder of an area. Only in the user scope may the way there have a link.
func (j *job) open(a *area) (disk.Place, bool) {
	place, err := j.guard.Locate(a.Path)
	info, _ := j.w.FS.Lstat(j.w.Root.Abs(a.Path))
	if err != nil || place.Info == nil {
		return place, false
	}
	if j.w.Root.User {
		return place, place.Info.IsDir() || info.Mode()&fs.ModeSymlink == 0
	}
	return place, place.Path == a.Path
}

func (j *job) scanArea(a *area, host *adapters.Host) {
	place, ok := j.open(a)
	if !ok {
		j.leave(a.Path, isLink, isLinkFix)
		return
	}
	add := func(c readback.Copy, location string) {
		c.Kind = a.kind
		f := &found{Copy: c, location: location, owners: []string{host.Name}, readers: slices.Clone(a.readers)}
		if c.Form == state.FormElement {
			f.hash = digest.Value(c.Value)
		}
		j.copies = append(j.copies, f)
	}
	if !place.Info.IsDir() {
		for _, c := range j.sharedFile(a, host, place) {
			add(c, place.Location)
		}
		return
	}
	j.walk(place.Location, "", func(relative string, entry fs.DirEntry) bool {
		name, isRead := readback.NameOf(host, a.kind, relative)
		switch file := place.Path + "/" + relative; {
		case entry.Type()&fs.ModeSymlink != 0:
			j.leave(file, isLink, isLinkFix)
		case entry.IsDir():
			return a.kind != schema.KindHook
		case isRead:
			add(readback.Copy{Name: name, Form: state.FormFile, Path: file}, filepath.Join(place.Location, relative))
		case a.kind == schema.KindHook && host.Hooks.Plugin != "":
			j.leave(file, "is code, which cannot be read as a hook", "keep it by hand")
		case slices.Contains([]string{".md", ".mdc", ".toml"}, path.Ext(file)) && !readback.IsReadme(file):
			j.leave(file, "has no name or place under which "+host.Name+" loads a "+string(a.kind), "")
		}
		return false
	})
}

// walk visits what is below a folder, but for dot files. It enters the folders for which visit returns true.
func (j *job) walk(location, relative string, visit func(relative string, entry fs.DirEntry) bool) {
	dir := filepath.Join(location, relative)
	entries, err := j.w.FS.ReadDir(dir)
	j.left = append(j.left, diag.All(disk.Explain(dir, err))...)
	for _, entry := range entries {
		below := path.Join(relative, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && visit(below, entry) && strings.Count(below, "/") < limit.Depth {
			j.walk(location, below, visit)
		}
	}
}

// sharedFile returns the servers or hooks in a host's configuration.
func (j *job) sharedFile(a *area, host *adapters.Host, place disk.Place) []readback.Copy {
	format, known := backends.For(a.Path)
	if !known {
		return nil
	}
	var document value.Map
	data, err := disk.ReadFile(j.w.FS, place.Location)
	if err == nil {
		document, err = format.Decode(data)
	}
	j.left = append(j.left, diag.All(diag.InFile(place.Path, err))...)
	var copies []readback.Copy
	entries, isMap := document.At(a.Key).(value.Map)
	if len(a.Key) == 0 {
		entries = document
	} else if stray := document.At(a.Key); !isMap && stray != nil && !value.Equal(stray, value.Null{}) {
		j.leave(place.Path, a.Key.String()+" is "+value.Describe(stray)+", where a map belongs", "correct it, then import again")
	}
	for _, entry := range entries {
		c := readback.Copy{Name: entry.Key, Form: state.FormEntry, Path: place.Path, Key: append(slices.Clip(a.Key), entry.Key), Value: entry.Value}
		if _, isMap := entry.Value.(value.Map); a.kind == schema.KindServer || host.Hooks.Named && isMap {
			copies = append(copies, c)
			continue
		}
		// Beside the lists of events there may be settings.
		elements, _ := entry.Value.(value.List)
		seen := map[string]bool{}
		for _, element := range elements {
			hash := digest.Value(element)
			if _, isHook := element.(value.Map); isHook && !seen[hash] {
				c.Form, c.Value, seen[hash] = state.FormElement, element, true
				copies = append(copies, c)
			}
		}
	}
	return copies
}
