package capture

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// skillFolders returns by folder the claim on the SKILL.md of each installed skill.
func (f *finder) skillFolders() map[string]*state.Claim {
	folders := map[string]*state.Claim{}
	for _, claim := range f.recorded {
		if claim.Resource.Kind() == schema.KindSkill && strings.EqualFold(path.Base(claim.Path), resource.SkillFile) {
			folders[path.Dir(claim.Path)] = claim
		}
	}
	maps.DeleteFunc(folders, func(folder string, claim *state.Claim) bool { return folderOf(folders, claim) != folder })
	return folders
}

// folderOf returns the outermost folder of the skill that a claim is a file of, or "".
func folderOf(folders map[string]*state.Claim, claim *state.Claim) string {
	found := ""
	for dir := path.Dir(claim.Path); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if skill := folders[dir]; skill != nil && skill.Resource == claim.Resource {
			found = dir
		}
	}
	return found
}

// wasDeleted tells a file that someone took out of a skill from one that this checkout never had,
// and from a whole copy that is missing.
func (f *finder) wasDeleted(claim *state.Claim, folder string) bool {
	r := f.source(claim)
	if r == nil || f.of(folder+"/"+resource.SkillFile).Info == nil ||
		!f.hasFile(r, strings.TrimPrefix(claim.Path, folder+"/")) {
		return false
	}
	isThisFile := func(written state.Claim) bool { return written.Path == claim.Path }
	return f.resolved.Layers[0].Config.Output != schema.OutputIgnore || claim.Personal ||
		slices.ContainsFunc(f.resolved.Ledger.Written.Claims, isThisFile)
}

func (c *captureRun) hasFile(skill *schema.Resource, name string) bool {
	if c.skillFiles[skill] == nil {
		c.skillFiles[skill] = map[string]bool{}
		for _, file := range skill.Files {
			c.skillFiles[skill][file.Path] = true
		}
	}
	return c.skillFiles[skill][name]
}

// addedFiles returns the files in the folders of skills that nothing claims. Their content is not read yet.
func (f *finder) addedFiles() ([]*edit, error) {
	claimed := map[string]bool{}
	for _, claim := range allClaims(f.resolved) {
		claimed[f.of(claim.Path).Path] = true
	}
	for _, claim := range f.resolved.Ledger.Written.Claims {
		claimed[claim.Path] = true
	}
	var added []*edit
	folders := f.skillFolders()
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for dirs := []string{folder}; len(dirs) > 0 && f.of(folders[folder].Path).Info != nil; dirs = dirs[1:] {
			entries, err := f.w.FS.ReadDir(f.w.Root.Abs(dirs[0]))
			if err != nil && !disk.IsAbsent(err) {
				return nil, disk.Explain(f.w.Root.Abs(dirs[0]), err)
			}
			for _, entry := range entries {
				claim := *folders[folder]
				claim.Path = dirs[0] + "/" + entry.Name()
				switch {
				case isByproduct(entry.Name()), claimed[claim.Path], f.resolved.IsUnmanaged(&claim):
				case entry.IsDir():
					dirs = append(dirs, claim.Path)
				case entry.Type().IsRegular():
					added = append(added, &edit{claim: &claim, copy: folder, added: true})
				}
			}
		}
	}
	return added, nil
}

// isByproduct reports whether tools and editors leave a file or folder of that name behind.
func isByproduct(name string) bool {
	return slices.Contains([]string{".git", "__pycache__", "node_modules", ".venv", ".DS_Store", "Thumbs.db"}, name) ||
		slices.Contains([]string{".swp", ".orig", ".rej", ".bak", ".pyc"}, path.Ext(name)) || strings.HasSuffix(name, "~")
}

// readAdded reads the added files, but for those that git ignores and those that may have been there before dotpack.
func (f *finder) readAdded(added []*edit) []*edit {
	var locations []string
	for _, e := range added {
		locations = append(locations, f.w.Root.Abs(e.claim.Path), f.w.Root.Abs(e.copy+"/"+resource.SkillFile))
	}
	var ignored map[string]bool
	if f.w.Repo != nil && locations != nil {
		ignored, _ = f.w.Repo.Ignored(locations) // without an answer, nothing counts as ignored
	}
	return slices.DeleteFunc(added, func(e *edit) bool {
		location := f.w.Root.Abs(e.claim.Path)
		isPrivate := ignored[location] && !ignored[f.w.Root.Abs(e.copy+"/"+resource.SkillFile)]
		if isPrivate && !f.targets[target{location: location}] || e.claim.Origin == state.Adopted && !f.isNamed(e.claim) {
			return true
		}
		file, err := disk.ReadContent(f.w.FS, location)
		e.file, e.unclear = &file, err
		return false
	})
}

func (d *draft) skillFile(e *edit, r *schema.Resource) error {
	name := strings.TrimPrefix(e.claim.Path, e.copy+"/")
	if !strings.EqualFold(name, resource.SkillFile) {
		return d.otherSkillFile(e, r, name)
	}
	before, after, err := d.readPages(e, e.want)
	if err != nil {
		return err
	}
	data, err := d.bytesOf(e.file)
	if err != nil {
		return err
	}
	return d.rewrite(r.Source.File, func(source []byte) ([]byte, error) {
		if digest.Content(source) == claims.Hash(e.want) && !text.IsUTF16(data) {
			return []byte(withEndingsOf(string(source), string(data))), nil
		}
		// The copy was renamed or repaired, which the source must not be.
		return editPage(source, before.Body, after.Body, func(fields value.Map) value.Map {
			if host := d.hostOf(e.claim); host != nil && r.HostFields[host.Name] != nil {
				return carryFields(before.Fields, after.Fields, fields, host.Name, carryPlain)
			}
			return carryMap(before.Fields, after.Fields, fields)
		})
	})
}

func (d *draft) otherSkillFile(e *edit, r *schema.Resource, name string) error {
	dir := filepath.Dir(r.Source.File)
	isShared := func(file schema.File) bool {
		return disk.PathWithin(overlay.SharedFolder, file.Path) && !disk.Within(dir, file.Source)
	}
	switch {
	case !e.added && !d.hasFile(r, name):
		return errGenerated
	case !disk.PathWithin(overlay.SharedFolder, name) || !slices.ContainsFunc(r.Files, isShared):
		return d.copied(filepath.Join(dir, name), e)
	case e.added || e.isDeletion():
		return refusal("its links decide what "+overlay.SharedFolder+" holds, and other skills may need those files",
			"add or remove the file and its links in the source, then run `dotpack apply --force`")
	}
	return d.copied(e.want.File.Source, e)
}
