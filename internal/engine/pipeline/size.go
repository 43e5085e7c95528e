package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Size is how many bytes of memory a host loads on every start, the user's own text included.
// It leaves out rule files, since to find them would slow every check; scan.AlwaysOnBytes has those too.
type Size struct {
	Host   string `json:"host"`
	Before int    `json:"before"`
	After  int    `json:"after"`
	Limit  int    `json:"limit,omitempty"` // where the host cuts it

	// The standing cost, in estimated tokens: that memory, and what the host lists or loads of the managed resources.
	TokensBefore int `json:"tokensBefore"`
	TokensAfter  int `json:"tokensAfter"`
}

// measure adds each host's always-on size to the outcome, and warns where a host will cut or drop its memory.
func measure(w *workspace.Workspace, o *Inspection) {
	sections, shared := map[string][]*state.Want{}, map[string]bool{}
	before := o.Resolved.View
	for i := range o.Resolved.Wants {
		if want := &o.Resolved.Wants[i]; want.Form != state.FormFile {
			file := before.Real(want.Path)
			shared[file] = true
			if want.Form == state.FormSection {
				sections[file] = append(sections[file], want)
			}
		}
	}
	for _, claim := range o.Resolved.Ledger.Claims() {
		shared[claim.Path] = shared[claim.Path] || claim.Form != state.FormFile
	}
	after := before
	writes := slices.DeleteFunc(slices.Clone(o.Writes), func(write plan.Write) bool { return !shared[write.Path] })
	if len(writes) > 0 {
		after = before.Over(w.Preview(writes))
	}
	listedBefore, listedAfter := listedTokens(unrecorded(w), o)
	memoryBefore := memoryTokens{before, map[string]int{}}
	memoryAfter := memoryBefore
	if after != before {
		memoryAfter = memoryTokens{after, map[string]int{}}
	}
	for _, name := range o.Resolved.Layers[len(o.Resolved.Layers)-1].Hosts {
		host, _ := w.Registry.Host(name)
		files := host.AlwaysOn(w.Scope, w.Root, after, after.IsPresent)
		filesBefore := host.AlwaysOn(w.Scope, w.Root, before, before.IsPresent)
		size := Size{
			Host: name, Before: sizeOf(before, filesBefore), After: sizeOf(after, files), Limit: host.Limit(w.Scope, after),
			TokensBefore: memoryBefore.of(filesBefore) + listedBefore[name],
			TokensAfter:  memoryAfter.of(files) + listedAfter[name],
		}
		o.Sizes = append(o.Sizes, size)
		for _, drop := range scan.Drops(host, files, after.Bytes) {
			at := diag.Position{File: drop.Path, Line: drop.Line}
			o.Warnings = append(o.Warnings, diag.Problem{Position: at, Message: drop.Cause, Mend: drop.Fix})
		}
		if size.Limit > 0 {
			b := budget{host, size.Limit, after, sections, w}
			o.Warnings = append(o.Warnings, b.overflows(files, o.Resolved.Layers)...)
		}
	}
}

func sizeOf(v *workspace.View, files []string) int {
	total := 0
	for _, file := range files {
		total += len(v.Bytes(file))
	}
	return total
}

// budget is a host's limit on memory, against the files as they will be.
type budget struct {
	host     *adapters.Host
	limit    int
	view     *workspace.View
	sections map[string][]*state.Want // by real file
	w        *workspace.Workspace
}

// overflows checks the files that load at the root, and each chain from there down to a folder with memory.
func (b budget) overflows(atRoot []string, layers []*resolve.Layer) []diag.Problem {
	problems := b.overflow(atRoot)
	for _, layer := range layers {
		for _, r := range layer.Resources {
			isExtra := !slices.Contains(layer.Hosts, b.host.Name) // one that only this person uses
			if r.Dir == "" || b.w.Root.User || !isExtra && !slices.Contains(r.Hosts, b.host.Name) {
				continue
			}
			var chain []string
			for dir := r.Dir; dir != "."; dir = path.Dir(dir) {
				chain = append(b.host.MemoryIn(dir, b.w.Scope, b.w.Root, b.view, b.view.IsPresent), chain...)
			}
			problems = append(problems, b.overflow(slices.Concat(atRoot, chain))...)
		}
	}
	slices.SortFunc(problems, func(a, b diag.Problem) int { return strings.Compare(a.File+a.Message, b.File+b.Message) })
	return slices.Compact(problems)
}

func (b budget) overflow(files []string) []diag.Problem {
	var problems []diag.Problem
	for _, cut := range scan.Cuts(b.host, b.limit, files, b.view.Bytes) {
		problems = append(problems, diag.Problem{
			Position: diag.Position{File: cut.Path, Line: cut.Line},
			Message:  cut.Cause + ": " + b.pastLimit(cut.Path, b.view.Bytes(cut.Path)[:cut.Kept]),
			Mend:     cut.Fix,
		})
	}
	return problems
}

// pastLimit names the resources whose sections are not whole in the part of a file that loads.
func (b budget) pastLimit(file string, loaded []byte) string {
	var ids []string
	head := text.LF(string(loaded))
	for _, want := range b.sections[b.view.Real(file)] {
		if want.Resource.Kind() != schema.KindBlock && !strings.Contains(head, want.Text) {
			ids = append(ids, string(want.Resource))
		}
	}
	slices.Sort(ids)
	if len(ids) == 0 {
		return "your own text"
	}
	return text.Some(slices.Compact(ids), 8)
}
