package fetch

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// ErrNotCached means that the cache is offline, and lacks the pin or was given none.
var ErrNotCached = errors.New("it is not in the cache, and this run is offline")

const updateFix = "run `dotpack update` to pin it afresh"

// cause is why a remote failed, as far as its output tells.
type cause int

const (
	unknownCause cause = iota
	denied
	unreachable
	absent
	noShallowFetch // as from a server of static files
	refusedFilter
)

// classify is the one place that branches on the text of an error: git exits with 128 for all of these.
func classify(err error) cause {
	output := address().ReplaceAllString(strings.ToLower(err.Error()), "") // a repository may be called "timeout"
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
	}
	switch {
	case says("authentication", "authorization", "could not read username", "could not read password",
		"permission denied", "host key verification", "error: 401", "error: 403",
		"ssh agent", "knownhosts", "known_hosts"):
		return denied
	case says("could not resolve", "no such host", "failed to connect", "couldn't connect", "connection refused",
		"connection reset", "broken pipe", "timed out", "timeout", "unreachable", "too slow", "certificate"):
		return unreachable
	case says("' not found", "repository not found", "does not appear to be a git repository",
		"repository does not exist"):
		return absent
	case says("shallow"):
		return noShallowFetch
	case says("filter '", "tree filter"):
		return refusedFilter
	}
	return unknownCause
}

func (c cause) fix() string {
	switch c {
	case denied:
		return "check `source`; for a private repository, install git and give it credentials, " +
			"so that `git ls-remote` reads it without asking"
	case unreachable:
		return "check `source`, the network and any proxy; a pin that is in the cache needs none of them"
	case absent:
		return "check `source`, and that you may read that repository"
	default:
		return "try `git ls-remote` on that source to see more"
	}
}

// failure is a problem that errors.Is also matches with the error that it explains.
type failure struct {
	diag.Problem
	wrapped error
}

func (f failure) Unwrap() error        { return f.Problem }
func (f failure) Is(target error) bool { return errors.Is(f.wrapped, target) }

// legacyEntryError is a failure to fetch a commit for which [legacyEntry] has files.
type legacyEntryError struct{ error }

func (e legacyEntryError) Unwrap() error { return e.error }

// explain names the overlay in a result's problems, and takes credentials out of them.
func (c Cache) explain(request Request, result Result) Result {
	subject := text.Printable("overlay " + request.Name + ": " + Redact(request.Source) + ": ")
	result.Warnings = slices.Clone(result.Warnings)
	for i := range result.Warnings {
		result.Warnings[i].Message = subject + result.Warnings[i].Message
	}
	if fault := result.PinFault; fault != nil {
		explained := *fault
		explained.Message, result.PinFault = subject+fault.Message, &explained
	}
	if result.Err == nil {
		return result
	}
	problem, explained := errors.AsType[diag.Problem](result.Err)
	pathErr, local := errors.AsType[*fs.PathError](result.Err)
	switch {
	case explained:
	case errors.Is(result.Err, ErrNotCached):
		problem = diag.Problem{
			Message: ErrNotCached.Error(),
			Mend:    "run `dotpack apply` once with the network and without --offline",
		}
	case errors.Is(result.Err, context.Canceled):
		problem = diag.Problem{Message: "the fetch was interrupted"}
	case local:
		problem = diag.Problem{
			Position: diag.Position{File: c.Dir},
			Message:  "it cannot be stored: " + pathErr.Err.Error(),
			Mend:     "make room and check permissions, or set DOTPACK_CACHE_DIR to another folder",
		}
	default:
		output := strings.ReplaceAll(scrub(result.Err.Error(), request.Source), c.Dir, "the cache")
		problem = diag.Problem{Message: "it cannot be fetched: " + output, Mend: classify(result.Err).fix()}
		if _, ok := errors.AsType[legacyEntryError](result.Err); ok {
			problem.Mend = "an earlier dotpack cached this commit, and it takes one more fetch to verify it; " +
				"until then, use --offline"
		}
	}
	problem.Message = subject + text.Printable(problem.Message)
	return Result{Err: failure{Problem: problem, wrapped: result.Err}}
}

var (
	address   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s']*/[^\s']*`) })
	userInURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s]*@`) })
)

// scrub removes credentials from output, also those that git's own configuration put into a URL.
func scrub(output, source string) string {
	output, _, _ = strings.Cut(output, "\n") // go-git appends the server's page
	output = userInURL().ReplaceAllString(output, "://")
	_, secrets := splitSecrets(source)
	for _, secret := range secrets {
		decoded, _ := url.PathUnescape(secret)
		for _, spelling := range []string{secret, decoded} {
			if len(spelling) > 3 { // a shorter one would match ordinary words
				output = strings.ReplaceAll(output, spelling, "***")
			}
		}
	}
	return output
}
