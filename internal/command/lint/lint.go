// Package lint finds what an overlay would lose, drop or leave dead once it is installed. It has the engine resolve a
// project that exists only in memory and declares just that overlay, so it sees what a plan would.
package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Rule is the sort of a finding. Its names are a released interface.
type Rule string

// The rules, which docs/reference/lint.md explains.
const (
	Broken        Rule = "broken"
	Empty         Rule = "empty"
	Slip          Rule = "slip"
	Unread        Rule = "unread"
	Unreached     Rule = "unreached"
	DeadLink      Rule = "dead-link"
	MissingScript Rule = "missing-script"
	NotExecutable Rule = "not-executable"
	HiddenText    Rule = "hidden-text"
	Secret        Rule = "secret"
	SkillSpec     Rule = "skill-spec"
	UnusedInput   Rule = "unused-input"
	UnquotedInput Rule = "unquoted-input"
	UnusedLock    Rule = "unused-lock"
	LeftOut       Rule = "left-out"
	LostGuard     Rule = "lost-guard"
)

// Finding is something for the author to fix.
type Finding struct {
	Rule Rule `json:"rule"`
	diag.Problem
}

// Result is what was found in a folder. Its files are locations.
type Result struct {
	Dir string // the working directory
	Top string // of the repository; outside one, the folder that was linted
	// Overlays are the locations of those that were linted, and Hosts those for which they were rendered.
	Overlays, Hosts []string
	Resources       int

	Findings []Finding
	// Notes and Losses are what the author may have meant, or cannot change. They fail nothing.
	Notes  []diag.Problem
	Losses []adapters.Loss
}

// linter lints the overlays of one folder.
type linter struct {
	*Result
	w        *workspace.Workspace // of an empty project
	seen     map[diag.Problem]bool
	guard    *disk.ReadGuard
	isStrict bool // the hosts were named, so each must get everything
}

// Run lints the overlay in dir, and those in its folders. With no hosts, it renders for all that are built in.
func Run(ctx context.Context, options workspace.Options, dir string, hosts []string) (*Result, error) {
	l := &linter{Result: &Result{}, seen: map[diag.Problem]bool{}, w: emptyProject(options), isStrict: len(hosts) > 0}
	location, err := l.locate(dir)
	if err := errors.Join(err, l.chooseHosts(hosts)); err != nil {
		return nil, err
	}
	l.Top = location
	if top := gitrepo.Root(l.w.FS, location); top != "" {
		repo, err := gitrepo.Open(top, options.Env)
		if err != nil {
			return nil, err
		}
		defer repo.Close()
		l.Top = top
		if checkout := repo.Checkout(); checkout != nil { // it knows the executable bits that the disk lacks
			l.w.FS = checkout.Over(l.w.FS)
		}
	}
	l.guard = disk.NewReadGuard(l.w.FS, l.Top)
	if err := l.lint(ctx, location); err != nil {
		return nil, err
	}
	slices.SortStableFunc(l.Findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	return l.Result, nil
}

// emptyProject returns a project in a folder that does not exist, and so has no host's files and no ledger.
func emptyProject(options workspace.Options) *workspace.Workspace {
	options.Scope, options.Tags = schema.ScopeProject, nil
	dir, _ := filepath.Abs("/.dotpack-lint") // without a working directory, locate fails
	w := &workspace.Workspace{
		Options: options, FS: disk.OS{}, Root: state.Root{Dir: dir, Store: ".agents"},
		Declaration: filepath.Join(dir, workspace.DeclarationName),
	}
	w.Registry = w.BuiltIn()
	return w
}

func (l *linter) locate(dir string) (location string, err error) {
	if l.Dir, err = filepath.Abs(l.w.Dir); err == nil {
		l.Dir, _, err = disk.Resolve(l.w.FS, l.Dir)
	}
	if err != nil {
		return "", err
	}
	location = dir
	if !filepath.IsAbs(dir) {
		location = filepath.Join(l.Dir, dir)
	}
	location, info, err := disk.Resolve(l.w.FS, location)
	if err == nil && (info == nil || !info.IsDir()) {
		err = diag.Problem{
			Position: diag.Position{File: dir}, Message: "is not a folder",
			Mend: "name the folder of an overlay, a plugin or a skill; lint fetches nothing",
		}
	}
	return location, err
}

func (l *linter) chooseHosts(named []string) error {
	registry := l.w.Registry
	for _, name := range named {
		if !slices.Contains(registry.Names(), name) {
			return diag.Problem{
				Message: fmt.Sprintf("--hosts names the unknown host %q", name),
				Mend:    text.Suggest(name, workspace.HostNames(registry), "`dotpack hosts` lists them"),
			}
		}
	}
	if len(named) == 0 {
		named = registry.Names()
	}
	l.Hosts = registry.Expand(named)
	return nil
}

// lint examines the overlay at a location, and then those inside it.
func (l *linter) lint(ctx context.Context, location string) error {
	l.w.Progress("linting " + filepath.Base(location))
	e, err := resolve.Examine(ctx, l.declaring(location), l.generatedIn(location))
	if err := cmp.Or(ctx.Err(), err); err != nil {
		cause := diag.All(err)[0]
		if cause.File != l.w.Declaration {
			return err
		}
		return diag.Problem{Message: cause.Message, Mend: "name the folder of an overlay"}
	}
	if e.HasOwn || len(e.Inner) == 0 {
		l.Overlays = append(l.Overlays, location)
		(&review{linter: l, Examination: e}).run()
	}
	for _, inner := range e.Inner {
		if err := l.lint(ctx, filepath.Join(location, inner)); err != nil {
			return err
		}
	}
	return nil
}

// generatedIn knows the copies that an apply has written, if a folder is a project too. Their faults are those of their
// sources. Lint needs no project, so one that cannot be read has none.
func (l *linter) generatedIn(location string) func(string) bool {
	options := l.w.Options
	options.Dir = location
	project, err := workspace.Here(options)
	if err != nil {
		return nil
	}
	defer project.Close()
	ledger, err := project.ReadLedger()
	if err != nil {
		return nil
	}
	return project.View(project.FS, ledger).IsGenerated
}

// declaring returns the project that declares the overlay at a location, as `add` would from its repository.
func (l *linter) declaring(location string) *workspace.Workspace {
	dir, _ := state.Root{Dir: l.Top}.Rel(location)
	name := resource.SafeName(filepath.Base(location))
	if name == "" || name == "declared" { // that one is kept for a declaration's own rules
		name = "overlay"
	}
	entry := value.Map{pick.TextField("source", filepath.ToSlash(l.Top)), pick.TextField("dir", path.Clean(dir))}
	declaration := value.Map{
		{Key: "hosts", Value: value.Strings(l.Hosts...)},
		pick.TextField("bridge", string(schema.BridgeAuto)),
		{Key: "overlays", Value: value.Map{{Key: name, Value: entry}}},
	}
	// JSON is CUE.
	return l.w.With(plan.Write{Path: workspace.DeclarationName, Content: &schema.File{Data: value.JSON(declaration)}})
}
