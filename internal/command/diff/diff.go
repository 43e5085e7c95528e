// Package diff says what agents gain and lose between a commit and the work tree. Each of the two is taken
// as an apply would leave it, without the personal layer. It writes nothing but caches, and prints nothing.
package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/plan"
)

// Diff is the difference in one project. Only its edits can hold a secret.
type Diff struct {
	Project *projects.Project
	Commit  string
	// InStep says that the work tree's files are what its declaration calls for.
	InStep bool
	// Notes say what could not be compared in full.
	Notes []string

	Resources []Resource
	Pins      []Pin
	// Rights are the rules and settings, and what guards and frontmatter add to those.
	Rights   []pipeline.Detail
	Commands []Command
	Scripts  []Script
	Fields   []Field
	Costs    []Cost
	Hosts    []string // those of either side
}

// Cost is a host's standing cost, in estimated tokens.
type Cost struct {
	Host   string `json:"host"`
	Before int    `json:"tokensBefore"`
	After  int    `json:"tokensAfter"`
}

// Differs reports whether there is any difference.
func (d *Diff) Differs() bool {
	return len(d.Resources)+len(d.Pins)+len(d.Rights)+len(d.Commands)+len(d.Scripts)+len(d.Fields) > 0 ||
		slices.ContainsFunc(d.Costs, func(c Cost) bool { return c.Before != c.After })
}

// Widens reports whether a change is known to let an agent do more.
func (d *Diff) Widens() bool {
	return slices.ContainsFunc(d.Rights, func(r pipeline.Detail) bool { return r.Widens != "" }) ||
		slices.ContainsFunc(d.Fields, func(f Field) bool { return f.Widens != "" })
}

// Err joins the errors of the projects.
func Err(diffs []*Diff) error {
	var all projects.Projects
	for _, d := range diffs {
		all = append(all, d.Project)
	}
	return all.Err()
}

// Compare returns a difference for each project, and for a recursive command, for each that only the commit has.
// A project that fails keeps its error. One that is about the ref is returned, if there is only one repository.
func Compare(ctx context.Context, all projects.Projects, ref string) (_ []*Diff, err error) {
	past := commits{ref: ref, byTop: map[string]*commit{}}
	defer func() { err = errors.Join(err, past.close()) }()
	tops := map[string]bool{}
	for _, p := range all {
		if p.Err == nil {
			tops[topOf(p.Workspace)] = true
		}
	}
	for _, p := range all {
		if p.Err != nil {
			continue
		}
		if err := past.open(p.Workspace); err != nil && len(tops) == 1 {
			return nil, err
		} else if err != nil {
			p.Err = err
		}
	}
	if all.IsRecursive() {
		all = slices.Concat(all, past.removed(all))
	}
	return parallel.Map(all, func(p *projects.Project) *Diff {
		d := &Diff{Project: p}
		if p.Err == nil {
			p.Err = d.compare(ctx, past.of(p.Workspace))
		}
		return d
	}), ctx.Err()
}

func (d *Diff) compare(ctx context.Context, past *commit) error {
	if err := d.checkTags(); err != nil {
		return err
	}
	w, err := shared(d.Project.Workspace)
	old, oldErr := shared(past.workspace(d.Project.Workspace))
	if err := cmp.Or(err, oldErr); err != nil {
		return err
	} else if !w.Declared && !old.Declared {
		return w.Undeclared()
	}
	d.Commit = past.id
	after, err := d.readWorkTree(ctx, w)
	if err != nil {
		return err
	}
	before, err := d.readCommit(ctx, old)
	if err != nil {
		return err
	}
	d.Hosts = sets.Union(before.hosts(), after.hosts())
	d.Rights = pipeline.Rights(before.Applied, after.Applied, d.Hosts)
	if err := d.compareResources(before, after); err != nil {
		return err
	}
	d.compareHandWritten(before, after)
	d.noteLostGuards(before, after)
	slices.SortStableFunc(d.Rights, func(a, b pipeline.Detail) int { return trueFirst(a.Widens != "", b.Widens != "") })
	d.compareFields(before, after)
	if before.isWhole() && after.isWhole() {
		old, now := before.Tokens(d.Hosts), after.Tokens(d.Hosts)
		for _, host := range d.Hosts {
			d.Costs = append(d.Costs, Cost{host, old[host], now[host]})
		}
	}
	return d.comparePins(ctx, before, after)
}

// checkTags refuses a given tag that the work tree does not declare.
func (d *Diff) checkTags() error {
	w := d.Project.Workspace
	if len(w.Tags) == 0 {
		return nil
	}
	if !w.Root.User {
		d.note("-t has no effect, since a project's shared files take no tags.")
	}
	_, err := w.Load()
	return err
}

// actionOf says what became of a thing that is there on at least one side.
func actionOf(wasThere, isThere bool) plan.Action {
	switch {
	case !wasThere:
		return plan.Create
	case !isThere:
		return plan.Delete
	}
	return plan.Update
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// firstCause returns an error in brief.
func (d *Diff) firstCause(err error) string {
	problem := diag.All(err)[0]
	if problem.File == "" {
		return problem.Message
	}
	problem.File = d.Project.Display(problem.File)
	return problem.String() + ": " + problem.Message
}
