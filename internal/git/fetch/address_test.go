//go:build !windows

package fetch

import (
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAddressesThatNeedNoRemote(t *testing.T) {
	t.Parallel()
	const kit = "github:acme/kit"
	for address, want := range map[string]Address{
		"acme/kit":                        {Source: kit},
		"acme/kit.git":                    {Source: kit},
		"acme/kit#v2":                     {Source: kit, Ref: "v2"},
		"acme/kit/skills/lint#^1.2":       {Source: kit, Ref: "^1.2", Dir: "skills/lint"},
		"github:acme/kit":                 {Source: kit},
		"github:acme/kit/web":             {Source: kit, Dir: "web"},
		"github.com/acme/kit":             {Source: kit},
		"https://github.com/acme/kit.git": {Source: "https://github.com/acme/kit.git"},

		"https://github.com/acme/kit/releases/tag/v1.0.0":      {Source: kit, Ref: "v1.0.0"},
		"https://github.com/acme/kit#readme":                   {Source: kit},
		"https://github.com/acme/kit?tab=readme-ov-file#usage": {Source: kit},
		"https://github.com/acme/kit/tree/main":                {Source: kit, Ref: "main"},
		"https://github.com/acme/kit/tree/main/my%20web/":      {Source: kit, Ref: "main", Dir: "my web"},
		"https://github.com/acme/kit/blob/v1/a/SKILL.md#L3":    {Source: kit, Ref: "v1", Dir: "a"},
		"https://github.com/acme/tree/tree/main/tree":          {Source: "github:acme/tree", Ref: "main", Dir: "tree"},

		"https://git.example.test/a/b/-/tree/v1/libs?ref_type=tags": {"https://git.example.test/a/b", "v1", "libs"},
		"https://git.example.test/a/b/src/branch/main/libs":         {"https://git.example.test/a/b", "main", "libs"},
		"git@git.example.test:a/b.git#v1":                           {"git@git.example.test:a/b.git", "v1", ""},
		"file:///srv/c#/kit":                                        {Source: "file:///srv/c#/kit"},
	} {
		if got, err := (Cache{Offline: true}).Locate(t.Context(), address); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", address, got, err, want)
		}
	}
	for _, address := range []string{"", "kit", "./a/b", "../a", "~/a", "/a/b", "a b/c", "acme/", "github:acme"} {
		if got, err := (Cache{Offline: true}).Locate(t.Context(), address); err == nil {
			t.Errorf("%q was taken for %+v", address, got)
		}
	}
}

func TestTheRemoteSplitsARefWithSlashes(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o := newOrigin(t)
		o.commit(testenv.Tree{"libs/a": ""})
		o.git("branch", "fix/one")
		o.git("branch", "fix/on")
		inTree := testenv.Dir(t) + "/tree/kit"
		o.git("clone", o.dir, inTree)
		for address, want := range map[string]Address{
			o.url + "/-/tree/fix/one/libs":   {o.url, "fix/one", "libs"},
			o.url + "/tree/fix/one":          {o.url, "fix/one", ""},
			o.url + "/-/blob/fix/one/libs/a": {o.url, "fix/one", "libs"},
			o.url + "/tree/abc1234/libs":     {o.url, "abc1234", "libs"},
			"file://" + inTree:               {Source: "file://" + inTree},
		} {
			if got, err := newCache().Locate(t.Context(), address); err != nil || got != want {
				t.Errorf("%s: got %+v, %v; want %+v", address, got, err, want)
			}
		}
	})
}

func TestOnlyALocalSourceMayLeadToALocalRepository(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		from, to string
		want     bool
	}{
		{"github:a/b", "https://git.example.test/c", true},
		{"github:a/b", "github:c/d", true},
		{"file:///srv/a", "file:///srv/b", true},
		{"./market", "file:///srv/b", true},
		{"github:a/b", "file:///srv/b", false},
		{"github:a/b", "FILE:///srv/b", false},
		{"file:///srv/a", "/srv/b", false},
		{"github:a/b", "ext::sh -c true", false},
		{"github:a/b", "https://me:secret@git.example.test/c", false},
		{"github:a/b", "", false},
	} {
		if got := MayFollow(c.from, c.to); got != c.want {
			t.Errorf("from %q to %q: got %t", c.from, c.to, got)
		}
	}
}

func TestSubmodulesComeWithTheirSourceAndCommit(t *testing.T) {
	t.Parallel()
	o := newOrigin(t)
	first := o.commit(testenv.Tree{".gitmodules": "[submodule \"a\"]\r\n\tpath = skills/a\r\n\turl = ../a.git\r\n" +
		"[submodule \"b\"]\n\tpath = b\n\turl = git@git.example.test:team/b\n" +
		"[submodule \"gone\"]\n\tpath = gone\n\turl = ../gone\n"})
	inner := strings.Repeat("1", len(first))
	for _, name := range []string{"skills/a", "b", "unnamed"} {
		o.git("update-index", "--add", "--cacheinfo", "160000,"+inner+","+name)
	}
	o.git("commit", "-m", "submodules")
	cache := Cache{Dir: testenv.Dir(t), Env: testenv.Env(t.TempDir())}
	got, err := fetched(t, cache, Request{Source: o.url}).Submodules(o.url)
	want := []Submodule{
		{"b", "git@git.example.test:team/b", inner}, {"skills/a", o.server.URL + "/a.git", inner}, {"unnamed", "", inner},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for source, want := range map[string]string{
		"github:acme/kit": "github:acme/b", "git@host:team/a.git": "git@host:team/b", "file:///srv/a/": "file:///srv/b",
	} {
		if got := resolveRelative(source, "../b"); got != want {
			t.Errorf("../b from %s: got %s, want %s", source, got, want)
		}
	}
}
