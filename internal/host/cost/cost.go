// Package cost estimates how much of a model's context a host fills before the user has typed anything.
// It goes by the host's table, names no host and does no I/O.
package cost

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Of returns the standing tokens of one resource on one host. It is zero for what loads only on use.
func Of(host *adapters.Host, scope schema.Scope, r *schema.Resource) int {
	row := kinds[r.Kind]
	hasPlace := func(k schema.Kind) bool { return len(host.Reads(host.StoredAs(k), scope, state.Root{})) > 0 }
	if !slices.ContainsFunc(row.places, hasPlace) {
		return 0
	}
	return row.standing(host, newEntry(r))
}

// IsKnown reports whether a kind has a standing cost that can be told from its files.
func IsKnown(k schema.Kind) bool { return kinds[k].standing != nil }

// entry is a resource as a host lists it. It is measured once for all hosts.
type entry struct {
	*schema.Resource
	summary                   string
	nameTokens, summaryTokens int
}

func newEntry(r *schema.Resource) entry {
	e := entry{Resource: r, summary: r.Description}
	if e.summary == "" {
		e.summary = firstLine(r.Body)
	}
	e.nameTokens, e.summaryTokens = Tokens(r.Name), Tokens(e.summary)
	return e
}

// firstLine stands in for a missing description, as it does on the hosts.
func firstLine(body string) string {
	const longest = 200
	for line := range strings.Lines(body) {
		if line = strings.Trim(line, "#-*>`= \t\r\n"); line != "" {
			return firstRunes(line, longest)
		}
	}
	return ""
}

func firstRunes(text string, count int) string {
	for at := range text {
		if count--; count < 0 {
			return text[:at]
		}
	}
	return text
}

// line returns the tokens of the entry in a host's list, with at most longest characters of its summary.
// Zero is no limit.
func (e entry) line(longest int) int {
	const bullet = 3 // the least that any host puts around an entry
	if longest > 0 && len(e.summary) > longest {
		return bullet + e.nameTokens + Tokens(firstRunes(e.summary, longest))
	}
	return bullet + e.nameTokens + e.summaryTokens
}
