package migrate

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const handEditFix = "carry any edit that you want into the source, then delete the tool's copy"

// cleaning removes the tool's output: what says nothing but what a converted resource says, on a host that gets that
// resource from dotpack.
type cleaning struct {
	*conversion
	resolved *resolve.Resolved
	view     *workspace.View
	preview  disk.FS // has the converted sources
	recorded claims.Owners
	// served has, by host, the converted resources that it gets.
	served map[string][]*schema.Resource

	files     map[string]int       // the paths to delete, with how many enclosing folders may go too
	documents map[string]value.Map // the shared files as they are to be
	doubts    map[string]string    // by shared file, what looks like a hand edit
	keys      map[string][]string  // what each of those loses
}

func (c *conversion) clean(resolved *resolve.Resolved) error {
	cl := &cleaning{
		conversion: c, resolved: resolved, view: c.w.View(c.w.FS, resolved.Ledger), served: map[string][]*schema.Resource{},
		preview: c.w.Preview(c.Writes), recorded: claims.IndexOwners(claims.WithWritten(resolved.Ledger), nil),
		files: map[string]int{}, documents: map[string]value.Map{}, keys: map[string][]string{},
		doubts: map[string]string{},
	}
	wanted := map[schema.ID][]string{}
	for i := range resolved.Wants {
		want := &resolved.Wants[i]
		wanted[want.Resource] = sets.Union(wanted[want.Resource], want.Hosts)
	}
	for _, r := range resolved.Layers[0].Resources {
		c.sources[r.Source.File] = true
		for _, host := range sets.Among(r.Hosts, wanted[r.ID()]) {
			if c.isConverted(r.ID()) {
				cl.served[host] = append(cl.served[host], r)
			}
		}
	}
	cl.findInHosts()
	for _, name := range slices.Sorted(maps.Keys(cl.doubts)) {
		c.leave(c.w.Root.Abs(name), handEditFix, "has %s, so it may be a hand edit", cl.doubts[name])
	}
	errs := []error{cl.cleanMemory(), cl.cleanDotagents()}
	for _, name := range slices.Sorted(maps.Keys(cl.files)) {
		errs = append(errs, c.remove(c.w.Root.Abs(name), cl.files[name]))
	}
	cl.dropMentions()
	for _, name := range slices.Sorted(maps.Keys(cl.documents)) {
		document := cl.documents[name]
		if len(document.Without("$schema", "version")) == 0 {
			document = nil
		}
		errs = append(errs, c.patch(c.w.Root.Abs(name), document, strings.Join(sets.Union(cl.keys[name]), ", ")))
	}
	return errors.Join(append(errs, cl.cleanIgnoreFile())...)
}

// mayChange reports whether a path is no source and not dotpack's, and has no link in it, which may lead to either.
func (cl *cleaning) mayChange(name string) bool {
	place, err := cl.guard.Locate(name)
	claim := cl.recorded[claims.At(name, nil, "")]
	return err == nil && place.Info != nil && place.Location == cl.w.Root.Abs(name) && !cl.sources[place.Location] &&
		(claim == nil || claim.Form == state.FormSection)
}

func (cl *cleaning) findInHosts() {
	files := scan.Open(cl.w.FS, cl.w.Registry, cl.w.Root)
	for _, name := range cl.allHosts() {
		host, _ := cl.w.Registry.Host(name)
		for _, info := range kind.All() {
			if info.Folder == "" || info.Shape == kind.Text {
				continue
			}
			for _, listing := range scan.Kind(files, host, info.Kind) {
				for _, item := range listing.Items {
					if !item.Place.Personal && cl.mayChange(item.Path) {
						cl.judge(host, item)
					}
				}
			}
		}
	}
}

func (cl *cleaning) judge(host *adapters.Host, item *scan.Item) {
	shape := kind.Of(item.Kind).Shape
	if shape == kind.Elements {
		cl.judgeHooks(host, item)
		return
	}
	for _, r := range cl.served[host.Name] {
		// Where a host has no subfolders, the tools drop those of a name or join them with dashes.
		if path.Base(item.Name) != path.Base(r.Name) && dashed(item.Name) != dashed(r.Name) {
			continue
		}
		switch {
		case shape == kind.Entries:
			if r.Server != nil && cl.recorded[claims.At(item.Path, item.Key, "")] == nil && isServerOf(r, item) {
				cl.edit(item.Path, item.Key, func(value.Value) value.Value { return nil })
			}
		case !cl.isPageOf(r, item):
		case shape == kind.Tree:
			cl.removeSkill(r, path.Dir(item.Path))
		default:
			cl.files[item.Path] = 2
		}
	}
}

func dashed(name string) string { return strings.ReplaceAll(name, "/", "-") }

// removeSkill removes the files that a skill has, unless one of them differs or was deleted.
func (cl *cleaning) removeSkill(r *schema.Resource, folder string) {
	found := map[string]int{folder + "/" + resource.SkillFile: 3}
	for _, file := range r.Files {
		name := folder + "/" + file.Path
		if file.Path == resource.SkillFile || isHidden(name) && !cl.view.IsPresent(name) {
			continue
		}
		content, err := disk.ReadContent(cl.w.FS, cl.w.Root.Abs(name))
		source, _ := disk.ReadContent(cl.preview, filepath.Join(filepath.Dir(r.Source.File), file.Path))
		// rulesync ends each text with one newline.
		isSame := content.Hash == source.Hash || content.Data != nil && source.Data != nil &&
			bytes.Equal(bytes.TrimSpace(content.Data), bytes.TrimSpace(source.Data))
		if err != nil || !isSame || content.Executable && !source.Executable || !cl.mayChange(name) {
			return
		}
		found[name] = 3 + strings.Count(file.Path, "/")
	}
	maps.Copy(cl.files, found)
}

func (cl *cleaning) judgeHooks(host *adapters.Host, item *scan.Item) {
	served := hooksOf(cl.served[host.Name])
	if item.Groups == nil && strings.HasPrefix(item.Name, cl.tool) && isPluginOf(served, cl.view.Text(item.Path)) {
		cl.files[item.Path] = 2
	}
	for _, group := range item.Groups {
		isOurs := func(hash string) bool { return cl.recorded[claims.At(item.Path, group.Key, hash)] != nil }
		if !value.Equal(hookgroup.Foreign(group.Value, isOurs), group.Value) || isOurs(digest.Value(group.Value)) ||
			cl.recorded[claims.At(item.Path, item.Key, "")] != nil {
			continue
		}
		event, _ := item.Place.Owner.Hooks.Events.Canonical(group.Event())
		isKept := func(handler value.Value) bool {
			isWiring := cl.tool == dotagents && strings.Contains(scan.CommandOf(handler), dotagentsHook)
			return !isWiring && !isHookOf(served, event, group.Value, handler)
		}
		kept := slices.DeleteFunc(slices.Clone(group.Handlers()), func(v value.Value) bool { return !isKept(v) })
		for _, handler := range kept {
			command := plainCommand(scan.CommandOf(handler))
			isRun := func(hook schema.Hook) bool { return plainCommand(hook.Command) == command }
			if command != "" && slices.ContainsFunc(served, isRun) {
				cl.doubts[item.Path] = "a converted hook with other fields"
			}
		}
		if len(kept) == len(group.Handlers()) {
			continue
		}
		cl.edit(item.Path, group.Key, func(old value.Value) value.Value {
			list, _ := old.(value.List)
			at := slices.IndexFunc(list, func(element value.Value) bool { return value.Equal(element, group.Value) })
			if list = slices.Clone(list); at < 0 {
				return old // another host reads this file too
			} else if len(kept) > 0 {
				list[at] = hookgroup.Filter(group.Value, isKept)
			} else if list = slices.Delete(list, at, at+1); len(list) == 0 {
				return nil
			}
			return list
		})
	}
}

// edit changes the value at a key of a shared file. A nil one goes, with the maps that this empties.
// It changes nothing if a comment would go too.
func (cl *cleaning) edit(name string, key value.Path, change func(value.Value) value.Value) {
	document, isRead := cl.documents[name]
	if !isRead {
		document = cl.view.Document(name)
	}
	document = changeAt(document, key, change)
	if had := comments(cl.view.Text(name)); had != nil {
		format, _ := backends.For(name) // it has been read in that format
		data, _ := format.Patch(cl.view.Bytes(name), append(value.Map{}, document...))
		// A text such as "make # all" only looks like one.
		inTexts := func(document value.Map) int { return strings.Count(string(value.JSON(document)), " #") }
		if len(comments(string(data)))-inTexts(document) < len(had)-inTexts(cl.view.Document(name)) {
			cl.doubts[name] = "a comment on a converted entry"
			return
		}
	}
	cl.documents[name], cl.keys[name] = document, append(cl.keys[name], key.String())
}

func changeAt(m value.Map, key value.Path, change func(value.Value) value.Value) value.Map {
	var changed value.Value
	if len(key) == 1 {
		changed = change(m.Get(key[0]))
	} else if inner := changeAt(mapAt(m, key[0]), key[1:], change); len(inner) > 0 {
		changed = inner
	}
	if changed == nil {
		return m.Without(key[0])
	}
	return m.With(key[0], changed)
}

// dropMentions takes the deleted files out of the settings that name memory files.
func (cl *cleaning) dropMentions() {
	isDeleted := func(item value.Value) bool {
		returns := func(want state.Want) bool { return want.Path == pick.Text(item) }
		return cl.files[pick.Text(item)] > 0 && !slices.ContainsFunc(cl.resolved.Wants, returns)
	}
	for _, name := range cl.places(schema.KindServer) { // the same files hold those settings
		for _, field := range cl.view.Document(name) {
			list, _ := field.Value.(value.List)
			isRulers := cl.tool == "ruler" && field.Key == "contextFileName" && cl.files[pick.Text(field.Value)] > 0
			if (isRulers || slices.ContainsFunc(list, isDeleted)) && cl.mayChange(name) {
				cl.edit(name, value.Path{field.Key}, func(value.Value) value.Value {
					if rest := slices.DeleteFunc(slices.Clone(list), isDeleted); len(rest) > 0 {
						return rest
					}
					return nil
				})
			}
		}
	}
}
