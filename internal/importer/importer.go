// Package importer turns what hosts already have into sources, a declaration and ledger records.
// It changes no host's file: it plans its writes, proves on a preview that they leave nothing to
// apply, and hands them to the workspace.
package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/migrate"
	"github.com/dotpack/dotpack/internal/reverse"
	"github.com/dotpack/dotpack/internal/suggest"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Options say what to import.
type Options struct {
	From   string // a host, an umbrella or another tool; empty for every host
	DryRun bool
}

// Result is what an import does.
type Result struct {
	Declaration string   // as the user would name it
	Hosts       []string // the declared ones, afterwards
	Resources   []Resource
	// Left is what stays unmanaged, with why.
	Left []diag.Problem
	// Memory lists the hand-written memory files, which stay the user's.
	Memory   []string
	Warnings []diag.Problem
	// TakeOver is another tool's output, which only a forced apply would replace.
	TakeOver []plan.Subject
	// Pending counts the changes that an apply would still make.
	Pending int
	// Converted is set if the sources came from another tool, so that hosts have yet to get them.
	Converted bool

	plan.Plan
}

// Resource is one source that an import writes, or finds further copies of.
type Resource struct {
	ID      schema.ID `json:"resource"`
	Overlay string    `json:"overlay"`
	Source  string    `json:"source"`
	New     bool      `json:"new"`
	Hosts   []string  `json:"hosts"`
	Except  []string  `json:"except"` // the declared hosts that have no version of it
	Paths   []string  `json:"paths"`  // the files that are taken over
	// Differs says how it differs from another resource with its id.
	Differs string `json:"differs,omitempty"`
}

// Origins returns what can be imported from.
func Origins(registry *adapters.Registry) []string {
	return slices.Concat(registry.Names(), migrate.Tools())
}

// Run imports, as one run that can be reverted.
func Run(ctx context.Context, w *workspace.Workspace, options Options) (result *Result, err error) {
	if known := Origins(w.Registry); options.From != "" && !slices.Contains(known, options.From) {
		return nil, diag.Problem{
			Message: fmt.Sprintf("there is no host or tool %q to import from", options.From),
			Mend:    suggest.Mend(options.From, known, "choose from "+strings.Join(known, ", ")),
		}
	}
	prepare := func() (*workspace.Outcome, error) {
		now := w.With() // another run may have written the declaration while this one waited
		if slices.Contains(migrate.Tools(), options.From) {
			result, err = convert(ctx, now, options.From)
		} else {
			result, err = adopt(ctx, now, options.From)
		}
		if err != nil {
			return nil, err
		}
		result.Declaration = w.Display(w.Declaration)
		result.Warnings = append(result.Warnings, ignoredWrites(w, result.Writes)...)
		return &workspace.Outcome{Plan: result.Plan}, nil
	}
	if options.DryRun {
		_, err = prepare()
	} else {
		_, err = w.Execute(ctx, workspace.Run{Command: "import", Plan: prepare})
	}
	return result, err
}

func convert(ctx context.Context, w *workspace.Workspace, tool string) (*Result, error) {
	converted, err := migrate.Plan(ctx, w, tool)
	if err != nil {
		return nil, err
	}
	result := &Result{Hosts: converted.Hosts, Left: converted.Left, TakeOver: converted.TakeOver, Converted: true}
	result.Writes = converted.Writes
	if len(result.Writes) == 0 {
		return result, nil
	}
	after, err := w.With(result.Writes...).Resolve(ctx, workspace.Request{})
	if err != nil {
		return nil, err
	}
	isConverted := map[schema.ID]bool{}
	for _, id := range converted.Resources {
		isConverted[id] = true
	}
	for _, r := range after.Layers[0].Resources {
		if isConverted[r.ID()] {
			result.Resources = append(result.Resources, Resource{
				ID: r.ID(), Overlay: r.Overlay, Source: w.Display(r.Source.File), New: true, Hosts: r.Hosts,
				Except: without(after.Layers[0].Hosts, r.Hosts), Paths: []string{},
			})
		}
	}
	return result, nil
}

// job is one import from hosts.
type job struct {
	w           *workspace.Workspace
	guard       *disk.Guard
	translators map[string]*reverse.Translator
	before      *baseline

	chosen []string // the hosts whose files are imported
	hosts  []string // the declared ones, afterwards
	copies []*found
	// barred holds the new hosts for which a resource that was there before would need a write.
	barred map[share]bool

	left []diag.Problem
}

// share is one host's part in a resource.
type share struct {
	id   schema.ID
	host string
}

func adopt(ctx context.Context, w *workspace.Workspace, from string) (*Result, error) {
	j := &job{w: w, guard: disk.NewGuard(w.FS, w.Root), translators: map[string]*reverse.Translator{}, barred: map[share]bool{}}
	for _, host := range w.Registry.Hosts() {
		j.translators[host.Name] = reverse.For(w.Registry, host)
	}
	var err error
	if j.before, err = readBaseline(ctx, w); err != nil {
		return nil, err
	}
	if err := j.choose(from); err != nil {
		return nil, err
	}
	j.scan(from == "")
	j.settleHosts(from != "")
	// Each round that fails gives up a copy or a host's part in one, so that this ends.
	for {
		d := j.group()
		result, err := j.try(ctx, d)
		if result != nil || err != nil {
			return result, err
		}
	}
}

// choose picks the hosts to read: the one named, else those that are declared or have left files of their own.
func (j *job) choose(from string) error {
	registry := j.w.Registry
	if from != "" {
		j.chosen = registry.Expand([]string{from})
		return nil
	}
	j.chosen = registry.Expand(slices.Concat(j.w.DetectHosts(), j.before.hosts))
	// A shared folder of skills shows no host in particular, so that alone it counts for the one whose place it is.
	for _, umbrella := range registry.Umbrellas() {
		if writer, known := registry.Host(umbrella.Writers[schema.KindSkill]); known && len(j.chosen) == 0 {
			if slices.ContainsFunc(writer.Writes(schema.KindSkill, j.w.Scope, j.w.Root), j.isPresent) {
				j.chosen = []string{writer.Name}
			}
		}
	}
	if len(j.chosen) == 0 {
		return diag.Problem{Message: "found no host's files here, so there is nothing to import", Mend: "start with `dotpack init`, or name a host or tool with --from"}
	}
	return nil
}

// settleHosts lets a declaration that exists gain only the hosts that are asked for, or that bring something.
func (j *job) settleHosts(named bool) {
	added := j.chosen
	if j.w.Declared && !named {
		added = slices.DeleteFunc(slices.Clone(added), func(host string) bool {
			return !slices.ContainsFunc(j.copies, func(f *found) bool { return slices.Contains(f.owners, host) })
		})
	}
	j.hosts = union(j.before.hosts, added)
}

func (j *job) isPresent(place adapters.Place) bool {
	_, err := j.w.FS.Lstat(j.w.Root.Abs(place.Path))
	return err == nil
}

// leave lists something as unmanaged.
func (j *job) leave(path, message, mend string) {
	j.left = append(j.left, diag.Problem{Position: diag.Position{File: path}, Message: message, Mend: mend})
}

func union(a, b []string) []string {
	all := append(append([]string{}, a...), b...)
	slices.Sort(all)
	return slices.Compact(all)
}

func without(all, some []string) []string {
	return slices.DeleteFunc(append([]string{}, all...), func(word string) bool { return slices.Contains(some, word) })
}

func among(all, some []string) []string { return without(all, without(all, some)) }
