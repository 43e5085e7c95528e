package readback

import (
	"path"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

// REMOVE: use scan.
//
// NameOf returns the name that a file in a kind's folder gives a resource, if the host loads it.
func NameOf(host *adapters.Host, kind schema.Kind, relative string) (string, bool) {
	format := host.Format(kind)
	suffixes := []string{format.Suffix}
	switch {
	case kind == schema.KindHook && host.Hooks.Plugin != "":
		return "", false
	case kind == schema.KindAgent:
		relative, suffixes = path.Base(relative), append(suffixes, path.Ext(format.Suffix))
	case format.BodyKey != "":
		suffixes = append(suffixes, ".toml")
	}
	for _, suffix := range suffixes {
		if name, ok := strings.CutSuffix(relative, suffix); ok && suffix != "" {
			return name, !IsReadme(relative)
		}
	}
	return "", false
}

// IsReadme reports whether a file only describes its folder.
func IsReadme(file string) bool { return strings.EqualFold(path.Base(file), "README.md") }
