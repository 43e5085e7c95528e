package migrate

import (
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// skillCopy is a folder in which the skills tool has installed a skill.
type skillCopy struct {
	disk.RealFile
	readers []string // the hosts that load it, also through a link
	links   []string
	files   []schema.File
}

// skillPlace is a folder of skills, with the hosts that load it.
type skillPlace struct {
	path, owner string
	readers     []string
}

// skillPlaces returns those of all hosts. The folder that several share comes first, since links lead there.
func (c *conversion) skillPlaces() []*skillPlace {
	byPath := map[string]*skillPlace{}
	for _, host := range c.w.Registry.Hosts() {
		for _, place := range scan.Places(c.w.Registry, host, schema.KindSkill, c.w.Root) {
			if byPath[place.Path] == nil {
				byPath[place.Path] = &skillPlace{path: place.Path, owner: place.Owner.Name}
			}
			p := byPath[place.Path]
			p.readers = append(p.readers, host.Name)
			if place.Written && c.writesForUmbrella(host.Name) {
				p.owner = host.Name
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *skillPlace) int {
		if len(a.readers) != len(b.readers) {
			return len(b.readers) - len(a.readers)
		}
		return strings.Compare(a.path, b.path)
	})
}

// writesForUmbrella reports whether a host stands for all that share its folder of skills.
func (c *conversion) writesForUmbrella(host string) bool {
	isWriter := func(umbrella adapters.Umbrella) bool { return umbrella.Writers[schema.KindSkill] == host }
	return slices.ContainsFunc(c.w.Registry.Umbrellas(), isWriter)
}

// findCopies reads a skill's copies, and adds the hosts that they are for: those in use that load one, else the
// host whose folder it lies in.
func (c *conversion) findCopies(s *lockedSkill, places []*skillPlace, inUse []string) error {
	name, hosts := installedName(s.key), c.Hosts
	for _, place := range places {
		folder, _ := c.guard.Locate(place.path)
		found, err := c.guard.Locate(place.path + "/" + name)
		if err != nil || found.Info == nil || !found.Info.IsDir() {
			continue
		}
		at := slices.IndexFunc(s.copies, func(other *skillCopy) bool { return other.Location == found.Location })
		isLink := found.Location != filepath.Join(folder.Location, name)
		if at < 0 {
			at, s.copies = len(s.copies), append(s.copies, &skillCopy{RealFile: found})
		}
		installed := s.copies[at]
		installed.readers = sets.Union(installed.readers, place.readers)
		if isLink {
			installed.links = append(installed.links, place.path+"/"+name)
		} else if installed.files, err = c.readFolder(found.Location, ""); err != nil {
			return err
		}
		gained := sets.Among(place.readers, inUse)
		if len(gained) == 0 {
			gained = []string{place.owner}
		}
		hosts = sets.Union(hosts, gained)
	}
	for _, installed := range s.copies {
		if installed.files == nil && installed.links != nil {
			return problem(c.w.Root.Abs(installed.links[0]), "delete the link, and run this again",
				"leads to no host's folder of skills, so its skill is not converted")
		}
	}
	c.Hosts = hosts
	return nil
}

// readFolder returns the files that the tool's hash covers, which are no links.
func (c *conversion) readFolder(root, folder string) (files []schema.File, err error) {
	entries, err := c.w.FS.ReadDir(filepath.Join(root, folder))
	for i := 0; i < len(entries) && err == nil; i++ {
		name := path.Join(folder, entries[i].Name())
		var more []schema.File
		switch entry := entries[i]; {
		case entry.Type().IsRegular():
			more = make([]schema.File, 1)
			more[0], err = c.readWhole(filepath.Join(root, name))
			more[0].Path = name
		case entry.Name() == ".git", entry.Name() == "node_modules":
		case entry.IsDir() && strings.Count(name, "/") < limit.Depth:
			more, err = c.readFolder(root, name)
		}
		files = append(files, more...)
	}
	return files, disk.Explain(filepath.Join(root, folder), err)
}

func (c *conversion) readWhole(location string) (schema.File, error) {
	content, err := disk.ReadContent(c.w.FS, location)
	if err != nil || content.Data != nil {
		return content, err
	}
	file, err := c.w.FS.Open(location)
	if err == nil {
		defer file.Close()
		content.Data, err = io.ReadAll(file)
	}
	return content, err
}

// equalCopies returns the copies that are like the first, with the hosts that load one of them and no other.
func (c *conversion) equalCopies(s *lockedSkill) (copies []*skillCopy, hosts []string) {
	hosts = c.allHosts()
	var readers []string
	for _, other := range s.copies {
		if isCopyOf(other.files, s.copies[0].files) {
			copies, readers = append(copies, other), append(readers, other.readers...)
			continue
		}
		hosts = sets.Without(hosts, other.readers)
		c.leave(other.Location, "make the two the same, and delete the skill's line under except",
			"differs from %s, so it stays yours", s.copies[0].Path)
	}
	isUnread := func(other *skillCopy) bool { return len(sets.Among(other.readers, hosts)) == 0 }
	return slices.DeleteFunc(copies, isUnread), sets.Among(hosts, readers)
}

// isOrigin reports whether a folder of the source is what was installed, by the lock's hash or by the copy.
func (s *lockedSkill) isOrigin(files []schema.File) bool {
	return s.hasHash(files) || s.copies != nil && isCopyOf(s.copies[0].files, files)
}

// isEdited reports whether a copy is neither the source's files nor what the lock has the hash of.
// Its private files are no edit, and it loses them, so that they stay the user's.
func (c *conversion) isEdited(s *lockedSkill, installed *skillCopy, source []schema.File) bool {
	omitted := slices.DeleteFunc(slices.Clone(source), func(file schema.File) bool { return !isOmitted(file) })
	installed.files = slices.DeleteFunc(installed.files, isOmitted)
	wasMadeExecutable := func(file schema.File) bool {
		return file.Executable && slices.ContainsFunc(source, func(other schema.File) bool {
			return other.Path == file.Path && !other.Executable
		})
	}
	isPristine := func() bool {
		return !slices.ContainsFunc(installed.files, wasMadeExecutable) && (isCopyOf(installed.files, source) ||
			s.hasHash(installed.files) || s.hasHash(slices.Concat(installed.files, omitted)))
	}
	if isPristine() {
		return false
	}
	c.findIgnored(installed.Location)
	installed.files = slices.DeleteFunc(installed.files, func(file schema.File) bool {
		return slices.Contains([]string{".env", ".DS_Store"}, path.Base(file.Path)) ||
			c.isPrivate(file.Source, filepath.Join(installed.Location, resource.SkillFile))
	})
	return !isPristine()
}

// recordCopies writes the ledger's record of a skill's copies as they stand. An apply then brings them to their
// source without a conflict, and a later hand edit is one.
func (c *conversion) recordCopies(id schema.ID, overlay string, hosts []string, copies []*skillCopy) {
	record := state.Record{}
	for _, installed := range copies {
		subject := plan.Subject{Resource: id, Overlay: overlay, Hosts: sets.Among(hosts, installed.readers)}
		for _, file := range installed.files {
			subject.Path = installed.Path + "/" + file.Path
			c.Changes = append(c.Changes, plan.Change{Action: plan.Adopt, Subject: subject})
			record.Claims = append(record.Claims, state.Claim{
				Resource: id, Overlay: overlay, Hosts: subject.Hosts, Path: subject.Path, Form: state.FormFile,
				Hash: file.Hash, Executable: file.Executable, Origin: state.Imported, Made: strings.Count(file.Path, "/") + 1,
			})
		}
	}
	if record.Claims != nil {
		c.create(c.w.Root.ClaimsPath(id, false), *claims.RecordFile(record))
	}
}
