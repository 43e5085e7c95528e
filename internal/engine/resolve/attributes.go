package resolve

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const attributesFile = ".gitattributes"

// attributesID owns the line that marks the ledger.
const attributesID schema.ID = "file/" + attributesFile

// markGenerated lists the wholly generated files and the ledger in .gitattributes, so that a review folds them.
// A folder in which every file is folded takes one line.
func (r *resolver) markGenerated() {
	shared := r.Layers[0]
	for _, l := range r.Layers {
		if l.Config.GitAttributes && (l.Personal || r.w.Root.User) {
			r.Warnings = append(r.Warnings, diag.Problem{
				Position: l.Config.Locate("gitattributes"),
				Message:  "gitattributes has an effect only in a project's " + workspace.DeclarationName,
				Mend:     "move it there",
			})
		}
	}
	if !shared.Config.GitAttributes || r.w.Root.User {
		return
	}
	folded, holdsUnfolded := r.foldedFiles()
	lines := []state.Want{r.generatedLine(&state.Claim{Resource: attributesID}, r.w.Root.LedgerDir(), "/**")}
	skills, seen := findSkillFolders(r.Wants), map[string]bool{}
	for _, want := range folded {
		owner, top := want.Claim, skills.around(&want.Claim)
		// Each plain file has an id of its own, so the lines for their folder belong to the overlay.
		if o := shared.overlay(want.Overlay); want.Plain && o.Files == schema.FilesDir {
			top, owner.Resource, owner.Hosts = o.Installed, schema.NewID(schema.KindOverlay, o.Name), nil
		}
		name, ending := want.Path, ""
		for dir := path.Dir(name); top != "" && disk.PathWithin(top, dir) && !holdsUnfolded[dir]; dir = path.Dir(dir) {
			name, ending = dir, "/**"
		}
		if id := string(owner.Resource) + "\x00" + name; !seen[id] {
			seen[id], lines = true, append(lines, r.generatedLine(&owner, name, ending))
		}
	}
	r.Wants = append(r.Wants, lines...)
}

// foldedFiles returns the files to mark, and the folders around any other claim.
func (r *resolver) foldedFiles() (folded []*state.Want, holdsUnfolded map[string]bool) {
	isIgnored, holdsUnfolded := r.ignoredOutput(), map[string]bool{}
	granting, scripts := grantingResources(r.Layers[0]), r.scriptsOfPages()
	for i := range r.Wants {
		want := &r.Wants[i]
		isShown := r.needsReview(want) || granting[want.Resource] || scripts[want.Path]
		if want.Form == state.FormFile && !isShown && !isIgnored(want) && !r.IsUnmanaged(&want.Claim) {
			folded = append(folded, want)
			continue
		}
		for dir := path.Dir(want.Path); !holdsUnfolded[dir]; dir = path.Dir(dir) {
			holdsUnfolded[dir] = true
		}
	}
	return folded, holdsUnfolded
}

// needsReview reports whether a file may run unasked, or says what runs or what is allowed.
func (r *resolver) needsReview(want *state.Want) bool {
	info, from := kind.Of(want.Resource.Kind()), r.Layers[0].overlay(want.Overlay)
	return want.Path == from.Installed+"/"+from.SetupScript || len(want.Runs)+len(want.RunBy) > 0 ||
		info.Shape == kind.Entries || info.Shape == kind.Elements || info.Kind == schema.KindHost
}

// grantingResources returns those whose frontmatter brings hooks or servers, or allows something without asking.
// All files of such a skill count, since that may be to run its scripts.
func grantingResources(l *Layer) map[schema.ID]bool {
	grants := func(fields value.Map) bool {
		return slices.ContainsFunc(fields, func(f value.Field) bool { return slices.Contains(kind.GrantKeys, f.Key) })
	}
	granting := map[schema.ID]bool{}
	for _, resource := range l.Resources {
		if grants(resource.Fields) || slices.ContainsFunc(slices.Collect(maps.Values(resource.HostFields)), grants) {
			granting[resource.ID()] = true
		}
	}
	return granting
}

// scriptsOfPages returns the paths of the files that the commands in a skill, an agent or a command may run.
func (r *resolver) scriptsOfPages() map[string]bool {
	var runners []*script.Runner
	for i := range r.Wants {
		if want := &r.Wants[i]; want.Form == state.FormFile && len(want.Runs) > 0 && want.RunBy == nil {
			runner := &script.Runner{ID: want.Resource, Overlay: want.Overlay, Text: strings.Join(want.Runs, "\n")}
			if dir := r.Layers[0].overlay(want.Overlay).Installed; strings.Contains(runner.Text, dir) {
				runner.Dir = dir
			}
			runners = append(runners, runner)
		}
	}
	scripts := map[string]bool{}
	for _, group := range script.Find(r.w.FS, runners, r.Wants) {
		for _, name := range group.Paths {
			scripts[name] = true
		}
	}
	return scripts
}

func (r *resolver) generatedLine(owner *state.Claim, name, ending string) state.Want {
	return lineOf(owner, attributesFile, "/"+attributesEscaper.Replace(r.View.Real(name))+ending+" linguist-generated")
}

// attributesEscaper differs from [ignoreEscaper] since a space ends the pattern, even after a backslash.
var attributesEscaper = strings.NewReplacer(
	`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, " ", "[[:space:]]", "\t", "[[:space:]]", "\n", "?", "\r", "?",
)
