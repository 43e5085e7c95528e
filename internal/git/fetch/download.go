package fetch

import (
	"cmp"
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

// branchesAndTags is a ref for [remote.list] that spares it the other refs, such as those of pull requests.
const branchesAndTags = "any"

// remote is a way to reach a repository: the git program, or go-git.
type remote interface {
	// list returns the ids of the refs that ref could mean, and perhaps more. A tag has its commit's.
	list(ctx context.Context, ref string) (map[string]string, error)
	// fetch downloads into a new repository, whose hash function is that of sampleID.
	fetch(ctx context.Context, specs []string, shallow bool, sampleID string) (objects, error)
	// fetchHistory is fetch for the last historyDepth generations of commits. Unless whole, it may leave out their trees.
	fetchHistory(ctx context.Context, specs []string, whole bool, sampleID string) (objects, error)
}

// objects is a downloaded repository. Read takes an id, a unique start of one, or a full ref name.
type objects interface {
	Read(name string, use func(gitprog.Object) error) error
	Close()
}

func newRemote(url string, env gitprog.Env, scratch string) remote {
	if env.Program() == "" {
		return goGitRemote{url: url, scratch: scratch}
	}
	return programRemote{url: url, env: env, scratch: scratch}
}

const fetchedRef = "refs/dotpack/fetched"

// download puts one commit into a source's folder, whose lock is held.
type download struct {
	target
	remote          remote
	folder, scratch string
}

// run tries the cheapest way first, and returns the commit.
func (d download) run(ctx context.Context) (string, error) {
	if d.commit != "" {
		store, err := d.remote.fetch(ctx, []string{d.commit + ":" + fetchedRef}, true, d.commit)
		if err == nil {
			return d.install(ctx, store, d.commit)
		}
		// A server may only be refusing to fetch by hash, so go on unless the repository is out of reach.
		if cause := classify(err); cause != unknownCause && cause != noShallowFetch {
			return "", err
		}
	}
	refs, err := d.remote.list(ctx, d.ref)
	if err != nil {
		return "", err
	}
	name := d.refToFetch(refs)
	if name == "" {
		return d.search(ctx, refs)
	}
	if _, ok := cachedEntry(d.folder, refs[name]); ok {
		return refs[name], nil
	}
	specs := []string{"+" + name + ":" + fetchedRef}
	store, err := d.remote.fetch(ctx, specs, true, refs[name])
	if err != nil && classify(err) == noShallowFetch {
		store, err = d.remote.fetch(ctx, specs, false, refs[name])
	}
	if err != nil {
		return "", err
	}
	return d.install(ctx, store, cmp.Or(d.commit, fetchedRef))
}

// refToFetch returns the full name of the wanted ref, of the newest tag in the range, or of any ref that points at
// the pin. A tag beats a branch, as in git.
func (t target) refToFetch(refs map[string]string) string {
	names := []string{t.ref, tagPrefix + t.ref, branchPrefix + t.ref}
	switch {
	case t.commit != "":
		names = slices.Sorted(maps.Keys(refs))
	case t.ref == "":
		names = []string{"HEAD"}
	case IsRange(t.ref):
		names = nil
		for _, tag := range versionsOf(refs, "").within(t.ref) {
			names = append(names, tagPrefix+tag.name)
		}
	}
	for _, name := range names {
		if id := refs[name]; isCommit(id) && isRefName(name) && (t.commit == "" || id == t.commit) {
			return name
		}
	}
	return ""
}

// search looks through all history, for an abbreviated commit or one that the server will not give by hash.
func (d download) search(ctx context.Context, refs map[string]string) (string, error) {
	wanted, sampleID := d.commit, d.commit
	if wanted == "" {
		wanted = strings.ToLower(d.ref)
	}
	for _, id := range refs {
		sampleID = id
	}
	if len(refs) == 0 || !isAbbreviation(wanted) {
		return "", d.notFound(refs)
	}
	specs := []string{"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}
	if refs[d.ref] != "" {
		specs = append(specs, "+"+d.ref+":"+fetchedRef)
	}
	store, err := d.remote.fetch(ctx, specs, false, sampleID)
	if err != nil {
		return "", err
	}
	commit, err := d.install(ctx, store, wanted)
	if errors.Is(err, gitprog.ErrNoObject) {
		return "", d.notFound(refs)
	}
	return commit, err
}

func (t target) notFound(refs map[string]string) error {
	if t.commit != "" {
		return diag.Problem{
			Message: "it has no commit " + t.commit + "; its history may have been rewritten",
			Mend:    updateFix,
		}
	}
	if t.ref == "" {
		return diag.Problem{Message: "it is empty, or has no default branch", Mend: "push a commit to it, or set `ref`"}
	}
	if IsRange(t.ref) {
		return noneInRange(refs, t.ref)
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		names = append(names, strings.TrimPrefix(strings.TrimPrefix(name, branchPrefix), tagPrefix))
	}
	return diag.Problem{
		Message: fmt.Sprintf("it has no branch, tag or single commit called %q", t.ref),
		Mend:    text.Suggest(t.ref, names, "correct `ref`, or leave it out for the default branch"),
	}
}

// install extracts a commit into the scratch folder, and then renames it into the cache.
func (d download) install(ctx context.Context, repository objects, name string) (string, error) {
	defer repository.Close()
	store := recordingStore{repository, treeObjects{}}
	commit, tree, err := peel(store, name)
	if err != nil {
		return "", err
	}
	if d.commit != "" && !strings.HasPrefix(commit, d.commit) {
		return "", diag.Problem{
			Message: d.commit + " is a tag's hash, not a commit's",
			Mend:    "set `ref` to the tag's name, or to " + commit,
		}
	}
	if _, ok := cachedEntry(d.folder, commit); ok {
		return commit, nil
	}
	staged, entry := filepath.Join(d.scratch, "commit"), filepath.Join(d.folder, commit)
	warnings, err := extract(ctx, store, tree, filepath.Join(staged, treeName))
	if err != nil {
		return "", err
	}
	err = errors.Join(
		writeJSON(filepath.Join(staged, notesName), warnings),
		writeJSON(filepath.Join(staged, objectsName), store.recorded),
	)
	if err != nil {
		return "", err
	}
	// A damaged entry is moved away whole, so that no other run sees it half removed.
	if err := os.Rename(entry, filepath.Join(d.scratch, "damaged")); err != nil && !disk.IsAbsent(err) {
		return "", err
	}
	return commit, os.Rename(staged, entry)
}

func writeJSON[T any](location string, content T) error {
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return os.WriteFile(location, data, 0o644)
}
