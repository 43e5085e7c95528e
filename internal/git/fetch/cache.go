package fetch

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// Request asks for one overlay's source.
type Request struct {
	Name   string // of the overlay, for progress and problems
	Source string
	Ref    string
	Commit string // the pin; if empty, Ref (or HEAD) is resolved at the remote
	Update bool   // Ref is resolved at the remote although there is a pin
}

// Result answers a request.
type Result struct {
	// Dir holds the commit's whole tree, verified against it. The location has no link in it;
	// links inside the tree are as they were committed, and may lead anywhere.
	Dir    string
	Commit string
	// Modes has, by location, the links and executable bits that the cache's disk does not hold. See [disk.WithModes].
	Modes    map[string]fs.FileMode
	Warnings []diag.Problem // what the tree lacks, such as submodules, and a pin that differs from its tag
	// PinFault is set if the pin is not what its ref names, as far as the source's last list of tags shows.
	PinFault *PinFault
	Err      error
}

// Cache is the folder of downloads. Any number of runs may share it.
type Cache struct {
	Dir     string
	Offline bool
	// AllowUnverified lets an offline run use, with a warning, a commit that the first release cached.
	// Such an entry lacks the objects to verify it by.
	AllowUnverified bool

	// FS reads a source's cached tags, so that the stat cache records what a warning depends on. Nil is the real one.
	FS       disk.FS
	Env      []string                // for git; nil is this process's
	Progress func(name, what string) // optional; called for one request at a time, and never for a cached pin
}

// A source's folder holds a lock, its refs, scratch folders, and for each commit a folder with these.
const (
	treeName     = "tree"
	notesName    = "notes.json"   // the warnings from extracting it
	objectsName  = "outline.json" // a treeObjects
	verifiedName = "verified"     // a stat cache, which saves hashing the tree again

	refsName      = "refs.json"
	scratchPrefix = "tmp-"
	sourcesAtOnce = 8
)

// Fetch answers each request, in order. Different sources are fetched in parallel.
func (c Cache) Fetch(ctx context.Context, requests []Request) []Result {
	results, targets := make([]Result, len(requests)), make([]target, len(requests))
	byFolder := map[string][]int{}
	for i, request := range requests {
		targets[i], results[i].Err = newTarget(request)
		if results[i].Err == nil {
			byFolder[c.folder(targets[i])] = append(byFolder[c.folder(targets[i])], i)
		}
	}
	var workers errgroup.Group
	workers.SetLimit(sourcesAtOnce)
	for _, indexes := range byFolder {
		workers.Go(func() error {
			known := map[target]Result{}
			for _, i := range indexes {
				if _, ok := known[targets[i]]; !ok {
					known[targets[i]] = c.get(ctx, targets[i], c.progressOf(requests[i]))
				}
				results[i] = known[targets[i]]
			}
			return nil
		})
	}
	_ = workers.Wait() // each result has its own error
	for i, request := range requests {
		results[i] = c.explain(request, results[i])
	}
	return results
}

// reporting lets one request at a time call [Cache.Progress].
var reporting sync.Mutex

// progressOf returns the function that reports what is done for a request.
func (c Cache) progressOf(request Request) func(what string) {
	return func(what string) {
		if c.Progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			c.Progress(request.Name, what)
		}
	}
}

// folder differs for each source, so that a pin in a stranger's project cannot read another source's commits.
func (c Cache) folder(t target) string {
	address := strings.TrimSuffix(Redact(t.url), "/")
	return filepath.Join(c.Dir, "git", DefaultName(address)+"-"+digest.Exact([]byte(address)))
}

func (c Cache) get(ctx context.Context, t target, progress func(what string)) Result {
	folder := c.folder(t)
	origin := &cachingRemote{folder: folder}
	result, ok := cachedEntry(folder, t.commit)
	if !ok {
		result = c.fetchMissing(ctx, t, origin, progress)
	}
	if result.Err != nil {
		if earlier, ok := legacyEntry(folder, t.commit); ok && c.Offline && c.AllowUnverified {
			result = earlier
		} else if ok {
			result.Err = legacyEntryError{result.Err}
		}
	}
	if result.Err == nil {
		c.judgePin(ctx, t, origin, progress, &result)
		if t.commit == "" {
			noteOnBranch(c.branchNote(t, result.Commit))
		}
	}
	return result
}

func (c Cache) files() disk.FS { return cmp.Or[disk.FS](c.FS, disk.OS{}) }

// consult calls work while it holds the source's lock, and origin leads to the source.
func (c Cache) consult(
	ctx context.Context, t target, origin *cachingRemote, progress func(what string), work func() error,
) error {
	if c.Offline {
		return ErrNotCached
	}
	unlock, err := lock(ctx, origin.folder, progress)
	if err != nil {
		return err
	}
	defer unlock()
	scratch, err := newScratch(origin.folder)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	origin.remote, origin.scratch = newRemote(t.url, gitprog.Inherit(c.Env), scratch), scratch
	if err = work(); err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// fetchMissing downloads a commit that the cache lacks, or holds damaged.
func (c Cache) fetchMissing(ctx context.Context, t target, origin *cachingRemote, progress func(what string)) Result {
	var result Result
	err := c.consult(ctx, t, origin, progress, func() error {
		var ok bool
		if result, ok = cachedEntry(origin.folder, t.commit); ok {
			return nil
		}
		progress("fetching " + Redact(t.url))
		commit, err := download{target: t, remote: origin, folder: origin.folder, scratch: origin.scratch}.run(ctx)
		if result, ok = cachedEntry(origin.folder, commit); ok {
			if !origin.listed && t.declared != "" && !isCommit(t.declared) {
				_, _ = origin.list(ctx, t.declared) // only a warning depends on it
			}
			return nil
		}
		return cmp.Or[error](err, diag.Problem{
			Position: diag.Position{File: c.Dir},
			Message:  "the cache does not keep it as it was downloaded",
			Mend:     "stop what changes that folder, or set DOTPACK_CACHE_DIR to another",
		})
	})
	if err != nil {
		return Result{Err: err}
	}
	return result
}

// lock takes a lock of the operating system, which is released even if the run is killed.
func lock(ctx context.Context, folder string, progress func(what string)) (unlock func(), err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(folder, "lock"))
	locked, err := file.TryLock()
	if err == nil && !locked {
		progress("waiting for another run to fetch it")
		_, err = file.TryLockContext(ctx, 25*time.Millisecond)
	}
	return func() { file.Close() }, err
}

// newScratch also clears what killed runs left. The lock must be held.
func newScratch(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), scratchPrefix) {
			os.RemoveAll(filepath.Join(folder, entry.Name()))
		}
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return "", err
	}
	return os.MkdirTemp(folder, scratchPrefix)
}
