package plugin

import (
	"encoding/json"
	"io/fs"
	"path"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// What `dotpack pack` adds to a plugin. No host reads it.
const (
	PackFolder = ".packed-overlay"
	PackRecord = PackFolder + "/files.json"
)

const recordVersion = 1

// Record is the content of [PackRecord]. It holds nothing that an agent reads or runs, so a pack gives dotpack's users
// what its host's files show.
type Record struct {
	Version int               `json:"version"`
	Files   map[string]string `json:"files"`           // the hashes of those that were written, by path
	Hooks   []PackedHook      `json:"hooks,omitempty"` // one for each handler in the file of hooks, in its order
}

// PackedHook is what a host's file cannot say of a handler.
type PackedHook struct {
	Name   string        `json:"name"`
	Bridge schema.Bridge `json:"bridge,omitempty"`
}

// Encode returns the record in the current format.
func (r Record) Encode() ([]byte, error) {
	r.Version = recordVersion
	data, err := json.MarshalIndent(r, "", "  ")
	return append(data, '\n'), err
}

// ParseRecord reads a record. Its error names no file.
func ParseRecord(data []byte) (Record, error) {
	var r Record
	content, err := text.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(content), &r)
	}
	if r.Version > recordVersion {
		return Record{}, diag.Problem{Message: "has a format newer than this dotpack reads", Mend: "upgrade dotpack"}
	}
	isSound := err == nil && r.Version == recordVersion
	for name := range r.Files {
		isSound = isSound && fs.ValidPath(name)
	}
	for _, hook := range r.Hooks {
		isSound = isSound && hook.Name != "" && resource.SafeName(hook.Name) == hook.Name &&
			resource.IsBridgeMode(hook.Bridge)
	}
	if !isSound {
		return Record{}, diag.Problem{Message: "is not a list of a pack's files", Mend: "delete the pack, and pack again"}
	}
	return r, nil
}

// readRecord notes that dotpack packed a plugin. If its record cannot be read, it is a plugin like any other.
func (d *Discovery) readRecord(p *Plugin, format Format) {
	file := path.Join(p.Dir, PackRecord)
	if !d.has(file) {
		return
	}
	var record Record
	data, err := d.files.Read(file)
	if err == nil {
		record, err = ParseRecord(data)
	}
	if err != nil {
		d.Problems = append(d.Problems, Problem{Problem: diag.All(diag.InFile(d.files.Locate(file), err))[0], Plugin: p})
		return
	}
	p.PackedAs = format
	for _, info := range kind.All() {
		// In a pack, a folder such as rules holds only files that resources refer to.
		p.Replaced[info.Kind] = p.Replaced[info.Kind] || info.PluginKey == ""
		for _, part := range p.Parts {
			if info.Shape == kind.Elements && part.Kind == info.Kind && part.Path == path.Join(p.Dir, info.PluginFile) {
				part.Hooks = record.Hooks
			}
		}
	}
}
