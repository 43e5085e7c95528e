// Package importer turns what hosts already have into sources, a declaration and ledger records.
// It changes no host's file: it plans its writes, proves on a preview that they leave nothing to
// apply, and has the pipeline carry them out.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Options say what to import.
type Options struct {
	From   string // a host, an umbrella or another tool; empty for every host
	DryRun bool
	// Permissions also takes the hosts' permission rules.
	Permissions bool
	// InPlace leaves the sources where hosts have them, and copies nothing.
	InPlace bool
	// Memory declares the hand-written memory files as sources.
	Memory bool
	// Clean also removes what the tool in From generated.
	Clean bool
}

// check refuses the flags that cannot go together.
func (o Options) check() error {
	isTool := slices.Contains(migrate.Tools(), o.From)
	var flag string
	switch {
	case o.Clean && !isTool:
		return diag.Problem{
			Message: "--clean removes what another tool generated, and --from names no such tool",
			Mend:    "add --from with one of " + strings.Join(migrate.Tools(), ", ") + ", or leave --clean out",
		}
	case !isTool:
		return nil
	case o.Permissions:
		flag = "--permissions"
	case o.InPlace:
		flag = "--in-place"
	case o.Memory:
		flag = "--memory"
	default:
		return nil
	}
	return diag.Problem{
		Message: flag + " reads the hosts' own files, and " + o.From + " is not a host",
		Mend:    "run `dotpack import --from " + o.From + "`, and later `dotpack import " + flag + "`",
	}
}

// Result is what an import does.
type Result struct {
	Declaration string   // its edited files, as the user would name them
	Hosts       []string // the declared ones, afterwards
	Resources   []Resource
	// Permissions are the rules that the declaration gains.
	Permissions schema.Permissions
	// Unbridged lists the new hooks whose sources say bridge: "off", so that hosts go on running them as before.
	Unbridged []schema.ID
	// Left is what stays unmanaged, with why.
	Left []diag.Problem
	// Memory lists the hand-written memory files, which stay the user's.
	Memory []string
	// MemorySources lists those that become sources, where they lie.
	MemorySources []string
	Warnings      []diag.Problem
	// TakeOver is another tool's output, which only a forced apply would replace.
	TakeOver []plan.Subject
	// Cleaned is the other tool's output that is removed: a path, with the part that goes if the rest stays.
	Cleaned []string
	// Pending counts the changes that an apply would still make.
	Pending int
	// Converted is set if the sources came from another tool, so that hosts have yet to get them.
	Converted bool
	// Uncleaned is that tool, unless its output was to be removed too.
	Uncleaned string
	// InPlace is set if the sources stay where hosts have them.
	InPlace bool
	// Differing lists the copies that stay the user's, since they mean something else than the source in place.
	Differing []Difference
	// Untaken is what else hosts have, by reason.
	Untaken []Untaken
	// MissedMemory lists the hand-written memory files that a declared host does not load.
	MissedMemory []string
	// Tools are the other tools that are in use.
	Tools []migrate.Use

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

// Difference is a host's copy that means something else than the source with its id.
type Difference struct {
	ID     schema.ID `json:"resource"`
	Path   string    `json:"path"`   // the copy's file
	Source string    `json:"source"` // the source's
	Hosts  []string  `json:"hosts"`  // those that keep the copy
	In     string    `json:"in"`     // the first part that differs, such as "its text"
}

// Names returns the hosts, umbrellas and tools that can be imported from.
func Names(registry *adapters.Registry) []string {
	return slices.Concat(registry.Names(), migrate.Tools(), []string{migrate.APM})
}

// Run imports, as one run that can be reverted.
func Run(ctx context.Context, w *workspace.Workspace, options Options) (result *Result, err error) {
	if err := w.HostsErr(); err != nil {
		return nil, err
	}
	if known := Names(w.Registry); options.From != "" && !slices.Contains(known, options.From) {
		return nil, diag.Problem{
			Message: fmt.Sprintf("there is no host or tool %q to import from", options.From),
			Mend:    text.Suggest(options.From, known, "choose from "+strings.Join(known, ", ")),
		}
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	if options.From == migrate.APM {
		return fromAPM(w)
	}
	prepare := func() (*pipeline.Outcome, error) {
		now := w.With() // another run may have written the declaration while this one waited
		if slices.Contains(migrate.Tools(), options.From) {
			result, err = fromTool(ctx, now, options)
		} else {
			result, err = fromHosts(ctx, now, options)
		}
		if err != nil {
			return nil, err
		}
		result.Declaration = editedDeclarations(w, result.Writes)
		result.Warnings = append(result.Warnings, ignoredWrites(w, result.Writes)...)
		return &pipeline.Outcome{Plan: result.Plan}, nil
	}
	if options.DryRun {
		_, err = prepare()
	} else {
		_, err = pipeline.Execute(ctx, w, pipeline.Run{Command: "import", Plan: prepare})
	}
	return result, err
}

// editedDeclarations names the files of the declaration that the writes change, or else the main one.
func editedDeclarations(w *workspace.Workspace, writes []plan.Write) string {
	var shown []string
	for _, file := range w.DeclarationFiles() {
		if slices.ContainsFunc(writes, func(write plan.Write) bool { return w.Root.Abs(write.Path) == file }) {
			shown = append(shown, w.Display(file))
		}
	}
	return cmp.Or(strings.Join(shown, " and "), w.Display(w.Declaration))
}
