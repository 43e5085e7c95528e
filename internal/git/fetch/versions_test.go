//go:build !windows

package fetch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// tagged returns a listing with a commit for each word, which names that commit's tags with "=" between them.
func tagged(words string) map[string]string {
	refs := map[string]string{branchPrefix + "v9.0.0": strings.Repeat("f", 40)}
	for i, word := range strings.Fields(words) {
		for name := range strings.SplitSeq(word, "=") {
			refs[tagPrefix+name] = fmt.Sprintf("%040x", i+1)
		}
	}
	return refs
}

func TestARefAllowsSomeVersionsAndRulesOutOthers(t *testing.T) {
	const usual = "v1.0.0 1.2.0 v1.9.0 v1.10.0=v1 v2.0.0 v3.0.0-rc.1 v3.0.0-rc.2 20240101 2024-01-02 nightly kit-v7.0.0"
	for _, c := range []struct{ tags, ref, newest, beyond string }{
		{usual, "^1", "v1.10.0", "v2.0.0"},
		{usual, "~1.2", "1.2.0", "v2.0.0"},
		{usual, "=1.0.0", "v1.0.0", "v2.0.0"},
		{usual, ">=v1.2, <1.10", "v1.9.0", "v2.0.0"},
		{usual, ">=1", "v2.0.0", ""},
		{usual, "^3.0.0-0", "v3.0.0-rc.2", ""},
		{usual, "v1.0.0", "v1.0.0", "v2.0.0"},
		{usual, "refs/tags/1.2.0", "1.2.0", "v2.0.0"},
		{usual, "v3.0.0-rc.1", "v3.0.0-rc.1", "v3.0.0-rc.2"},
		{usual, "v1", "v1.10.0", "v2.0.0"},
		{usual, "nightly", "nightly", ""},
		{usual, fmt.Sprintf("%040x", 1), "v1.0.0", "v2.0.0"},
		{usual + " kit-v7.1.0 web-v8.0.0", "kit-v7.0.0", "kit-v7.0.0", "kit-v7.1.0"},
		{"v1.4.0 v1.5.0=v1", "v1", "v1.5.0", ""},
		{"v1 v2 v10", "<3", "v2", "v10"},
		{"v1 v1.1.0-rc.1", "^1", "v1", ""},
		{"v1.0.0=v1.1.0", "=1.0.0", "v1.0.0", ""},
		{"2025.01.05 2025.11.02", "<2025.6", "2025.01.05", "2025.11.02"},
		{"v10.0.0", "v9.0.0", "", ""}, // a branch
	} {
		target, err := newTarget(Request{Source: "file:///pack", Ref: c.ref})
		s := target.standing(tagged(c.tags))
		if err != nil || s.Err != nil || s.Newest.Tag != c.newest || s.Beyond.Tag != c.beyond {
			t.Errorf("%s among %s: %+v, %v; want %q and %q", c.ref, c.tags, s, err, c.newest, c.beyond)
		}
	}
}

func TestARangeThatCannotBeMetNamesTheTags(t *testing.T) {
	for _, c := range [][3]string{
		{"v1.0.0 v1.1.0", "^2", "its versions are v1.1.0, v1.0.0"},
		{"v1.5.0=v1", "<1.1", "its versions are v1.5.0"},
		{"v2.0.0-rc.1", "^2", "takes pre-releases only if"},
		{"kit-v1.0.0 nightly", "^1", "kit-v1.0.0, nightly"},
		{"", "^1", "it has no tags"},
		{"v1.0.0", "^one", `"^one" is not a version range`},
		{"v1.0.0", ">", "is not a version range"},
	} {
		target, err := newTarget(Request{Source: "file:///pack", Ref: c[1]})
		if err == nil {
			err = target.standing(tagged(c[0])).Err
		}
		says(t, err, c[2])
		same(t, errors.Is(err, ErrRange), true)
	}
}

func TestARangeIsPinned(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o := newOrigin(t)
		first, second := o.commit(testenv.Tree{"n": "1"}), o.commit(testenv.Tree{"n": "2"})
		untagged := o.commit(testenv.Tree{"n": "3"})
		o.git("tag", "v1.0.0", first)
		o.git("tag", "-am", "annotated", "1.1.0", second)
		for _, url := range []string{o.url, "file://" + o.dir} {
			c, pinned := newCache(), Request{Source: url, Ref: "^1", Commit: first}
			result := fetched(t, c, pinned)
			same(t, fmt.Sprint(result.Commit, result.Warnings), first+"[]")
			before := o.requests.Load()
			same(t, fetched(t, c, pinned).Commit, first)
			same(t, o.requests.Load(), before)

			pinned.Update = true
			result = fetched(t, c, pinned)
			same(t, fmt.Sprint(result.Commit, result.Warnings), second+"[]")
			same(t, testenv.Read(t, result.Dir), testenv.Tree{"n": "2"})

			stray := fetched(t, c, Request{Source: url, Ref: "^1", Commit: untagged})
			says(t, fmt.Errorf("%v", stray.Warnings), `no tag in the range "^1" is at that commit`)
			same(t, errors.Is(fetch(c, Request{Source: url, Ref: "^2"}).Err, ErrRange), true)
		}
	})
}

func TestCompareListsEachSourceOnceAndDownloadsNothing(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, c := newOrigin(t), newCache()
		first, second := o.commit(testenv.Tree{"n": "1"}), o.commit(testenv.Tree{"n": "2"})
		o.git("tag", "-am", "annotated", "v1.0.0", first)
		o.git("tag", "v2.0.0", second)
		c.Compare(t.Context(), []Request{{Source: o.url}})
		once := o.requests.Load()
		got := c.Compare(t.Context(), []Request{
			{Source: o.url, Ref: "^1", Commit: first},
			{Source: o.url, Commit: first},
			{Source: o.url, Ref: first[:8], Commit: first},
			{Source: o.url, Ref: "main"},
			{Source: o.url, Ref: "v2.0.0", Commit: first},
			{Source: o.url, Ref: "mian", Commit: first},
			{Source: "file://" + o.dir + "-absent", Commit: first},
		})
		same(t, o.requests.Load(), 2*once)
		one, two := Revision{first, "v1.0.0"}, Revision{second, "v2.0.0"}
		same(t, got[:4], []Standing{
			{Pinned: one, Newest: one, Beyond: two}, {Pinned: one, Newest: two},
			{Pinned: one, Newest: one, Beyond: two}, {Newest: two},
		})
		says(t, fmt.Errorf("%v", got[4].Warnings), "tag v2.0.0 has moved to "+second[:12])
		says(t, got[5].Err, `did you mean "main"?`)
		says(t, got[6].Err, "that you may read that repository")
		same(t, got[6].Pinned.Commit, first)
		_, err := os.Stat(filepath.Join(c.folder(target{url: o.url}), second))
		same(t, os.IsNotExist(err), true)
	})
}
