package fetch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
)

// JudgeBranch returns the fault of a cached pin that is not in the history of its branch, which without a ref is the
// default one. A server also gives out the commits of other branches, and some those of forks.
// It asks the source until that has once had the pin on the branch. An error means that it cannot tell.
func (c Cache) JudgeBranch(ctx context.Context, request Request) (*PinFault, error) {
	t, err := newTarget(request)
	if err != nil || IsRange(t.declared) || t.declared != "" && strings.HasPrefix(t.pin, strings.ToLower(t.declared)) {
		return nil, err
	}
	origin, note := &cachingRemote{folder: c.folder(t)}, c.branchNote(t, t.pin)
	branch := target{ref: t.declared}
	if _, err := c.files().Lstat(note); err == nil ||
		strings.HasPrefix(branch.refToFetch(knownRefs(c.files(), origin.folder)), tagPrefix) {
		return nil, nil
	}
	var fault *PinFault
	progress := c.progressOf(request)
	err = c.consult(ctx, t, origin, progress, func() error {
		progress("asking " + Redact(t.url))
		refs, err := origin.list(ctx, branch.ref)
		name := branch.refToFetch(refs)
		if err != nil || name == "" {
			return err
		}
		isBehind, err := isInHistory(ctx, origin, name, refs[name], t.pin)
		switch {
		case err != nil:
		case isBehind:
			noteOnBranch(note)
		default:
			fault = &PinFault{Named: refs[name], Problem: diag.Problem{
				Message: fmt.Sprintf("it was pinned at %.12s, which is not in the history of %s",
					t.pin, cmp.Or(t.declared, "its default branch")),
				Mend: "review the difference; `dotpack update` pins what the ref names",
			}}
		}
		return err
	})
	result := c.explain(request, Result{PinFault: fault, Err: err})
	return result.PinFault, result.Err
}

// isInHistory reports whether a commit is the tip of a ref, or among the last [historyCommits] behind it.
func isInHistory(ctx context.Context, origin remote, ref, tip, commit string) (bool, error) {
	if commit == tip {
		return true, nil
	}
	specs := []string{"+" + ref + ":" + fetchedRef}
	read := func(store objects, err error) (commitGraph, error) {
		if err != nil {
			return nil, err
		}
		defer store.Close()
		return readGraph(store, historyCommits, tip)
	}
	graph, err := read(origin.fetchHistory(ctx, specs, false, tip))
	if err != nil || graph[commit].ID == "" && graph.isCut(graph) {
		graph, err = read(origin.fetch(ctx, specs, false, tip))
	}
	return graph[commit].ID != "", err
}

// branchNote returns the location of an empty file which says that a commit has been seen on the declared ref.
func (c Cache) branchNote(t target, commit string) string {
	return filepath.Join(c.folder(t), commit, "on-"+digest.Exact([]byte(t.declared)))
}

// noteOnBranch leaves a note that is there alone, since answers in the stat cache depend on it.
func noteOnBranch(location string) {
	// Without the note, the source is only asked again.
	if file, err := os.OpenFile(location, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644); err == nil {
		file.Close()
	}
}
