package edit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/value"
)

// SplitWords splits the values of --only at each comma that is outside the braces of a glob.
func SplitWords(values []string) []string {
	var words []string
	for _, joined := range values {
		depth := 0
		for word := range strings.FieldsFuncSeq(joined, func(r rune) bool {
			depth += map[rune]int{'{': 1, '}': -1}[r]
			return r == ',' && depth <= 0
		}) {
			if word = strings.TrimSpace(word); word != "" {
				words = append(words, word)
			}
		}
	}
	return sets.Unique(words)
}

// selection is what is chosen of one source.
type selection struct {
	*source
	isWhole bool            // it has all that need not be named
	globs   []string        // for include
	named   []overlay.Offer // chosen one by one
}

func (s *selection) isEmpty() bool { return !s.isWhole && len(s.globs)+len(s.named) == 0 }

// take chooses what a word of --only stands for, and reports whether that is anything.
func (s *selection) take(word string) bool {
	if found := s.called(word); len(found) > 0 || !expansion.IsGlob(word) {
		s.named = append(s.named, found...)
		return len(found) > 0
	}
	var reserved []overlay.Offer
	isTaken := false
	for _, offer := range s.Offers {
		glob := word
		if !strings.Contains(word, "/") && word != "*" || !s.matches(word, offer) {
			glob = string(offer.Kind) + "/" + word
		}
		switch {
		case !s.matches(glob, offer):
			continue
		case s.mustBeNamed(offer) != "":
			reserved = append(reserved, offer)
			continue
		case s.sharesFolder(): // the glob would reach the other plugins there
			s.named = append(s.named, offer)
		case !slices.Contains(s.globs, glob):
			s.globs = append(s.globs, glob)
		}
		isTaken = true
	}
	if !isTaken { // then the glob can only be meant for these
		s.named = append(s.named, reserved...)
	}
	return isTaken || len(reserved) > 0
}

func (s *source) sharesFolder() bool { return s.entry != nil && s.entry.Include != nil }

// called returns the resources with an id or a name. Failing that, it goes by what their authors call them.
func (s *source) called(word string) []overlay.Offer {
	withKind := func(offer overlay.Offer, name string) []string {
		return []string{name, string(offer.Kind) + "/" + name}
	}
	var exact, loose []overlay.Offer
	for _, offer := range s.Offers {
		title, _ := offer.Fields.Get("name").(value.String)
		others := slices.Concat(
			withKind(offer, strings.TrimPrefix(offer.Name, s.Prefix)), withKind(offer, string(title)),
			withKind(offer, s.listedName(offer)), []string{offer.Path},
		)
		if slices.Contains(withKind(offer, offer.Name), word) {
			exact = append(exact, offer)
		} else if slices.ContainsFunc(others, func(other string) bool { return strings.EqualFold(other, word) }) {
			loose = append(loose, offer)
		}
	}
	if len(exact) == 0 && len(loose) == 1 {
		return loose
	}
	return exact
}

// listedName returns what a plugin's hook is called in a listing without --name. Its name starts with the overlay's.
func (s *source) listedName(offer overlay.Offer) string {
	if rest, ok := strings.CutPrefix(offer.Name, s.Name+"-"); ok && len(offer.Hooks) > 0 {
		return s.usualName + "-" + rest
	}
	return offer.Name
}

// unknownWord explains a word of --only that none of the sources has.
func unknownWord(word string, sources []*source) error {
	if !doublestar.ValidatePattern(word) {
		return diag.Problem{Message: fmt.Sprintf("%q is not a valid pattern", word), Mend: "close each [ and {"}
	}
	var known, qualified, places []string
	for _, s := range sources {
		places = append(places, s.title())
		known = append(known, s.pluginNames()...)
		for _, offer := range s.Offers {
			known = append(known, offer.Name, string(offer.ID()))
			if strings.HasSuffix(offer.Name, "-"+path.Base(word)) || strings.HasSuffix(offer.Name, "/"+word) {
				qualified = append(qualified, string(offer.ID()))
			}
		}
	}
	fix := text.Suggest(word, known, "--list shows what there is")
	if len(qualified) > 0 {
		fix = "did you mean " + text.Some(qualified, 5) + "?"
	}
	return diag.Problem{Message: fmt.Sprintf("nothing in %s matches %q", strings.Join(places, " or "), word), Mend: fix}
}

func (s *source) title() string {
	if s.entry != nil {
		return "the plugin " + s.entry.Name
	}
	return s.Source
}

// include returns the patterns for all that is chosen, or nil if that is what an overlay installs by itself.
func (s *selection) include() []string {
	include := slices.Clone(s.globs)
	switch {
	case s.isWhole && s.sharesFolder():
		include = []string{}
		for _, offer := range s.Offers {
			if !offer.Internal {
				include = append(include, patternOf(offer))
			}
		}
	case s.isWhole && !slices.ContainsFunc(s.named, func(offer overlay.Offer) bool { return offer.Optional }):
		return nil
	case s.isWhole:
		include = []string{everything}
	}
	for _, offer := range s.named {
		if include == nil || !s.includes(include, offer) {
			include = append(include, patternOf(offer))
		}
	}
	return append(include, s.lockedBeyond(include)...)
}

// lockedBeyond returns the patterns for what is locked, and so comes with any choice, and that include lacks.
func (s *selection) lockedBeyond(include []string) []string {
	var patterns []string
	for _, glob := range s.Locked {
		if include != nil && slices.ContainsFunc(s.Offers, func(offer overlay.Offer) bool {
			return s.includes([]string{glob}, offer) && !s.includes(slices.Concat(include, patterns), offer)
		}) {
			patterns = append(patterns, glob)
		}
	}
	return patterns
}

// everything is the glob for all that an overlay without include installs.
const everything = "*"

func patternOf(offer overlay.Offer) string { return declaration.Pattern(offer.ID()) }

func (s *selection) isNamed(offer overlay.Offer) bool {
	return slices.ContainsFunc(s.named, func(named overlay.Offer) bool { return named.ID() == offer.ID() })
}
