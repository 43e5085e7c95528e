package adapters

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/schema"
)

// renamed is the loss of a resource that a host knows by another name.
const renamed = "its name, which is taken or refused"

// flatNames gives each resource a name without folders that no other of its kind has. Commands also keep
// clear of skills, since they may become skills. Names that need no change are served first.
func flatNames(resources []*schema.Resource) map[schema.ID]string {
	type slot struct {
		kind schema.Kind
		name string
	}
	names, taken := make(map[schema.ID]string, len(resources)), make(map[slot]bool, len(resources))
	ordered := slices.Clone(resources)
	turn := func(r *schema.Resource) int {
		switch {
		case flatten(r) != r.Name:
			return 2
		case r.Kind == schema.KindCommand:
			return 1
		}
		return 0
	}
	for pass := range 3 {
		ordered = slices.DeleteFunc(ordered, func(r *schema.Resource) bool {
			if turn(r) != pass {
				return false
			}
			if _, named := names[r.ID()]; named { // two overlays have it, for different hosts
				return true
			}
			base, kind := flatten(r), r.Kind
			if kind == schema.KindCommand {
				kind = schema.KindSkill
			}
			if taken[slot{kind, base}] {
				base += "-" + string(r.Kind)
			}
			name := base
			for n := 2; taken[slot{kind, name}]; n++ {
				name = base + "-" + strconv.Itoa(n)
			}
			names[r.ID()], taken[slot{kind, name}] = name, true
			return true
		})
	}
	return names
}

func flatten(r *schema.Resource) string {
	// Most hosts skip what starts with a dot, and some take only slugs for agents.
	name := strings.TrimLeft(strings.ReplaceAll(r.Name, "/", "-"), ".")
	if r.Kind == schema.KindAgent {
		name = slug(name)
	}
	if name == "" {
		return string(r.Kind) + "-" + fingerprint(r.Name)
	}
	return name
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
		if limit--; r > 0xffff {
			limit--
		}
		if limit < 0 {
			return strings.TrimSpace(text[:at])
		}
	}
	return text
}
