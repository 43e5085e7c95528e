package resource

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// SkillFile is the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// Skill reads the SKILL.md of the folder called name. The caller appends the folder's other files.
func (reader Reader) Skill(name string, data []byte) (*schema.Resource, error) {
	return reader.markdown(schema.KindSkill, name, data, func(p *page) {
		p.Files = []schema.File{{Path: SkillFile, Data: data}}
	})
}

// Agent reads a subagent, which is named by its frontmatter, else by its file.
func (reader Reader) Agent(file string, data []byte) (*schema.Resource, error) {
	name, _ := NameOf(schema.KindAgent, file)
	return reader.markdown(schema.KindAgent, name, data, func(p *page) {
		if p.Name = cmp.Or(SafeName(p.text("name")), SafeName(name)); p.Name == "" {
			p.errs = append(p.errs, problem(1, "add a name to its frontmatter", "the agent has no name with a letter or digit in it"))
		}
		p.Model = p.model()
		p.readTools()
	})
}

// Rule reads a rule, whose globs may be spelled paths, globs or applyTo.
func (reader Reader) Rule(file string, data []byte) (*schema.Resource, error) {
	name, _ := NameOf(schema.KindRule, file)
	return reader.markdown(schema.KindRule, name, data, func(p *page) {
		globs := unique(slices.Concat(p.list("paths"), p.list("globs"), p.list("applyTo")))
		if found, ok := expansion.Globs(globs, len(p.source)-len(p.Body)); !ok {
			p.errs = append(p.errs, problem(max(p.line("paths"), p.line("globs"), p.line("applyTo")), found.Mend, "%s", found.Message))
		}
		always, _ := scalarText(p.Fields.Get("alwaysApply"))
		excludes := slices.ContainsFunc(globs, func(glob string) bool { return strings.HasPrefix(glob, "!") })
		if !strings.EqualFold(always, "true") && (excludes || !slices.ContainsFunc(globs, matchesEverything)) {
			p.Globs = globs
		}
	})
}

// Command reads a slash command.
func (reader Reader) Command(file string, data []byte) (*schema.Resource, error) {
	name, _ := NameOf(schema.KindCommand, file)
	return reader.markdown(schema.KindCommand, name, data, func(p *page) { p.Model = p.model() })
}

// Memory reads text for a memory file.
func (reader Reader) Memory(file string, data []byte) (*schema.Resource, error) {
	name, _ := NameOf(schema.KindMemory, file)
	return reader.markdown(schema.KindMemory, name, data, func(p *page) {
		dir := path.Clean(strings.ReplaceAll(p.text("dir"), `\`, "/"))
		if !fs.ValidPath(dir) || strings.HasPrefix(dir, "~") || strings.Contains(dir, ":") {
			p.errs = append(p.errs, problem(p.line("dir"), "give a folder relative to the project's root, such as services/api",
				"dir %q is not a folder inside the project", dir))
		} else if dir != "." {
			p.Dir = dir
		}
	})
}

// page is a resource being read from a file of fields, with what is wrong so far.
type page struct {
	*schema.Resource
	source string
	errs   []error
}

func (reader Reader) markdown(kind schema.Kind, name string, data []byte, finish func(*page)) (*schema.Resource, error) {
	source, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	document, err := frontmatter.Parse(source)
	if err == nil {
		err = checkWidth(document.Fields, 1)
	}
	if err != nil {
		return nil, err
	}
	p := page{Resource: &schema.Resource{Kind: kind, Name: name, Body: document.Body}, source: source}
	p.Fields = reader.takeHostFields(p.Resource, document.Fields)
	if lines, ok := p.Fields.Get("description").(value.List); ok {
		p.Description = strings.Join(p.texts("description", lines), "\n")
	} else {
		p.Description = p.text("description")
	}
	if finish(&p); p.errs != nil {
		return nil, errors.Join(p.errs...)
	}
	return p.Resource, nil
}

func (p *page) text(key string) string {
	content, ok := scalarText(p.Fields.Get(key))
	if !ok {
		p.mistyped(key, p.Fields.Get(key), "text")
	}
	return strings.TrimSpace(content)
}

func (p *page) texts(key string, list value.List) []string {
	var all []string
	for _, item := range list {
		content, ok := scalarText(item)
		if !ok {
			p.mistyped(key, item, "text")
			break
		}
		all = append(all, content)
	}
	return all
}

// list reads a list, or text with commas.
func (p *page) list(key string) []string {
	items, ok := p.Fields.Get(key).(value.List)
	if !ok {
		items = value.List{p.Fields.Get(key)}
	}
	var all []string
	for _, item := range p.texts(key, items) {
		for line := range strings.Lines(item) {
			all = append(all, frontmatter.SplitList(line)...)
		}
	}
	if len(all) > limit.Fields {
		p.errs = append(p.errs, problem(p.line(key), "shorten the list", "%s has more than the limit of %d items", key, limit.Fields))
		return nil
	}
	return all
}

// model takes the first of a list of models in order of preference.
func (p *page) model() string {
	if choices, ok := p.Fields.Get("model").(value.List); ok {
		return cmp.Or(p.texts("model", choices)...)
	}
	return p.text("model")
}

func (p *page) mistyped(key string, found value.Value, wanted string) {
	p.errs = append(p.errs, problem(p.line(key), "write it as "+wanted+", in quotes if it has punctuation",
		"%s holds %s, where %s belongs", key, value.Describe(found), wanted))
}

func (p *page) line(key string) int {
	number := 0
	for line := range strings.Lines(p.source) {
		if number++; strings.HasPrefix(line, key+":") {
			return number
		}
	}
	return 1
}

func matchesEverything(glob string) bool {
	switch strings.TrimPrefix(glob, "./") {
	case "*", "**", "**/*", "**/**", "**/*.*", "*.*":
		return true
	}
	return false
}

// unique drops repeats, and keeps the order.
func unique(items []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}
