package adapters

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/schema"
)

// flatNames gives each resource a name without folders that no other in its namespace has. The first to choose are
// those whose name needs no change, and among them those that are not in another kind's namespace.
func (r *renderer) flatNames() map[schema.ID]string {
	type slot struct {
		kind schema.Kind
		name string
	}
	var turns [3][]*schema.Resource
	for _, resource := range r.Resources {
		turn := 0
		if c := r.codecs[resource.Kind]; c.flatten(resource) != resource.Name {
			turn = 2
		} else if c.namespace != "" {
			turn = 1
		}
		turns[turn] = append(turns[turn], resource)
	}
	names, taken := make(map[schema.ID]string, len(r.Resources)), make(map[slot]bool, len(r.Resources))
	for _, resource := range slices.Concat(turns[:]...) {
		id, c := resource.ID(), r.codecs[resource.Kind]
		if _, named := names[id]; named { // two overlays have it, for different hosts
			continue
		}
		base, kind := c.flatten(resource), cmp.Or(c.namespace, resource.Kind)
		if taken[slot{kind, base}] {
			base += "-" + string(resource.Kind)
		}
		name := base
		for n := 2; taken[slot{kind, name}]; n++ {
			name = base + "-" + strconv.Itoa(n)
		}
		names[id], taken[slot{kind, name}] = name, true
	}
	return names
}

// flatten returns a resource's name without folders, such as git-commit for git/commit.
func (c *codec) flatten(r *schema.Resource) string {
	// Most hosts skip what starts with a dot.
	name := strings.TrimLeft(strings.ReplaceAll(r.Name, "/", "-"), ".")
	if c.simplify != nil {
		name = c.simplify(name)
	}
	if name == "" {
		return string(r.Kind) + "-" + fingerprint(r.Name)
	}
	return name
}

// slug keeps lower-case ASCII letters, digits and underscores, with one hyphen for each run of anything else.
func slug(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_'
	}), "-")
}

// fingerprint tells apart names that a host's rules would make alike.
func fingerprint(name string) string { return digest.Exact([]byte(name))[:6] }

// describe returns a resource's description, or for hosts that demand one, the start of its text.
func describe(r *schema.Resource) string {
	if r.Description != "" {
		return r.Description
	}
	const longest = 200
	for line := range strings.Lines(r.Body) {
		if line = strings.Trim(line, "#-*>`= \t\n"); line != "" && !strings.HasPrefix(line, "<!--") {
			return cut(line, longest)
		}
	}
	return cmp.Or(r.Name, string(r.Kind))
}

// cut shortens text to at most limit UTF-16 units, which is how JavaScript counts.
func cut(text string, limit int) string {
	for at, r := range text {
		limit -= utf16.RuneLen(r)
		if limit < 0 {
			return strings.TrimSpace(text[:at])
		}
	}
	return text
}
