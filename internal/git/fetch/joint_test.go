//go:build !windows

package fetch

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestRefsAreJoinedWhereOneVersionCanMeetThem(t *testing.T) {
	for refs, want := range map[string]string{
		"main;main": "main", "~1.2;^1;^1": "^1 & ~1.2", "^1 & ~1.2;^1": "^1 & ~1.2", "^1;v1.4.2": "v1.4.2", ";": "",
		"^1;v2.0.0": "none", "^1;main": "none", "^1;v1": "none", "^1;": "none", "v1.0.0;v1.0.1": "none",
		"^1;kit-v1.0.0": "none",
	} {
		got, ok := JoinRefs(strings.Split(refs, ";")...)
		if !ok {
			got = "none"
		}
		same(t, refs+" "+got, refs+" "+want)
	}
	for _, narrower := range []string{"^1 & ~1.2", "v1.2.0"} {
		same(t, []bool{Implies(narrower, "^1"), Implies("^1", narrower)}, []bool{true, false})
	}

	refs := map[string]string{}
	for _, tag := range []string{"v1.0.0", "v2.0.0", "v3.0.0"} {
		refs[tagPrefix+tag] = strings.Repeat("a", 40)
	}
	same(t, target{ref: "^3 || ^1 & <3"}.refToFetch(refs), tagPrefix+"v1.0.0")
}

func TestTheSpellingsOfOneRepositoryHaveOneIdentity(t *testing.T) {
	for source, isSame := range map[string]bool{
		"https://GitHub.com/acme/kit.git": true, "git@github.com:acme/kit.git": true, "ssh://git@github.com/acme/kit/": true,
		"github:acme/kit2": false, "https://example.test/acme/kit": false, "acme/kit": false,
	} {
		same(t, Identity(source) == Identity("github:acme/kit"), isSame)
	}
}

func TestAPinThatIsNotWhatItsRefNamesIsAFault(t *testing.T) {
	o, c := newOrigin(t), Cache{Dir: t.TempDir(), Env: testenv.Env(t.TempDir())}
	first, second := o.commit(testenv.Tree{"n": "1"}), o.commit(testenv.Tree{"n": "2"})
	untagged := o.commit(testenv.Tree{"n": "3"})
	o.git("tag", "v1.0.0", first)
	o.git("tag", "v2.0.0", second)
	for _, c.Offline = range []bool{false, true} { // with the source, then by its last list
		for _, ref := range []string{"v1.0.0", "^1", first} {
			for _, pin := range []string{second, untagged} {
				fault := fetched(t, c, Request{Source: o.url, Ref: ref, Commit: pin}).PinFault
				if fault == nil || fault.Named != first {
					t.Errorf("offline %t: a pin at %s for %s gives %v", c.Offline, pin, ref, fault)
				}
			}
			same(t, fetched(t, c, Request{Source: o.url, Ref: ref, Commit: first}).PinFault == nil, true)
		}
		same(t, fetched(t, c, Request{Source: o.url, Ref: "main", Commit: first}).PinFault == nil, true)
	}
	c.Offline = false
	o.git("tag", "v1.1.0", untagged) // after it was cached
	same(t, fetched(t, c, Request{Source: o.url, Ref: "^1", Commit: untagged}).PinFault == nil, true)
	same(t, fetched(t, c, Request{Source: o.url, Ref: "v1.0.0", Commit: second, Update: true}).PinFault == nil, true)
}
