package report

import (
	"fmt"
	"strings"

	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// Welcome prints the step that fits a folder, after the help.
func (p *Printer) Welcome(w *workspace.Workspace) {
	if w.Declared {
		p.line("\nNext: run `dotpack plan` to see what %s would change.", w.Display(w.Declaration))
		return
	}
	p.line("\nNext: there is no dotpack.cue here. " +
		"Run `dotpack import --in-place` to adopt what you have, or `dotpack init` to start one.")
}

// InitJSON prints a new declaration's path and hosts, and the other tools in use, as one object.
func (p *Printer) InitJSON(path string, hosts []string, uses []migrate.Use) error {
	return p.JSON(struct {
		Version int           `json:"version"`
		Path    string        `json:"path"`
		Hosts   []string      `json:"hosts"`
		Tools   []migrate.Use `json:"tools,omitempty"`
	}{Version, path, hosts, p.wordedUses(uses)})
}

// Init names a new declaration, and says how to fill it.
func (p *Printer) Init(path string, hosts []string, uses []migrate.Use, hostsHaveFiles bool) {
	if !p.Quiet {
		p.line("Wrote %s for %s.", path, strings.Join(hosts, ", "))
	}
	for _, use := range uses {
		p.Notice(fmt.Sprintf("next: %s is in use here (%s); run `%s`", use.Tool, use.Path, migrate.ImportCommand(use.Tool)))
	}
	if hostsHaveFiles && len(uses) == 0 {
		p.Notice("next: `dotpack import --in-place` adopts what the hosts have, and copies nothing")
	}
	p.Notice("next: declare an overlay there or with `dotpack add SOURCE`, then run `dotpack plan`")
}
