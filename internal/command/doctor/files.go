package doctor

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/value"
)

// markdown are the endings of files whose fields are frontmatter.
var markdown = []string{".md", ".mdc"}

// files reads each file once, however many hosts load it.
type files struct {
	fsys disk.FS
	read map[string]*file
}

// file is what is known of one real file.
type file struct {
	fields value.Map // the frontmatter, or the document
	data   []byte    // of a document
	err    error

	sha256     string
	bodyHash   string
	bodyLength int
	hasBOM     bool
	atStart    bool // the frontmatter, if there is any, comes first
	strict     bool // and is valid YAML
}

func newFiles(fsys disk.FS) *files { return &files{fsys, map[string]*file{}} }

// at returns the file at a location without links, in the format that name calls for.
func (all *files) at(location, name string) *file {
	extension := strings.ToLower(filepath.Ext(name))
	f := all.read[location+extension]
	if f != nil {
		return f
	}
	f = &file{}
	all.read[location+extension] = f
	data, err := disk.ReadFile(all.fsys, location)
	sum := sha256.Sum256(data)
	f.err, f.sha256, f.hasBOM = err, hex.EncodeToString(sum[:]), bytes.HasPrefix(data, []byte(text.BOM)) || text.IsUTF16(data)
	f.bodyHash = f.sha256
	format, isDocument := backends.For(name)
	switch {
	case err != nil:
	case slices.Contains(markdown, extension):
		f.err = f.parsePage(data)
	case isDocument:
		f.data = data
		f.fields, f.err = format.Decode(data)
	}
	return f
}

func (f *file) parsePage(data []byte) error {
	content, err := text.Decode(data)
	if err != nil {
		return err
	}
	page, err := frontmatter.Parse(content)
	body := strings.TrimSpace(page.Body)
	f.fields, f.bodyHash, f.bodyLength = page.Fields, digest.Content([]byte(body)), len(body)
	f.atStart, f.strict = !page.Present || strings.HasPrefix(content, "---"), !page.Present || page.Strict
	return err
}

// textAt returns the text of a field, or nothing if it holds something else.
func textAt(fields value.Map, key string) string {
	content, _ := fields.Get(key).(value.String)
	return string(content)
}

// textsIn returns every string in a value.
func textsIn(v value.Value) []string {
	var all []string
	switch v := v.(type) {
	case value.String:
		all = append(all, string(v))
	case value.List:
		for _, item := range v {
			all = append(all, textsIn(item)...)
		}
	case value.Map:
		for _, field := range v {
			all = append(all, textsIn(field.Value)...)
		}
	}
	return all
}
