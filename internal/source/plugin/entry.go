package plugin

import (
	"cmp"
	"fmt"
	"path"

	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/schema"
)

// Entry is one plugin of a marketplace, as the fields of an overlay that installs just it.
type Entry struct {
	Name, Description string
	// Source and Ref are empty if it lives in this source. Source is as the marketplace gives it, so it may be a
	// local path. Ref is the entry's sha if it has one, else its ref.
	Source, Ref string
	Dir         string // from the overlay's root, or from the root of Source; empty for that root
	// Paths is what only the marketplace's entry says about where its resources lie.
	Paths map[schema.Kind][]string
	// Include is set where Dir and Paths do not single it out, as when entries share one folder.
	Include        []string
	Unsupported    string // why it cannot be chosen
	IsOffByDefault bool
}

// remoteEntry reads an entry whose source is a map.
func remoteEntry(entry decode.Node) Entry {
	source := entry.Get("source")
	e := Entry{
		Name: entry.Get("name").Text(), Description: entry.Get("description").Text(),
		Ref: cmp.Or(source.Get("sha").Text(), source.Get("ref").Text()),
	}
	if dir := path.Clean(source.Get("path").Text()); dir != "." {
		e.Dir = dir
	}
	switch form := source.Get("source").Text(); form {
	case "github":
		e.Source = "github:" + source.Get("repo").Text()
	case "url", "git-subdir":
		e.Source = source.Get("url").Text()
	default:
		e.Unsupported = fmt.Sprintf("its source is of the type %q, and dotpack fetches only from git", form)
	}
	return e
}
