package overlay

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Rewrite is one reference, in its two spellings.
type Rewrite struct {
	Source, Installed string
	// IsName is set for the name of a resource, as against a path.
	IsName bool
	// IsWord is set if the installed spelling does not stand for the source's everywhere: build may be an ordinary word,
	// and a plugin's name that is a guess counts only in some places.
	IsWord bool
}

// keeper makes the references in an overlay's resources reach what is installed: scoped names (scoped.go), links
// (relink.go and shared.go), and variables for a plugin's folder (roots.go). It reports the rest (unreached.go).
type keeper struct {
	*placer
	around   surroundings
	skillsAt map[string]*item // selected or not, by the location of the folder
	recorded map[recordedRewrite]bool
	unreached
}

type recordedRewrite struct {
	location string
	Rewrite
}

// document is a text that a model reads.
type document struct {
	owner    *item
	usage    usage
	location string
	path     string // from the source's root
	// installed is its path in its skill, if it has one.
	installed string
	isShared  bool
	inSkill   pathCount // over all the Markdown of its skill
}

// keepReferences looks for references in parallel, and then works in order on the few resources that may have some.
func (p *placer) keepReferences() {
	source := p.surroundings()
	p.names, p.namesCopy = p.newScopedNames(source), map[*item]bool{}
	k := keeper{placer: p, around: source, recorded: map[recordedRewrite]bool{}}
	for i, mayRefer := range parallel.Map(p.items, k.mayRefer) {
		it := p.items[i]
		it.mayRefer = mayRefer
		switch {
		case !mayRefer:
		case runs(it.Resource):
			k.keepInHooks(it)
		case it.Kind == schema.KindSkill:
			k.keepInSkill(it)
		default:
			k.keepInPage(it)
		}
	}
	k.warnOfUnreached()
}

func (k *keeper) mayRefer(it *item) bool {
	if runs(it.Resource) {
		return it.Hooks != nil
	} else if it.Kind != schema.KindSkill {
		return k.pageMayRefer(it)
	}
	dir := it.from.file.parent
	return k.thinned[it] || slices.ContainsFunc(it.Files, func(file schema.File) bool {
		if !markdown.IsFile(file.Path) {
			return k.hasMention(file.Data)
		}
		isLinked := file.Source != "" && !disk.Within(dir.location, file.Source)
		return file.Data == nil || isLinked || text.IsUTF16(file.Data) || k.hasMention(file.Data) ||
			climbs(file.Data) || hasVariable(file.Data)
	})
}

func (k *keeper) pageMayRefer(it *item) bool {
	mayRefer := func(text string) bool {
		return (strings.Contains(text, ":") || strings.Contains(text, "$") || strings.Contains(text, "%")) &&
			(mentions(text, variableParts) || k.hasMention([]byte(text)))
	}
	return mayRefer(it.Body) || mayRefer(it.Description) || anyString(it.Fields, mayRefer) || k.pageLinksOf(it) != nil
}

func anyString(v value.Value, holds func(string) bool) bool {
	return pick.Any(v, func(v value.Value) bool {
		text, isString := v.(value.String)
		return isString && holds(string(text))
	})
}

// climbs looks for ../ by its slash, which prose has fewer of than dots.
func climbs(data []byte) bool {
	for {
		before, after, found := bytes.Cut(data, []byte("/"))
		if !found || bytes.HasSuffix(before, []byte("..")) {
			return found
		}
		data = after
	}
}

func hasVariable(data []byte) bool {
	if bytes.IndexByte(data, '$') < 0 && bytes.IndexByte(data, '%') < 0 {
		return false
	}
	return slices.ContainsFunc(variableParts, func(part string) bool { return bytes.Contains(data, []byte(part)) })
}

func (p *placer) hasMention(data []byte) bool {
	for range p.names.mentions(data) {
		return !digest.IsBinary(data)
	}
	return false
}

// keepInSkill goes through a skill's files, which grow by the shared files that it finds on the way.
func (k *keeper) keepInSkill(it *item) {
	s := k.newSkillLinks(it)
	inSkill, own := k.pathsInSkill(it), len(it.Files)
	for i := 0; i < len(it.Files); i++ {
		if i >= own {
			k.bindSkillFile(it, &it.Files[i])
		}
		file, d := it.Files[i], s.document(it.Files[i])
		d.inSkill = inSkill
		if !markdown.IsFile(file.Path) {
			k.noteScript(d.location, file.Data)
			continue
		}
		data := k.rewritten(file, func(text string) string { return k.withRoots(d, k.withNames(d, s.relink(d, text))) })
		if data == nil {
			continue
		}
		setData(&it.Files[i], data)
		if i == 0 {
			k.fail(diag.InFile(d.location, resource.Reader{HostNames: k.in.HostNames}.Reread(it.Resource)))
		}
	}
}

// rewritten returns a file's bytes as rewrite changes them, or nil if it does not.
func (l *loader) rewritten(file schema.File, rewrite func(string) string) []byte {
	data := file.Data
	if data == nil && file.Source != "" {
		data, _ = disk.ReadFile(l.in.FS, file.Source) // one that is too large to parse is only copied
	}
	mark, before, err := text.Editable(data)
	if err != nil {
		return nil
	}
	if after := rewrite(before); after != before {
		return []byte(mark + after)
	}
	return nil
}

// setData keeps the file's source, for audits and capture. Without a hash, it is never streamed from there.
func setData(file *schema.File, data []byte) { file.Data, file.Hash = data, "" }

func (k *keeper) keepInPage(it *item) {
	d := &document{owner: it, usage: inPage, location: it.Source.File}
	for _, link := range k.pageLinksOf(it) {
		k.pageLinks.add(d, link)
	}
	k.fail(resource.RenameTools(it.Resource, func(text string) string { return k.withRoots(d, k.withNames(d, text)) }))
	it.Description = k.withNames(d, it.Description)
}

// keepInHooks renames in matchers, which for a subagent's events are its name, and in what is no command.
func (k *keeper) keepInHooks(it *item) {
	d := &document{owner: it, usage: inCommand, location: it.Source.File}
	commands := make([]string, len(it.Hooks))
	for i := range it.Hooks {
		hook := &it.Hooks[i]
		hook.Matcher, commands[i], hook.Command = k.withNames(d, hook.Matcher), hook.Command, ""
		k.noteScript(d.location, []byte(commands[i]))
	}
	k.fail(resource.MapStrings(it.Resource, func(text string) string { return k.withNames(d, text) }))
	for i, command := range commands {
		it.Hooks[i].Command = command
	}
}

// pathOf returns the path from the source's root of one of the overlay's files.
func (k *keeper) pathOf(e *entry) string { return path.Join(k.around.dir, e.path) }

func (k *keeper) withNames(d *document, text string) string {
	if !strings.Contains(text, ":") {
		return text
	}
	line, counted := 1, 0
	return k.names.rename(text, func(at int, rewrite Rewrite, to referent) {
		line, counted = line+strings.Count(text[counted:at], "\n"), at
		k.record(d.location, rewrite)
		k.need(d, line, to)
	})
}

func (k *keeper) record(location string, rewrite Rewrite) {
	if key := (recordedRewrite{location, rewrite}); !k.recorded[key] {
		k.recorded[key] = true
		k.addRewrite(location, rewrite)
	}
}

func (o *Overlay) addRewrite(location string, rewrite Rewrite) {
	if o.Rewrites == nil {
		o.Rewrites = map[string][]Rewrite{}
	}
	o.Rewrites[location] = append(o.Rewrites[location], rewrite)
}

// renameInPlainFiles renames in the installed Markdown, which a hook may print or a resource may point at.
// Links need nothing there, since the files lie as in the source.
func (p *placer) renameInPlainFiles() {
	mayRefer := func(want state.Want) bool {
		file := want.File
		return markdown.IsFile(file.Path) && !file.Executable && (file.Data == nil || p.hasMention(file.Data))
	}
	for i, found := range parallel.Map(p.plain, mayRefer) {
		if !found {
			continue
		}
		file, seen := &p.plain[i].File, map[Rewrite]bool{}
		note := func(_ int, rewrite Rewrite, _ referent) {
			if !seen[rewrite] {
				seen[rewrite] = true
				p.addRewrite(file.Source, rewrite)
			}
		}
		if data := p.rewritten(*file, func(text string) string { return p.names.rename(text, note) }); data != nil {
			setData(file, data)
		}
	}
}
