package pipeline

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

// Most runs, those of git hooks above all, find everything in step. That answer is kept with the
// status of every file behind it, and repeated until one of them changes.

// cachedOutcome is an outcome with nothing to do, as the cache holds it.
type cachedOutcome struct {
	Outcome
	Excerpts []string // of the warnings, whose JSON form lacks them
}

// cached returns the outcome of compute, from the stat cache if it can.
func cached(
	w *workspace.Workspace, request resolve.Request, compute func(*workspace.Workspace) (*Inspection, error),
) (*Inspection, error) {
	w, declarations := w.Listed()
	location, key, ok := cacheFor(w, request, declarations)
	if !ok {
		return compute(w)
	}
	if data, ok := statcache.Lookup(location, key); ok {
		var s cachedOutcome
		if json.Unmarshal(data, &s) == nil && len(s.Excerpts) == len(s.Warnings) {
			for i, excerpt := range s.Excerpts {
				s.Warnings[i].Excerpt = excerpt
			}
			return &Inspection{Outcome: s.Outcome}, nil
		}
	}
	recorder, ok := statcache.Record(location)
	if !ok {
		return compute(w)
	}
	defer recorder.Close()
	recording := *w
	recording.FS = recorder
	if w.Checkout != nil {
		recording.FS = w.Checkout.Over(recorder)
	}
	o, err := compute(&recording)
	if err != nil {
		return nil, err
	}
	if o.Passes() && !o.HasWork() && !o.Resolved.HasUnavailableOverlay() &&
		(!o.dependsOnIndex() && w.Checkout == nil || noteIndex(&recording)) {
		s := cachedOutcome{Outcome: o.Outcome}
		for _, warning := range o.Warnings {
			s.Excerpts = append(s.Excerpts, warning.Excerpt)
		}
		if data, err := json.Marshal(s); err == nil {
			recorder.Save(key, data)
		}
	}
	return o, nil
}

// cacheFor returns the cache file for a request, and a key for all that the answer depends on besides the files
// that computing it reads. The definitions of hosts are read before that, so they count by their digest.
// The fingerprints in the key also keep a cache that a stranger's branch brings along from being believed.
func cacheFor(w *workspace.Workspace, request resolve.Request, declarations []string) (location, key string, ok bool) {
	if !isRoutine(request) || w.HostsErr() != nil || len(w.Interruption()) > 0 {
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
	places := []string{w.Home, w.AgentsHome, downloads, w.Subdir(), w.Getenv("GIT_INDEX_FILE")}
	key = digest.Exact(fmt.Appendf(nil, "%d %t %#v %q %q %s %q %q %q",
		fingerprints, w.Offline, w.Root, places, variables, w.HostsDigest(), declarations, w.Tags, workspace.Variables()))
	// Each kind of request has a file of its own, so that a check and a hook do not evict each other.
	name := digest.Exact(fmt.Append(nil, request.Purpose, request.Sources, request.NoSetup))[:4]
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
