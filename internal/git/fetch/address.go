package fetch

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// Address is what a user typed or pasted, as the fields of an overlay.
type Address struct {
	Source, Ref, Dir string
}

// pageMarkers are what stands between a repository and a ref in the address of a web page: on GitLab, Gitea and
// GitHub. A page that shows a file stands for the file's folder.
var pageMarkers = []struct {
	text   string
	isFile bool
	// isAmbiguous is set if the text could also be a folder in the repository's own path.
	isAmbiguous bool
}{
	{text: "/-/tree/"},
	{text: "/-/blob/", isFile: true},
	{text: "/src/branch/", isAmbiguous: true},
	{text: "/src/tag/", isAmbiguous: true},
	{text: "/src/commit/", isAmbiguous: true},
	{text: "/tree/", isAmbiguous: true},
	{text: "/blob/", isFile: true, isAmbiguous: true},
}

// Locate splits an address that is no local folder: a git URL, owner/repo[/dir] on GitHub, either with #ref, or the
// address of a web page that shows a folder or a file. It asks the remote only where the text alone is ambiguous.
func (c Cache) Locate(ctx context.Context, address string) (Address, error) {
	if rest, ok := cutGitHub(address); ok {
		return c.locateOnGitHub(ctx, address, rest)
	}
	if !IsGit(address) {
		return Address{}, notAnAddress(address)
	}
	page := withoutQuery(address)
	for _, marker := range pageMarkers {
		repository, rest, found := strings.Cut(page, marker.text)
		if found && IsGit(repository) && (!marker.isAmbiguous || c.refsOf(ctx, address) == nil) {
			return c.locateInPage(ctx, repository, rest, marker.isFile)
		}
	}
	if isFileURL(address) { // a folder's name may have a #
		return Address{Source: address}, nil
	}
	source, ref, _ := strings.Cut(address, "#")
	return Address{Source: source, Ref: ref}, nil
}

// cutGitHub returns what follows the host in an address on GitHub, or the whole of owner/repo.
func cutGitHub(address string) (rest string, ok bool) {
	for _, prefix := range []string{githubPrefix, "github.com/", "https://github.com/", "https://www.github.com/"} {
		if rest, ok := strings.CutPrefix(address, prefix); ok {
			return rest, true
		}
	}
	owner, _, hasSlash := strings.Cut(address, "/")
	return address, hasSlash && isWord(owner, "") && !strings.Contains(owner, ".")
}

func (c Cache) locateOnGitHub(ctx context.Context, address, rest string) (Address, error) {
	owner, inOwner, _ := strings.Cut(withoutQuery(rest), "/")
	name, below, _ := strings.Cut(inOwner, "/")
	found := Address{Source: githubPrefix + owner + "/" + strings.TrimSuffix(name, ".git")}
	if _, err := fetchURL(found.Source); err != nil {
		return Address{}, notAnAddress(address)
	}
	if view, inView, _ := strings.Cut(below, "/"); (view == "tree" || view == "blob") && inView != "" {
		return c.locateInPage(ctx, found.Source, inView, view == "blob")
	}
	for _, page := range []string{"releases/tag/", "commit/"} {
		if ref, ok := strings.CutPrefix(below, page); ok && strings.Contains(address, "github.com/") {
			return c.locateInPage(ctx, found.Source, ref, false)
		}
	}
	if _, anchor, _ := strings.Cut(rest, "#"); anchor != "readme" && !strings.Contains(rest, "?") {
		found.Ref = anchor
	}
	if found.Dir = strings.Trim(below, "/"); IsGit(address) && address == withoutQuery(address) && found.Dir == "" {
		found.Source = address // a repository's own address is declared as it was given
	}
	return found, nil
}

// locateInPage splits "ref/dir". A ref may have slashes, so the longest that the repository has is taken.
func (c Cache) locateInPage(ctx context.Context, source, escaped string, isFile bool) (Address, error) {
	rest, err := url.PathUnescape(strings.Trim(escaped, "/"))
	if err != nil || rest == "" {
		return Address{}, notAnAddress(source + "/…/" + escaped)
	}
	if isFile && strings.Contains(rest, "/") {
		rest = path.Dir(rest)
	}
	ref, _, mayHaveSlashes := strings.Cut(rest, "/")
	if mayHaveSlashes {
		for name := range c.refsOf(ctx, source) {
			short := strings.TrimPrefix(strings.TrimPrefix(name, tagPrefix), branchPrefix)
			if len(short) > len(ref) && strings.HasPrefix(rest+"/", short+"/") {
				ref = short
			}
		}
	}
	return Address{Source: source, Ref: ref, Dir: strings.TrimPrefix(rest[len(ref):], "/")}, nil
}

// refsOf returns nil for a source that cannot be listed. Fetching it then explains why.
func (c Cache) refsOf(ctx context.Context, source string) map[string]string {
	address, err := fetchURL(source)
	if err != nil || c.Offline || Redact(source) != source {
		return nil
	}
	scratch, err := os.MkdirTemp("", "dotpack-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(scratch)
	refs, err := newRemote(address, gitprog.Inherit(c.Env), scratch).list(ctx, branchesAndTags)
	if err != nil {
		return nil
	}
	return refs
}

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address
}

func isFileURL(source string) bool {
	scheme, _, ok := cutScheme(source)
	return ok && strings.EqualFold(scheme, "file")
}

func notAnAddress(address string) error {
	return diag.Problem{
		Message: fmt.Sprintf("there is no folder %q, and that is no address of a repository", Redact(address)),
		Mend:    "give a folder, owner/repo for GitHub, a git URL, or the address of a folder's web page",
	}
}

// MayFollow reports whether one source may send us to another, as a marketplace's entry or a submodule does.
// Only a source on this machine may name a repository on it, and none may name a folder or hold credentials.
func MayFollow(from, to string) bool {
	_, err := fetchURL(to)
	return err == nil && Redact(to) == to && (!isFileURL(to) || isFileURL(from) || !IsGit(from))
}
