// Package edit plans the changes to a declaration, its pins and its remembered tags: those of init, add, mcp add,
// hook add, remove, update and profile. It prints nothing, and asks only through the functions that it is given.
package edit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// AddRequest is what the command line of add says.
type AddRequest struct {
	Address        string // a local folder is given from the working directory
	Name, Ref, Dir string
	Hosts          []string
	Only           []string // names, ids and globs
	Plugins        []string
	// Pick, if set, is asked when a source holds many things, and Only and Plugins are empty.
	Pick  Picker
	With  []string // each KEY=VALUE
	Trust []string // globs over ids
	// Ask, if set, is asked for each required input that With lacks.
	Ask Asker
}

// Addition is what add has chosen to declare.
type Addition struct {
	hosts    []string
	overlays []added
}

// added is what an addition does about one overlay.
type added struct {
	schema.Overlay // if it is declared, Include, Exclude and Trust are only the new items
	isDeclared     bool
	commit         string          // the one that was chosen from
	restored       []string        // the items that leave its exclude
	gained         []overlay.Offer // what it newly installs
	leftOut        []overlay.Offer // what gets an item in exclude, since it must be named
	locked         []overlay.Offer // what it gains only because that is locked
	declaredWith   value.Map       // its with so far
	leavesOutFiles bool            // it gets items in exclude for plain files
}

// adder holds what the steps of choosing share.
type adder struct {
	AddRequest
	w        *workspace.Workspace
	surveyor *resolve.Surveyor
	config   *schema.Config   // the shared declaration, or else the one that would be written
	named    []schema.Overlay // the declared overlays, and the plugins that this run has opened
	// plugins are the declared overlays that turned out to stand for one plugin of the address.
	plugins     []string
	assignments []assignment
}

func newAdder(w *workspace.Workspace, request AddRequest) (a *adder, err error) {
	a = &adder{AddRequest: request, w: w}
	a.splitName()
	if a.assignments, err = parseAssignments(request.With); err != nil {
		return nil, err
	}
	draft := &Amendment{w: w}
	if a.Hosts, err = draft.declareHosts(request.Hosts); err != nil {
		return nil, err
	}
	if !w.Declared {
		w = w.With(draft.writes...)
	}
	if a.surveyor, err = resolve.NewSurveyor(w); err != nil {
		return nil, err
	}
	a.config = a.surveyor.Config()
	a.named = slices.Clone(a.config.Overlays)
	return a, nil
}

// Amend returns the edit that declares an addition, once the result is known to plan.
// An overlay that gains hooks gets the bridge mode "auto", unless one holds already.
func (addition *Addition) Amend(
	ctx context.Context, w *workspace.Workspace, request resolve.Request,
) (*Amendment, error) {
	a, layer, err := addition.amend(ctx, w, request, nil)
	if err != nil {
		return nil, err
	}
	var bridged []string
	for _, o := range addition.overlays {
		if (!o.isDeclared || slices.ContainsFunc(o.gained, isHook)) && bringsHooksWithoutMode(layer, o.Name) {
			bridged = append(bridged, o.Name)
		}
	}
	if bridged != nil {
		a, _, err = addition.amend(ctx, w, request, bridged)
	}
	return a, err
}

func isHook(offer overlay.Offer) bool { return len(offer.Hooks) > 0 }

func (addition *Addition) amend(
	ctx context.Context, w *workspace.Workspace, request resolve.Request, bridged []string,
) (*Amendment, *resolve.Layer, error) {
	a := &Amendment{w: w}
	if _, err := a.declareHosts(addition.hosts); err != nil {
		return nil, nil, err
	}
	var names []string
	request.Commits = map[string]string{}
	for _, o := range addition.overlays {
		request.Commits[o.Name] = o.commit
		o.Bridge = ""
		if slices.Contains(bridged, o.Name) {
			o.Bridge = schema.BridgeAuto
		}
		if err := a.addOverlay(o, len(addition.overlays) == 1); err != nil {
			return nil, nil, err
		}
		names = append(names, o.Name)
	}
	resolved, err := a.plan(ctx, request)
	if err != nil {
		outcome := "overlay " + strings.Join(names, ", ") + " was not added"
		if len(names) > 1 || addition.overlays[0].isDeclared {
			outcome = "nothing was added"
		}
		return nil, nil, errors.Join(err, unchanged(outcome))
	}
	return a, resolved.Layers[0], nil
}

func (a *Amendment) addOverlay(o added, isOnly bool) error {
	subject, setsInputs := "overlay "+o.Name, !value.Equal(o.With, o.declaredWith)
	if o.isDeclared && len(o.gained) == 0 && len(o.Trust) == 0 && !setsInputs {
		a.Notes = append(a.Notes, subject+" in "+a.w.Display(a.w.Declaration)+" has that already")
		return nil
	}
	file, err := a.declare(false, o.declare)
	if err != nil {
		return err
	}
	if o.isDeclared && setsInputs {
		a.Done = append(a.Done, "set the inputs of "+subject+" in "+file)
	}
	if o.isDeclared && len(o.Trust) > 0 {
		a.Done = append(a.Done, "added "+text.Some(o.Trust, 3)+" to the trust of "+subject+" in "+file)
	}
	if !o.isDeclared {
		a.Done = append(a.Done, "added "+subject+" to "+file)
	} else if len(o.gained) > 0 {
		a.Done = append(a.Done, "added "+someIDs(o.gained)+" to "+subject+" in "+file)
	}
	if isOnly {
		subject = "it"
	}
	if o.Bridge != "" {
		a.Notes = append(a.Notes, subject+` has bridge: "auto", so that its hooks hold on every host`)
	}
	if len(o.leftOut) > 0 {
		a.Notes = append(a.Notes,
			subject+" leaves out what is internal or off by default, unless --only names it: "+someIDs(o.leftOut))
	}
	if len(o.locked) > 0 {
		a.Notes = append(a.Notes, subject+" also includes what its source locks: "+someIDs(o.locked))
	}
	if o.leavesOutFiles {
		a.Notes = append(a.Notes, subject+" needs some of its source's files, and excludes those that nothing refers to")
	}
	return nil
}

func someIDs(offers []overlay.Offer) string {
	ids := make([]string, len(offers))
	for i, offer := range offers {
		ids[i] = string(offer.ID())
	}
	return text.Some(ids, 3)
}

// declare adds the overlay, or extends one that is declared.
func (o added) declare(e *declaration.Editor) (err error) {
	if !o.isDeclared {
		return e.AddOverlay(o.Overlay)
	}
	for i := 0; i < len(o.restored) && err == nil; i++ {
		err = e.RemoveFromOverlayList(o.Name, "exclude", o.restored[i])
	}
	if len(o.Include) > 0 && err == nil {
		err = e.AddToOverlayList(o.Name, "include", o.Include)
	}
	if len(o.Exclude) > 0 && err == nil {
		err = e.AddToOverlayList(o.Name, "exclude", o.Exclude)
	}
	if o.Bridge != "" && err == nil {
		err = e.SetOverlayField(o.Name, "bridge", string(o.Bridge))
	}
	if !value.Equal(o.With, o.declaredWith) && err == nil {
		err = e.SetOverlayInputs(o.Name, o.declaredWith, o.With)
	}
	if len(o.Trust) > 0 && err == nil {
		err = e.AddToOverlayList(o.Name, "trust", o.Trust)
	}
	return err
}

// bringsHooksWithoutMode reports whether an overlay, or one that it requires, has a hook for which no mode holds.
func bringsHooksWithoutMode(layer *resolve.Layer, name string) bool {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		for _, o := range layer.Overlays {
			if o.Name == names[i] {
				names = append(names, sets.Without(o.Requires, names)...)
			}
		}
	}
	return slices.ContainsFunc(layer.Resources, func(r *schema.Resource) bool {
		return len(r.Hooks) > 0 && r.Bridge == "" && slices.Contains(names, r.Overlay)
	})
}

// unchanged follows problems whose positions are in a declaration that was never written.
func unchanged(what string) error {
	return diag.Problem{Message: what + ", and the declaration is as it was"}
}
