package migrate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// page is a Markdown source on its way to becoming a resource.
type page struct {
	found
	kind   schema.Kind // empty drops the page
	fields value.Map
	hosts  []string // nil for all
}

// toolPage is a Markdown source as the tool has it.
type toolPage struct {
	text   string
	fields value.Map
}

// addPages converts each Markdown file below dir.
func (c *conversion) addPages(dir string, k schema.Kind, convert func(*page)) {
	for _, file := range c.walk(dir, isHidden) {
		if _, ok := resource.NameOf(k, file.name); ok {
			c.addPage(page{found: file, kind: k}, convert)
		}
	}
}

func (c *conversion) addPage(p page, convert func(*page)) {
	data, r := c.convertPage(&p, convert)
	if r == nil {
		return
	}
	name := kind.Of(p.kind).Folder + "/" + p.name
	c.add(source{id: r.ID(), from: p.location, hosts: p.hosts, files: []schema.File{{Path: name, Data: data}}})
}

// convertPage returns the page with its new fields, and the resource that it now is; nil if it is not converted.
func (c *conversion) convertPage(p *page, convert func(*page)) ([]byte, *schema.Resource) {
	data, err := disk.ReadFile(c.w.FS, p.location)
	original := toolPage{text: string(data)}
	if err == nil {
		data, err = frontmatter.Edit(data, func(fields value.Map) value.Map {
			p.fields, original.fields = fields, fields
			convert(p)
			return p.fields
		})
	}
	var r *schema.Resource
	if err == nil && p.kind != "" {
		r, err = c.readPage(p, data)
	}
	if err != nil {
		c.leaveBroken(p.location, err)
		return nil, nil
	}
	if r != nil {
		c.pages[r.ID()] = original
	}
	return data, r
}

func (c *conversion) readPage(p *page, data []byte) (*schema.Resource, error) {
	if field := audit.SecretField(p.fields); field != "" {
		return nil, problem("", secretFix, "its field "+field+" holds a literal secret, so it is not converted")
	}
	file := p.name
	if shape := kind.Of(p.kind).Shape; shape == kind.Tree {
		file = path.Dir(p.name)
	} else if shape == kind.Text { // its folder in an overlay has no subfolders
		p.name = dashed(p.name)
		file = p.name
	}
	parsed, err := c.reader.Parse(p.kind, file, data)
	if err != nil {
		return nil, err
	}
	return parsed.Resources[0], nil
}

// addSkills converts each outermost folder below dir that has a SKILL.md.
func (c *conversion) addSkills(dir string, convert func(*page)) {
	isSkill := func(name string) bool { return c.exists(filepath.Join(dir, name, resource.SkillFile)) }
	var folders []string
	reported := len(c.Left)
	c.findIgnored(dir)
	c.Left = c.Left[:reported] // the walks below report the same problems
	c.walk(dir, func(name string) bool {
		if isHidden(name) {
			return true
		}
		if !isSkill(name) {
			return false
		}
		folders = append(folders, name)
		return true
	})
	for _, folder := range folders {
		if s, ok := c.convertSkill(filepath.Join(dir, folder), path.Base(folder), convert); ok {
			c.add(s)
		}
	}
}

func (c *conversion) convertSkill(dir, name string, convert func(*page)) (source, bool) {
	files := c.walk(dir, func(name string) bool { return path.Base(name) == ".git" || path.Base(name) == "__pycache__" })
	at := slices.IndexFunc(files, func(file found) bool { return file.name == resource.SkillFile })
	if at < 0 {
		return source{}, false // the walk has reported why
	}
	p := page{found: found{path.Join(name, resource.SkillFile), files[at].location}, kind: schema.KindSkill}
	data, r := c.convertPage(&p, convert)
	if r == nil {
		return source{}, false
	}
	folder := kind.Of(r.Kind).Folder
	s := source{id: r.ID(), from: p.location, hosts: p.hosts}
	s.files = []schema.File{{Path: folder + "/" + p.name, Data: data}}
	for _, file := range slices.Delete(files, at, at+1) {
		content, err := disk.ReadContent(c.w.FS, file.location)
		content.Path = path.Join(folder, name, file.name)
		switch {
		case err != nil:
			c.leaveBroken(file.location, err)
		case c.isPrivate(file.location, p.location):
			c.leave(file.location, "copy it yourself, and have git ignore the copy", "is ignored by git, so it is not copied")
		case holdsCredentials(content):
			c.leave(file.location, "keep it out of the skill, and have its scripts read the environment",
				"holds a literal secret, so it is not copied")
		default:
			s.files = append(s.files, content)
		}
	}
	return s, true
}

// holdsCredentials judges only files of variables, since documents and scripts are full of sample keys.
func holdsCredentials(file schema.File) bool {
	content, err := text.Decode(file.Data)
	return strings.HasPrefix(path.Base(file.Path), ".env") && err == nil && audit.MaskText(content) != content
}

// isPrivate reports whether git ignores a file of a skill that it does not ignore as a whole.
func (c *conversion) isPrivate(location, skill string) bool {
	return c.ignored[location] && !c.ignored[skill]
}

func (c *conversion) findIgnored(dir string) {
	if c.w.Repo == nil {
		return
	}
	var locations []string
	for _, file := range c.walk(dir, func(name string) bool { return path.Base(name) == ".git" }) {
		locations = append(locations, file.location)
	}
	var err error
	c.ignored, err = c.w.Repo.Ignored(locations)
	c.errs = append(c.errs, err)
}
