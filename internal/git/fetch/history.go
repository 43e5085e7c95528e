package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dotpack/dotpack/internal/git/gitprog"
)

const (
	historyDepth   = 100      // the generations that are read behind each of the two commits
	historyCommits = 5000     // bounds those, which merges multiply
	commitBytes    = 64 << 10 // of each commit, which is enough for its headers and its subject
	subjectRunes   = 200
)

// Commit is one step of a history.
type Commit struct {
	ID      string    `json:"commit"`
	Time    time.Time `json:"time"`
	Author  string    `json:"author"`
	Subject string    `json:"subject"`

	parents    []string
	generation int // how far it lies behind the nearer of the two commits
}

// History is what lies between a pin and the commit that it moves to. Its lists have the newest first.
type History struct {
	From    Revision `json:"from"`
	To      Revision `json:"to"`
	Added   []Commit `json:"added"`
	Dropped []Commit `json:"dropped"` // those that only the old pin has, as in a move to an earlier tag
	// IsPartial says that the two lie too far apart for the lists to be whole.
	IsPartial bool `json:"partial"`
	// IsUnrelated says that the source no longer has the old pin, so that the lists are empty.
	IsUnrelated bool `json:"unrelated"`
}

// History returns what lies between a request's pin and another commit. With no pin, or beside an error,
// it has only From and To.
func (c Cache) History(ctx context.Context, request Request, to string) (History, error) {
	h := History{From: Revision{Commit: request.Commit}, To: Revision{Commit: to}, Added: []Commit{}, Dropped: []Commit{}}
	t, err := newTarget(Request{Source: request.Source, Ref: request.Ref, Commit: to})
	if err != nil {
		return h, c.explain(request, Result{Err: err}).Err
	}
	origin := &cachingRemote{folder: c.folder(t)}
	progress := c.progressOf(request)
	if request.Commit != "" {
		err = c.consult(ctx, t, origin, progress, func() error {
			progress("listing the commits of " + Redact(t.url))
			store, err := fetchBoth(ctx, t, origin, request.Commit)
			if err != nil {
				return err
			}
			defer store.Close()
			return h.read(store)
		})
	}
	refs := knownRefs(c.files(), origin.folder)
	h.From.Tag, h.To.Tag = tagAt(refs, request.Ref, request.Commit), tagAt(refs, request.Ref, to)
	return h, c.explain(request, Result{Err: err}).Err
}

// fetchBoth asks for the two commits by hash. A server may refuse that, or have lost the old one.
func fetchBoth(ctx context.Context, t target, origin remote, from string) (objects, error) {
	const oldRef = "refs/dotpack/pinned"
	if isCommit(from) {
		store, err := origin.fetchHistory(ctx, []string{t.commit + ":" + fetchedRef, from + ":" + oldRef}, false, t.commit)
		if err == nil || classify(err) != unknownCause {
			return store, err
		}
	}
	refs, err := origin.list(ctx, t.ref)
	if err != nil {
		return nil, err
	}
	specs := []string{"+" + cmp.Or(t.refToFetch(refs), t.commit) + ":" + fetchedRef}
	if name := (target{commit: from}).refToFetch(refs); name != "" {
		specs = append(specs, "+"+name+":"+oldRef)
	}
	return origin.fetchHistory(ctx, specs, false, t.commit)
}

func (h *History) read(store objects) error {
	graph, err := readGraph(store, historyDepth, h.To.Commit, h.From.Commit)
	if err != nil {
		return err
	}
	old, now := graph.behind(h.From.Commit), graph.behind(h.To.Commit)
	if h.IsUnrelated = len(old) == 0 && !graph.isCut(now); h.IsUnrelated {
		return nil
	}
	added, isAddedWhole := graph.onlyIn(now, old)
	dropped, isDroppedWhole := graph.onlyIn(old, now)
	h.Added, h.Dropped, h.IsPartial = added, dropped, !isAddedWhole || !isDroppedWhole
	return nil
}

// commitGraph is some commits by id. A parent may be missing from it.
type commitGraph map[string]Commit

func readGraph(store objects, depth int, tips ...string) (commitGraph, error) {
	graph, seen := commitGraph{}, map[string]bool{}
	for generation := 0; generation < depth && len(tips) > 0; generation++ {
		var parents []string
		for _, id := range tips {
			if seen[id] || !isCommit(id) || len(seen) == historyCommits {
				continue
			}
			seen[id] = true
			err := store.Read(id, func(object gitprog.Object) error {
				data, err := io.ReadAll(io.LimitReader(object.Body, commitBytes))
				if object.Kind == "commit" {
					commit := parseCommit(string(data))
					commit.ID, commit.generation = id, generation
					graph[id], parents = commit, append(parents, commit.parents...)
				}
				return err
			})
			if err != nil && !errors.Is(err, gitprog.ErrNoObject) {
				return nil, err
			}
		}
		tips = parents
	}
	return graph, nil
}

// parseCommit is our own, since go-git's decoder reads only SHA-1 ids.
func parseCommit(data string) Commit {
	headers, message, _ := strings.Cut(data, "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	commit := Commit{Subject: shortened(strings.TrimSpace(subject))}
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, rest, _ := strings.Cut(line, " "); key {
		case "parent":
			commit.parents = append(commit.parents, strings.Clone(rest))
		case "author":
			name, _, _ := strings.Cut(rest, " <")
			commit.Author = shortened(name)
		case "committer":
			stamp, _, _ := strings.Cut(strings.TrimSpace(rest[strings.LastIndex(rest, ">")+1:]), " ")
			// JSON has no form for a year past 9999, and 36 bits end before that. A bad date becomes the epoch.
			seconds, err := strconv.ParseUint(stamp, 10, 36)
			if err != nil {
				seconds = 0
			}
			commit.Time = time.Unix(int64(seconds), 0).UTC()
		}
	}
	return commit
}

func shortened(s string) string {
	if runes := []rune(s); len(runes) > subjectRunes {
		return string(runes[:subjectRunes]) + "..."
	}
	return strings.Clone(s)
}

// behind returns a commit and its ancestors, as far as the graph has them.
func (g commitGraph) behind(tip string) commitGraph {
	found := commitGraph{}
	for queue := []string{tip}; len(queue) > 0; queue = queue[1:] {
		if commit, ok := g[queue[0]]; ok && found[commit.ID].ID == "" {
			found[commit.ID], queue = commit, append(queue, commit.parents...)
		}
	}
	return found
}

func (g commitGraph) lacksParent(commit Commit) bool {
	return slices.ContainsFunc(commit.parents, func(id string) bool { return g[id].ID == "" })
}

func (g commitGraph) isCut(part commitGraph) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(part)), g.lacksParent)
}

// onlyIn returns the commits of one side that the other lacks, and whether that is surely all of them.
// One that is older than where the other side is cut off may lie behind that cut, so it is left out.
func (g commitGraph) onlyIn(side, other commitGraph) (commits []Commit, isWhole bool) {
	var cutAt time.Time
	for _, commit := range other {
		if g.lacksParent(commit) && commit.Time.After(cutAt) {
			cutAt = commit.Time
		}
	}
	commits, isWhole = []Commit{}, true
	for id, commit := range side {
		if _, isShared := other[id]; isShared {
			continue
		}
		isSure := !commit.Time.Before(cutAt)
		isWhole = isWhole && isSure && !g.lacksParent(commit)
		if isSure {
			commits = append(commits, commit)
		}
	}
	slices.SortFunc(commits, func(a, b Commit) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.generation, b.generation), strings.Compare(a.ID, b.ID))
	})
	return commits, isWhole
}
