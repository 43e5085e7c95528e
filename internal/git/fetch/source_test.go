package fetch

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func says(t testing.TB, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%v\nlacks %q", err, want)
	}
}

func TestForms(t *testing.T) {
	for _, test := range []struct {
		source         string
		git            bool
		redacted, name string // redacted is empty if it is the source
	}{
		{"github:owner/My_Pack.git", true, "", "my-pack"},
		{"https://user:secret@example.test:8443/a/b.git/", true, "https://example.test:8443/a/b.git/", "b"},
		{"https://secret@example.test/b?token=secret", true, "https://example.test/b", "b"},
		{"https://user:se/c@ret@example.test/b", true, "https://example.test/b", "b"},
		{"https://user:se@cr%t@example.test/b", true, "https://example.test/b", "b"},
		{"http://[::1]:80/@team/b", true, "", "b"},
		{"ssh://git:secret@example.test/b", true, "ssh://git@example.test/b", "b"},
		{"git@example.test:a/b.git", true, "", "b"},
		{"git:secret@example.test:b", true, "git@example.test:b", "b"},
		{"git://example.test/b", true, "", "b"},
		{"file:///srv/a@b/c/.git", true, "", "c"},
		{"ftp://user:secret@example.test/b", false, "ftp://example.test/b", "b"},
		{"ext::helper", false, "", "helper"},
		{"./packs/a:b", false, "", "b"},
		{`C:\packs\Web`, false, "", "web"},
		{"~/packs/web/", false, "", "web"},
		{".", false, "", "overlay"},
	} {
		if test.redacted == "" {
			test.redacted = test.source
		}
		same(t, fmt.Sprintln(IsGit(test.source), Redact(test.source), DefaultName(test.source)),
			fmt.Sprintln(test.git, test.redacted, test.name))
	}
}

func TestOnlyNamesReachGit(t *testing.T) {
	const good = "https://example.test/a"
	for _, request := range []Request{
		{Source: "ext::helper"}, {Source: "--option=a:b"}, {Source: "ssh://-option/a"},
		{Source: "ssh://-option@example.test/a"},
		{Source: "git@-option:a"}, {Source: "example.test:-option"}, {Source: "a b:c"}, {Source: good + "\nb"},
		{Source: "github:owner"}, {Source: "github:owner/a/b"}, {Source: "github:../a"},
		{Source: good, Ref: "--option"}, {Source: good, Ref: "a:b"}, {Source: good, Ref: "../a"}, {Source: good, Ref: "a*"},
		{Source: good, Commit: "../" + strings.Repeat("a", 37)},
		{Source: good, Commit: "--option"}, {Source: good, Commit: "abc123"},
	} {
		if _, err := newTarget(request); err == nil {
			t.Errorf("%+v was accepted", request)
		}
	}
	for source, want := range map[string]string{
		"github:owner/a.git": "https://github.com/owner/a.git", "git@example.test:a/b": "git@example.test:a/b",
		"git+ssh://git@example.test:22/a": "ssh://git@example.test:22/a", "HTTPS://example.test/a": good,
	} {
		got, err := newTarget(Request{Source: source, Ref: "release/1.0"})
		same(t, fmt.Sprintln(got.url, err), fmt.Sprintln(want, nil))
	}
}

func TestCacheDir(t *testing.T) {
	home, env := t.TempDir(), map[string]string{}
	getenv := func(name string) string { return env[name] }
	_, err := CacheDir(getenv)
	says(t, err, "set DOTPACK_CACHE_DIR")
	env["HOME"], env["USERPROFILE"] = home, home
	dir, _ := CacheDir(getenv)
	same(t, strings.HasPrefix(dir, home) && filepath.Base(dir) == "dotpack", true)
	env["DOTPACK_CACHE_DIR"] = "~/downloads"
	dir, _ = CacheDir(getenv)
	same(t, dir, filepath.Join(home, "downloads"))
}
