package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// fieldsOf turns a selection into the fields of its overlay.
func (a *adder) fieldsOf(s *selection) (o added, err error) {
	o = added{Overlay: s.Overlay, isDeclared: s.isDeclared, commit: s.opened.Commit}
	include := s.include()
	o.Include, o.Exclude, o.Hosts = include, nil, a.Hosts
	o.declaredWith, o.Trust = s.declaredWith, sets.Without(sets.Unique(a.Trust), s.Trust)
	if s.isDeclared {
		if !s.isEmpty() { // else only its inputs or its trust change
			o.Include = s.missingPatterns(include)
		}
		include = s.Include
		if o.Include != nil {
			include = slices.Concat(s.Include, o.Include)
		}
		o.restored, err = a.excludesOfNamed(s)
		err = cmp.Or(a.checkMayExtend(s.source), err)
	} else {
		err = a.checkRef(s.source)
	}
	exclude := sets.Without(s.Exclude, o.restored)
	for _, offer := range s.Offers {
		switch {
		case s.installs(offer) || !s.includes(include, offer) || s.matchesAny(exclude, offer):
		case s.mustBeNamed(offer) != "" && !s.isNamed(offer) && !offer.Optional:
			o.leftOut, o.Exclude = append(o.leftOut, offer), append(o.Exclude, patternOf(offer))
		default:
			o.gained = append(o.gained, offer)
			if offer.IsLocked && !s.isWhole && !s.isNamed(offer) && !s.matchesAny(s.globs, offer) {
				o.locked = append(o.locked, offer)
			}
		}
	}
	chosen := o.Overlay
	chosen.Include, chosen.Exclude = include, slices.Concat(exclude, o.Exclude)
	if s.isDeclared {
		chosen.Hosts = s.Hosts
	}
	s.addHousekeeping(&o, chosen)
	return o, err
}

// addHousekeeping excludes the plain files that a choice does not need. In a declared overlay it replaces the globs
// that an earlier add wrote. Once the user has changed those, it only drops the ones that no longer hold.
func (s *selection) addHousekeeping(o *added, chosen schema.Overlay) {
	var before []string
	if s.isDeclared {
		before = s.opened.Housekeeping(s.Overlay, &s.Catalog)
	}
	written := sets.Among(before, s.Exclude)
	now := s.opened.Housekeeping(chosen, &s.Catalog)
	o.restored = append(o.restored, sets.Without(written, now)...)
	if len(written) < len(before) { // a new glob might cover what they brought back
		return
	}
	fresh := sets.Without(now, s.Exclude)
	o.Exclude, o.leavesOutFiles = append(o.Exclude, fresh...), len(fresh) > 0
}

// missingPatterns returns what a declared overlay's include lacks of the chosen patterns.
func (s *selection) missingPatterns(chosen []string) []string {
	if chosen == nil {
		chosen = []string{everything}
	}
	var missing []string
	for _, pattern := range chosen {
		if slices.ContainsFunc(s.Offers, func(offer overlay.Offer) bool {
			return s.includes([]string{pattern}, offer) && !s.includes(s.Include, offer)
		}) {
			missing = append(missing, pattern)
		}
	}
	if s.Include == nil && missing != nil { // a first include would otherwise drop all the rest
		missing = slices.Insert(missing, 0, everything)
	}
	return missing
}

// excludesOfNamed returns the items of a declared overlay's exclude that must go for what is now named.
func (a *adder) excludesOfNamed(s *selection) (items []string, _ error) {
	for i, pattern := range s.Exclude {
		for _, offer := range s.named {
			switch {
			case !s.matches(pattern, offer):
			case pattern == patternOf(offer) || !expansion.IsGlob(pattern):
				items = sets.Union(items, []string{pattern})
			default:
				return nil, diag.Problem{
					Position: a.config.Locate("overlays", s.Name, "exclude", strconv.Itoa(i)),
					Message:  fmt.Sprintf("the exclude pattern %q leaves out %s", pattern, offer.ID()),
					Mend:     "narrow that pattern",
				}
			}
		}
	}
	return items, nil
}

// checkMayExtend refuses to put more into a declared overlay that would not install it as asked.
func (a *adder) checkMayExtend(s *source) error {
	hosts := a.w.Registry.Expand(a.config.Hosts)
	if s.Hosts != nil {
		hosts = sets.Among(hosts, a.w.Registry.Expand(s.Hosts))
	}
	switch {
	case !s.Enabled:
		return diag.Problem{
			Position: a.config.Locate("overlays", s.Name, "enabled"),
			Message:  fmt.Sprintf("overlay %q has this source, and is disabled", s.Name),
			Mend:     "enable it, or declare a second overlay with --name",
		}
	case len(a.Hosts) > 0 && !slices.Equal(hosts, a.w.Registry.Expand(a.Hosts)):
		return diag.Problem{
			Position: a.config.Locate("overlays", s.Name, "hosts"),
			Message:  fmt.Sprintf("overlay %q has this source, and is for %s", s.Name, strings.Join(hosts, ", ")),
			Mend:     "drop --hosts, or declare a second overlay with --name",
		}
	}
	return nil
}

// checkRef explains a name that is taken by the same source at another ref.
func (a *adder) checkRef(s *source) error {
	for _, declared := range a.config.Overlays {
		if declared.Name == s.Name && a.placeOf(declared) == a.placeOf(s.Overlay) {
			return diag.Problem{
				Position: a.config.Locate("overlays", s.Name, "ref"),
				Message:  fmt.Sprintf("overlay %q is already declared, at another ref", s.Name),
				Mend: fmt.Sprintf("move it with `dotpack update %s --ref %s`, or choose another name with --name",
					shell.Word(s.Name), shell.Word(s.Ref)),
			}
		}
	}
	return nil
}

// checkIsNew refuses to add the whole of what is declared already.
func (a *adder) checkIsNew(s *source) error {
	problem := diag.Problem{
		Position: a.config.Locate("overlays", s.Name),
		Message:  fmt.Sprintf("overlay %q is already declared", s.Name),
		Mend:     "choose another name with --name",
	}
	if s.Include != nil {
		problem.Mend = "choose more of it with --only, or another name with --name"
	}
	if s.isDeclared {
		return problem
	}
	return nil
}
