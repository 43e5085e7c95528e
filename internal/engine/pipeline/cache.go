package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

// Most runs, those of git hooks above all, find everything in step. That answer is kept with the
// status of every file behind it, and repeated until one of them changes. For a change in a part, see parts.go.

// cachedOutcome is an outcome with nothing to do, as the cache holds it.
type cachedOutcome struct {
	Outcome
	Excerpts []string // of the warnings, whose JSON form lacks them

	// What a run needs that resolves only some parts.
	AllSteps    []adapters.Step
	PluginNames []string
}

// computation gives the outcome of a request without the cache.
type computation func(context.Context, *workspace.Workspace, resolve.Request) (*Inspection, error)

// cached returns the outcome of compute, from the stat cache as far as it can.
func cached(
	ctx context.Context, w *workspace.Workspace, request resolve.Request, compute computation,
) (*Inspection, error) {
	w, declarations := w.Listed()
	location, key, ok := cacheFor(w, request, declarations)
	if !ok {
		return compute(ctx, w, request)
	}
	index, _ := w.FS.(statcache.Index)
	if saved, ok := statcache.Find(location, key, index); ok {
		if o := fromCache(ctx, w, request, saved); o != nil {
			return o, nil
		}
	}
	recorder, ok := statcache.RecordIndex(location, index)
	if !ok {
		return compute(ctx, w, request)
	}
	defer recorder.Close()
	recording := *w
	recording.FS = recorder
	if w.Checkout != nil {
		recording.FS = w.Checkout.Over(recorder)
	}
	request.FindsParts = w.Checkout == nil
	o, err := compute(ctx, &recording, request)
	if err == nil {
		save(&recording, recorder, key, request, o)
	}
	return o, err
}

// fromCache returns nil if the whole outcome has to be computed after all.
func fromCache(
	ctx context.Context, w *workspace.Workspace, request resolve.Request, saved *statcache.Saved,
) (o *Inspection) {
	var s cachedOutcome
	if json.Unmarshal(saved.Result, &s) != nil || len(s.Excerpts) != len(s.Warnings) {
		return nil
	}
	for i, excerpt := range s.Excerpts {
		s.Warnings[i].Excerpt = excerpt
	}
	o = &Inspection{Outcome: s.Outcome}
	saved.Renew(func(files disk.FS) (inStep []bool) {
		if len(saved.Changed) > 0 {
			recording := *w
			recording.FS = files
			o, inStep = compareParts(ctx, &recording, request, s, saved.Changed)
		}
		return inStep
	})
	return o
}

// save keeps an outcome that has nothing to do, or will have nothing once some parts are brought in step.
func save(w *workspace.Workspace, recorder *statcache.Recorder, key string, request resolve.Request, o *Inspection) {
	if len(o.Conflicts)+len(o.Setup) > 0 || o.IsBreached() || o.Resolved.HasUnavailableOverlay() {
		return
	}
	parts, coversPlan := partsToSave(w, request, o)
	needsIndex := !w.Staged && (o.dependsOnIndex() || w.Checkout != nil)
	if !coversPlan || needsIndex && !noteIndex(w) {
		return
	}
	s := cachedOutcome{Outcome: o.onceInStep(), AllSteps: o.Resolved.Steps, PluginNames: o.Resolved.PluginNames()}
	for _, warning := range o.Warnings {
		s.Excerpts = append(s.Excerpts, warning.Excerpt)
	}
	if data, err := json.Marshal(s); err == nil {
		recorder.Save(key, data, parts...)
	}
}

// unrecorded returns the workspace for reads on which no cached outcome depends.
func unrecorded(w *workspace.Workspace) *workspace.Workspace {
	recorder, isRecorded := w.FS.(*statcache.Recorder)
	if !isRecorded {
		return w
	}
	plain := *w
	plain.FS = recorder.Unrecorded()
	return &plain
}

// AllowCache makes the local folder beside a ledger that came through git, since only there is a cache kept.
// Someone who never applies would otherwise wait for a full run at each commit. A failure only costs that time.
func AllowCache(ctx context.Context, w *workspace.Workspace, command string) {
	if w.Exists(w.Root.Abs(w.Root.LocalDir())) || !w.Exists(w.Root.Abs(w.Root.RecordsDir(false))) {
		return
	}
	e := execution{Run: Run{Command: command}, w: w}
	if e.lockUnattended(ctx) == nil {
		_ = e.session.Close()
	}
}

// cacheFor returns the cache file for a request, and a key for all that the answer depends on besides the files
// that computing it reads. The definitions of hosts are read before that, so they count by their digest.
// The fingerprints in the key also keep a cache that a stranger's branch brings along from being believed.
func cacheFor(w *workspace.Workspace, request resolve.Request, declarations []string) (location, key string, ok bool) {
	if !isRoutine(request) || w.HostsErr() != nil || len(w.Interruption()) > 0 {
		return "", "", false
	}
	// After a merge with conflicts, and for modes that the disk lacks, a plan asks git what the cache cannot follow.
	if w.Staged && w.Checkout != nil || w.Repo != nil && len(w.Repo.Conflicted()) > 0 {
		return "", "", false
	}
	folder, canCache := w.CacheFolder()
	program, err := os.Executable()
	if !canCache || err != nil {
		return "", "", false
	}
	downloads, _ := fetch.CacheDir(w.Getenv)
	variables := slices.DeleteFunc(slices.Clone(w.Env), func(pair string) bool {
		return !strings.HasPrefix(pair, "DOTPACK_") && !gitrepo.IsSettingsVariable(pair)
	})
	if w.Checkout != nil {
		variables = append(variables, fmt.Sprint(w.Checkout.NoModes, w.Checkout.NoLinks))
	}
	fingerprints := []uint64{statcache.Fingerprint(program), statcache.Fingerprint(w.Declaration)}
	places := []string{w.Home, w.AgentsHome, downloads, w.Subdir()}
	if index, isIndex := w.FS.(*gitrepo.IndexFS); isIndex { // its entries count, in whichever file git has them
		variables = append(variables, index.AttributesDigest())
	} else {
		places = append(places, w.Getenv("GIT_INDEX_FILE"))
	}
	key = digest.Exact(fmt.Appendf(nil, "%d %t %#v %q %q %s %q %q %q",
		fingerprints, w.Offline, w.Root, places, variables, w.HostsDigest(), declarations, w.Tags, workspace.Variables()))
	// Each kind of request has a file of its own, so that a check and a hook do not evict each other.
	name := digest.Exact(fmt.Append(nil, request.Purpose, request.Sources, request.NoSetup, w.Staged, w.Offline))[:4]
	return filepath.Join(folder, "stat-"+name), key, true
}

// noteIndex makes git's index one of the files behind an outcome, and reports whether it could.
func noteIndex(w *workspace.Workspace) bool {
	if w.Repo == nil {
		return true
	}
	gitDir, _, err := gitrepo.Dirs(w.FS, w.Repo.Root())
	if err != nil || w.Getenv("GIT_INDEX_FILE") != "" {
		return false
	}
	w.Exists(filepath.Join(gitDir, "index")) // before the first `git add`, its absence is what is noted
	return true
}

func isRoutine(r resolve.Request) bool {
	return !r.Force && !r.RerunSetup && r.Update == nil && r.Only == nil && r.Importing == nil
}

// dependsOnIndex reports whether the outcome depends on which files git tracks.
func (o *Inspection) dependsOnIndex() bool {
	layers := o.Resolved.Layers
	return o.usesIndex || len(layers) > 1 || layers[0].Config.Output == schema.OutputIgnore
}
