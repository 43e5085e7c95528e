package fetch

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/diag"
)

// target is a request that passed every check: no part of it can be an option, a command or a path.
type target struct {
	url    string // may hold credentials
	ref    string // a name or a version range; empty for HEAD
	commit string // in full; empty until the remote is asked

	declared, pin string // the ref and the commit as requested; comparePin compares them
}

func newTarget(request Request) (target, error) {
	address, err := fetchURL(request.Source)
	if err != nil {
		return target{}, err
	}
	t := target{url: address, ref: request.Ref, declared: request.Ref, pin: strings.ToLower(request.Commit)}
	if !request.Update {
		t.commit = t.pin
	}
	if IsRange(t.ref) {
		if err := checkRange(t.ref); err != nil {
			return target{}, err
		}
	}
	switch {
	case t.ref != "" && !IsRange(t.ref) && !isRefName(t.ref):
		return target{}, diag.Problem{
			Message: fmt.Sprintf("%q is not a branch, tag or commit name", t.ref),
			Mend:    "correct `ref`",
		}
	case t.commit != "" && !isCommit(t.commit):
		return target{}, diag.Problem{
			Message: fmt.Sprintf("the pin %q is not a full commit hash", request.Commit),
			Mend:    updateFix,
		}
	case t.ref == "HEAD":
		t.ref, t.declared = "", ""
	case isCommit(strings.ToLower(t.ref)):
		t.ref, t.commit = "", cmp.Or(t.commit, strings.ToLower(t.ref))
	}
	if t.commit != "" && !strings.HasPrefix(t.ref, "refs/") {
		t.ref = "" // all branches and tags are searched for a pin
	}
	return t, nil
}

func fetchURL(source string) (string, error) {
	if repository, ok := strings.CutPrefix(source, githubPrefix); ok {
		owner, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(repository, "/"), ".git"), "/")
		if !isWord(owner, "") || !isWord(name, "") || strings.Trim(owner, ".") == "" || strings.Trim(name, ".") == "" {
			return "", diag.Problem{
				Message: "it is not of the form github:owner/repo",
				Mend:    "name just the owner and the repository; give a branch as `ref`, and a folder as `dir`",
			}
		}
		return "https://github.com/" + owner + "/" + name + ".git", nil
	}
	if !IsGit(source) || strings.ContainsFunc(source, unicode.IsControl) || !isAddress(source) {
		return "", diag.Problem{
			Message: "it is not a valid git URL",
			Mend: "write github:owner/repo, or an https, ssh or file URL, " +
				"with special characters in a password percent-encoded",
		}
	}
	if scheme, rest, ok := cutScheme(source); ok {
		// Git takes a scheme in any other form, such as HTTPS, for the name of a remote helper.
		return strings.TrimPrefix(strings.ToLower(scheme), "git+") + "://" + rest, nil
	}
	return source, nil
}

// isAddress refuses a user, host or path that ssh or a shell could take for more than a name.
func isAddress(source string) bool {
	scheme, rest, isURL := cutScheme(source)
	if !isURL {
		login, path, _ := strings.Cut(source, ":")
		host := login[strings.LastIndex(login, "@")+1:]
		return isWord(login, "@+") && isWord(host, "") && path != "" && path[0] != '-' && Redact(source) == source
	}
	if strings.EqualFold(scheme, "file") {
		return rest != "" && rest[0] != '-'
	}
	parsed, err := url.Parse(source)
	if err != nil || !isWord(parsed.Hostname(), ":") {
		return false
	}
	return strings.HasPrefix(parsed.Scheme, "http") || parsed.User == nil || isWord(parsed.User.Username(), "@+")
}

func isWord(word, extra string) bool {
	return word != "" && word[0] != '-' && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-"+extra, r)
	})
}

func isRefName(ref string) bool {
	if strings.ContainsAny(ref[:1], "-+") || strings.ContainsAny(ref, ` ~^:?*[\`) ||
		strings.ContainsFunc(ref, unicode.IsControl) || strings.Contains(ref, "..") || strings.Contains(ref, "@{") {
		return false
	}
	for part := range strings.SplitSeq(ref, "/") {
		if part == "" || part[0] == '.' {
			return false
		}
	}
	return true
}

func isCommit(id string) bool { return (len(id) == 40 || len(id) == 64) && isHex(id) }

// isAbbreviation reports whether git would take id for the start of a commit's.
func isAbbreviation(id string) bool { return len(id) >= 4 && isHex(id) }

func isHex(id string) bool { return strings.Trim(id, "0123456789abcdef") == "" }
