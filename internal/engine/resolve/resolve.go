// Package resolve works out the claims that a workspace's declarations call for: it finds and reads
// the overlays and agents, and has them rendered for the hosts. It compares nothing with the disk.
package resolve

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/host/cost"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/agent"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Layer is one declaration with its overlays resolved.
type Layer struct {
	Config   *schema.Config
	Personal bool
	Hosts    []string // expanded
	overlay.Set

	input   overlay.Input
	entries []*schema.Resource // those that the declaration has itself, with their hosts as written
}

// Input returns what the layer's overlays were read with.
func (l *Layer) Input() overlay.Input { return l.input }

// Resolved is what the declarations call for, before it is compared with the disk.
type Resolved struct {
	Layers   []*Layer // the shared one, then the personal one if there is any
	Ledger   *state.Ledger
	Wants    []state.Want
	Pins     []state.Pin
	Moves    []Move
	Losses   []adapters.Loss
	Steps    []adapters.Step
	Warnings []diag.Problem
	// Refusals are the warnings that stop an apply.
	Refusals []diag.Problem
	// Breaches are the attempts to weaken what an overlay locks.
	Breaches []diag.Problem
	// OnExtraHosts are the project's resources as they are resolved with the hosts that only this person uses.
	OnExtraHosts []*schema.Resource
	// Unverified are the hooks and servers that run an unmanaged script.
	Unverified []schema.ID
	// Origins are the overlays, the base and the specs that were read.
	Origins  []Origin
	Readings []Reading
	// Orphans are the copies whose source in place is gone, and may have been moved onto them.
	Orphans []plan.Conflict
	// Tokens is the standing cost of the resources that were rendered.
	Tokens cost.Tally
	// View shows the files as they were when the hosts' places were chosen.
	View *workspace.View
	// Parts are the resources that [LeanParts] can resolve by themselves.
	Parts []Part

	ownership
	unreadDisabled []string // the shared overlays that are switched off, and may have locks
}

type resolver struct {
	*Resolved
	w            *workspace.Workspace
	request      Request
	recordedPins []state.Pin
	ignores      *gitrepo.Ignores
	isSurvey     bool // its caller follows submodules

	// What the hosts find in their folders, once a source in place asks.
	hostFiles *scan.Files
	scanned   map[hostKind]hostItems
}

// Resolve works out what the declarations call for.
func Resolve(ctx context.Context, w *workspace.Workspace, request Request) (*Resolved, error) {
	return resolveAll(ctx, w, request, false)
}

// Lean is [Resolve] in less memory: the resources lose their text, and a file that is as recorded keeps only its hash.
func Lean(ctx context.Context, w *workspace.Workspace, request Request) (*Resolved, error) {
	return resolveAll(ctx, w, request, true)
}

func resolveAll(ctx context.Context, w *workspace.Workspace, request Request, lean bool) (*Resolved, error) {
	r, declarations, err := startResolving(w, request)
	if err != nil {
		return nil, err
	}
	for _, config := range []*schema.Config{declarations.Config, declarations.Personal} {
		if config == nil {
			continue
		}
		layer, err := r.openLayer(ctx, config, config == declarations.Personal)
		if err == nil {
			err = r.holdEvaded(ctx, layer)
		}
		if err == nil {
			err = r.resolveLayer(ctx, layer)
			// Without the rules, another error may be a false one.
			err = cmp.Or(r.ignores.Err(), err)
		}
		if err != nil {
			return nil, err
		}
	}
	r.noteUnavailable()
	unmerged := r.auditSources()
	ofSources := slices.Clip(r.Warnings)
	if lean {
		r.dropCopies()
	}
	if err := errors.Join(unmerged, r.render()); err != nil {
		return nil, err
	}
	r.nameLockedLosses()
	for _, l := range r.Layers {
		r.refuseUnmanaged(l)
	}
	r.findParts(ofSources)
	if lean {
		r.dropRendered()
	}
	r.nameRemoteFiles()
	return r.Resolved, nil
}

func startResolving(w *workspace.Workspace, request Request) (*resolver, workspace.Declarations, error) {
	declarations, err := w.Load()
	ledger, ledgerErr := w.ReadLedger()
	if err := errors.Join(err, ledgerErr); err != nil {
		return nil, workspace.Declarations{}, err
	}
	return newResolver(w, request, declarations, ledger), declarations, nil
}

func newResolver(
	w *workspace.Workspace, request Request, declarations workspace.Declarations, ledger *state.Ledger,
) *resolver {
	if w.Staged {
		ledger.Written = state.Record{}
	}
	releaseUnread(w, ledger)
	r := &resolver{
		Resolved:     &Resolved{Ledger: ledger, View: w.View(w.FS, ledger), Tokens: cost.Tally{}},
		w:            w,
		request:      request,
		recordedPins: ledger.Pins(),
	}
	r.ownership, r.ignores = newOwnership(w, declarations), w.NewIgnores(w.FS)
	r.View.Disown(ledger, r.isVendored)
	return r
}

func (r *resolver) openLayer(ctx context.Context, config *schema.Config, personal bool) (*Layer, error) {
	registry := r.w.Registry
	l := &Layer{Config: config, Personal: personal, Hosts: registry.Expand(config.Hosts)}
	sources, err := r.findSources(ctx, l)
	l.input = overlay.Input{
		FS: r.w.FS, Config: config, Sources: sources, Hosts: l.Hosts, Expand: registry.Expand,
		Output: overlay.OutputOf(r.w.Root, r.View.IsGenerated), Translator: translator{registry},
		Places: r.newSourcePlaces(),
	}
	r.useIgnores(l)
	for _, host := range registry.Hosts() {
		l.input.HostNames = append(l.input.HostNames, host.Name)
	}
	r.Layers = append(r.Layers, l)
	return l, err
}

func (r *resolver) resolveLayer(ctx context.Context, l *Layer) error {
	entries, err := r.entries(l)
	if err != nil {
		return err
	}
	l.entries = entries
	set, err := r.resolveFor(l, l.Hosts)
	if err == nil && r.holdDependencies(ctx, l, set) {
		set, err = r.resolveFor(l, l.Hosts)
	}
	if err != nil {
		return err
	}
	l.Set = *set
	r.noteLocks(l)
	r.noteOverlays(l)
	r.Warnings = append(r.Warnings, set.Warnings...)
	return nil
}

// resolveFor reads a layer's overlays for some hosts, and places them with the layer's entries.
func (r *resolver) resolveFor(l *Layer, hosts []string) (*overlay.Set, error) {
	in := l.input
	in.Hosts = hosts
	content, err := overlay.Read(in)
	if err != nil {
		return nil, err
	}
	destination := overlay.Destination{Root: r.w.Root, FindsSelfContained: r.request.FindsParts}
	for _, entry := range l.entries {
		narrowed := *entry
		narrowed.Hosts = slices.DeleteFunc(slices.Clone(hosts), func(host string) bool {
			return entry.Hosts != nil && !slices.Contains(in.Expand(entry.Hosts), host)
		})
		if len(entry.Hooks) == 1 && entry.Bridge != "" { // so that rendering can tell it from an inherited mode
			narrowed.Hooks = slices.Clone(entry.Hooks)
			narrowed.Hooks[0].Bridge = entry.Bridge
		}
		if len(narrowed.Hosts) > 0 {
			destination.Declared = append(destination.Declared, &narrowed)
		}
	}
	set, err := content.Place(destination)
	if err == nil {
		chooseBridgeModes(l.Config, set)
		set.Breaches = append(set.Breaches, refuseExceptions(set, set.Resources)...)
	}
	return set, err
}

// entries returns the resources that a declaration has itself, with their hosts as written.
func (r *resolver) entries(l *Layer) ([]*schema.Resource, error) {
	var entries []*schema.Resource
	for i := range l.Config.Inline {
		entries = append(entries, &l.Config.Inline[i])
	}
	if hosts := r.liveHosts(l); len(hosts) > 0 {
		hook := agent.LiveHook(hosts, r.w.Scope)
		hook.Source = l.Config.Locate("prompts", "live")
		entries = append(entries, hook)
	}
	agents, err := r.declaredAgents(l)
	entries = append(entries, agents...)
	for _, entry := range entries {
		if entry.Hosts != nil && len(sets.Among(r.w.Registry.Expand(entry.Hosts), l.Hosts)) == 0 {
			r.Warnings = append(r.Warnings, diag.Problem{
				Position: entry.Source, Resource: string(entry.ID()),
				Message: string(entry.ID()) + " names none of the declared hosts, so no host gets it",
				Mend:    "add one of its hosts to the top-level hosts",
			})
		}
	}
	return entries, err
}

// nameRemoteFiles names a file of a git source in a warning as overlay:path, not by its place in the cache.
func (r *resolver) nameRemoteFiles() {
	for _, l := range r.Layers {
		l.nameRemoteFiles(r.Warnings)
		l.nameRemoteFiles(r.Breaches)
	}
}

func (l *Layer) nameRemoteFiles(warnings []diag.Problem) {
	var names []string // the declared ones first, since a dependency may have the same source
	for _, declared := range l.Config.Overlays {
		names = append(names, declared.Name)
	}
	for _, owner := range append(names, slices.Sorted(maps.Keys(l.input.Sources))...) {
		source := l.input.Sources[owner]
		for i := 0; source.Remote && source.Dir != "" && i < len(warnings); i++ {
			if name, ok := (state.Root{Dir: source.Dir}).Rel(warnings[i].File); ok {
				warnings[i].File = strings.TrimSuffix(owner+":"+name, ":")
			}
		}
	}
}

// WarningsOnChange returns the warnings about how a git source is made, for the overlays that isChanging picks.
func (r *Resolved) WarningsOnChange(isChanging func(overlay string) bool) []diag.Problem {
	var warnings []diag.Problem
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			if o.WarningsOnChange != nil && isChanging(o.Name) {
				warnings = append(warnings, o.WarningsOnChange...)
			}
		}
		l.nameRemoteFiles(warnings)
	}
	return warnings
}
