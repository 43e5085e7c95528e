package importer

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
)

// describe returns what the user is told of a version that gains a host.
func (d *draft) describe(v *version) Resource {
	described := Resource{
		ID: v.ID(), Overlay: v.overlay, Source: d.w.Display(v.Source.File), New: v.first != nil, Hosts: v.hosts(), Paths: []string{},
		Except: slices.DeleteFunc(append([]string{}, d.hosts...), func(host string) bool { return d.serves(v.ID(), host) }),
	}
	for _, f := range v.copies {
		if f != nil {
			described.Paths = union(described.Paths, []string{f.Path})
		}
	}
	if described.New {
		described.Source = d.w.Display(d.w.Root.Abs(d.sourceOf(v.overlay, v.ID())))
	}
	if first := d.byID[v.ID()][0]; first != v && described.New {
		how := difference(first.Resource, v.Resource)
		if !d.isOwnOverlay(first.overlay) && first.first == nil {
			how = cmp.Or(how, "where it is declared")
		}
		described.Differs = "from that of " + strings.Join(first.hosts(), ", ") + " in " + cmp.Or(how, "its other fields")
	}
	return described
}

// difference names the first part in which two resources with one id differ, if it is a main one. It quotes no value.
func difference(a, b *schema.Resource) string {
	switch x, y := a.Server, b.Server; {
	case !sameFiles(a.Files, b.Files):
		return differingFile(a.Files, b.Files)
	case strings.TrimSpace(a.Body) != strings.TrimSpace(b.Body):
		return "its text"
	case a.Description != b.Description:
		return "its description"
	case !slices.Equal(a.Globs, b.Globs):
		return "its paths"
	case !slices.Equal(union(a.Tools, nil), union(b.Tools, nil)) || !slices.Equal(union(a.DisallowedTools, nil), union(b.DisallowedTools, nil)):
		return "its tools"
	case x == nil:
	case x.Command != y.Command || !slices.Equal(x.Args, y.Args):
		return "its command"
	case x.URL != y.URL || x.Transport != y.Transport:
		return "its address"
	case !reflect.DeepEqual(x.Env, y.Env) || !reflect.DeepEqual(x.Headers, y.Headers):
		return "its variables or headers"
	}
	return ""
}
