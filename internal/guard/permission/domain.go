package permission

import (
	"net/url"
	"slices"
	"strings"
)

func hostOf(address string) string {
	// Browsers and fetch take a backslash for a slash, and need no slashes after the scheme.
	address = strings.ReplaceAll(strings.TrimSpace(address), `\`, "/")
	if scheme, rest, ok := strings.Cut(address, ":"); ok && (strings.HasPrefix(rest, "/") || isWebScheme(scheme)) {
		address = rest
	}
	address = strings.TrimLeft(address, "/")
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: address}).Hostname()), ".")
}

func isWebScheme(s string) bool { return strings.EqualFold(s, "http") || strings.EqualFold(s, "https") }

// matchDomain lets a wildcard cross dots only if it is the whole pattern or its first label.
func matchDomain(pattern, host string) bool {
	if pattern == "*" {
		return true
	}
	patterns, labels := strings.Split(pattern, "."), strings.Split(host, ".")
	if patterns[0] == "*" && len(labels) > len(patterns) {
		labels = labels[len(labels)-len(patterns):]
	}
	return slices.EqualFunc(patterns, labels, matchText)
}
