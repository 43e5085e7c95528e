package overlay

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// findMemoryInPlace adds the declared memory files. Each is named after its path, as api-claude is after api/CLAUDE.md.
func (f *finder) findMemoryInPlace() {
	named := map[string]*entry{}
	for i, written := range f.declared.Paths[schema.KindMemory] {
		at, name := f.at("paths", string(schema.KindMemory), strconv.Itoa(i)), path.Clean(expansion.Unescaped(written))
		e := f.tree.find(name)
		switch {
		case !fs.ValidPath(name) || e == nil && expansion.IsGlob(written) && written == name || e != nil && e.dir:
			f.fail(problem(at, "name each memory file by its own path", "%q is not a file inside the overlay", written))
		case e == nil:
			f.warn(at, "correct the path, or remove it", "there is no memory file %q that dotpack can read", written)
		case !kind.IsMemoryDir(path.Dir(name)):
			f.fail(problem(at, "rename the folder", "the folder of %q could be taken for a home or a drive", written))
		default:
			stem := resource.SafeName(strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(name, ".md"), "/.", "/")))
			id := stem
			for n := 2; named[id] != nil && named[id] != e; n++ { // as for a/b and a-b
				id = stem + "-" + strconv.Itoa(n)
			}
			named[id] = e
			c := &candidate{kind: schema.KindMemory, file: e, name: id + ".md"}
			c.read = func(data []byte) (*schema.Resource, error) {
				body, err := outsideBlock(data)
				r := &schema.Resource{Kind: schema.KindMemory, Name: id, Body: body}
				if !f.in.Output.IsHome {
					r.Dir = kind.MemoryDir(name)
				}
				return r, err
			}
			f.candidates = append(f.candidates, c)
		}
	}
}

// outsideBlock returns a memory file's own text. What looks like frontmatter is text too, as it is to the hosts.
func outsideBlock(data []byte) (string, error) {
	format, _ := backends.For(kind.MemoryFile)
	document, err := format.Decode(data)
	if err == nil && document.Get(backends.BlockKey) != nil {
		data, err = format.Patch(data, nil)
	}
	if err != nil {
		return "", err
	}
	return text.Decode(data)
}
