package overlay

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// Hosts keep skills at different depths, so an installed link may only stay in its skill or reach one beside it.
// Installed paths in this file start at the folder of skills, as in lint/references/rules.md.

// isSkillFolder reports whether a word stands for the folder of the running skill, as ${CLAUDE_SKILL_DIR} does.
func isSkillFolder(word string) bool {
	return word == "{baseDir}" || strings.HasSuffix(strings.TrimSuffix(word, "}"), "SKILL_DIR")
}

// skillLinks relinks the files of one skill.
type skillLinks struct {
	*keeper
	skill *item
	dir   *entry
	has   pathSet
	sharing
}

func (k *keeper) newSkillLinks(skill *item) *skillLinks {
	if k.skillsAt == nil {
		k.skillsAt = map[string]*item{}
		for _, c := range k.callables {
			if c.Kind != schema.KindSkill {
				continue
			}
			if location := c.from.file.parent.location; k.skillsAt[location] == nil || k.known.has(c.item) {
				k.skillsAt[location] = c.item
			}
		}
	}
	return &skillLinks{keeper: k, skill: skill, dir: skill.from.file.parent, has: k.known.pathsOf(skill)}
}

// pathSet holds files, and the folders above them.
type pathSet map[string]bool

func (s pathSet) add(name string) {
	for ; !s[name]; name = path.Dir(name) {
		s[name] = true
	}
}

func (d *directory) pathsOf(skill *item) pathSet {
	if d.paths[skill] == nil {
		d.paths[skill] = pathSet{}
		for _, file := range skill.Files {
			d.paths[skill].add(file.Path)
		}
	}
	return d.paths[skill]
}

func (s *skillLinks) document(file schema.File) *document {
	d := &document{
		owner: s.skill, usage: inDocument, location: cmp.Or(file.Source, s.skill.Source.File), installed: file.Path,
		path: path.Join(s.pathOf(s.dir), file.Path), isShared: s.shared[file.Path],
	}
	if d.isShared {
		d.path = strings.TrimPrefix(file.Path, SharedFolder+"/")
	} else if file.Path == resource.SkillFile {
		d.usage = inSkillFile
	}
	return d
}

// target is what a link reaches in the source.
type target struct {
	markdown.Link
	path  string // from the source's root
	entry *entry // nil for what is there but is never copied
	// base is the installed folder from which the link starts.
	base string
	// skill is the skill that holds it, if any, and inside its path there.
	skill  *item
	inside string
}

// locate returns what a link reaches. A reader starts at the file's folder, or at that of the file which it is a link
// to. A model may also start at its skill's.
func (s *skillLinks) locate(d *document, link markdown.Link) (target, bool) {
	type start struct{ source, installed string }
	installed := path.Join(s.skill.Name, path.Dir(d.installed))
	starts := []start{{path.Dir(d.path), installed}, {path.Dir(s.inSource(d.location)), installed}}
	switch atSkill := (start{s.pathOf(s.dir), s.skill.Name}); {
	case isSkillFolder(link.After):
		starts = []start{atSkill}
	case link.After != "":
		return target{}, false
	case link.Form == markdown.Bare && !d.isShared:
		starts = append(starts, atSkill)
	}
	for _, from := range slices.Compact(starts) {
		t := target{Link: link, path: path.Join(from.source, link.Path), base: from.installed}
		var isBarred bool
		if t.entry, isBarred = s.around.look(t.path); t.entry != nil || isBarred {
			t.skill, t.inside = s.holderOf(t)
			return t, t.skill != nil || !t.isExample()
		}
	}
	return target{}, false
}

// holderOf returns the skill that a target lies in, by its path or else through a link.
func (s *skillLinks) holderOf(t target) (skill *item, inside string) {
	if own := s.pathOf(s.dir); disk.PathWithin(own, t.path) || own == "." {
		return s.skill, pathFrom(own, t.path)
	}
	// A skill around this one, as at the root of a repository, has no claim to all that lies there.
	skillAt := func(location string) *item {
		if location != s.dir.location && disk.Within(location, s.dir.location) {
			return nil
		}
		return s.skillsAt[location]
	}
	for dir := t.entry; dir != nil; dir = dir.parent {
		if skill := skillAt(dir.location); skill != nil {
			return skill, pathFrom(dir.path, t.entry.path)
		}
	}
	if t.entry == nil {
		return nil, ""
	}
	for dir := t.entry.location; len(dir) > len(s.Root); dir = filepath.Dir(dir) {
		if skill := skillAt(dir); skill != nil {
			return skill, pathFrom(s.inSource(dir), s.inSource(t.entry.location))
		}
	}
	return nil, ""
}

// isExample reports whether a path outside the skills more likely exists by chance, and means the user's project.
func (t target) isExample() bool {
	if t.Form != markdown.Bare {
		return t.InFence
	}
	return strings.Trim(t.Path, "./") == "" || t.entry == nil || t.entry.dir && t.InFence && t.After == ""
}

// relink returns a document's text with links that hold once it is installed.
func (s *skillLinks) relink(d *document, text string) string {
	var targets []target
	for link := range markdown.Links(text) {
		if t, found := s.locate(d, link); found && !s.reachesProject(t) {
			targets = append(targets, t)
		}
	}
	s.makeRoom(d, targets)
	var out strings.Builder
	done, respelled := 0, map[[3]string]string{}
	for _, t := range targets {
		key := [...]string{t.base, t.After, t.Path}
		now, isKnown := respelled[key]
		if !isKnown {
			now = s.respell(d, t)
			respelled[key] = now
		}
		if now == "" {
			continue
		}
		now = t.Spell(now)
		if strings.HasSuffix(t.Path, "/") {
			now += "/"
		}
		s.record(d.location, Rewrite{Source: text[t.Start:t.End], Installed: now})
		out.WriteString(text[done:t.Start] + now)
		done = t.End
	}
	return out.String() + text[done:]
}

// reachesProject reports whether a link already leads from a project's installed skill to the project's own file.
// Every host keeps a project's skills two folders deep.
func (s *skillLinks) reachesProject(t target) bool {
	if s.Remote || s.root.User {
		return false
	}
	inProject := path.Join("host", "skills", t.base, t.Path)
	return filepath.Join(s.in.Output.Dir, inProject) == filepath.Join(s.Root, t.path)
}

// respell returns the path that a link needs, or "" if it stays.
func (s *skillLinks) respell(d *document, t target) string {
	installed, why := s.installedPath(d, t)
	switch {
	case why != reachable && t.After == "" && s.isInCopy(t):
		return readable(s.root, path.Join(s.copyPath(), t.entry.path))
	case why != reachable:
		s.noteDead(d, t, why)
		return ""
	case path.Join(t.base, t.Path) == installed:
		return ""
	}
	return pathFrom(t.base, installed)
}

// installedPath returns where a target is installed, and shares it if it lies in no skill.
func (s *skillLinks) installedPath(d *document, t target) (string, obstacle) {
	switch {
	case t.entry == nil:
		return "", barred
	case t.skill == s.skill && !s.has[t.inside] && !t.isSkillFile():
		return "", excluded
	case t.skill == s.skill:
		return path.Join(s.skill.Name, t.inSkill()), reachable
	case t.skill != nil:
		return s.inSibling(d, t, referent{id: s.idOf(t.skill), item: t.skill, overlay: s.loader})
	}
	// A skill that this overlay does not offer, as one outside its dir, cannot go inside another.
	if dir := s.foreignSkill(t); dir != "" {
		t.inside = pathFrom(dir, t.path)
		id := schema.NewID(schema.KindSkill, s.declared.Prefix+path.Base(dir))
		return s.inSibling(d, t, referent{id: id, dir: dir})
	}
	name, why := s.share(d, t)
	return path.Join(s.skill.Name, name), why
}

func (t target) isSkillFile() bool { return strings.EqualFold(t.inside, resource.SkillFile) }

// inSkill returns the target's installed path in its skill.
func (t target) inSkill() string {
	if t.isSkillFile() {
		return resource.SkillFile
	}
	return t.inside
}

// foreignSkill returns the folder of the skill that a target is, or is the SKILL.md of, or else "".
func (s *skillLinks) foreignSkill(t target) string {
	if !t.entry.dir && slices.Contains(resource.SkillFiles, t.entry.name()) {
		return path.Dir(t.path)
	}
	if e, _ := s.around.look(path.Join(t.path, resource.SkillFile)); e != nil {
		return t.path
	}
	return ""
}

func (s *skillLinks) inSibling(d *document, t target, sibling referent) (string, obstacle) {
	s.need(d, t.Line, sibling)
	hasTarget := func(skill *item) bool { return s.known.pathsOf(skill)[t.inSkill()] }
	if installed := s.known.installed[sibling.id]; installed != nil && !slices.ContainsFunc(installed, hasTarget) {
		return "", excluded
	}
	return path.Join(sibling.id.Name(), t.inSkill()), reachable
}
