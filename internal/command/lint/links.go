package lint

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// documents returns the locations of a resource's Markdown, but for templates, whose paths are those of their output.
func documents(resource *schema.Resource) []string {
	all := []string{resource.Source.File}
	for _, file := range resource.Files {
		if !strings.Contains(strings.ToLower(file.Path), "template") {
			all = append(all, file.Source)
		}
	}
	return slices.DeleteFunc(sets.Unique(all), func(location string) bool { return !markdown.IsFile(location) })
}

// checkLinks finds the relative links, outside code, that lead to nothing in the source. The engine has reported those
// that lead to something which is not installed.
func (r *review) checkLinks(resource *schema.Resource) {
	for _, file := range documents(resource) {
		content := r.read(file)
		// A model may also start at the skill's folder, and at the root of a project that keeps the overlay.
		starts := []string{filepath.Dir(file), filepath.Dir(resource.Source.File)}
		if r.Overlay.Dir != r.Top || strings.HasPrefix(file, r.Top+string(filepath.Separator)+".") {
			starts = append(starts, r.Top)
		}
		dead := map[string]bool{}
		for link := range markdown.Links(markdown.Prose(content)) {
			leads := func(dir string) bool { return r.exists(filepath.Join(dir, link.Path)) }
			if link.Form != markdown.Bare && isPath(link.Path) && !slices.ContainsFunc(starts, leads) {
				dead[link.Path] = true
			}
		}
		for link := range markdown.Links(content) { // the prose has other lines
			if dead[link.Path] && !link.InFence {
				delete(dead, link.Path)
				r.add(DeadLink, diag.Problem{
					Position: diag.Position{File: file, Line: link.Line}, Resource: string(resource.ID()),
					Message: "the link to " + link.Path + " leads to nothing",
					Mend: r.suggest(filepath.Join(starts[0], link.Path),
						"correct the path, or write it as code if it is an example or means a file of the user's project"),
				})
			}
		}
	}
}

// isPath tells a file or a folder from a placeholder, such as url, path/to/file.md or {name}.md.
func isPath(target string) bool {
	hasForm := len(path.Ext(target)) > 1 || strings.HasSuffix(target, "/") || strings.HasPrefix(target, "./")
	return hasForm && !strings.ContainsAny(target, `{}<>[]*$|\"'…`) &&
		!strings.Contains(target, "...") && !strings.Contains(target, "path/to/")
}

// exists also holds for a link out of the repository, which the engine reports.
func (r *review) exists(location string) bool {
	if !disk.Within(r.Top, location) {
		return false
	}
	_, info, err := r.guard.Resolve(location)
	_, leaves := errors.AsType[disk.LinkError](err)
	return info != nil || leaves
}

// suggest names a file beside a missing one that has nearly its name.
func (r *review) suggest(location, otherwise string) string {
	var names []string
	if dir := filepath.Dir(location); r.exists(dir) {
		entries, _ := r.guard.ReadDir(dir) // without them there is only no suggestion
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	return text.Suggest(filepath.Base(location), names, otherwise)
}
