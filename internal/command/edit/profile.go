package edit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Profile is the tags in force, and the pins that stay for other values of them.
type Profile struct {
	Tags      []Tag      `json:"tags"`
	OtherPins []OtherPin `json:"otherPins"`
}

// Tag is a tag that takes a value here.
type Tag struct {
	Name  string    `json:"name"`
	Value string    `json:"value"`
	From  TagOrigin `json:"from"`
}

// TagOrigin is where a tag's value comes from.
type TagOrigin string

// The origins.
const (
	TagGiven      TagOrigin = "given" // with -t
	TagRemembered TagOrigin = "remembered"
	TagDefault    TagOrigin = "default" // the declaration decides, so Value is empty
)

// OtherPin is a pin that this profile does not use.
type OtherPin struct {
	Overlay string `json:"overlay"`
	Source  string `json:"source"`
	Ref     string `json:"ref"`
	Commit  string `json:"commit"`
}

// ReadProfile describes the profile of a workspace. It fetches nothing.
func ReadProfile(ctx context.Context, w *workspace.Workspace) (*Profile, error) {
	resolved, err := resolve.Lean(ctx, w, resolve.Request{Purpose: resolve.ForCheck, Sources: resolve.Cached})
	if err != nil {
		return nil, err
	}
	tags, err := w.TagsInForce()
	if err != nil {
		return nil, err
	}
	profile := &Profile{Tags: []Tag{}, OtherPins: []OtherPin{}}
	for _, name := range w.SettableTags(resolved.Declarations()) {
		tag := Tag{Name: name, Value: pipeline.ShownTag(name, tags[name]), From: TagDefault}
		if _, isGiven := w.Tags[name]; isGiven {
			tag.From = TagGiven
		} else if _, isSet := tags[name]; isSet {
			tag.From = TagRemembered
		}
		profile.Tags = append(profile.Tags, tag)
	}
	for _, pin := range resolved.OtherPins(w.Root) {
		profile.OtherPins = append(profile.OtherPins, OtherPin{pin.Overlay, pin.Source, pin.Ref, pin.Commit})
	}
	return profile, nil
}

// ClearTags plans that the named tags, or all, are no longer remembered. It needs no declaration that loads.
func ClearTags(w *workspace.Workspace, names []string) (*pipeline.Outcome, error) {
	if len(names) == 0 {
		return pipeline.PlanTags(w, nil, "forgets all tags")
	}
	tags, err := w.RememberedTags()
	if err != nil {
		return nil, err
	}
	known := slices.Sorted(maps.Keys(tags))
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("no tag %q is remembered here", name),
				Mend:    text.Suggest(name, known, "`dotpack profile` lists the tags"),
			}
		}
		delete(tags, name)
	}
	return pipeline.PlanTags(w, tags, "forgets "+strings.Join(names, ", "))
}

// Unpin plans the removal of pins that this profile does not use. A name is an overlay's, or that and @REF.
func Unpin(ctx context.Context, w *workspace.Workspace, names []string) (*pipeline.Outcome, error) {
	resolved, err := resolve.Lean(ctx, w, resolve.Request{Purpose: resolve.ForCheck, Sources: resolve.Cached})
	if err != nil {
		return nil, err
	}
	others := resolved.OtherPins(w.Root)
	var known []string
	for _, pin := range others {
		known = append(known, namesOfPin(pin)...)
	}
	if unknown := sets.Without(names, known); len(unknown) > 0 {
		return nil, diag.Problem{
			Message: fmt.Sprintf("%q names no pin that is kept for other profiles", unknown[0]),
			Mend:    text.Suggest(unknown[0], known, "`dotpack profile` lists those pins"),
		}
	}
	goes := func(pin state.Pin) bool {
		return slices.Contains(others, pin) && len(sets.Among(names, namesOfPin(pin))) > 0
	}
	o := &pipeline.Outcome{}
	for _, record := range resolved.Ledger.Records {
		if !slices.ContainsFunc(record.Pins, goes) {
			continue
		}
		write, err := w.Rewrite(w.Root.Abs(record.Path), func(data []byte) ([]byte, error) { return data, nil })
		if err != nil {
			return nil, err
		}
		for _, pin := range record.Pins {
			if goes(pin) {
				o.Changes = append(o.Changes, unpinning(write.Path, pin))
			}
		}
		record.Pins = slices.DeleteFunc(slices.Clone(record.Pins), goes)
		if write.Content = claims.RecordFile(record); write.Content == nil {
			write.Prune = claims.RecordFolders
		}
		o.Writes = append(o.Writes, write)
	}
	return o, nil
}

func namesOfPin(pin state.Pin) []string { return []string{pin.Overlay, pin.Overlay + "@" + pin.Ref} }

func unpinning(path string, pin state.Pin) plan.Change {
	id := schema.NewID(schema.KindOverlay, pin.Overlay)
	return plan.Change{
		Action: plan.Record, Subject: plan.Subject{Path: path, Resource: id, Overlay: pin.Overlay, Hosts: []string{}},
		Note: strings.TrimSpace("drops the pin of " + pin.Source + " " + pin.Ref),
	}
}
