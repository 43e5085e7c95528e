package edit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
)

// locate returns the overlay that the address, --ref and --dir stand for, without a name.
func (a *adder) locate(ctx context.Context) (schema.Overlay, error) {
	o := schema.Overlay{Ref: a.Ref, Dir: a.Dir, Setup: true, Enabled: true}
	if a.isFolder() {
		o.Source = declaredPath(a.w, a.Address)
		if a.Ref != "" {
			return o, diag.Problem{Message: "a local folder has no ref", Mend: "drop --ref, or give the source as a file:// URL"}
		}
		return o, nil
	}
	if declared, ok := a.overlayCalled(); ok {
		o.Source, o.Ref, o.Dir = declared.Source, cmp.Or(a.Ref, declared.Ref), joinDir(declared.Dir, a.Dir)
		return o, nil
	}
	address, err := fetch.Cache{Offline: a.w.Offline, Env: a.w.Env}.Locate(ctx, a.Address)
	if err != nil {
		return o, err
	}
	if redacted := fetch.Redact(address.Source); redacted != address.Source {
		return o, diag.Problem{
			Message: "that URL holds credentials, which would be committed with " + workspace.DeclarationName,
			Mend:    "add " + redacted + ", and give them to git through a credential helper",
		}
	}
	o.Source, o.Ref, o.Dir = address.Source, cmp.Or(a.Ref, address.Ref), joinDir(address.Dir, a.Dir)
	return o, nil
}

// overlayCalled returns the declared overlay whose name is given in place of an address.
func (a *adder) overlayCalled() (_ schema.Overlay, ok bool) {
	for _, declared := range a.config.Overlays {
		if declared.Name == a.Address && !a.isFolder() {
			return declared, true
		}
	}
	return schema.Overlay{}, false
}

func (a *adder) isFolder() bool {
	return a.Address != "" && !fetch.IsGit(a.Address) && a.w.Exists(a.w.Argument(a.Address))
}

// splitName reads owner/repo@name, as directories of skills print it, as owner/repo with --only name.
// A version in that place is a ref.
func (a *adder) splitName() {
	repository, name, _ := strings.Cut(a.Address, "@")
	switch {
	case name == "" || strings.Count(repository, "/") != 1 || fetch.IsGit(a.Address) || a.isFolder():
	case fetch.IsRange(name) || regexp.MustCompile(`^v?\d+(\.\d+.*)?$`).MatchString(name):
		a.Address = repository + "#" + name
	default:
		a.Address, a.Only = repository, slices.Concat([]string{name}, a.Only)
	}
}

// explainUnreachable adds to a failed fetch that owner/repo may have been meant as a folder.
func (a *adder) explainUnreachable(o schema.Overlay) error {
	if fetch.IsGit(a.Address) || a.isFolder() || o.Ref != "" || !strings.Contains(a.Address, "/") {
		return nil
	}
	return diag.Problem{Message: fmt.Sprintf("there is no folder %q, so that was taken for %s", a.Address, o.Source)}
}

// declaredPath returns a path from the command line as the declaration spells it.
func declaredPath(w *workspace.Workspace, argument string) string {
	relative, err := filepath.Rel(filepath.Dir(w.Declaration), w.Argument(argument))
	if err != nil || strings.HasPrefix(argument, "~") {
		return argument
	}
	if relative = filepath.ToSlash(relative); relative == "." || strings.HasPrefix(relative+"/", "../") {
		return relative
	}
	return "./" + relative
}

// joinDir leaves a single part as it was written.
func joinDir(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return path.Join(outer, inner)
}

// placeOf returns an overlay's source and dir in one spelling, whichever the declaration has.
func (a *adder) placeOf(o schema.Overlay) string {
	if !fetch.IsGit(o.Source) {
		return filepath.ToSlash(filepath.Join(a.w.Expand(o.Source), o.Dir))
	}
	source := strings.TrimSuffix(strings.TrimSuffix(o.Source, "/"), ".git")
	if repository, ok := strings.CutPrefix(source, "https://github.com/"); ok {
		source = "github:" + repository
	}
	return strings.TrimSuffix(source+path.Join("/", o.Dir), "/")
}

// defaultName returns the last part of an overlay's place. Where another source has that name, more parts go in front.
func (a *adder) defaultName(o schema.Overlay) string {
	parts := strings.FieldsFunc(a.placeOf(o), func(r rune) bool { return r == '/' || r == ':' })
	names := []string{fetch.DefaultName(a.placeOf(o))}
	for count := 2; count <= min(3, len(parts)); count++ {
		names = append(names, fetch.DefaultName(strings.Join(parts[len(parts)-count:], "-")))
	}
	return a.freeName(o, names...)
}

// freeName returns the first of the names that no overlay from another place has, or else the very first.
func (a *adder) freeName(o schema.Overlay, names ...string) string {
	for _, name := range names {
		isTaken := func(other schema.Overlay) bool { return other.Name == name && a.placeOf(other) != a.placeOf(o) }
		if !slices.ContainsFunc(a.named, isTaken) {
			return name
		}
	}
	return names[0]
}
