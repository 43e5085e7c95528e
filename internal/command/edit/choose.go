package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/value"
)

// fewThings is the most that a source may hold and still be added without the picker.
const fewThings = 5

// Choice is what a person picked from a listing.
type Choice struct {
	IsWhole bool     // all that a plain add takes
	Only    []string // as for --only
	Plugins []string
}

// Picker asks for a choice until check accepts one.
type Picker func(listing *Listing, check func(Choice) error) (Choice, error)

// Choose reads the source, and returns the overlays to declare or extend. It writes nothing.
func Choose(ctx context.Context, w *workspace.Workspace, request AddRequest) (*Addition, error) {
	a, err := newAdder(w, request)
	if err != nil {
		return nil, err
	}
	s, err := a.openAddress(ctx)
	if err != nil {
		return nil, err
	}
	if s.DeclaresInputs && len(a.Plugins) == 0 { // what there is to choose from may depend on them
		if err := a.settleInputs([]*selection{{source: s}}); err != nil {
			return nil, err
		}
	}
	selections, err := a.selections(ctx, s)
	if err == nil {
		err = a.checkFlagsOfOne(len(selections))
	}
	if err == nil {
		err = a.settleInputs(selections)
	}
	if err != nil {
		return nil, err
	}
	all := make([]added, len(selections))
	for i, chosen := range selections {
		if all[i], err = a.fieldsOf(chosen); err != nil {
			return nil, err
		}
	}
	return &Addition{hosts: a.Hosts, overlays: all}, nil
}

// checkFlagsOfOne refuses the flags that are about one overlay, if there are several.
func (a *adder) checkFlagsOfOne(count int) error {
	flag := "--name"
	if a.Name == "" {
		flag = "--trust"
	}
	if count <= 1 || a.Name == "" && len(a.Trust) == 0 {
		return nil
	}
	return diag.Problem{
		Message: fmt.Sprintf("%s is for one overlay, and this would add %d", flag, count),
		Mend:    "drop " + flag + ", or add them one at a time",
	}
}

func (a *adder) selections(ctx context.Context, s *source) ([]*selection, error) {
	choice := Choice{Only: a.Only}
	switch isPlain := len(a.Plugins)+len(a.Only) == 0; {
	case isPlain && s.isDeclared && (len(a.With)+len(a.Trust) > 0 || !value.Equal(s.With, s.declaredWith)):
		return []*selection{{source: s}}, nil
	case isPlain && a.Pick != nil && s.hasMany():
		var err error
		if choice, err = a.Pick(a.listing(s), func(choice Choice) error {
			_, _, err := s.divide(choice)
			return err
		}); err != nil {
			return nil, err
		}
	case isPlain: // if the source cannot be read, the plan says why
		return []*selection{{source: s, isWhole: true}}, a.checkIsNew(s)
	case s.unreadable != nil:
		return nil, s.unreadable
	case len(a.Plugins) > 0:
		return a.ofPlugins(ctx, s)
	}
	own, names, err := s.divide(choice)
	if err != nil {
		return nil, err
	}
	var all []*selection
	if !own.isEmpty() {
		all, a.named = append(all, own), append(a.named, own.Overlay)
	}
	plugins, err := a.openPlugins(ctx, s, names)
	for _, whole := range plugins {
		all = append(all, &selection{source: whole, isWhole: true})
	}
	return all, err
}

// hasMany reports whether a source is large enough for the picker, and has something that is not declared yet.
func (s *source) hasMany() bool {
	isNew := func(offer overlay.Offer) bool { return !s.installs(offer) }
	elsewhere := len(slices.DeleteFunc(slices.Clone(s.Plugins), func(e plugin.Entry) bool { return e.Source == "" }))
	return len(s.Offers)+elsewhere > fewThings && (elsewhere > 0 || slices.ContainsFunc(s.Offers, isNew))
}

// divide returns what a choice takes of the source itself, and the plugins that become overlays of their own.
func (s *source) divide(choice Choice) (own *selection, plugins []string, _ error) {
	own = &selection{source: s, isWhole: choice.IsWhole && len(s.Offers) > 0}
	names := slices.Clone(choice.Plugins)
	var problems []error
	for _, word := range choice.Only {
		switch _, isPlugin := s.plugin(word); {
		case own.take(word):
		case isPlugin:
			names = append(names, word)
		default:
			problems = append(problems, unknownWord(word, []*source{s}))
		}
	}
	for _, name := range names {
		entry, _ := s.plugin(name)
		if !own.isWhole || entry.Source != "" {
			plugins = append(plugins, name)
			continue
		}
		for _, offer := range s.Offers { // it is part of the whole, once it is named
			if offer.Plugin == entry.Name && !offer.Internal {
				own.named = append(own.named, offer)
			}
		}
	}
	if own.isEmpty() && len(plugins)+len(problems) == 0 {
		return nil, nil, diag.Problem{Message: "this source has only plugins that live elsewhere", Mend: "choose some"}
	}
	return own, plugins, errors.Join(problems...)
}

// ofPlugins returns the plugins of --plugin, narrowed by --only.
func (a *adder) ofPlugins(ctx context.Context, in *source) ([]*selection, error) {
	plugins, err := a.openPlugins(ctx, in, a.Plugins)
	if err != nil {
		return nil, err
	}
	var all []*selection
	for _, s := range plugins {
		all = append(all, &selection{source: s, isWhole: len(a.Only) == 0})
	}
	var problems []error
	for _, word := range a.Only {
		isTaken := false
		for _, chosen := range all {
			isTaken = chosen.take(word) || isTaken
		}
		if !isTaken {
			problems = append(problems, unknownWord(word, plugins))
		}
	}
	if i := slices.IndexFunc(all, (*selection).isEmpty); i >= 0 && problems == nil {
		return nil, diag.Problem{
			Message: "--only chooses nothing in " + all[i].title(),
			Mend:    "name something of it too, or add it with a command of its own",
		}
	}
	return all, errors.Join(problems...)
}

// openPlugins checks every name before it fetches anything.
func (a *adder) openPlugins(ctx context.Context, in *source, names []string) ([]*source, error) {
	var known []string
	var problems []error
	for _, name := range names {
		if entry, ok := in.plugin(name); ok {
			known = append(known, entry.Name)
		} else {
			problems = append(problems, unknownPlugin(in, name))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	var all []*source
	for _, name := range sets.Unique(known) {
		entry, _ := in.plugin(name)
		s, err := a.openPlugin(ctx, in, entry)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

func unknownPlugin(in *source, name string) error {
	fix := text.Suggest(name, in.pluginNames(), "choose from "+text.Some(in.pluginNames(), 5)+"; --list shows them all")
	if len(in.called(name)) > 0 {
		fix = "that is a resource: write --only " + shell.Word(name)
	} else if len(in.Plugins) == 0 {
		fix = "it has no marketplace, so drop --plugin; --list shows what it holds"
	}
	return diag.Problem{Message: fmt.Sprintf("%s has no plugin %q", in.Source, name), Mend: fix}
}
