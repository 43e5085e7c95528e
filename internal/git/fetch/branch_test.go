//go:build !windows

package fetch

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAPinIsJudgedByItsBranchOnce(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		dir := testenv.Dir(t)
		testenv.Write(t, dir, testenv.Tree{"f": "x"})
		behind := testenv.Commit(t, dir)
		testenv.Git(t, dir, "checkout", "-q", "-b", "aside")
		testenv.Write(t, dir, testenv.Tree{"f": "aside"})
		aside := testenv.Commit(t, dir)
		testenv.Git(t, dir, "checkout", "-q", "-")
		tip := testenv.Commit(t, dir)

		for pin, isOnBranch := range map[string]bool{behind: true, tip: true, aside: false} {
			cache, request := newCache(), Request{Source: "file://" + dir, Commit: pin}
			fetched(t, cache, request)
			fault, err := cache.JudgeBranch(t.Context(), request)
			same(t, err == nil, true)
			same(t, fault == nil, isOnBranch)
			cache.Offline = true
			_, err = cache.JudgeBranch(t.Context(), request)
			same(t, err == nil, isOnBranch)
		}
	})
}
