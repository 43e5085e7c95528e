package migrate

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// skillsImport converts the lock of the skills tool.
type skillsImport struct {
	*conversion
	lock     string // its location
	surveyor *resolve.Surveyor
	done     []string // the keys of the entries that the declaration stands for
}

// upstream is the locked skills of one source and ref.
type upstream struct {
	*resolve.Opened
	schema.Overlay
	skills []*lockedSkill
}

func (c *conversion) fromSkills(ctx context.Context) error {
	c.mainName, c.ownsCopies = "edited", true
	im := &skillsImport{conversion: c, lock: skillsLock(c.w)}
	if !c.exists(im.lock) {
		return c.nothingIn(im.lock)
	}
	document, _, err := c.settings(filepath.Split(im.lock))
	if err != nil {
		return err
	}
	upstreams := im.group(mapAt(document, "skills"))
	if len(c.Hosts) == 0 {
		c.Hosts = c.hostsInUse()
	}
	w := c.w
	if !w.Declared { // a source is opened for a declaration
		writes, _, err := w.EditDeclaration(false, func(e *declaration.Editor) error { e.Start(c.Hosts); return nil })
		if err != nil {
			return err
		}
		w = w.With(writes...)
	}
	if im.surveyor, err = resolve.NewSurveyor(w); err != nil {
		return err
	}
	for _, u := range upstreams {
		if err := im.convert(ctx, u); err != nil {
			im.leaveUpstream(u, err)
		}
	}
	if c.cleans && im.done != nil {
		im.cleanLock(document)
	}
	return ctx.Err()
}

// group reads the entries that are yet to be converted.
func (im *skillsImport) group(entries value.Map) (upstreams []*upstream) {
	places, inUse := im.skillPlaces(), im.w.Registry.Expand(slices.Concat(im.w.DetectHosts(), im.config.Hosts))
	for _, entry := range entries {
		s, obstacle, fix := im.readLocked(entry)
		if obstacle != "" {
			im.leave(im.lock, fix, "%q is not converted: %s", s.key, obstacle)
			continue
		}
		if im.isDone(s) {
			im.done = append(im.done, s.key)
			continue
		}
		if err := im.findCopies(s, places, inUse); err != nil {
			im.leaveBroken(im.lock, err)
			continue
		}
		at := slices.IndexFunc(upstreams, func(u *upstream) bool { return u.Source == s.source && u.Ref == s.ref })
		if at < 0 {
			o := schema.Overlay{Source: s.source, Ref: s.ref, Enabled: true}
			at, upstreams = len(upstreams), append(upstreams, &upstream{Overlay: o})
		}
		upstreams[at].skills = append(upstreams[at].skills, s)
	}
	return upstreams
}

// isDone reports whether an overlay of a skill's source has it already, under either of its names.
func (im *skillsImport) isDone(s *lockedSkill) bool {
	isDeclared := func(name string) bool { return im.declared[schema.NewID(schema.KindSkill, name)] != nil }
	hasSource := func(o schema.Overlay) bool { return fetch.Identity(o.Source) == fetch.Identity(s.source) }
	return slices.ContainsFunc(im.config.Overlays, hasSource) &&
		(isDeclared(installedName(s.key)) || isDeclared(path.Base(s.folder)))
}

func (im *skillsImport) leaveUpstream(u *upstream, why error) {
	var keys []string
	for _, s := range u.skills {
		keys = append(keys, s.key)
	}
	cause := diag.All(why)[0]
	im.leave(im.lock, cmp.Or(cause.Mend, "correct the source")+"; then import again",
		"%s not converted: %s", text.Some(keys, 4), cause.Message)
}

// freeName returns a name for a new overlay of a source. Most repositories of skills have one name, so the owner's
// goes in front.
func (im *skillsImport) freeName(source string) string {
	stem := fetch.DefaultName(source)
	if repository, isGitHub := strings.CutPrefix(source, "github:"); isGitHub {
		stem = fetch.DefaultName(strings.ReplaceAll(repository, "/", "-"))
	}
	for n := 1; ; n++ {
		name := numbered(stem, n)
		isNew := func(o schema.Overlay) bool { return o.Name == name }
		if name != im.overlayName() && !im.isTaken(name) && !slices.ContainsFunc(im.overlays, isNew) {
			return name
		}
	}
}

// convert declares a source's skills. It needs a further overlay for each prefix that their names have.
func (im *skillsImport) convert(ctx context.Context, u *upstream) error {
	u.Name = im.freeName(u.Source)
	if err := im.open(ctx, u); err != nil {
		return err
	}
	byPrefix := map[string][]*lockedSkill{}
	var prefixes []string
	for _, s := range u.skills {
		prefix, isPrefixed := strings.CutSuffix(s.key, path.Base(s.folder))
		if !isPrefixed || s.key != installedName(s.key) {
			prefix = ""
		}
		if im.hasSkillAt(u, s.folder) {
			prefixes, byPrefix[prefix] = append(prefixes, prefix), append(byPrefix[prefix], s)
		} else {
			im.leave(im.lock, "`dotpack import --in-place` makes the installed copy its source",
				"%q is not converted: %s no longer has it", s.key, u.Source)
		}
	}
	for _, prefix := range sets.Union(prefixes) {
		part := *u
		part.Name, part.Prefix, part.skills = im.freeName(u.Source), prefix, byPrefix[prefix]
		if err := im.addUpstream(ctx, &part); err != nil {
			im.leaveUpstream(&part, err)
		}
	}
	return nil
}

func (u *upstream) root() string { return u.Input.Sources[u.Name].Dir }

func (im *skillsImport) hasSkillAt(u *upstream, folder string) bool {
	return folder != "" && im.exists(filepath.Join(u.root(), folder, resource.SkillFile))
}

// sourceFiles returns none for a folder that a link takes out of the source.
func (im *skillsImport) sourceFiles(u *upstream, s *lockedSkill) []schema.File {
	location, _, err := im.readGuard.Resolve(filepath.Join(u.root(), s.folder))
	if err != nil || !disk.Within(u.root(), location) {
		return nil
	}
	files, _ := im.readFolder(location, "") // what cannot be read matches nothing
	return files
}

// open fetches a source and finds each skill's folder. It takes the newest commit that has all of them as they were
// installed, so that nothing changes, or else the tip.
func (im *skillsImport) open(ctx context.Context, u *upstream) (err error) {
	if u.Opened, err = im.surveyor.Open(ctx, u.Overlay); err != nil {
		return err
	}
	var tests []fetch.FolderTest
	hasMoved := false
	for _, s := range u.skills {
		if !im.hasSkillAt(u, s.folder) {
			s.folder = cmp.Or(u.folderOf(s.key), s.folder)
		}
		if s.folder != "" {
			tests = append(tests, fetch.FolderTest{Folder: s.folder, Passes: s.isOrigin})
			hasMoved = hasMoved || !s.isOrigin(im.sourceFiles(u, s))
		}
	}
	if !hasMoved || u.Commit == "" {
		return nil
	}
	cache, err := resolve.Downloads(im.w)
	if err != nil {
		return err
	}
	// Where the search fails, the tip serves, and each skill that differs there is named.
	commit, _ := cache.Search(ctx, fetch.Request{Name: u.Name, Source: u.Source, Commit: u.Commit}, tests)
	if commit != "" {
		u.Opened, err = im.surveyor.Open(ctx, schema.Overlay{Name: u.Name, Source: u.Source, Ref: commit})
	}
	return err
}

// folderOf finds a skill by the name in its frontmatter.
func (u *upstream) folderOf(name string) string {
	catalog, err := u.Survey()
	if err != nil {
		return ""
	}
	for _, offer := range catalog.Offers {
		if offer.Kind == schema.KindSkill && installedName(textAt(offer.Fields, "name")) == installedName(name) {
			return offer.Path
		}
	}
	return ""
}

// addUpstream declares one overlay, with nothing of its source but the locked skills.
func (im *skillsImport) addUpstream(ctx context.Context, u *upstream) (err error) {
	o := u.Overlay
	o.Paths, o.Except = map[schema.Kind][]string{}, map[string][]string{}
	for _, s := range u.skills {
		o.Paths[schema.KindSkill] = append(o.Paths[schema.KindSkill], expansion.Literal(s.folder))
	}
	pinned := o
	pinned.Ref = u.Commit
	if u.Opened, err = im.surveyor.Open(ctx, pinned); err != nil {
		return err
	}
	catalog, err := u.Survey()
	_, readErr := overlay.Read(u.Input)
	manifests, _, manifestErr := overlay.Manifests(u.Input)
	if err := errors.Join(err, readErr, manifestErr); err != nil {
		return err
	}
	var folders []string
	for _, s := range u.skills {
		at := slices.IndexFunc(catalog.Offers, func(offer overlay.Offer) bool {
			return offer.Kind == schema.KindSkill && offer.Path == s.folder
		})
		if at < 0 {
			im.leave(im.lock, "`dotpack add --list` says why",
				"%q is not converted: %s cannot be read in %s", s.key, s.folder, u.Source)
			continue
		}
		offer := catalog.Offers[at]
		hosts, ok := im.takeSkill(u, s, offer, manifests[0].Rank.Priority)
		if !ok {
			continue
		}
		im.done, folders = append(im.done, s.key), append(folders, expansion.Literal(s.folder))
		o.Include = append(o.Include, declaration.Pattern(offer.ID()))
		if others := im.othersThan(hosts); len(others) > 0 {
			o.Except[declaration.Pattern(offer.ID())] = others
		}
		if slices.ContainsFunc(offer.Files, func(file schema.File) bool { return path.Base(file.Path) == omittedFile }) {
			o.Exclude = []string{"file/**/" + omittedFile}
		}
	}
	if folders == nil {
		return nil
	}
	if catalog.Guidance != nil {
		o.Exclude = append(o.Exclude, declaration.Pattern(catalog.Guidance.ID()))
	}
	o.Paths[schema.KindSkill], o.Setup = folders, !manifests[0].HasSetup // the tool has never run the script
	if manifests[0].CUE != nil || im.exists(filepath.Join(u.root(), "overlay.toml")) || !o.Setup {
		o.Files = schema.FilesNone
	}
	o.Exclude = append(o.Exclude, u.Housekeeping(o, catalog)...)
	im.overlays = append(im.overlays, o)
	if u.Commit != "" {
		im.commits[o.Name] = u.Commit
	}
	return nil
}

// takeSkill records a skill's copies, and returns the hosts that have them, nil for all. An edited one becomes a
// source that shadows the upstream's, which has the given priority.
func (im *skillsImport) takeSkill(u *upstream, s *lockedSkill, offer overlay.Offer, priority int) ([]string, bool) {
	id := offer.ID()
	if im.declared[id] != nil || im.ids[id] {
		im.leaveDeclared(im.lock, id)
		return nil, false
	}
	if s.copies == nil {
		im.noteConverted(id)
		return nil, true
	}
	first, source, holder := s.copies[0], im.sourceFiles(u, s), u.Name
	if isCopyOf(first.files, offer.Files) {
		source = offer.Files // they have what the source's links lead to
	}
	if disk.Within(first.Location, filepath.Join(u.root(), s.folder)) {
		im.leave(first.Location, "`dotpack import --in-place` takes it where it lies", "is its own source")
		return nil, false
	}
	copies, hosts := im.equalCopies(s)
	if len(hosts) == 0 {
		return nil, false
	}
	if im.isEdited(s, first, source) {
		if holder = im.keepEdited(first, id, hosts, priority); holder == "" {
			return nil, false
		}
	} else {
		im.noteConverted(id)
		if !isCopyOf(first.files, source) {
			im.leave(first.Location, "read `dotpack plan --diff`, since `dotpack apply` installs the newer version",
				"is unedited, and %s has changed since it was installed", u.Source)
		}
	}
	for _, other := range copies {
		other.files = slices.DeleteFunc(other.files, func(file schema.File) bool { return !hasFile(first.files, file.Path) })
		if name := path.Base(other.Path); name != id.Name() && name != strings.ToLower(resource.SafeName(s.key)) {
			im.leave(other.Location, "after `dotpack apply`, delete each link that leads there",
				"is called %s in its source, so an apply moves it to that name", id.Name())
		}
	}
	im.recordCopies(id, holder, hosts, copies)
	return hosts, true
}

// keepEdited copies an installed skill into an overlay, and returns its name, or "" if it cannot.
// Links and private files do not go, and the copy keeps only the files that went, so that the rest stays the user's.
func (im *skillsImport) keepEdited(installed *skillCopy, id schema.ID, hosts []string, priority int) string {
	s, ok := im.convertSkill(installed.Location, id.Name(), func(*page) {})
	if !ok || !hasFile(installed.files, resource.SkillFile) {
		im.leave(installed.Location, "give it a valid SKILL.md that is no link, then import again",
			"differs from what was installed, and cannot be a source, so it stays yours")
		return ""
	}
	folder := path.Join(kind.Of(id.Kind()).Folder, id.Name()) + "/"
	s.hosts, s.files = hosts, slices.DeleteFunc(s.files, func(file schema.File) bool {
		return !hasFile(installed.files, strings.TrimPrefix(file.Path, folder))
	})
	im.add(s)
	installed.files = slices.DeleteFunc(installed.files, func(file schema.File) bool {
		return !hasFile(s.files, folder+file.Path)
	})
	o := im.overlayFor("")
	if o.Priority == nil || *o.Priority <= priority {
		o.Priority = new(priority + 1)
	}
	im.leave(installed.Location, "to follow the upstream again, delete the skill from "+im.overlayPath(o.Name),
		"differs from what was installed, so it is kept in the overlay %s, which shadows its upstream", o.Name)
	return o.Name
}

func hasFile(files []schema.File, name string) bool {
	return slices.ContainsFunc(files, func(file schema.File) bool { return file.Path == name })
}

// cleanLock takes the converted skills out of the lock. Their copies and links are dotpack's now.
func (im *skillsImport) cleanLock(document value.Map) {
	_, isInside := im.w.Root.Rel(im.lock)
	if info, err := im.w.FS.Lstat(im.lock); err != nil || !info.Mode().IsRegular() || !isInside {
		im.leave(im.lock, "delete the converted skills from it", "is a link, or lies where dotpack does not write")
		return
	}
	rest := mapAt(document, "skills").Without(im.done...)
	if len(rest) == 0 {
		document = nil
	} else {
		document = document.With("skills", rest)
	}
	im.leaveBroken(im.lock, im.patch(im.lock, document, "("+text.Count(len(im.done), "skill")+")"))
}
