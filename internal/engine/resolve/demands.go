package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// agree returns the one ref that meets all that is asked of a name, or why no single overlay can.
func (f *dependencyFinder) agree(name string) (ref string, err error) {
	demands := f.demands[name]
	var refs []string
	for _, d := range demands {
		if err := f.checkSource(d); err != nil {
			return "", err
		}
		if !isSameFolder(d.Entry, demands[0].Entry) {
			return "", f.clash(name, "they name different sources or folders")
		}
		if fields := differingFields(d.Entry, demands[0].Entry); fields != nil {
			return "", f.clash(name, "their entries differ in "+strings.Join(fields, ", "))
		}
		refs = append(refs, d.Entry.Ref)
	}
	ref, ok := fetch.JoinRefs(refs...)
	if !ok {
		return "", f.clash(name, "no one version meets these refs")
	}
	return ref, nil
}

// checkSource refuses a source that a stranger may not send us to, or that leads back to an overlay of the chain.
func (f *dependencyFinder) checkSource(d overlay.Demand) error {
	source, name := d.Entry.Source, d.Entry.Name
	refuse := func(cause, fix string) error {
		return diag.Problem{
			Position: d.Locate("source"), Message: fmt.Sprintf("the dependency %q %s: %s", name, cause, chainOf(d)),
			Mend: fix + ", or declare the overlay " + name + " yourself",
		}
	}
	owner, _ := f.entryOf(d.Owner)
	switch {
	case !fetch.IsGit(source):
		return refuse("is a local path, which only a declaration may name",
			"give a git source, or name a folder beside the overlay in the requires of overlay.toml")
	case fetch.Redact(source) != source:
		return refuse("has credentials in its source", "leave them to git")
	case !fetch.MayFollow(owner.Source, source):
		return refuse("has a source that is malformed, or is a file:// URL in an overlay from another machine",
			"write github:owner/repo, or an https or ssh URL")
	}
	for _, above := range d.Chain {
		if entry, ok := f.entryOf(above); ok && isSameFolder(entry, d.Entry) {
			return diag.Problem{
				Position: d.Locate("source"),
				Message: fmt.Sprintf("overlays depend on one another in a cycle: %s, which is the source of %q again",
					chainOf(d), above),
				Mend: "remove one of these dependencies, or choose a version that lacks it",
			}
		}
	}
	return nil
}

func isSameFolder(a, b schema.Overlay) bool {
	return fetch.Identity(a.Source) == fetch.Identity(b.Source) && path.Clean(a.Dir) == path.Clean(b.Dir)
}

// differingFields names the fields that decide what is installed, and in which two entries differ.
// Hosts, setup and bridge are not among them, since an overlay inherits those from all that ask for it.
func differingFields(a, b schema.Overlay) []string {
	samePatch := func(a, b schema.Patch) bool {
		return a.ID == b.ID && a.Append == b.Append && value.Equal(a.Fields, b.Fields)
	}
	sameGlobs := func(a, b []string) bool { return slices.Equal(sets.Union(a), sets.Union(b)) }
	var fields []string
	for _, field := range []struct {
		name   string
		isSame bool
	}{
		{"with", value.Equal(a.With, b.With)},
		{"include", sameGlobs(a.Include, b.Include) && (a.Include == nil) == (b.Include == nil)},
		{"exclude", sameGlobs(a.Exclude, b.Exclude)},
		{"except", reflect.DeepEqual(a.Except, b.Except)},
		{"prefix", a.Prefix == b.Prefix},
		{"paths", reflect.DeepEqual(a.Paths, b.Paths)},
		{"files", a.Files == b.Files},
		{"priority", reflect.DeepEqual(a.Priority, b.Priority)},
		{"patch", slices.EqualFunc(a.Patches, b.Patches, samePatch)},
	} {
		if !field.isSame {
			fields = append(fields, field.name)
		}
	}
	return fields
}

// clash is the error for a name of which overlays ask what no single overlay can be.
func (f *dependencyFinder) clash(name, cause string) error {
	var asks []string
	for _, d := range f.demands[name] {
		asks = append(asks, f.describe(d))
	}
	first := f.demands[name][0]
	return diag.Problem{
		Position: f.layer.Config.Locate("overlays", first.Chain[0]),
		Resource: string(schema.NewID(schema.KindOverlay, name)),
		Message:  fmt.Sprintf("overlays disagree on the dependency %q, since %s: %s", name, cause, strings.Join(asks, "; ")),
		Mend:     "declare it yourself, which wins, as with `" + declarationOf(first.Entry) + "`",
	}
}

// describe says who asks for what, and where.
func (f *dependencyFinder) describe(d overlay.Demand) string {
	at := []diag.Problem{{Position: d.Locate("ref")}}
	f.layer.nameRemoteFiles(at)
	return fmt.Sprintf("%s asks for %s (%s:%d)", chainOf(d), describeSource(d.Entry), f.w.Display(at[0].File), at[0].Line)
}

func describeSource(entry schema.Overlay) string {
	words := fetch.Redact(entry.Source)
	if path.Clean(entry.Dir) != "." {
		words += ", folder " + entry.Dir + ","
	}
	if entry.Ref == "" {
		return strings.TrimSuffix(words, ",")
	}
	return words + " at " + strconv.Quote(entry.Ref)
}

// declarationOf returns the line that declares an overlay of an entry's name and source.
func declarationOf(entry schema.Overlay) string {
	fields := []string{"source: " + strconv.Quote(fetch.Redact(entry.Source))}
	if entry.Ref != "" {
		fields = append(fields, "ref: "+strconv.Quote(entry.Ref))
	}
	if entry.Dir != "" {
		fields = append(fields, "dir: "+strconv.Quote(entry.Dir))
	}
	return "overlays: " + strconv.Quote(entry.Name) + ": {" + strings.Join(fields, ", ") + "}"
}

func chainOf(d overlay.Demand) string { return strings.Join(d.Chain, " -> ") + " -> " + d.Entry.Name }

// explainChain says in each problem why an overlay that nobody declared was fetched.
func explainChain(err error, d overlay.Demand) error {
	var errs []error
	for _, problem := range diag.All(err) {
		problem.Message += " (a dependency: " + chainOf(d) + ")"
		errs = append(errs, problem)
	}
	return errors.Join(errs...)
}

// reviewStandIn warns where a declared overlay is not what the overlays that depend on its name ask for.
func (f *dependencyFinder) reviewStandIn(dependency overlay.Dependency) {
	declared, _ := f.entryOf(dependency.Name)
	for _, d := range dependency.Demands {
		warn := func(field, fix, what string) {
			f.Warnings = append(f.Warnings, diag.Problem{
				Position: f.layer.Config.Locate("overlays", declared.Name, field), Mend: fix,
				Resource: string(schema.NewID(schema.KindOverlay, declared.Name)),
				Message:  "overlay " + declared.Name + " " + what + ", while " + f.describe(d),
			})
		}
		if !isSameFolder(declared, d.Entry) {
			warn("source", "if it is not meant to stand in for that one, give it another name",
				"is declared as "+describeSource(declared))
			continue
		}
		if !f.meets(f.layer, declared, d.Entry.Ref) {
			warn("ref", "see that "+d.Asker()+" works with it, or choose a ref that both allow",
				"is pinned outside what is asked of it, by the ref "+cmp.Or(declared.Ref, "HEAD"))
		}
		unset := schema.Overlay{}
		if fields := sets.Without(differingFields(d.Entry, unset), differingFields(declared, unset)); len(fields) > 0 {
			warn(fields[0], "set that in your own entry, which is the only one that counts",
				"is declared without the "+strings.Join(fields, ", ")+" of its dependent's entry")
		}
	}
}

// meets reports whether a declared overlay's pin meets a ref, or nothing is known against that.
func (r *resolver) meets(l *Layer, declared schema.Overlay, ref string) bool {
	pin, isPinned := pinOf(r.Pins, declared, l.Personal)
	if ref == "" || !isPinned || fetch.Implies(declared.Ref, ref) || l.input.Sources[declared.Name].Unavailable {
		return true
	}
	cache, err := Downloads(r.w)
	return err == nil && cache.Meets(fetch.Request{Source: declared.Source, Ref: ref, Commit: pin.Commit})
}

// checkTwins explains a dependency that is also there under another name. With a prefix or an include of its own, it
// is meant to be. Otherwise two versions of equal rank would clash in each resource that differs.
func (f *dependencyFinder) checkTwins(overlays []overlay.Overlay) error {
	var problems []error
	for i, o := range overlays {
		for _, other := range overlays[:i] { // the declared ones come first
			entry, ok := f.entryOf(other.Name)
			if o.Dependency == nil || !ok || o.Unavailable || other.Unavailable || !isSameFolder(entry, *o.Dependency) {
				continue
			}
			fields := differingFields(entry, *o.Dependency)
			if slices.Contains(fields, "prefix") || slices.Contains(fields, "include") {
				continue
			}
			d, theirs := f.demands[o.Name][0], "the declaration has it as "+other.Name
			problem := diag.Problem{
				Position: d.Locate("source"), Resource: string(schema.NewID(schema.KindOverlay, o.Name)),
				Mend: "rename the declared overlay to " + o.Name + ", so that it stands in for the dependency",
			}
			if other.Dependency != nil {
				theirs = f.describe(f.demands[other.Name][0])
				problem.Mend = "declare the one that should win, as with `" + declarationOf(d.Entry) + "`"
			}
			problem.Message = fmt.Sprintf("the overlays %q and %q have the same source: %s; %s",
				other.Name, o.Name, theirs, f.describe(d))
			if o.Rank.Priority == other.Rank.Priority && (o.Dir != other.Dir || slices.Contains(fields, "with")) {
				problems = append(problems, problem)
			} else {
				f.Warnings = append(f.Warnings, problem)
			}
		}
	}
	return errors.Join(problems...)
}
