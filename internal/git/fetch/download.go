package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// remote is a way to reach a repository: the git program, or go-git.
type remote interface {
	// list returns the ids of the refs that ref could mean, and perhaps more. A tag has its commit's.
	list(ctx context.Context, ref string) (map[string]string, error)
	// fetch downloads into a new repository, for ids as long as sample.
	fetch(ctx context.Context, specs []string, shallow bool, sample string) (objects, error)
}

// objects is a downloaded repository. Read takes an id, a unique start of one, or a full ref name.
type objects interface {
	Read(name string, use func(gitprog.Object) error) error
	Close()
}

func newRemote(url string, env gitprog.Env, scratch string) remote {
	if env.Program() == "" {
		return builtin{url: url, scratch: scratch}
	}
	return program{url: url, env: env, scratch: scratch}
}

const fetchedRef = "refs/dotpack/fetched"

// download brings one commit into a source's folder, whose lock is held.
type download struct {
	target
	remote          remote
	folder, scratch string
}

// run tries the cheapest way first, and returns the commit.
func (d download) run(ctx context.Context) (string, error) {
	if d.commit != "" {
		if store, err := d.remote.fetch(ctx, []string{d.commit + ":" + fetchedRef}, true, d.commit); err == nil {
			return d.keep(ctx, store, d.commit)
		} else if classify(err) != otherCause {
			return "", err
		}
	}
	refs, err := d.remote.list(ctx, d.ref)
	if err != nil {
		return "", err
	}
	name := d.tip(refs)
	if name == "" {
		return d.search(ctx, refs)
	}
	if _, ok := cached(d.folder, refs[name]); ok {
		return refs[name], nil
	}
	specs := []string{"+" + name + ":" + fetchedRef}
	store, err := d.remote.fetch(ctx, specs, true, refs[name])
	if err != nil && strings.Contains(err.Error(), "shallow") { // a server of static files
		store, err = d.remote.fetch(ctx, specs, false, refs[name])
	}
	if err != nil {
		return "", err
	} else if d.commit != "" {
		return d.keep(ctx, store, d.commit)
	}
	return d.keep(ctx, store, fetchedRef)
}

// tip returns the ref that stands at what is wanted. A tag beats a branch, as in git.
func (d download) tip(refs map[string]string) string {
	names := []string{d.ref, tagPrefix + d.ref, branchPrefix + d.ref}
	if d.commit != "" {
		names = slices.Sorted(maps.Keys(refs))
	} else if d.ref == "" {
		names = []string{"HEAD"}
	}
	for _, name := range names {
		if id := refs[name]; isCommit(id) && isRefName(name) && (d.commit == "" || id == d.commit) {
			return name
		}
	}
	return ""
}

// search looks through all history, for an abbreviated commit or one that the server will not give by hash.
func (d download) search(ctx context.Context, refs map[string]string) (string, error) {
	wanted, sample := d.commit, d.commit
	if wanted == "" {
		wanted = strings.ToLower(d.ref)
	}
	for _, id := range refs {
		sample = id
	}
	if len(refs) == 0 || len(wanted) < 4 || !isHex(wanted) {
		return "", d.notFound(refs)
	}
	specs := []string{"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}
	if refs[d.ref] != "" {
		specs = append(specs, "+"+d.ref+":"+fetchedRef)
	}
	store, err := d.remote.fetch(ctx, specs, false, sample)
	if err != nil {
		return "", err
	}
	commit, err := d.keep(ctx, store, wanted)
	if errors.Is(err, gitprog.ErrNoObject) {
		return "", d.notFound(refs)
	}
	return commit, err
}

func (d download) notFound(refs map[string]string) error {
	if d.commit != "" {
		return diag.Problem{Message: "it has no commit " + d.commit + "; its history may have been rewritten", Mend: updateFix}
	} else if d.ref == "" {
		return diag.Problem{Message: "it is empty, or has no default branch", Mend: "push a commit to it, or set `ref`"}
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		names = append(names, strings.TrimPrefix(strings.TrimPrefix(name, branchPrefix), tagPrefix))
	}
	problem := diag.Problem{Message: fmt.Sprintf("it has no branch, tag or single commit called %q", d.ref),
		Mend: "correct `ref`, or leave it out for the default branch"}
	if closest := text.Closest(d.ref, names); closest != "" {
		problem.Mend = fmt.Sprintf("did you mean %q?", closest)
	}
	return problem
}

// keep extracts a commit beside its place in the cache, and then renames it there.
func (d download) keep(ctx context.Context, repository objects, name string) (string, error) {
	defer repository.Close()
	store := outlining{repository, outline{}}
	commit, tree, err := peel(store, name)
	if err != nil {
		return "", err
	} else if d.commit != "" && !strings.HasPrefix(commit, d.commit) {
		return "", diag.Problem{Message: d.commit + " is a tag's hash, not a commit's", Mend: "set `ref` to the tag's name, or to " + commit}
	} else if _, ok := cached(d.folder, commit); ok {
		return commit, nil
	}
	staged, place := filepath.Join(d.scratch, "commit"), filepath.Join(d.folder, commit)
	warnings, err := extract(ctx, store, tree, filepath.Join(staged, treeName))
	if err != nil {
		return "", err
	}
	if err := errors.Join(writeJSON(filepath.Join(staged, notesName), warnings), writeJSON(filepath.Join(staged, outlineName), store.outline)); err != nil {
		return "", err
	}
	// A damaged entry is moved away whole, so that no other run sees it half removed.
	if err := os.Rename(place, filepath.Join(d.scratch, "damaged")); err != nil && !disk.IsAbsent(err) {
		return "", err
	}
	return commit, os.Rename(staged, place)
}

func writeJSON[T any](location string, content T) error {
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return os.WriteFile(location, data, 0o644)
}
