package capture

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// An installed file spells some references differently from its source, which must keep its own.

// rewritesOf returns the references that a source, or its edited text, has in another spelling once installed.
func (c *captureRun) rewritesOf(location, edited string) []overlay.Rewrite {
	var all []overlay.Rewrite
	for _, l := range c.resolved.Layers {
		for _, o := range l.Overlays {
			all = append(all, o.Rewrites[location]...)
		}
		if markdown.IsFile(location) && strings.Contains(edited, "../") {
			for _, rewrite := range all {
				if rewrite.IsName { // a merge may have put it into a path
					edited = strings.ReplaceAll(edited, "/"+rewrite.Source, "/"+rewrite.Installed)
				}
			}
			all = append(all, linksToSkills(l.Resources, location, edited)...)
		}
	}
	return all
}

// linksToSkills returns the paths in a skill's edited file that lead to a skill of its overlay only once installed.
func linksToSkills(resources []*schema.Resource, location, edited string) []overlay.Rewrite {
	skill, name := skillWith(resources, location)
	if skill == nil {
		return nil
	}
	var all []overlay.Rewrite
	add := func(from, up string, sibling *schema.Resource) {
		installed, dir := up+sibling.Name, filepath.Dir(sibling.Source.File)
		steps, err := filepath.Rel(from, dir)
		if steps == "." {
			steps = "../" + filepath.Base(dir)
		}
		if err == nil && filepath.Join(from, installed) != dir && strings.Contains(edited, installed) {
			all = append(all, overlay.Rewrite{Source: filepath.ToSlash(steps), Installed: installed})
		}
	}
	depth := strings.Count(name, "/")
	for _, r := range resources {
		if r.Kind != schema.KindSkill || r.Overlay != skill.Overlay {
			continue
		}
		add(filepath.Dir(location), strings.Repeat("../", depth+1), r)
		if depth > 0 && !disk.PathWithin(overlay.SharedFolder, name) { // a path may also start at the skill's folder
			add(filepath.Dir(skill.Source.File), "../", r)
		}
	}
	return all
}

// skillWith returns a skill that has a source's file, or would have it once it is added, and its path in that skill.
func skillWith(resources []*schema.Resource, location string) (skill *schema.Resource, name string) {
	for _, r := range resources {
		if r.Kind != schema.KindSkill {
			continue
		}
		if i := slices.IndexFunc(r.Files, func(file schema.File) bool { return file.Source == location }); i >= 0 {
			return r, r.Files[i].Path
		}
		if dir := filepath.Dir(r.Source.File); disk.Within(dir, location) {
			if inside := filepath.ToSlash(location[len(dir)+1:]); skill == nil || len(inside) < len(name) {
				skill, name = r, inside
			}
		}
	}
	return skill, name
}

// copied carries an edit into a source that is installed as it is, but for its references.
func (d *draft) copied(location string, e *edit) error {
	origin := location
	if e.want != nil {
		origin = e.want.File.Source
	}
	if e.file == nil || !markdown.IsFile(location) {
		return d.replace(location, e)
	}
	edited, err := d.bytesOf(e.file)
	if err != nil {
		return d.replace(location, e) // which streams a file that is too large to hold
	}
	rewrites := d.rewritesOf(origin, string(edited))
	if rewrites == nil && d.trial.bound == nil || digest.IsBinary(edited) {
		return d.replace(location, e)
	}
	carried, file := *e, *e.file
	if e.want == nil {
		file.Data = []byte(withSourceReferences("", string(edited), rewrites))
	} else if file.Data, err = d.carriedInto(&e.want.File, string(edited), rewrites); err != nil {
		return err
	}
	file.Source, file.Hash, carried.file = "", "", &file
	return d.replace(location, &carried)
}

// carriedInto returns the source of an installed file, with the edit of that file.
func (d *draft) carriedInto(file *schema.File, edited string, rewrites []overlay.Rewrite) ([]byte, error) {
	source, err := disk.ReadFile(d.w.FS, file.Source)
	if err != nil {
		return nil, err
	}
	installed, err := d.bytesOf(file)
	if err != nil {
		return nil, err
	}
	mark, before, err := text.Editable(source)
	if err != nil {
		return nil, err
	}
	before = text.LF(mark + before)
	after := carryText(text.LF(string(installed)), text.LF(edited), before)
	return []byte(withEndingsOf(string(source), withSourceReferences(before, after, rewrites))), nil
}
