package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/block"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// render turns the layers' resources into the claims that they call for.
func (r *resolver) render() error {
	shared, err := r.baseLayer()
	if err != nil {
		return err
	}
	baseText, err := r.readBase(shared.Config)
	if err != nil {
		return err
	}
	r.dropCommandCopies(shared)
	in := r.renderInput(shared, &shared.Set, shared.Hosts)
	r.importNamesakes(shared, in)
	r.importEntryCopies(shared, in)
	in.Imported = r.importedPlaces()
	base := block.ParseBase(baseText)
	if base.HasText() {
		// The adapters give it a section in each file that has a block. frame then cuts that at its headings.
		in.Resources = append(in.Resources, &schema.Resource{
			Kind: block.ID.Kind(), Name: block.ID.Name(), Hosts: shared.Hosts, Body: baseText,
		})
	}
	wants, err := r.renderSet(in, &shared.Set)
	if err != nil {
		return err
	}
	if wants, err = r.withoutIgnored(shared, wants); err != nil {
		return err
	}
	r.linkScripts(wants, shared)
	r.Wants = r.frame(r.keepTextPrivate(wants), base, false)
	r.markImporting()
	if shared.Config.Output == schema.OutputIgnore && !r.w.Root.User {
		r.ignoreWholeFiles()
	}
	r.markGenerated()
	return r.renderPrivate()
}

func (r *resolver) renderInput(l *Layer, set *overlay.Set, hosts []string) adapters.Input {
	resources := slices.DeleteFunc(slices.Concat(set.Resources, set.Guidance), func(resource *schema.Resource) bool {
		// What an unavailable overlay installed may shadow this one's, and stays.
		isShadowed := r.isSuperseded(resource.ID(), resource.Overlay, set)
		isUnmanaged := r.IsUnmanaged(&state.Claim{Resource: resource.ID(), Personal: l.Personal})
		return isShadowed || isUnmanaged && !r.needsHostClaims(resource)
	})
	in := adapters.Input{
		Scope: r.scopeOf(l), Root: r.w.Root, Hosts: hosts, Resources: resources,
		Lossy: l.Config.Lossy, Accepts: r.accepts(l), View: r.View, Subdir: r.w.Subdir(),
		InPlace: r.pathsInPlace(set),
	}
	sharesFile := func(resource *schema.Resource) bool { return resource.Permissions != nil || resource.Server != nil }
	if slices.ContainsFunc(resources, sharesFile) || len(in.InPlace) > 0 {
		in.Owned = slices.DeleteFunc(slices.Clone(claims.WithWritten(r.Ledger)), func(claim *state.Claim) bool {
			return len(claim.Key) == 0 || claim.Origin == state.Adopted || r.IsUnmanaged(claim)
		})
	}
	return in
}

// needsHostClaims reports whether an unmanaged resource is still rendered. The rules that permissions leave in place
// hold only with the hook and the settings that are claimed for their hosts. The planner passes over the rest.
func (r *resolver) needsHostClaims(resource *schema.Resource) bool {
	return resource.Permissions != nil && slices.ContainsFunc(resource.Hosts, func(host string) bool {
		return r.View.IsRecorded(schema.NewID(schema.KindHost, host))
	})
}

// renderSet returns the claims for a set's resources and plain files.
func (r *resolver) renderSet(in adapters.Input, set *overlay.Set) ([]state.Want, error) {
	sources := sourcesInPlace(set, in.Resources)
	readers := r.placeReaders(&in, sources)
	out, err := r.w.Registry.Render(in)
	if err != nil {
		return nil, err
	}
	r.Tokens.Add(r.w.Registry, in, out.Wants)
	r.withoutOwnCopies(&out, readers, sources)
	r.Losses = append(r.Losses, out.Losses...)
	r.Steps = append(r.Steps, out.Steps...)
	r.Warnings = append(r.Warnings, out.Warnings...)
	r.keepUnmarkedPlugins(out.Wants)
	wants, err := r.withoutSources(r.guardWants(out.Wants, in, set), in.Resources)
	if err != nil {
		return nil, err
	}
	for _, want := range set.Files {
		if !r.isSuperseded(want.Resource, want.Overlay, set) {
			wants = append(wants, want)
		}
	}
	wants = r.withoutBlocked(wants, readers)
	r.warnOfDeadLinks(wants, sources)
	via := map[string]string{}
	for _, o := range set.Overlays {
		via[o.Name] = o.Via
	}
	for i := range wants {
		wants[i].Via = cmp.Or(via[wants[i].Overlay], wants[i].Via)
	}
	markComputed(wants, set)
	return wants, nil
}

// withoutSources drops the files whose destination is the resource's own source, by its name or through a link.
func (r *resolver) withoutSources(wants []state.Want, resources []*schema.Resource) ([]state.Want, error) {
	sources := make(map[schema.ID]string, len(resources))
	for _, resource := range resources {
		if disk.Within(r.w.Root.Dir, resource.Source.File) || r.w.Root.User {
			sources[resource.ID()] = resource.Source.File
		}
	}
	places := make([]string, len(wants))
	err := parallel.Each(len(wants), func(i int) error {
		places[i] = r.sourcePlace(&wants[i], sources[wants[i].Resource])
		return nil
	})
	inPlace := map[schema.ID][]string{}
	for i, place := range places {
		if place != "" {
			inPlace[wants[i].Resource] = append(inPlace[wants[i].Resource], place)
		}
	}
	return slices.DeleteFunc(wants, func(want state.Want) bool {
		isInside := func(place string) bool { return disk.PathWithin(place, want.Path) }
		return slices.ContainsFunc(inPlace[want.Resource], isInside)
	}), err
}

// sourcePlace returns the want's file, or for a skill its folder, if that is the source itself.
func (r *resolver) sourcePlace(want *state.Want, source string) string {
	isSkill := want.Resource.Kind() == schema.KindSkill
	if want.Form != state.FormFile || source == "" || isSkill && !scan.IsSkillFile(want.Path) {
		return ""
	}
	switch location, _ := r.View.Find(want.Path); {
	case isSkill && strings.EqualFold(location, source):
		return path.Dir(want.Path)
	case location == source:
		return want.Path
	}
	return ""
}

// readBase returns the text of the file that the declaration names as the base of the managed block.
func (r *resolver) readBase(config *schema.Config) (string, error) {
	if config.Base == "" {
		return "", nil
	}
	given := r.w.Expand(config.Base)
	location, info, err := r.w.ReadGuard().Resolve(given)
	switch {
	case err != nil:
		return "", r.w.ExplainRefusal(err, config.Locate("base"), "base", given)
	case !r.mayRead(location):
		return "", diag.Problem{
			Position: config.Locate("base"),
			Message:  "the base lies outside the repository, where a git hook does not read",
			Mend:     "run `dotpack apply` yourself",
		}
	case info == nil:
		return "", diag.Problem{
			Position: config.Locate("base"),
			Message:  "there is no file " + config.Base,
			Mend:     "create it, or remove base",
		}
	}
	r.Origins = append(r.Origins, Origin{What: "the base", Given: given, Location: location})
	data, err := disk.ReadFile(r.w.FS, location)
	if err != nil {
		return "", err
	}
	content, err := text.Decode(data)
	return content, diag.InFile(location, err)
}

// frame adds the base's sections to each block: all of the base where the adapters placed it,
// and only the headings elsewhere.
func (r *resolver) frame(wants []state.Want, base block.Base, personal bool) []state.Want {
	var files []string
	parts, bases, realPaths := map[string][]state.Part{}, map[string]block.Base{}, map[string]string{}
	note := func(claim *state.Claim) {
		if realPaths[claim.Path] == "" {
			realPaths[claim.Path] = r.View.Real(claim.Path)
		}
		file := realPaths[claim.Path]
		if parts[file] == nil {
			files = append(files, file)
		}
		if !slices.Contains(parts[file], claim.Part) {
			parts[file] = append(parts[file], claim.Part)
		}
		if claim.Resource == block.ID {
			bases[file] = base
		}
	}
	for i := range wants {
		if wants[i].Form == state.FormSection {
			note(&wants[i].Claim)
		}
	}
	for _, claim := range r.Ledger.Claims() {
		if claim.Form == state.FormSection && claim.Personal == personal && r.staysOnRecord(claim) {
			note(claim)
		}
	}
	wants = slices.DeleteFunc(wants, func(want state.Want) bool { return want.Resource == block.ID })
	for _, file := range files {
		wants = append(wants, bases[file].Frame(file, parts[file])...)
	}
	return wants
}
