package resolve

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// What a local source's git ignores is not copied to a tracked place. A project's ledger is committed
// even if its output is not, so there such a file is never read, as in a clone. The user's files lie
// in and out of repositories, so each is judged by itself. Personal files are never tracked.

// useIgnores tells a layer's overlays what git ignores.
func (r *resolver) useIgnores(l *Layer) {
	if r.ignores == nil || l.Personal || !r.w.Root.User && r.w.Repo == nil {
		return
	}
	rules := sourceRules{Ignores: r.ignores, released: map[string]bool{}}
	for _, claim := range r.Ledger.Claims() {
		if r.isVendored(claim) {
			rules.released[r.w.Root.Abs(claim.Path)] = true
		}
	}
	l.input.Ignores, l.input.KeepIgnored = rules, r.w.Root.User
}

// sourceRules skips the rules for an installed copy that has just become a source.
// dotpack wrote those rules, and is about to remove them.
type sourceRules struct {
	*gitrepo.Ignores
	released map[string]bool
}

func (s sourceRules) Rule(location string, isDir bool) *diag.Position {
	if s.released[location] {
		return nil
	}
	return s.Ignores.Rule(location, isDir)
}

// withoutIgnored drops those of the user's wants that would take an ignored file to a place that git tracks.
// A project has no such wants. In either scope it fails if a hook or server needs what is left out.
func (r *resolver) withoutIgnored(l *Layer, wants []state.Want) ([]state.Want, error) {
	isIgnored := map[string]bool{}
	for _, o := range l.Overlays {
		for _, ignored := range o.Ignored {
			isIgnored[ignored.Location] = true
		}
	}
	if len(isIgnored) == 0 {
		return wants, nil
	} else if !l.input.KeepIgnored {
		return wants, checkNoneNeedsIgnored(l, wants)
	}
	definedIn := map[schema.ID]string{}
	for _, resource := range l.Resources {
		definedIn[resource.ID()] = resource.Source.File
	}
	var kept []state.Want
	dropped, leftOut := map[string]string{}, map[string]bool{} // sources, by the want's path and by themselves
	for _, want := range wants {
		source := definedIn[want.Resource]
		if !isIgnored[source] {
			source = want.File.Source
		}
		if isIgnored[source] && r.isTrackedPlace(want.Path) {
			dropped[want.Path], leftOut[source] = source, true
		} else {
			kept = append(kept, want)
		}
	}
	for i := range r.Origins {
		o := &r.Origins[i].Overlay
		o.Ignored = slices.DeleteFunc(slices.Clone(o.Ignored), func(ignored overlay.Ignored) bool {
			return !leftOut[ignored.Location]
		})
	}
	return kept, errors.Join(r.ignores.Err(), r.checkNoneNeedsDropped(l, wants, dropped))
}

func (r *resolver) isTrackedPlace(path string) bool {
	location, _ := r.View.Find(path)
	return location != "" && r.ignores.InRepository(location) && r.ignores.Rule(location, false) == nil
}

// checkNoneNeedsDropped fails for each dropped file that a hook or server needs.
func (r *resolver) checkNoneNeedsDropped(l *Layer, wants []state.Want, dropped map[string]string) error {
	var errs []error
	for _, group := range script.Find(r.w.FS, overlay.Runners(l.Resources), wants) {
		for _, name := range group.Paths {
			if source := dropped[name]; source != "" && group.Named {
				id := group.RunBy[0].ID
				errs = append(errs, diag.Problem{
					Position: diag.Position{File: source}, Resource: string(id),
					Message: fmt.Sprintf("%s needs this file, which git ignores here and would track at %s", id, name),
					Mend: fmt.Sprintf(
						"ignore it there too, commit it here with `git add --force`, or add %q to exclude", id),
				})
			}
		}
	}
	return errors.Join(errs...)
}

// checkNoneNeedsIgnored fails for each hook or server that names an ignored file by the path at which it would be
// installed. An overlay has judged its own, but this may be an entry of the declaration, or another overlay's.
func checkNoneNeedsIgnored(l *Layer, wants []state.Want) error {
	runners := overlay.Runners(l.Resources)
	if len(runners) == 0 {
		return nil
	}
	var errs []error
	unread := ignoredByDestination(l, wants)
	for _, place := range slices.Sorted(maps.Keys(unread)) {
		for _, runner := range runners {
			if namesPath(runner.Text, place) {
				errs = append(errs, diag.Problem{
					Position: diag.Position{File: unread[place]}, Resource: string(runner.ID),
					Message: fmt.Sprintf("%s needs %s, but git ignores its source", runner.ID, place),
					Mend:    fmt.Sprintf("commit it with `git add --force`, or remove %s", runner.ID),
				})
			}
		}
	}
	return errors.Join(errs...)
}

// ignoredByDestination returns what git ignores in a layer's overlays, by the path at which it would be installed.
func ignoredByDestination(l *Layer, wants []state.Want) map[string]string {
	copies := map[schema.ID][]string{} // the installed folders, by skill
	skills := map[string][]string{}    // the same, by the folder of the skill's source
	for i := range wants {
		if want := &wants[i]; want.Resource.Kind() == schema.KindSkill && scan.IsSkillFile(want.Path) {
			copies[want.Resource] = append(copies[want.Resource], path.Dir(want.Path))
		}
	}
	for _, resource := range l.Resources {
		dir := filepath.Dir(resource.Source.File)
		skills[dir] = append(skills[dir], copies[resource.ID()]...)
	}
	places := map[string]string{}
	for _, o := range l.Overlays {
		for _, ignored := range o.Ignored {
			if o.Installed != "" {
				places[o.Installed+"/"+ignored.Path] = ignored.Location
			}
			for dir := filepath.Dir(ignored.Location); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				for _, installed := range skills[dir] {
					places[installed+filepath.ToSlash(ignored.Location[len(dir):])] = ignored.Location
				}
			}
		}
	}
	return places
}

// namesPath reports whether a command has a path, or one below it.
func namesPath(command, name string) bool {
	return slices.ContainsFunc(strings.Split(command, name)[1:], func(rest string) bool {
		return rest == "" || strings.ContainsAny(rest[:1], "/\"' \t\n;&|)")
	})
}
