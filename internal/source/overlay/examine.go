package overlay

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/value"
)

// Examination is one overlay as its author needs to see it: all that is sound in it, and every problem by its sort.
type Examination struct {
	Overlay
	Set *Set // nil if a manifest is broken

	Broken      []diag.Problem // what fails a plan, or holds the overlay back
	Slips       []diag.Problem
	Unread      []diag.Problem // the other warnings of reading
	Asides      []diag.Problem // what is left out or unchecked, and may be no fault
	Unreached   []diag.Problem // the references that break once it is installed
	UnusedLocks []diag.Problem

	Inputs   []cueval.Input
	Referred []string // the names in its references to inputs, as in ${inputs.db.host}
	Needs    []string // the overlays that it requires or depends on, which are not read
	Inner    []string // the folders in it that are overlays of their own
	// HasOwn says that it has a manifest, or a source outside Inner.
	HasOwn bool
}

// Examine reads and places the one overlay of in.Config as a plan does, but goes on past what is broken.
// Samples stand in for the inputs that need a value.
func Examine(in Input, to Destination) (*Examination, error) {
	l, err := openAlone(in)
	if err != nil {
		return nil, err
	}
	e := &Examination{Overlay: l.Overlay, Inner: l.innerOverlays(), HasOwn: true}
	if l.Unavailable {
		e.Broken = diag.All(l.manifest.fault)
		return e, nil
	}
	e.sortDraftErrors(l)
	l.sampleOptions()
	content := &Content{[]*loader{l}}
	l.read(content.loaders)
	e.Broken, l.errs = append(e.Broken, diag.All(errors.Join(l.errs...))...), nil
	e.Needs = slices.Clone(l.manifest.requires)
	for _, dependency := range l.dependencies() {
		e.Needs = append(e.Needs, dependency.Name)
	}
	for _, k := range l.locks.own { // it may be meant for what they have
		k.pattern.used = k.pattern.used || len(e.Needs) > 0
	}
	ofReading := len(l.warnings)
	if e.Set, err = content.Place(to); err != nil {
		e.Set = &Set{Resources: content.Resources()}
	}
	e.Overlay, e.Broken = l.Overlay, append(e.Broken, diag.All(err)...)
	e.sort(l, ofReading)
	if l.CUE != nil {
		e.Inputs, e.Referred = l.manifest.form.Inputs, l.referredInputs()
	}
	e.HasOwn = l.manifest.location != "" || l.CUE != nil || slices.ContainsFunc(l.items, func(it *item) bool {
		return !slices.ContainsFunc(e.Inner, func(dir string) bool { return strings.HasPrefix(it.from.path(), dir+"/") })
	})
	return e, nil
}

// sortDraftErrors files the errors of an overlay.cue that was evaluated with samples. A sample need not meet its
// input's constraint, so an error where such an input is used proves nothing.
func (e *Examination) sortDraftErrors(l *loader) {
	form := l.manifest.form
	if form == nil {
		return
	}
	mayBeUnfit := slices.ContainsFunc(form.Inputs, func(in cueval.Input) bool {
		return in.IsRequired && strings.ContainsAny(in.Constraint, "~<>=([&")
	})
	data, _ := l.tree.bytes(l.tree.child(l.tree.root, cueFile)) // it has just been read
	lines := strings.Split("\n"+string(data), "\n")
	for _, found := range diag.All(form.Err()) {
		if mayBeUnfit && found.Line < len(lines) && strings.Contains(lines[found.Line], "inputs.") {
			found.Message = "cannot be checked with samples for its inputs: " + found.Message
			e.Asides = append(e.Asides, found)
		} else {
			e.Broken = append(e.Broken, found)
		}
	}
}

// sampleOptions gives a value to each option of a plugin that has none, unless plugins disagree about its key.
func (l *loader) sampleOptions() {
	var options []plugin.Option
	for _, p := range plugin.Discover(pluginFiles{l.tree}, l.in.HostNames).Plugins {
		options = append(options, p.Options...)
	}
	for _, o := range options {
		for _, sample := range []value.Value{value.String("sample"), value.Bool(false), cmp.Or(o.Min, o.Max, "1")} {
			refuses := func(other plugin.Option) bool {
				return other.Key == o.Key && (other.IsSensitive || !other.Accepts(sample))
			}
			if o.Default == nil && !slices.ContainsFunc(options, refuses) {
				l.declared.With = l.declared.With.With(o.Key, sample)
			}
		}
	}
}

// sort files the loader's warnings, the first of which were given in reading.
func (e *Examination) sort(l *loader, ofReading int) {
	lists := map[diag.Problem]*[]diag.Problem{}
	for _, found := range l.layout.slips {
		lists[found] = &e.Slips
	}
	for _, found := range l.layout.asides {
		lists[found] = &e.Asides
	}
	for _, found := range l.tree.skipped() {
		lists[found] = &e.Unread
	}
	locks := map[diag.Position]bool{}
	for i := 0; l.CUE != nil && i < len(l.CUE.Locked); i++ {
		locks[l.CUE.Locate("locked", strconv.Itoa(i))] = true
	}
	for i, found := range l.warnings {
		list := lists[found]
		switch {
		case list != nil:
		case i < ofReading:
			list = &e.Unread
		case locks[found.Position]:
			list = &e.UnusedLocks
		default:
			list = &e.Unreached
		}
		*list = append(*list, found)
	}
}

// innerOverlays returns the outermost folders below the overlay that have a manifest, but for samples.
func (l *loader) innerOverlays() []string {
	t := l.tree.apart()
	hasManifest := func(e *entry) bool { return t.firstFile(e, []string{manifestFile, cueFile}) != nil }
	isSearched := func(e *entry) bool {
		return e.dir && e.depth <= searchDepth && !e.linked && !isHidden(e.path) && !isSample(e.path) &&
			!slices.Contains(builtFolders, e.name())
	}
	var dirs []string
	for _, e := range t.walk(t.root, func(e *entry) bool { return isSearched(e) && !hasManifest(e) }) {
		if isSearched(e) && hasManifest(e) {
			dirs = append(dirs, e.path)
		}
	}
	return dirs
}

// referredInputs returns the names in the references to inputs, in the files that may be given their values.
func (l *loader) referredInputs() []string {
	var names []string
	for _, e := range l.tree.filesToCopy(l.tree.root) {
		isData := slices.Contains([]string{".json", ".toml", ".cue", ".yaml", ".yml"}, path.Ext(e.path))
		if !isData && !markdown.IsFile(e.path) || strings.EqualFold(e.path, "README.md") {
			continue
		}
		data, _ := l.tree.bytes(e) // one that cannot be read takes no value
		for _, match := range inputPattern().FindAllSubmatch(data, -1) {
			if match[1] == nil && match[2] != nil {
				names = append(names, string(match[2]))
			}
		}
	}
	return names
}
