package migrate

import (
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func (c *conversion) create(name string, file schema.File) {
	place, err := c.guard.Locate(name)
	if err == nil && place.Info != nil {
		err = problem(place.Location, "move it, and run this again", "is in the way of a converted source")
	}
	c.errs = append(c.errs, err)
	c.Writes = append(c.Writes, plan.Write{Path: place.Path, Content: &file})
}

// remove deletes a file, and up to prune enclosing folders that this empties.
func (c *conversion) remove(location string, prune int) error {
	name, _ := c.w.Root.Rel(location)
	place, err := c.guard.Locate(name)
	if err != nil {
		return err
	}
	before, err := disk.ExactHash(c.w.FS, place.Location)
	c.Writes = append(c.Writes, plan.Write{Path: place.Path, Before: before, Prune: prune})
	c.Cleaned = append(c.Cleaned, name)
	return err
}

// rewrite edits a file, which loses the named part.
func (c *conversion) rewrite(location, part string, edit func(data []byte) ([]byte, error)) error {
	write, err := c.w.Rewrite(location, edit)
	if err == nil {
		c.Writes, c.Cleaned = append(c.Writes, write), append(c.Cleaned, write.Path+" "+part)
	}
	return err
}

// patch gives a shared file a new document. With none the file goes, unless it has comments.
func (c *conversion) patch(location string, document value.Map, part string) error {
	format, _ := backends.For(location) // it has been read in that format
	data, err := c.w.ReadFile(location)
	if err != nil {
		return err
	}
	if document == nil && comments(string(data)) == nil {
		return c.remove(location, 2)
	}
	want := append(value.Map{}, document...)
	return c.rewrite(location, part, func(data []byte) ([]byte, error) { return format.Patch(data, want) })
}
