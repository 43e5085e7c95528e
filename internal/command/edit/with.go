package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
)

// Asker asks for the value of an overlay's input until accept takes one.
type Asker func(overlayName string, p overlay.Parameter, accept func(answer string) error) error

// assignment is one --with.
type assignment struct{ key, written string }

func parseAssignments(flags []string) ([]assignment, error) {
	var all []assignment
	for _, flag := range flags {
		key, written, ok := strings.Cut(flag, "=")
		if !ok || key == "" { // what was given is not shown, since it may be a secret
			return nil, diag.Problem{Message: "--with takes KEY=VALUE", Mend: "write one such as --with team=payments"}
		}
		if slices.ContainsFunc(all, func(earlier assignment) bool { return earlier.key == key }) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("--with gives %s twice", key), Mend: "keep one; the items of a list go between commas",
			}
		}
		all = append(all, assignment{key, written})
	}
	return all, nil
}

// assign gives a source those of the values that are for its inputs. It goes in rounds, since the value of one input
// may bring about another.
func (s *source) assign(all []assignment) {
	for pending := slices.Clone(all); len(pending) > 0 && s.unreadable == nil; s.survey() {
		count := len(pending)
		pending = slices.DeleteFunc(pending, func(given assignment) bool {
			i := slices.IndexFunc(s.Parameters, func(p overlay.Parameter) bool {
				_, _, ok := p.Parse(given.key, given.written)
				return ok
			})
			if i >= 0 {
				s.refused = errors.Join(s.refused, s.set(s.Parameters[i], given))
			}
			return i >= 0
		})
		if len(pending) < count {
			continue
		}
		if !s.DeclaresInputs {
			return
		}
		for _, given := range pending { // only CUE can tell whether a pattern allows these
			var p overlay.Parameter
			p.Path = strings.Split(given.key, ".")
			s.refused = errors.Join(s.refused, s.set(p, given))
		}
		pending = nil
	}
}

// set puts a value in the source's with, unless it is a secret.
func (s *source) set(p overlay.Parameter, given assignment) error {
	s.assigned = append(s.assigned, given.key)
	path, v, _ := p.Parse(given.key, given.written)
	if p.Variable != "" {
		return diag.Problem{
			Message: fmt.Sprintf("the input %s is a secret, which is never written into the declaration", given.key),
			Mend:    "leave it out, and set the variable " + p.Variable + " where the host starts",
		}
	}
	if audit.HoldsSecret(path[len(path)-1], v) {
		return diag.Problem{
			Message: fmt.Sprintf("the value for %s looks like a secret, so it is not written into the declaration", given.key),
			Mend: "keep it in an environment variable, and patch the field that needs it to ${NAME}; " +
				"if it is no secret, write it under with by hand",
		}
	}
	s.With = pick.WithAt(s.With, path, v)
	return nil
}

// checkAssignments returns what is wrong with the values of --with, for the sources that were chosen.
func (a *adder) checkAssignments(sources []*source) error {
	if slices.ContainsFunc(sources, (*source).isUnreadable) {
		return nil // the plan says why
	}
	var errs []error
	var known, assigned []string
	for _, s := range sources {
		errs, assigned = append(errs, s.refused, s.WrongInputs), append(assigned, s.assigned...)
		for _, p := range s.Parameters {
			known = append(known, p.Name())
		}
	}
	for _, given := range a.assignments {
		if slices.Contains(assigned, given.key) {
			continue
		}
		fix := "it takes none, so drop --with"
		if known != nil {
			fix = text.Suggest(given.key, known, "choose from "+text.Some(sets.Unique(known), 5))
		}
		message := fmt.Sprintf("%s has no input %s", sources[0].title(), given.key)
		errs = append(errs, diag.Problem{Message: message, Mend: fix})
	}
	return errors.Join(errs...)
}

func (s *source) isUnreadable() bool { return s.unreadable != nil }

// completeInputs asks for each input of overlay.cue that a source lacks, and for those of the plugins that isChosen
// picks. If it cannot ask, it fails for the former; a plugin is installed without what needs them.
func (a *adder) completeInputs(s *source, isChosen func(plugin string) bool) error {
	for {
		missing := slices.DeleteFunc(slices.Clone(s.Parameters), func(p overlay.Parameter) bool {
			return !p.IsMissing || slices.Contains(s.assigned, p.Name()) ||
				p.Plugin != "" && (a.Ask == nil || !isChosen(p.Plugin))
		})
		switch {
		case len(missing) == 0 || s.isUnreadable():
			return s.Broken
		case a.Ask == nil:
			return missingInputs(s, missing)
		}
		p := missing[0]
		s.assigned = append(s.assigned, p.Name())
		if err := a.Ask(s.Name, p, func(answer string) error { return s.accept(p, answer) }); err != nil {
			return err
		}
	}
}

// accept takes an answer, or leaves the source as it was.
func (s *source) accept(p overlay.Parameter, answer string) error {
	if answer == "" && p.Plugin != "" {
		return nil
	} else if answer == "" {
		return diag.Problem{Message: p.Name() + " needs a value", Mend: "type one, or press Ctrl-C to stop"}
	}
	before := s.With
	if err := s.set(p, assignment{p.Name(), answer}); err != nil {
		return err
	}
	s.survey()
	err := s.WrongInputs
	if err != nil {
		s.With = before
		s.survey()
	}
	return err
}

func missingInputs(s *source, missing []overlay.Parameter) error {
	var errs []error
	for _, p := range missing {
		fix := "give --with " + shell.Word(p.Name()+"=VALUE")
		if p.Doc != "" {
			fix += "; the overlay says: " + p.Doc
		}
		errs = append(errs, diag.Problem{
			Message: fmt.Sprintf("the overlay %q needs the input %s: %s", s.Name, p.Name(), p.Constraint), Mend: fix,
		})
	}
	return errors.Join(errs...)
}

// settleInputs checks and completes the inputs of what is chosen.
func (a *adder) settleInputs(selections []*selection) error {
	err := a.checkAssignments(sourcesOf(selections))
	for _, s := range selections {
		if err == nil || a.Ask == nil { // all errors come at once, but no question follows one
			err = errors.Join(err, a.completeInputs(s.source, s.hasPlugin))
		}
	}
	return err
}

func sourcesOf(selections []*selection) []*source {
	sources := make([]*source, len(selections))
	for i, chosen := range selections {
		sources[i] = chosen.source
	}
	return sources
}

// hasPlugin reports whether any of a plugin's resources is chosen.
func (s *selection) hasPlugin(name string) bool {
	include := s.include()
	return !s.isEmpty() && slices.ContainsFunc(s.Offers, func(offer overlay.Offer) bool {
		return offer.Plugin == name && s.includes(include, offer) && (s.mustBeNamed(offer) == "" || s.isNamed(offer))
	})
}
