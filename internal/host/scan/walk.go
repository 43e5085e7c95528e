package scan

import (
	"io/fs"
	"path"
	"path/filepath"

	"github.com/dotpack/dotpack/internal/disk"
)

// node is a file or folder below a place.
type node struct {
	name     string // from the place, with slashes
	location string // the real file, unless it is a link that is not followed
	isDir    bool
	isLink   bool
}

func (n node) isAtTop() bool { return path.Dir(n.name) == "." }

// walk calls visit with the children of each folder of a listing's place, a real folder once, and the upper ones first.
// It goes on below a folder if visit returns true, but into hidden folders only with dotted.
func (all *Files) walk(listing *Listing, dotted bool, visit func(children []node) bool) {
	location, _ := all.resolve(listing.Place.Root, listing.Place.Path)
	seen := map[string]bool{location: true}
	for queue := []node{{location: location}}; len(queue) > 0; queue = queue[1:] {
		children := all.children(listing, queue[0])
		if !visit(children) {
			continue
		}
		for _, child := range children {
			base := path.Base(child.name)
			switch {
			case child.isLink && all.StopAtLinks:
				listing.Links = append(listing.Links, listing.pathOf(child))
			case child.isDir && !seen[child.location] && (base[0] != '.' || dotted && base != ".git"):
				seen[child.location] = true
				queue = append(queue, child)
			}
		}
	}
}

// children lists a folder. A link that leads nowhere is nothing to a host.
func (all *Files) children(listing *Listing, parent node) []node {
	entries, err := all.fsys.ReadDir(parent.location)
	if err != nil && !disk.IsAbsent(err) {
		listing.fault(listing.pathOf(parent), unreadable(disk.Explain(parent.location, err)))
	}
	nodes := make([]node, 0, len(entries))
	for _, entry := range entries {
		child := node{
			name:     path.Join(parent.name, entry.Name()),
			location: filepath.Join(parent.location, entry.Name()),
			isDir:    entry.IsDir(),
			isLink:   entry.Type()&fs.ModeSymlink != 0,
		}
		if child.isLink && (!all.StopAtLinks || all.Follows != nil && all.Follows(listing.pathOf(child))) {
			location, info, _ := disk.ResolveFrom(all.fsys, parent.location, entry.Name())
			if info == nil {
				continue
			}
			child.location, child.isDir, child.isLink = location, info.IsDir(), !all.StopAtLinks
		}
		nodes = append(nodes, child)
	}
	return nodes
}

func (l *Listing) pathOf(n node) string { return path.Join(l.Place.Path, n.name) }
