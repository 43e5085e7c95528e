package inventory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// Why explains an id, a path or a bare name. A path counts from the working directory, else from the project.
func (s *Index) Why(query string) ([]Explanation, error) {
	found, err := s.find(query)
	s.addCommits(found)
	for i, e := range found {
		found[i].License = s.licenseOf(e)
		found[i].Declaration.File = s.portable(e.Declaration.File)
		found[i].Source.File = s.nameInSource(s.overlays[e.Overlay], e.Source.File)
	}
	return found, err
}

// nameInSource names a file of an overlay as the user knows it.
func (s *Index) nameInSource(o layered, location string) string {
	if location == s.w.Root.Dir {
		return s.portable(location)
	}
	return s.w.Display(o.nameOf(location))
}

func (s *Index) find(query string) ([]Explanation, error) {
	if found := s.byID(func(id schema.ID) bool { return string(id) == query }); len(found) > 0 {
		return found, nil
	}
	var existing string
	fromHere := s.w.Argument(query)
	for _, given := range slices.Compact([]string{fromHere, cmp.Or(s.w.Root.Abs(filepath.ToSlash(query)), fromHere)}) {
		location, info, err := disk.Resolve(s.w.FS, given)
		if err != nil {
			continue
		}
		if found := s.byLocation(location); len(found) > 0 {
			return found, nil
		} else if info != nil {
			existing = location
			break
		}
	}
	if found := s.byID(func(id schema.ID) bool { return id.Name() == query }); len(found) > 0 {
		return found, nil
	}
	if existing != "" {
		e := newExplanation("", NotManaged, "dotpack neither owns it nor reads it as a source")
		e.Places = []Placement{{Path: s.w.Display(existing), Key: []string{}, Hosts: []string{}, State: NotManaged}}
		return []Explanation{e}, nil
	}
	return nil, s.unknown(query)
}

// ids returns every id that is declared or recorded, sorted.
func (s *Index) ids() []schema.ID {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(s.resources)), maps.Keys(s.places))
	for name := range s.overlays {
		ids = append(ids, schema.NewID(schema.KindOverlay, name))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (s *Index) byID(matches func(schema.ID) bool) []Explanation {
	var found []Explanation
	for _, id := range s.ids() {
		if matches(id) {
			found = append(found, s.explain(id)...)
		}
	}
	for _, l := range s.Outcome.Resolved.Layers {
		for _, entry := range l.Config.Overlays {
			if !entry.Enabled && matches(schema.NewID(schema.KindOverlay, entry.Name)) {
				found = append(found, explainDisabled(l, entry.Name))
			}
		}
	}
	if len(found) == 0 {
		for _, r := range s.unused(func(o layered) bool { return o.entry.Name == o.Name }) {
			if matches(r.ID()) {
				found = append(found, s.explainUnused(r))
			}
		}
	}
	for _, u := range s.hostItems().unmanaged {
		if matches(u.ID) {
			found = append(found, explainUnmanaged(u))
		}
	}
	return found
}

func (s *Index) byLocation(location string) []Explanation {
	// A skill is its whole folder.
	covers := func(id schema.ID, file string) bool {
		isSkill := id.Kind() == schema.KindSkill && scan.IsSkillFile(filepath.Base(file))
		return file != "" && (disk.Within(location, file) || isSkill && disk.Within(filepath.Dir(file), location))
	}
	var found []Explanation
	for _, id := range s.ids() {
		isPlaced := slices.ContainsFunc(s.places[id], func(p Placement) bool {
			return disk.Within(location, s.w.Root.Abs(p.Path)) || id.Kind() == schema.KindFile && covers(id, p.source)
		})
		o, isOverlay := s.overlayOf(id)
		isManifest := location == filepath.Join(o.Dir, "overlay.toml") || location == filepath.Join(o.Dir, "overlay.cue")
		isOverlay = isOverlay && o.Dir != "" && (location == o.Dir || isManifest)
		isSource := slices.ContainsFunc(s.resources[id], func(r declared) bool { return covers(id, r.Source.File) })
		if isPlaced || isOverlay || isSource {
			found = append(found, s.explain(id)...)
		}
	}
	for _, r := range s.unused(func(o layered) bool { return disk.Within(o.Dir, location) }) {
		if covers(r.ID(), r.Source.File) {
			found = append(found, s.explainUnused(r))
		}
	}
	for _, u := range s.hostItems().unmanaged {
		if covers(u.ID, s.w.Root.Abs(u.Path)) {
			found = append(found, explainUnmanaged(u))
		}
	}
	return append(found, s.foreignIn(func(path string) bool { return disk.Within(location, s.w.Root.Abs(path)) })...)
}

// unused reads the chosen overlays again without their filters and the other overlays,
// and returns what the plan did not take from them.
func (s *Index) unused(chosen func(layered) bool) []declared {
	var found []declared
	for _, name := range slices.Sorted(maps.Keys(s.overlays)) {
		o := s.overlays[name]
		isFiltered := o.entry.Include != nil || o.entry.Exclude != nil || o.entry.Except != nil
		mayHaveAny := isFiltered || len(o.Hosts) == 0 || len(s.shadows) > 0
		if o.Unavailable || !mayHaveAny || !chosen(o) {
			continue
		}
		for _, r := range s.offeredBy(o) {
			isSame := func(used declared) bool { return used.Source.File == r.Source.File }
			if !slices.ContainsFunc(s.resources[r.ID()], isSame) {
				found = append(found, declared{r, o.layer})
			}
		}
	}
	return found
}

func (s *Index) offeredBy(o layered) []*schema.Resource {
	entry := schema.Overlay{Name: o.Name, Files: schema.FilesNone}
	if o.entry.Name == o.Name {
		entry.Prefix, entry.Paths, entry.With = o.entry.Prefix, o.entry.Paths, o.entry.With
	}
	in := overlay.Input{
		FS: s.w.FS, Output: overlay.OutputOf(s.w.Root, nil), Hosts: o.layer.Hosts,
		Sources: map[string]overlay.Source{o.Name: {Dir: o.Dir, Remote: true}},
	}
	if entry.InPlace = o.InPlace != nil; entry.InPlace {
		in = o.layer.Input()
	}
	in.Config = &schema.Config{Overlays: []schema.Overlay{entry}}
	catalog, err := overlay.Survey(in)
	if err != nil {
		return nil // what cannot be read is not on offer
	}
	var offered []*schema.Resource
	for _, offer := range catalog.Offers {
		if !offer.Optional {
			offered = append(offered, offer.Resource)
		}
	}
	return offered
}

func (s *Index) unknown(query string) error {
	var known []string
	byName := map[string]string{}
	for _, id := range s.ids() {
		known, byName[id.Name()] = append(known, string(id)), string(id)
		for _, place := range s.places[id] {
			known = append(known, place.Path)
			if id.Kind() == schema.KindSkill {
				known = append(known, path.Dir(place.Path))
			}
		}
	}
	fix := "`dotpack list --unmanaged` shows the ids"
	nearName := text.Closest(path.Base(query), slices.Sorted(maps.Keys(byName)))
	if near := cmp.Or(text.Closest(query, known), byName[nearName]); near != "" {
		fix = fmt.Sprintf("did you mean %q?", near)
	}
	return diag.Problem{Message: fmt.Sprintf("no resource, overlay or file is called %q", query), Mend: fix}
}

// Words returns the ids that a shell can offer for [Index.Why].
func Words(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	s, err := Load(ctx, w)
	if err != nil {
		return nil, err
	}
	var words []string
	for _, id := range s.ids() {
		if word := string(id); id.Kind() != schema.KindFile && text.Printable(word) == word {
			words = append(words, word)
		}
	}
	return words, nil
}
