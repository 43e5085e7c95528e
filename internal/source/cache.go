package source

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/internal/gitrepo/gitprog"
)

// Request asks for one overlay's source.
type Request struct {
	Name   string // of the overlay, for progress and problems
	Source string
	Ref    string
	Commit string // the pin; if empty, Ref (or HEAD) is resolved at the remote
}

// Result answers a request.
type Result struct {
	// Dir holds the commit's whole tree, and never changes. The location has no link in it;
	// links inside the tree are as they were committed, and may lead anywhere.
	Dir      string
	Commit   string
	Warnings []diag.Problem // what the tree lacks: submodules, LFS content, unsafe names
	Err      error
}

// Cache is the folder of downloads. Any number of runs may share it.
type Cache struct {
	Dir      string
	Offline  bool
	Env      []string                // for git; nil is this process's
	Progress func(name, what string) // optional; called for one request at a time, and never for a cached pin
}

// A source's folder holds a lock, scratch folders, and for each commit a folder with these.
const (
	treeName  = "tree"
	notesName = "notes.json"

	scratchPrefix = "tmp-"
	sourcesAtOnce = 8
)

// Fetch answers each request, in order. Different sources are fetched in parallel.
func (c Cache) Fetch(ctx context.Context, requests []Request) []Result {
	results, targets := make([]Result, len(requests)), make([]target, len(requests))
	byFolder := map[string][]int{}
	for i, request := range requests {
		if targets[i], results[i].Err = newTarget(request); results[i].Err == nil {
			byFolder[c.folder(targets[i])] = append(byFolder[c.folder(targets[i])], i)
		}
	}
	progress := serial(c.Progress)
	var workers errgroup.Group
	workers.SetLimit(sourcesAtOnce)
	for _, indexes := range byFolder {
		workers.Go(func() error {
			known := map[target]Result{}
			for _, i := range indexes {
				if _, ok := known[targets[i]]; !ok {
					known[targets[i]] = c.get(ctx, targets[i], func(what string) { progress(requests[i].Name, what) })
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

func serial(progress func(name, what string)) func(name, what string) {
	var mutex sync.Mutex
	return func(name, what string) {
		if progress != nil {
			mutex.Lock()
			defer mutex.Unlock()
			progress(name, what)
		}
	}
}

// folder depends on the source, so that a stranger's pin cannot reach what another source gave.
func (c Cache) folder(t target) string {
	address := strings.TrimSuffix(Redact(t.url), "/")
	return filepath.Join(c.Dir, "git", DefaultName(address)+"-"+digest.Exact([]byte(address)))
}

func (c Cache) get(ctx context.Context, t target, progress func(what string)) Result {
	folder := c.folder(t)
	if result, ok := cached(folder, t.commit); ok {
		return result
	} else if c.Offline {
		return Result{Err: ErrNotCached}
	}
	unlock, err := lock(ctx, folder, progress)
	if err != nil {
		return Result{Err: err}
	}
	defer unlock()
	if result, ok := cached(folder, t.commit); ok {
		return result
	}
	scratch, err := freshScratch(folder)
	if err != nil {
		return Result{Err: err}
	}
	defer os.RemoveAll(scratch)
	progress("fetching " + Redact(t.url))
	d := download{target: t, remote: newRemote(t.url, gitprog.Inherit(c.Env), scratch), folder: folder, scratch: scratch}
	commit, err := d.run(ctx)
	if result, ok := cached(folder, commit); ok {
		return result
	} else if ctx.Err() != nil {
		return Result{Err: ctx.Err()}
	} else if err == nil {
		err = errors.New("the download vanished from the cache")
	}
	return Result{Err: err}
}

func cached(folder, commit string) (Result, bool) {
	if commit == "" {
		return Result{}, false
	}
	result := Result{Commit: commit}
	notes, err := os.ReadFile(filepath.Join(folder, commit, notesName))
	if err != nil || json.Unmarshal(notes, &result.Warnings) != nil {
		return Result{}, false
	}
	dir, err := filepath.Abs(filepath.Join(folder, commit, treeName))
	if err == nil {
		result.Dir, err = filepath.EvalSymlinks(dir)
	}
	return result, err == nil
}

// lock takes a lock of the operating system, which a killed run gives up by itself.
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

// freshScratch also clears what killed runs left. The lock must be held.
func freshScratch(folder string) (string, error) {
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
