package plugin

import (
	"path"

	"github.com/dotpack/dotpack/internal/kind"
)

// What `dotpack pack` adds to a plugin. No host reads it.
const (
	// PackFolder has the sources of the kinds that [Style.KeepsSource] picks, laid out as in an overlay.
	PackFolder = ".packed-overlay"
	// PackRecord lists the files that were written.
	PackRecord = PackFolder + "/files.json"
)

// KeepsSource reports whether a kind would not read back as it was packed: hooks share a file, in which they have no
// names, and an extension has all but skills in its host's own form.
func (s Style) KeepsSource(info kind.Info) bool {
	return info.Folder != "" && (info.Shape == kind.Elements || s == Extension && info.Shape != kind.Tree)
}

// usePackedSources makes a plugin that dotpack packed lead to its sources, and not to what was rendered from them.
func (d *Discovery) usePackedSources(p *Plugin, style Style) {
	if !d.has(path.Join(p.Dir, PackRecord)) {
		return
	}
	p.Unsupported = nil
	for _, info := range kind.All() {
		if !style.KeepsSource(info) {
			continue
		}
		p.Replaced[info.Kind] = true
		for _, part := range p.Parts {
			if part.Kind == info.Kind {
				part.Kind = ""
			}
		}
		if dir := path.Join(p.Dir, PackFolder, info.Folder); d.has(dir) {
			p.Parts = append(p.Parts, &Part{Kind: info.Kind, Path: dir})
		}
	}
}
