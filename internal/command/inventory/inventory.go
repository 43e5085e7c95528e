// Package inventory is the resolved state as data: what is declared, where it comes from and how it
// stands on each host. It answers list, why and hosts, is what a policy judges, and finds the line of a drift.
// It never writes or prints.
package inventory

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Version is the version of every JSON result.
const Version = 1

// Inventory holds no secret and no path of this machine. Every field is present even when
// it is zero, since a policy that names an absent field is breached.
type Inventory struct {
	Version       int                    `json:"version"`
	Hosts         []string               `json:"hosts"`
	Overlays      map[string]Overlay     `json:"overlays"`
	Resources     map[schema.ID]Resource `json:"resources"`
	AlwaysOnBytes map[string]int         `json:"alwaysOnBytes"`
	// StandingTokens is each host's standing cost once all is applied, as in a plan.
	StandingTokens map[string]int `json:"standingTokens"`

	Declaration Declaration `json:"declaration"`
	// Inputs are those of the overlay whose policy is being applied.
	Inputs value.Map `json:"inputs,omitzero"`

	// These are nil unless they were asked for.
	Unmanaged       []Unmanaged      `json:"unmanaged,omitzero"`
	HostSettings    []Setting        `json:"hostSettings,omitzero"`
	HostPermissions map[string]Rules `json:"hostPermissions,omitzero"` // by declared host
	OtherHosts      []Unmanaged      `json:"otherHosts,omitzero"`      // what only undeclared hosts load
	UnmanagedTokens map[string]int   `json:"unmanagedTokens,omitzero"` // what Unmanaged adds to StandingTokens
	AddedFields     []AddedField     `json:"addedFields,omitzero"`
	EmbeddedHooks   []EmbeddedHook   `json:"embeddedHooks,omitzero"`
	ToolGrants      []ToolGrant      `json:"toolGrants,omitzero"`
}

// Overlay is an overlay that is enabled, or pulled in by one. Only a dependency then has a source of its own.
type Overlay struct {
	Source      string       `json:"source"`
	Git         bool         `json:"git"`
	Ref         string       `json:"ref"`
	Dir         string       `json:"dir"`
	Commit      string       `json:"commit"`
	Description string       `json:"description"`
	Priority    int          `json:"priority"`
	Hosts       []string     `json:"hosts"`
	Requires    []string     `json:"requires"`
	Via         string       `json:"via"`
	Files       schema.Files `json:"files"`
	Setup       bool         `json:"setup"` // it has a script that would run
	Held        bool         `json:"held"`  // it cannot be read, so only the ledger describes it
	Personal    bool         `json:"personal"`
}

// Index is an outcome, indexed to answer questions about it.
type Index struct {
	w       *workspace.Workspace
	view    *workspace.View
	Outcome *pipeline.Inspection

	overlays    map[string]layered
	resources   map[schema.ID][]declared
	places      map[schema.ID][]Placement
	losses      map[schema.ID][]Loss
	shadows     map[schema.ID][]overlay.Shadow
	unavailable map[schema.ID]bool
	forgotten   map[schema.ID][]string // the hosts on which the unmanaged list names a place of it
	disabled    map[schema.ID][]string // the hosts on which it is switched off
	scripts     map[schema.ID]State    // of the files that a hook or server may run

	// Few questions need these, so they are worked out on first use.
	hostItems func() hostItems
	whole     func() *Inventory
	wants     func() map[schema.ID][]*state.Want
}

// layered is an overlay with the declaration that it comes from, and the entry that names its source.
type layered struct {
	overlay.Overlay
	layer *resolve.Layer
	entry schema.Overlay
}

// declaredAt returns where the declaration names the overlay, or the one that pulled it in.
func (o layered) declaredAt() diag.Position {
	return o.layer.Config.Locate("overlays", cmp.Or(o.Via, o.Name))
}

// declared is a resource with the declaration that it comes from.
type declared struct {
	*schema.Resource
	layer *resolve.Layer
}

// Load plans as check does, and indexes the outcome.
func Load(ctx context.Context, w *workspace.Workspace) (*Index, error) {
	o, err := pipeline.Inspect(ctx, w, resolve.Request{Purpose: resolve.ForCheck})
	if err != nil {
		return nil, err
	}
	return IndexOf(w, o), nil
}

// IndexOf indexes a check's outcome.
func IndexOf(w *workspace.Workspace, o *pipeline.Inspection) *Index {
	s := &Index{
		w: w, Outcome: o, overlays: map[string]layered{}, resources: map[schema.ID][]declared{},
		losses: map[schema.ID][]Loss{}, shadows: map[schema.ID][]overlay.Shadow{},
	}
	for _, shadow := range o.Shadows {
		s.shadows[shadow.Resource] = append(s.shadows[shadow.Resource], shadow)
	}
	for _, l := range o.Resolved.Layers {
		s.addLayer(l)
	}
	for _, loss := range o.Losses {
		s.losses[loss.Resource] = append(s.losses[loss.Resource], Loss{loss.Host, audit.MaskText(loss.What), loss.Omitted})
	}
	s.view = w.View(w.FS, o.Resolved.Ledger)
	s.addExtraHosts()
	s.indexPlaces()
	s.indexAbsences()
	s.indexScripts()
	s.hostItems, s.wants = sync.OnceValue(s.findHostItems), sync.OnceValue(s.indexWants)
	s.whole = sync.OnceValue(func() *Inventory { return s.Inventory(Extras{AlwaysOnBytes: true, Unmanaged: true}) })
	return s
}

func (s *Index) indexWants() map[schema.ID][]*state.Want {
	wants := map[schema.ID][]*state.Want{}
	for i := range s.Outcome.Resolved.Wants {
		want := &s.Outcome.Resolved.Wants[i]
		wants[want.Resource] = append(wants[want.Resource], want)
	}
	return wants
}

func (s *Index) addLayer(l *resolve.Layer) {
	for _, o := range l.Overlays {
		key := o.Name
		if _, taken := s.overlays[key]; taken {
			key += personalMark
		}
		s.overlays[key] = layered{o, l, entryOf(l, o)}
	}
	for _, r := range l.Resources {
		s.resources[r.ID()] = append(s.resources[r.ID()], declared{r, l})
	}
}

// entryOf returns the entry that names an overlay's source. One that is only required lies in that of another.
func entryOf(l *resolve.Layer, o overlay.Overlay) (entry schema.Overlay) {
	if o.Dependency != nil {
		return *o.Dependency
	}
	for _, declared := range l.Config.Overlays {
		if declared.Name == cmp.Or(o.Via, o.Name) {
			entry = declared
		}
	}
	if o.Via == "" || o.Root == "" {
		return entry
	}
	for _, other := range l.Overlays {
		if other.Root == o.Root && other.Name == o.Via {
			return entry
		}
	}
	for _, other := range l.Overlays {
		if other.Root == o.Root && other.Dependency != nil {
			return *other.Dependency
		}
	}
	return entry
}

// personalMark ends the key of a personal overlay whose name the project uses too.
const personalMark = " (personal)"

func (s *Index) overlayKey(name string, personal bool) string {
	if _, isTwin := s.overlays[name+personalMark]; isTwin && personal {
		return name + personalMark
	}
	return name
}

// Extras are the parts of an inventory for which the hosts' folders must be searched.
// With both it is whole, and has the fields, hooks and grants inside files too.
type Extras struct{ AlwaysOnBytes, Unmanaged bool }

// Inventory returns what is declared.
func (s *Index) Inventory(with Extras) *Inventory {
	all := &Inventory{
		Version: Version, Hosts: s.hosts(),
		Overlays: map[string]Overlay{}, Resources: map[schema.ID]Resource{}, AlwaysOnBytes: map[string]int{},
		StandingTokens: map[string]int{}, Declaration: s.declaration(),
	}
	for _, size := range s.Outcome.Sizes {
		all.StandingTokens[size.Host] = size.TokensAfter
	}
	for name, o := range s.overlays {
		all.Overlays[name] = s.describeOverlay(o)
	}
	for id := range s.unavailable {
		if slices.Contains(schema.Kinds(), id.Kind()) {
			all.Resources[id] = Resource{s.unavailableVariant(id), []Variant{}}
		}
	}
	for id := range s.resources {
		if variants := s.variants(id); len(variants) > 0 && !s.unavailable[id] && !s.isForgotten(id) {
			all.Resources[id] = Resource{variants[0], variants[1:]}
		}
	}
	if with.AlwaysOnBytes {
		applied := scan.Open(s.w.Preview(s.Outcome.Writes), s.w.Registry, s.w.Root)
		for _, name := range s.hosts() {
			host, _ := s.w.Registry.Host(name)
			all.AlwaysOnBytes[name] = scan.AlwaysOnBytes(applied, host)
		}
	}
	if with.Unmanaged {
		items := s.hostItems()
		all.Unmanaged, all.HostSettings, all.HostPermissions = items.unmanaged, items.settings, items.permissions
		all.OtherHosts, all.UnmanagedTokens = s.findOnOtherHosts(), items.tokens
	}
	if with.Unmanaged && with.AlwaysOnBytes {
		applied := s.w.Preview(s.Outcome.Writes)
		all.AddedFields = s.findAddedFields(applied)
		all.EmbeddedHooks, all.ToolGrants = s.findEmbedded(applied)
	}
	return all
}

func (s *Index) hosts() []string {
	layers := s.Outcome.Resolved.Layers
	return orEmpty(layers[len(layers)-1].Hosts)
}

func (s *Index) describeOverlay(o layered) Overlay {
	described := Overlay{
		Source:      fetch.Redact(o.entry.Source),
		Git:         o.Remote,
		Ref:         o.entry.Ref,
		Dir:         o.entry.Dir,
		Description: audit.MaskText(o.Description),
		Priority:    o.Rank.Priority,
		Hosts:       orEmpty(o.Hosts),
		Requires:    orEmpty(o.Requires),
		Via:         o.Via,
		Files:       o.Files,
		Setup:       o.SetupScript != "",
		Held:        o.Unavailable,
		Personal:    o.layer.Personal,
	}
	if filepath.IsAbs(o.entry.Source) && !o.Remote {
		location, _, _ := disk.Resolve(s.w.FS, o.entry.Source)
		described.Source = s.portable(cmp.Or(location, o.entry.Source))
	}
	for _, pin := range s.Outcome.Resolved.Pins {
		if pin.Overlay == o.entry.Name && pin.Personal == o.layer.Personal {
			described.Commit = pin.Commit
		}
	}
	return described
}

// portable names a location from the project or from home, and else by its last part alone.
func (s *Index) portable(location string) string {
	if location == s.w.Root.Dir && !s.w.Root.User {
		return "."
	}
	if shown := s.w.Display(location); !filepath.IsAbs(shown) {
		return shown
	}
	return "/.../" + filepath.Base(location)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
