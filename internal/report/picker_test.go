package report

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

func listingOf(descriptions ...string) *edit.Listing {
	l := &edit.Listing{Source: "./kit", Hosts: []string{"one"}}
	for i, description := range descriptions {
		r := &schema.Resource{Kind: schema.KindSkill, Name: string(rune('a' + i)), Description: description}
		l.Resources = append(l.Resources, edit.Listed{Offer: overlay.Offer{Resource: r}, Tokens: edit.Tokens{"one": 7}})
	}
	return l
}

func pickWith(l *edit.Listing, typed ...string) (choice edit.Choice, screen string, err error) {
	var out strings.Builder
	choice, err = (&Printer{Err: &out}).Picker(func(string) (line string, ok bool) {
		if len(typed) > 0 {
			line, typed, ok = typed[0], typed[1:], true
		}
		return line, ok
	})(l, func(edit.Choice) error { return nil })
	return choice, out.String(), err
}

func TestPickerReadsNumbersRangesAndNames(t *testing.T) {
	l := listingOf("", "", "")
	l.Plugins = []edit.ListedPlugin{{Name: "far", Source: "github:a/b"}, {Name: "packed", Obstacle: "npm"}}
	for typed, want := range map[string]edit.Choice{
		"":                {IsWhole: true},
		"all 1":           {IsWhole: true, Plugins: []string{"far"}},
		"2,4":             {Only: []string{"skill/a", "skill/c"}},
		"1-3":             {Only: []string{"skill/a", "skill/b"}, Plugins: []string{"far"}},
		"git-push {a,b}*": {Only: []string{"git-push", "{a,b}*"}},
	} {
		got, _, err := pickWith(l, typed)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%q: %v\n%s", typed, err, diff)
		}
	}
	_, screen, err := pickWith(l, "0", "5", "3-2")
	if !errors.Is(err, pipeline.ErrDeclined) || strings.Count(screen, "is not among the lines 1-4") != 3 {
		t.Errorf("%v\n%s", err, screen)
	}
}

func TestWideTextFitsTheScreen(t *testing.T) {
	l := listingOf(strings.Repeat("漢", 100), strings.Repeat("x", 200))
	_, shown, _ := pickWith(l)
	for _, verbose := range []bool{false, true} {
		var out strings.Builder
		(&Printer{Out: &out, Err: &out, Verbose: verbose}).Offers([]*edit.Listing{l})
		if isWhole := strings.Count(out.String(), "漢") == 100; isWhole != verbose {
			t.Errorf("verbose is %v:\n%s", verbose, &out)
		}
		shown += out.String()
	}
	for _, line := range strings.Split(shown, "\n") {
		if len([]rune(line))+strings.Count(line, "漢") > 80 {
			t.Errorf("too long: %s", line)
		}
	}
}
