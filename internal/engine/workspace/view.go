package workspace

import (
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/conflict"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// View shows adapters the files of a workspace. A file that cannot be read looks absent here:
// the planner reports it, if it matters.
type View struct {
	w     *Workspace
	fsys  disk.FS
	guard *disk.Guard

	made      map[string]bool   // the files and folders that dotpack created
	generated map[string]string // the whole files that it wrote, with their hashes
	recorded  map[schema.ID]bool
	claimed   map[string]bool       // the files that the shared declaration wants
	lineKeys  map[string]value.Path // by file, the key of a claimed element, which can tell the file's format
	files     map[string]*viewedFile
	tracked   map[string]bool
}

type viewedFile struct {
	data     []byte
	document func() value.Map
	text     func() string
}

// View returns the files in fsys as adapters see them. The ledger tells dotpack's files from the user's.
func (w *Workspace) View(fsys disk.FS, ledger *state.Ledger) *View {
	v := &View{
		w: w, fsys: fsys, guard: disk.NewGuard(fsys, w.Root),
		made: map[string]bool{}, generated: map[string]string{}, recorded: map[schema.ID]bool{},
		claimed: map[string]bool{}, files: map[string]*viewedFile{}, tracked: map[string]bool{},
		lineKeys: map[string]value.Path{},
	}
	for _, claim := range claims.WithWritten(ledger) {
		v.recorded[claim.Resource] = true
		if claim.Form == state.FormFile && claim.Origin != state.Adopted {
			v.generated[claim.Path] = claim.Hash
		}
		if claim.Form == state.FormElement {
			v.lineKeys[claim.Path] = claim.Key
		}
		file, folders := claim.MadeOnDisk()
		if file {
			v.made[claim.Path] = true
		}
		for dir := path.Dir(claim.Path); folders > 0 && dir != "." && dir != "/"; dir = path.Dir(dir) {
			v.made[dir] = true
			folders--
		}
	}
	return v
}

// Disown makes the files of some claims look like the user's.
func (v *View) Disown(ledger *state.Ledger, picks func(*state.Claim) bool) {
	for _, claim := range claims.WithWritten(ledger) {
		if picks(claim) {
			delete(v.generated, claim.Path)
			delete(v.made, claim.Path)
		}
	}
}

// Over returns the same view of other files.
func (v *View) Over(fsys disk.FS) *View {
	other := *v
	other.fsys, other.guard, other.files = fsys, disk.NewGuard(fsys, v.w.Root), map[string]*viewedFile{}
	return &other
}

// IsGenerated reports whether dotpack wrote the whole of the file at a location.
func (v *View) IsGenerated(location string) bool {
	name, ok := v.w.Root.Rel(location)
	return ok && v.generated[name] != ""
}

// GeneratedHash returns the recorded hash of a whole file that dotpack wrote, or "".
func (v *View) GeneratedHash(name string) string { return v.generated[name] }

// Claim notes that the shared declaration wants a file, which is then no private place.
func (v *View) Claim(name string) { v.claimed[v.Real(name)] = true }

// IsClaimed reports whether [View.Claim] has noted a real path.
func (v *View) IsClaimed(name string) bool { return v.claimed[name] }

// IsRecorded reports whether the ledger has a claim for a resource.
func (v *View) IsRecorded(id schema.ID) bool { return v.recorded[id] }

// Find returns the real file at a path, even one that dotpack may not write, since a host reads it all the same.
func (v *View) Find(name string) (string, fs.FileInfo) {
	if place, err := v.guard.Locate(name); err == nil {
		return place.Location, place.Info
	}
	if location := v.w.Root.Abs(name); location != "" {
		location, info, _ := disk.Resolve(v.fsys, location)
		return location, info
	}
	return "", nil
}

// IsPresent reports whether anything is at a path, whoever put it there.
func (v *View) IsPresent(name string) bool {
	_, info := v.Find(name)
	return info != nil
}

// Exists reports whether something is at a path that dotpack did not create.
func (v *View) Exists(name string) bool {
	location, info := v.Find(name)
	if info != nil && !info.IsDir() && strings.EqualFold(path.Ext(name), ".md") && !v.IsGenerated(location) {
		return strings.TrimSpace(v.Text(name)) != ""
	}
	return info != nil && !v.made[v.Real(name)]
}

// Real returns a path with links resolved.
func (v *View) Real(name string) string {
	if place, err := v.guard.Locate(name); err == nil {
		return place.Path
	}
	return name
}

// Bytes returns a file as it stands; after a conflicted merge, our side of it.
func (v *View) Bytes(name string) []byte { return v.file(name).data }

// Document returns the document in a file, or nil.
func (v *View) Document(name string) value.Map { return v.file(name).document() }

// Text returns a file's text without the managed block.
func (v *View) Text(name string) string { return v.file(name).text() }

// Strict reports whether a file is absent, or JSON with no comments or trailing commas.
func (v *View) Strict(name string) bool {
	content, err := text.Decode(v.Bytes(name))
	return err == nil && (strings.TrimSpace(content) == "" || json.Valid([]byte(content)))
}

// Shared reports whether git tracks a file or the shared declaration claims it.
func (v *View) Shared(name string) bool {
	name = v.Real(name)
	if v.claimed[name] || v.w.Repo == nil {
		return v.claimed[name]
	}
	if _, known := v.tracked[name]; !known && v.IsPresent(name) {
		location := v.w.Root.Abs(name)
		tracked, err := v.w.Repo.Tracked([]string{location})
		v.tracked[name] = err != nil || tracked[location]
	}
	return v.tracked[name]
}

func (v *View) file(name string) *viewedFile {
	if file := v.files[name]; file != nil {
		return file
	}
	file := &viewedFile{}
	if location, info := v.Find(name); info != nil {
		file.data, _ = disk.ReadFile(v.fsys, location)
	}
	if sides, conflicted := conflict.Split(file.data); conflicted {
		file.data = sides.Ours
	}
	format, known := claims.Format(name, v.lineKeys[name])
	file.document = sync.OnceValue(func() (document value.Map) {
		if known {
			document, _ = format.Decode(file.data)
		}
		return document
	})
	file.text = sync.OnceValue(func() string {
		data := file.data
		if file.document().Get(backends.BlockKey) != nil {
			data, _ = format.Patch(data, nil)
		}
		if decoded, err := text.Decode(data); err == nil {
			return decoded
		}
		return string(data)
	})
	v.files[name] = file
	return file
}
