package fetch

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dotpack/dotpack/diag"
)

// Revision is a commit, with its tag if it has one.
type Revision struct {
	Commit string `json:"commit"`
	Tag    string `json:"tag,omitempty"`
}

// Standing is how a pin compares with its source.
type Standing struct {
	Pinned   Revision // zero if there is no pin
	Newest   Revision // what an update would pin
	Beyond   Revision // the newest version that the ref rules out; zero if there is none
	Warnings []diag.Problem
	Err      error
}

// Compare answers each request, in order, from one listing of each source's refs. It downloads no commit.
func (c Cache) Compare(ctx context.Context, requests []Request) []Standing {
	standings, targets := make([]Standing, len(requests)), make([]target, len(requests))
	byURL := map[string][]int{}
	for i, request := range requests {
		request.Update = true
		if targets[i], standings[i].Err = newTarget(request); standings[i].Err == nil {
			byURL[targets[i].url] = append(byURL[targets[i].url], i)
		}
	}
	var workers errgroup.Group
	workers.SetLimit(sourcesAtOnce)
	for _, indexes := range byURL {
		workers.Go(func() error {
			wanted := branchesAndTags
			for _, i := range indexes {
				if ref := targets[i].ref; targets[i].commit == "" && (ref == "" || strings.HasPrefix(ref, "refs/")) {
					wanted = ""
				}
			}
			first := indexes[0]
			refs, err := c.listRefs(ctx, targets[first], wanted, c.progressOf(requests[first]))
			for _, i := range indexes {
				standings[i].Err = err
				if err == nil {
					standings[i] = targets[i].standing(refs)
				}
			}
			return nil
		})
	}
	_ = workers.Wait() // each standing has its own error
	for i, request := range requests {
		explained := c.explain(request, Result{Warnings: standings[i].Warnings, Err: standings[i].Err})
		standings[i].Warnings, standings[i].Err = explained.Warnings, explained.Err
		standings[i].Pinned.Commit = strings.ToLower(request.Commit)
	}
	return standings
}

func (c Cache) listRefs(ctx context.Context, t target, ref string, progress func(string)) (map[string]string, error) {
	origin := &cachingRemote{folder: c.folder(t)}
	var refs map[string]string
	err := c.consult(ctx, t, origin, progress, func() (err error) {
		progress("asking " + Redact(t.url))
		refs, err = origin.list(ctx, ref)
		return err
	})
	return refs, err
}

// standing finds what the ref names as a download would.
func (t target) standing(refs map[string]string) Standing {
	s := Standing{Newest: Revision{Commit: t.commit}, Pinned: Revision{Tag: tagAt(refs, t.declared, t.pin)}}
	name := ""
	if t.commit == "" {
		name = t.refToFetch(refs)
		s.Newest.Commit = refs[name]
	}
	switch short := strings.ToLower(t.ref); {
	case s.Newest.Commit != "":
	case !isAbbreviation(short):
		return Standing{Pinned: s.Pinned, Err: t.notFound(refs)}
	case strings.HasPrefix(t.pin, short):
		s.Newest.Commit = t.pin
	default:
		s.Newest.Commit = short // only the history could complete it
	}
	s.Newest.Tag, s.Warnings = tagAt(refs, t.declared, s.Newest.Commit), t.comparePin(refs, true)
	tagged, isTag := strings.CutPrefix(name, tagPrefix)
	if name == "" { // the ref is a commit
		tagged, isTag = s.Newest.Tag, true
	}
	if current, isVersion := parseVersionTag(tagged); isTag && isVersion {
		if later, ok := versionsOf(refs, current.series).after(current); ok && later.commit != s.Newest.Commit {
			s.Beyond = Revision{Commit: later.commit, Tag: later.name}
		}
	}
	return s
}
