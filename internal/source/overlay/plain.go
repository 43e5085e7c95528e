package overlay

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// hostsFolder is the store's folder of host definitions.
const hostsFolder = "hosts"

// placePlainFiles installs the overlay's whole copy, its flat one, or both where a flat overlay has a setup script.
func (p *placer) placePlainFiles() {
	if p.SetupScript != "" {
		p.Hash = p.setupHash()
	}
	if (p.Files == schema.FilesDir || p.SetupScript != "") && !p.isSource(p.copyPath()) {
		p.copyFiles(path.Join(copiesFolder, p.Name), func(*entry) bool { return true })
	}
	if p.Files == schema.FilesFlat && !p.isSource(p.root.Store) {
		p.copyFiles("", p.goesFlat)
	}
}

// goesFlat keeps out of the store what has another owner there: skills are installed as
// resources, and the user's store holds the memory file.
func (p *placer) goesFlat(e *entry) bool {
	isMemory := p.root.User && e.path == kind.MemoryFile
	return e.path != manifestFile && e.path != cueFile && !isMemory && !p.tree.isInSkill(e)
}

// copyFiles installs the files that belongs accepts, in the folder of the store that under names.
func (p *placer) copyFiles(under string, belongs func(*entry) bool) {
	var files []*entry
	var wants []state.Want
	for _, e := range p.tree.filesToCopy(p.tree.root) {
		if !belongs(e) {
			continue
		}
		want, id := p.plainWant(under, e), fileID(e.path)
		isExcluded := matching(p.selection.exclude, want.Resource, id) != nil
		switch {
		case p.wouldDeclare(want.Resource.Name()):
			if !isExcluded {
				p.warn(inFile(e.location), fmt.Sprintf("add %q to exclude", id),
					"would be a declaration in the store, so it is left out")
			}
		case isExcluded:
			p.leftOut = append(p.leftOut, leftOut{want, p.at("exclude"), "exclude leaves out", "narrow the pattern"})
		default:
			files, wants = append(files, e), append(wants, want)
		}
	}
	p.fail(parallel.Each(len(files), func(i int) (err error) {
		wants[i].File, err = p.tree.content(files[i])
		wants[i].File.Path = files[i].path
		return err
	}))
	p.plain = append(p.plain, wants...)
	for e, rule := range p.ignoredFiles() {
		if want := p.plainWant(under, e); belongs(e) && !p.wouldDeclare(want.Resource.Name()) {
			p.leftOut = append(p.leftOut, leftOut{want, *rule, "git ignores", "commit the file with `git add --force`"})
		}
	}
}

// wouldDeclare reports whether dotpack would read a file installed at a path in the store as a declaration, a host's
// definition or the bridge's rules. Writes follow links, so a CUE file is also judged by where it would really land.
func (p *placer) wouldDeclare(name string) bool {
	if isDeclaration(name) || isRuleFile(name, p.in.HostNames) {
		return true
	}
	if !strings.EqualFold(path.Ext(disk.Fold(path.Base(name))), ".cue") {
		return false
	}
	resolve := func(name string) string {
		location, _, _ := disk.Resolve(p.in.FS, p.root.Abs(path.Join(p.root.Store, name))) // the planner reports a failure
		return filepath.ToSlash(location)
	}
	location := resolve(name)
	inStore, isInStore := strings.CutPrefix(location, resolve(".")+"/")
	return isInStore && isDeclaration(inStore) || strings.EqualFold(path.Dir(location), resolve(hostsFolder))
}

func isRuleFile(name string, hosts []string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.EqualFold(first, rulefile.Folder) && rulefile.IsName(strings.ToLower(name), hosts)
}

// isDeclaration reports whether a path in the store is dotpack*.cue or lies in hosts/, as any file system reads it.
func isDeclaration(name string) bool {
	first, _, isBelow := strings.Cut(name, "/")
	first = disk.Fold(first)
	if isBelow {
		return strings.EqualFold(first, hostsFolder) // macOS takes the long s, ſ, for an s
	}
	return strings.HasPrefix(first, "dotpack") && strings.HasSuffix(first, ".cue")
}

// plainWant returns the desired claim for a file, without its content.
func (p *placer) plainWant(under string, e *entry) state.Want {
	name := path.Join(under, e.path)
	return state.Want{
		Claim: state.Claim{
			Resource: schema.NewID(schema.KindFile, name), Overlay: p.Name, Via: p.Via,
			Path: p.root.Store + "/" + name, Form: state.FormFile, Plain: true,
		},
		File: schema.File{Path: e.path, Source: e.location},
	}
}

// contentHash changes when any file's path, content or executable bit does.
func (l *loader) contentHash() string {
	files := l.tree.filesToCopy(l.tree.root)
	lines := make([]string, len(files))
	l.fail(parallel.Each(len(files), func(i int) error {
		file, err := l.tree.content(files[i])
		lines[i] = fmt.Sprintf("%q %s %t\n", files[i].path, file.Hash, file.Executable)
		return err
	}))
	return digest.Exact([]byte(strings.Join(lines, "")))
}
