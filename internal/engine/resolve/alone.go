package resolve

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// InputAlone returns the input for reading the workspace's own folder as an overlay for one host, with no declaration.
func InputAlone(w *workspace.Workspace, o schema.Overlay, host string) overlay.Input {
	registry := w.BuiltIn()
	config := &schema.Config{Overlays: []schema.Overlay{o}}
	config.Locate = func(...string) diag.Position { return diag.Position{} }
	in := overlay.Input{
		FS: w.FS, Config: config, Sources: map[string]overlay.Source{o.Name: {Dir: w.Dir}},
		Hosts: []string{host}, Expand: registry.Expand, Translator: translator{registry},
	}
	for _, known := range registry.Hosts() {
		in.HostNames = append(in.HostNames, known.Name)
	}
	return in
}
