// Package pack turns an overlay into a plugin or an extension, which a host installs without dotpack.
// A format is a host's table with a plugin's places, so the one renderer writes it and reports its losses.
package pack

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Options are the command's arguments.
type Options struct {
	As            string
	From          string // the working directory, without links
	Out           string // as it was given
	With, Accept  []string
	Check, DryRun bool
}

// Result is what was packed, or would be.
type Result struct {
	Name, Format string
	Resources    []schema.ID // those that arrive
	Changes      []Change
	Losses       []adapters.Loss // with the format in place of a host
	Warnings     []diag.Problem
	Install      []string // the host's own commands
}

// Change is a file that differs, by its path in the pack.
type Change struct {
	Action plan.Action `json:"action"`
	Path   string      `json:"path"`
}

// packer holds one run.
type packer struct {
	Options
	Result
	w      *workspace.Workspace
	out    string     // the pack's folder, without links
	root   state.Root // the innermost folder at or above it that exists
	format plugin.Format
	host   *adapters.Host
	about  value.Map // the keys of the overlay's manifest
	set    *overlay.Set
	// files are those of the pack, and documents its JSON files until they are complete, by path.
	files     map[string]schema.File
	documents map[string]value.Map
	bridges   map[schema.ID]schema.Bridge
	handlers  map[string][]schema.ID // whose each one is, by the key of its event
}

// Run packs the overlay whose folder is the workspace's.
func Run(w *workspace.Workspace, options Options) (*Result, error) {
	p := &packer{
		Options: options, w: w, files: map[string]schema.File{},
		bridges: map[schema.ID]schema.Bridge{}, handlers: map[string][]schema.ID{},
	}
	steps := []func() error{p.chooseFormat, p.locateOut, p.read, p.render, p.addPlainFiles, p.audit, p.write}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(p.Losses, func(a, b adapters.Loss) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.What, b.What))
	})
	p.Losses, p.Install = slices.Compact(p.Losses), p.installCommands()
	return &p.Result, nil
}

func (p *packer) installCommands() []string {
	folder := filepath.ToSlash(filepath.Clean(p.Out))
	if !filepath.IsAbs(p.Out) && !strings.HasPrefix(folder, "../") { // a bare name is taken for a repository's
		folder = "./" + folder
	}
	program := p.host.Program
	switch p.format.Style {
	case plugin.Canonical:
		return []string{
			program + " plugin marketplace add " + shell.Word(folder), program + " plugin install " + p.Name + "@" + p.Name,
		}
	case plugin.Extension:
		return []string{program + " extensions install " + shell.Word(folder)}
	default:
		return nil
	}
}

// lose records what the pack lacks of a resource that it has.
func (p *packer) lose(id schema.ID, code adapters.LossCode, what string) {
	p.Losses = append(p.Losses, adapters.Loss{Resource: id, Host: p.Format, Code: code, What: what})
}

// omit records why the pack does not have a resource.
func (p *packer) omit(id schema.ID, code adapters.LossCode, what string) {
	p.Losses = slices.DeleteFunc(p.Losses, func(l adapters.Loss) bool { return l.Resource == id && !l.Omitted })
	p.Losses = append(p.Losses, adapters.Loss{Resource: id, Host: p.Format, Code: code, What: what, Omitted: true})
}

func problem(file, fix, format string, args ...any) diag.Problem {
	return diag.Problem{Position: diag.Position{File: file}, Message: fmt.Sprintf(format, args...), Mend: fix}
}
