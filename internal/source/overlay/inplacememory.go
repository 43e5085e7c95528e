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
	for i, written := range f.declared.Paths[schema.KindMemory] {
		at, name := f.at("paths", string(schema.KindMemory), strconv.Itoa(i)), path.Clean(written)
		e := f.tree.find(name)
		switch {
		case !fs.ValidPath(name) || e == nil && expansion.IsGlob(name) || e != nil && e.dir:
			f.fail(problem(at, `name each file, such as "api/CLAUDE.md"`, "%q is not a file inside the overlay", written))
		case e == nil:
			f.warn(at, "correct the path, or remove it", "there is no memory file %q that dotpack can read", written)
		default:
			id := resource.SafeName(strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(name, ".md"), "/.", "/")))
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
