package fetch

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// goGitRemote reaches a remote through go-git, where git is not installed.
// It reads a file URL in place, since go-git's transport for those runs git.
type goGitRemote struct {
	url, scratch string
}

func (g goGitRemote) list(ctx context.Context, _ string) (map[string]string, error) {
	listed, err := g.references(ctx)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		return nil, nil
	}
	refs := map[string]string{}
	for _, ref := range listed {
		name, peeled := strings.CutSuffix(ref.Name().String(), "^{}")
		if ref.Type() == plumbing.HashReference && (peeled || refs[name] == "") {
			refs[name] = ref.Hash().String()
		}
	}
	for _, ref := range listed {
		if id := refs[ref.Target().String()]; id != "" {
			refs[ref.Name().String()] = id
		}
	}
	return refs, err
}

func (g goGitRemote) references(ctx context.Context) ([]*plumbing.Reference, error) {
	if !g.isLocal() {
		return git.NewRemote(nil, g.config()).ListContext(ctx, &git.ListOptions{PeelingOption: git.AppendPeeled})
	}
	repo, err := g.openLocal()
	if err != nil {
		return nil, err
	}
	all, err := repo.References()
	if err != nil {
		return nil, err
	}
	var listed []*plumbing.Reference
	err = all.ForEach(func(ref *plumbing.Reference) error {
		listed = append(listed, ref)
		if ref.Name().IsTag() { // a server lists an annotated tag's commit too
			if commit, _, err := peel(goGitObjects{repo: repo}, ref.Hash().String()); err == nil {
				listed = append(listed, plumbing.NewReferenceFromStrings(ref.Name().String()+"^{}", commit))
			}
		}
		return nil
	})
	return listed, err
}

func (g goGitRemote) fetch(ctx context.Context, specs []string, shallow bool, _ string) (objects, error) {
	if g.isLocal() {
		repo, err := g.openLocal()
		if err != nil {
			return nil, err
		}
		from, _, _ := strings.Cut(strings.TrimPrefix(specs[0], "+"), ":")
		store := goGitObjects{repo: repo, fetched: from}
		if shallow {
			_, err = store.find(from)
		}
		return store, err
	}
	if shallow {
		return g.download(ctx, specs, 1)
	}
	return g.download(ctx, specs, 0)
}

func (g goGitRemote) fetchHistory(ctx context.Context, specs []string, _ bool, sampleID string) (objects, error) {
	if g.isLocal() {
		return g.fetch(ctx, specs, false, sampleID)
	}
	return g.download(ctx, specs, historyDepth)
}

// download takes all history if depth is 0.
func (g goGitRemote) download(ctx context.Context, specs []string, depth int) (objects, error) {
	dir, err := os.MkdirTemp(g.scratch, "git")
	if err != nil {
		return nil, err
	}
	repo, err := git.PlainInit(dir, true)
	if err != nil {
		return nil, err
	}
	options := &git.FetchOptions{Tags: git.NoTags, Depth: depth}
	for _, spec := range specs {
		options.RefSpecs = append(options.RefSpecs, config.RefSpec(spec))
	}
	err = git.NewRemote(repo.Storer, g.config()).FetchContext(ctx, options)
	return goGitObjects{repo: repo, fetched: fetchedRef}, err
}

// config is never saved, since the URL may hold credentials.
func (g goGitRemote) config() *config.RemoteConfig {
	return &config.RemoteConfig{Name: git.DefaultRemoteName, URLs: []string{g.url}}
}

func (g goGitRemote) isLocal() bool { return strings.HasPrefix(g.url, "file://") }

func (g goGitRemote) openLocal() (*git.Repository, error) {
	path := strings.TrimPrefix(strings.TrimPrefix(g.url, "file://"), "localhost")
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		path = drive
	}
	return git.PlainOpenWithOptions(filepath.FromSlash(path), &git.PlainOpenOptions{EnableDotGitCommonDir: true})
}

type goGitObjects struct {
	repo    *git.Repository
	fetched string // the name to read for fetchedRef, which a repository that is read in place lacks
}

func (o goGitObjects) Read(name string, use func(gitprog.Object) error) error {
	if name == fetchedRef {
		name = o.fetched
	}
	object, err := o.find(name)
	if err != nil {
		return err
	}
	body, err := object.Reader()
	if err != nil {
		return err
	}
	defer body.Close()
	return use(gitprog.Object{ID: object.Hash().String(), Kind: object.Type().String(), Size: object.Size(), Body: body})
}

func (o goGitObjects) find(name string) (plumbing.EncodedObject, error) {
	id, err := o.resolve(name)
	if err != nil {
		return nil, err
	}
	object, err := o.repo.Storer.EncodedObject(plumbing.AnyObject, id)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return nil, gitprog.ErrNoObject
	}
	return object, err
}

func (o goGitObjects) resolve(name string) (plumbing.Hash, error) {
	if isCommit(name) {
		return plumbing.NewHash(name), nil
	}
	if !isHex(name) {
		ref, err := o.repo.Reference(plumbing.ReferenceName(name), true)
		if err != nil {
			return plumbing.ZeroHash, err
		}
		return ref.Hash(), nil
	}
	// go-git's own lookup takes the first of several matches.
	commits, err := o.repo.Storer.IterEncodedObjects(plumbing.CommitObject)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	var match plumbing.Hash
	err = commits.ForEach(func(commit plumbing.EncodedObject) error {
		if id := commit.Hash(); id != match && strings.HasPrefix(id.String(), name) {
			if !match.IsZero() {
				return gitprog.ErrNoObject
			}
			match = id
		}
		return nil
	})
	return match, err
}

// Close has nothing to do: go-git keeps no file open between reads.
func (goGitObjects) Close() {}
