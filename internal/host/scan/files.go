package scan

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Files reads the files of a project, a home or both. It reads each once, however many hosts load it,
// and is not safe for concurrent use.
type Files struct {
	// StopAtLinks lists the links in a folder, instead of following them as a host does.
	StopAtLinks bool
	// Follows, unless it is nil, picks by their paths the links that are followed all the same.
	Follows func(link string) bool
	// Wide also looks where some hosts load from and their tables do not say: in the hidden subfolders of pages and
	// hooks, and for a SKILL.md at the top of a place that the host searches in depth.
	Wide bool
	// Inner also lists a SKILL.md inside a skill, for the hosts to which that is one more skill.
	Inner bool
	// Skips, unless it is nil, picks the folders and shared files that [Kind] leaves out.
	Skips func(Place) bool

	fsys     disk.FS
	registry *adapters.Registry
	roots    []state.Root
	parsed   map[[2]string]*file // by location and extension
	memory   map[string][]byte   // by location
}

// Open returns the files under root. To see all that a host loads in a project, add the root of the home.
func Open(fsys disk.FS, registry *adapters.Registry, root state.Root, home ...state.Root) *Files {
	return &Files{
		fsys: fsys, registry: registry, roots: append([]state.Root{root}, home...),
		parsed: map[[2]string]*file{}, memory: map[string][]byte{},
	}
}

// Document returns a JSON, TOML or YAML file as a host reads it: nothing if it is absent, or if it has a fault.
func Document(files *Files, host *adapters.Host, root state.Root, name string) (value.Map, []FileFault) {
	document, _, faults := scanner{files, host}.document(root, name)
	if faults != nil {
		return nil, []FileFault{{root, name, faults[0]}}
	}
	return document, nil
}

// document returns a file's fields and its real location, and the fault for which the host refuses it.
func (s scanner) document(root state.Root, name string) (value.Map, string, []Fault) {
	location, info := s.resolve(root, name)
	if info == nil {
		return nil, "", nil
	}
	f := s.read(location, name)
	if f.err != nil {
		return nil, location, []Fault{unreadable(f.err)}
	}
	if cause, fix := s.host.Rejection(name, f.data); cause != "" {
		return f.fields, location, []Fault{{Code: Rejected, Cause: cause, Fix: fix}}
	}
	return f.fields, location, nil
}

// resolve returns the real file at a path. One that cannot be reached is absent for a host too.
func (all *Files) resolve(root state.Root, name string) (string, fs.FileInfo) {
	location := root.Abs(name)
	if location == "" {
		return "", nil
	}
	location, info, _ := disk.Resolve(all.fsys, location)
	return location, info
}

// LeadsOut reports whether a link has led from a project's place out of the project, or into a git folder.
// A stranger's branch can bring such a link, so nothing that is found there may be quoted.
func (p Place) LeadsOut(location string) bool {
	name, isInside := p.Root.Rel(location)
	return !p.Root.User && (!isInside || slices.ContainsFunc(strings.Split(name, "/"), disk.IsGitName))
}

// file is what is known of one real file.
type file struct {
	fields value.Map // the frontmatter, or the document
	data   []byte    // only of a document
	err    error

	size       int
	sha256     string
	bodyHash   string
	bodyLength int
	hasBOM     bool
	atStart    bool // the frontmatter, if there is any, comes first
	strict     bool // the frontmatter, if there is any, is valid YAML
	oddities   []frontmatter.Oddity
}

// IsMarkdown reports whether a file's fields are frontmatter.
func IsMarkdown(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".mdc"
}

// read returns the file at a real location, in the format that name calls for.
func (all *Files) read(location, name string) *file {
	key := [2]string{location, strings.ToLower(path.Ext(name))}
	if f := all.parsed[key]; f != nil {
		return f
	}
	data, err := disk.ReadFile(all.fsys, location)
	sum := sha256.Sum256(data)
	f := &file{err: err, size: len(data), sha256: hex.EncodeToString(sum[:])}
	f.bodyHash = f.sha256
	f.hasBOM = text.HasBOM(data)
	all.parsed[key] = f

	format, isDocument := backends.For(name)
	switch {
	case err != nil:
	case IsMarkdown(name):
		f.err = f.parsePage(data)
	case isDocument:
		f.data = data
		f.fields, f.err = format.Decode(data)
	}
	return f
}

func (f *file) parsePage(data []byte) error {
	content, err := text.Decode(data)
	if err != nil {
		return err
	}
	page, err := frontmatter.Parse(content)
	body := strings.TrimSpace(page.Body)
	f.fields, f.bodyHash, f.bodyLength = page.Fields, digest.Content([]byte(body)), len(body)
	f.atStart = !page.Present || strings.HasPrefix(content, "---")
	if f.strict = !page.Present || page.Strict; !f.strict {
		f.oddities = frontmatter.Oddities(string(data))
	}
	return err
}

// describe fills in what an item takes from its file.
func (f *file) describe(item *Item) {
	item.Value, item.Content, item.SHA256, item.Size = f.fields, f.bodyHash, f.sha256, f.size
}
