// Package fetch downloads git sources into a cache that all projects share. It owns the forms of a
// source and the cache's layout, and knows nothing of what an overlay holds.
package fetch

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/kind"
)

const githubPrefix = "github:"

// IsGit reports whether source is github:owner/repo or a git URL. Anything else is a local path.
func IsGit(source string) bool {
	if scheme, _, ok := cutScheme(source); ok {
		return slices.Contains([]string{"https", "http", "ssh", "git", "file", "git+ssh"}, strings.ToLower(scheme))
	}
	// The form host:path. One letter is a drive, and a second colon would name a remote helper.
	host, path, ok := strings.Cut(source, ":")
	return ok && len(host) > 1 && !strings.ContainsAny(host, `/\`) && !strings.ContainsAny(host[:1], ".~") &&
		!strings.HasPrefix(path, ":")
}

func cutScheme(source string) (scheme, rest string, ok bool) {
	scheme, rest, ok = strings.Cut(source, "://")
	return scheme, rest, ok && !strings.Contains(scheme, "/")
}

// Redact returns source without credentials. An ssh user stays, since it is part of the address.
func Redact(source string) string {
	redacted, _ := splitSecrets(source)
	return redacted
}

// splitSecrets works on the text, since a URL that does not parse must not leak either.
func splitSecrets(source string) (redacted string, secrets []string) {
	scheme, rest, isURL := cutScheme(source)
	if !isURL {
		return splitSCPSecret(source)
	}
	if strings.EqualFold(scheme, "file") && strings.HasPrefix(rest, "/") {
		return source, nil
	}
	authority, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndex(authority, "@")
	_, port, _ := strings.Cut(authority[at+1:], ":")
	if !strings.Contains(authority, "]") && strings.Trim(port, "0123456789") != "" {
		at = strings.LastIndex(rest, "@") // no port, but a password with a slash in it
	}
	user, password, _ := strings.Cut(rest[:max(at, 0)], ":")
	rest, query, _ := strings.Cut(rest[at+1:], "?")
	if user != "" && strings.Contains(strings.ToLower(scheme), "ssh") {
		return scheme + "://" + user + "@" + rest, []string{password, query}
	}
	return scheme + "://" + rest, []string{password, user, query}
}

func splitSCPSecret(source string) (redacted string, secrets []string) {
	head, _, _ := strings.Cut(source, "/")
	at := strings.LastIndex(head, "@")
	user, password, ok := strings.Cut(head[:max(at, 0)], ":")
	if !ok || !IsGit(source) || !strings.Contains(head[at:], ":") {
		return source, nil
	}
	return user + source[at:], []string{password}
}

// DefaultName returns an overlay name for a URL or path: its last part, in lower case.
func DefaultName(source string) string {
	parts := strings.FieldsFunc(Redact(source), func(r rune) bool { return strings.ContainsRune(`/\:`, r) })
	for _, part := range slices.Backward(parts) {
		if name := kind.PortableName(strings.TrimSuffix(strings.ToLower(part), ".git")); name != "" {
			return name
		}
	}
	return "overlay"
}

// CacheDir returns DOTPACK_CACHE_DIR, else dotpack's place in the user's cache folder.
func CacheDir(getenv func(string) string) (string, error) {
	if dir := getenv("DOTPACK_CACHE_DIR"); dir != "" {
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dir = filepath.Join(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), rest)
		}
		return filepath.Abs(dir)
	}
	candidates := []string{getenv("XDG_CACHE_HOME"), filepath.Join(getenv("HOME"), ".cache")}
	switch runtime.GOOS {
	case "windows":
		candidates = []string{getenv("LOCALAPPDATA"), filepath.Join(getenv("USERPROFILE"), "AppData", "Local")}
	case "darwin":
		candidates = []string{filepath.Join(getenv("HOME"), "Library", "Caches")}
	}
	if i := slices.IndexFunc(candidates, filepath.IsAbs); i >= 0 {
		return filepath.Join(candidates[i], "dotpack"), nil
	}
	return "", diag.Problem{Message: "there is no home folder to keep downloads in", Mend: "set DOTPACK_CACHE_DIR"}
}
