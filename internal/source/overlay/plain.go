package overlay

import (
	"fmt"
	"path"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// readPlainFiles wants the overlay's whole copy, its flat one, or both where a flat overlay has a setup script.
func (l *layer) readPlainFiles(chosen *selection) {
	if l.SetupScript != "" {
		l.Hash = l.contentHash()
	}
	if (l.Files == schema.FilesDir || l.SetupScript != "") && !l.isSource(l.copyPath()) {
		l.want(chosen, path.Join(copiesFolder, l.Name), func(*entry) bool { return true })
	}
	if l.Files == schema.FilesFlat && !l.isSource(l.in.Root.Store) {
		l.want(chosen, "", l.goesFlat)
		l.warnOfDeclarations(chosen)
	}
}

// isDeclaration reports whether dotpack would take a path in the store for a declaration, or the definition of a host.
func isDeclaration(name string) bool {
	first, _, isBelow := strings.Cut(name, "/")
	if first = disk.Fold(first); isBelow {
		return first == "hosts"
	}
	return strings.HasPrefix(first, "dotpack") && strings.HasSuffix(first, ".cue")
}

func (l *layer) warnOfDeclarations(chosen *selection) {
	for _, e := range l.copied(l.tree.root) {
		if id := schema.NewID(schema.KindFile, e.path); isDeclaration(e.path) && matching(chosen.exclude, id) == nil {
			l.warn(inFile(e.location), fmt.Sprintf("add %q to exclude", id), "would be a declaration in the store, so it is left out")
		}
	}
}

// goesFlat keeps out of the store what has another owner there: skills are installed as
// resources, and the store holds declarations and, for the user, the memory file.
func (l *layer) goesFlat(e *entry) bool {
	if e.path == manifestFile || l.in.Root.User && e.path == "AGENTS.md" || isDeclaration(e.path) {
		return false
	}
	if strings.HasPrefix(e.path, folderOf(schema.KindSkill)+"/") {
		for dir := e.parent; dir.depth > 1; dir = dir.parent {
			if l.tree.skillFile(dir) != nil {
				return false
			}
		}
	}
	return true
}

func (l *layer) want(chosen *selection, under string, goes func(*entry) bool) {
	var files []*entry
	var wants []state.Want
	for _, e := range l.copied(l.tree.root) {
		want := l.plainWant(under, e)
		switch {
		case !goes(e):
		case matching(chosen.exclude, want.Resource, schema.NewID(schema.KindFile, e.path)) != nil:
			l.leftOut = append(l.leftOut, leftOut{want, l.at("exclude"), "exclude leaves out", "narrow the pattern"})
		default:
			files, wants = append(files, e), append(wants, want)
		}
	}
	l.fail(parallel.Each(len(files), func(i int) (err error) {
		wants[i].File, err = l.tree.content(files[i])
		wants[i].File.Path = files[i].path
		return err
	}))
	l.plain = append(l.plain, wants...)
	for e, rule := range l.ignoredFiles() {
		if goes(e) {
			l.leftOut = append(l.leftOut, leftOut{l.plainWant(under, e), *rule, "git ignores", "commit the file with `git add --force`"})
		}
	}
}

// plainWant returns the want for a file, without its content.
func (l *layer) plainWant(under string, e *entry) state.Want {
	name := path.Join(under, e.path)
	return state.Want{
		Claim: state.Claim{
			Resource: schema.NewID(schema.KindFile, name), Overlay: l.Name, Via: l.Via,
			Path: l.in.Root.Store + "/" + name, Form: state.FormFile, Plain: true,
		},
		File: schema.File{Path: e.path, Source: e.location},
	}
}

// contentHash changes when any file's path, content or executable bit does.
func (l *layer) contentHash() string {
	files := l.copied(l.tree.root)
	lines := make([]string, len(files))
	l.fail(parallel.Each(len(files), func(i int) error {
		file, err := l.tree.content(files[i])
		lines[i] = fmt.Sprintf("%q %s %t\n", files[i].path, file.Hash, file.Executable)
		return err
	}))
	return digest.Exact([]byte(strings.Join(lines, "")))
}
