package pack

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// addPlainFiles adds the files that resources may need, and gives every file the bytes that any checkout would.
func (p *packer) addPlainFiles() error {
	for _, want := range p.set.Files {
		if _, isTaken := p.files[want.File.Path]; !isTaken && !p.isRead(want.File) {
			p.files[want.File.Path] = want.File
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		file := p.files[name]
		if base := path.Base(name); base == ".DS_Store" || base == "Thumbs.db" { // only some checkouts have these
			delete(p.files, name)
			continue
		} else if isPersonal(base) {
			delete(p.files, name)
			p.omit(schema.NewID(schema.KindFile, name), adapters.LossFeature, "a personal file, which may hold secrets")
			continue
		}
		if file.Data == nil && file.Source != "" {
			opened, err := p.w.FS.Open(file.Source)
			if err == nil {
				file.Data, err = io.ReadAll(opened)
				err = errors.Join(err, opened.Close())
			}
			if err != nil {
				return disk.Explain(file.Source, err)
			}
		}
		p.files[name] = schema.File{Data: withEndings(name, file.Data), Executable: file.Executable, Source: file.Source}
	}
	p.loseMissingFiles()
	return nil
}

// isRead reports whether a host or dotpack would take a plain file for configuration. Only what was rendered may be.
func (p *packer) isRead(file schema.File) bool {
	name := file.Path
	if plugin.Describes(name) || slices.Contains([]string{manifestFile, "overlay.cue", "setup", "setup.py"}, name) {
		return true
	}
	isSource := func(r *schema.Resource) bool { return r.Source.File == file.Source && kind.Of(r.Kind).Runs }
	return slices.ContainsFunc(p.set.Resources, isSource) || p.isLoaded(name)
}

// isLoaded reports whether a file, by its path in the pack, is a resource or holds some.
func (p *packer) isLoaded(name string) bool {
	return slices.ContainsFunc(kind.All(), func(info kind.Info) bool {
		place := p.format.Place(info)
		_, isNamedSo := resource.NameOf(info.Kind, name)
		isNamedSo = isNamedSo || slices.Contains(resource.SkillFiles, path.Base(name)) ||
			path.Ext(name) == p.host.Format(info.Kind).Suffix && info.Shape == kind.Page
		isLoaded := info.PluginKey != "" && isNamedSo && disk.PathWithin(info.Folder, name)
		return isLoaded || name == place || name == info.PluginFile ||
			name == info.PortableFile && p.format.Style == plugin.Portable
	})
}

func isPersonal(name string) bool {
	isExample := slices.Contains([]string{".example", ".sample", ".template"}, path.Ext(name))
	return slices.Contains([]string{".envrc", ".netrc", ".npmrc", workspace.PersonalName}, name) ||
		(strings.HasPrefix(name+".", ".env.") || path.Ext(name) == ".env") && !isExample
}

// loseMissingFiles reports the hooks and servers that name a file which the pack does not have.
func (p *packer) loseMissingFiles() {
	names, reference := slices.Collect(maps.Keys(p.files)), regexp.MustCompile(rootMark+`["']?/([\w./-]+)`)
	for _, r := range p.set.Resources {
		if !kind.Of(r.Kind).Runs || !slices.Contains(p.Resources, r.ID()) {
			continue
		}
		_ = resource.MapStrings(r, func(text string) string { // a kind with a row has a codec
			for _, found := range reference.FindAllStringSubmatch(text, -1) {
				start := path.Clean(found[1]) // of a name that may go on, after a space or a variable
				if info, err := p.w.FS.Lstat(filepath.Join(p.w.Dir, start)); err == nil && info.IsDir() {
					continue // such as the root of a plugin that needs no file
				}
				if !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, start) }) {
					p.lose(r.ID(), cmp.Or(guardCode(r), adapters.LossFeature), "the file "+start+", which is not in the pack")
				}
			}
			return text
		})
	}
}

// withEndings gives text LF line endings, or for a batch file the CRLF that it needs.
func withEndings(name string, data []byte) []byte {
	if digest.IsBinary(data) || !utf8.Valid(data) || bytes.HasPrefix(data, []byte("%PDF")) {
		return data
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if strings.EqualFold(path.Ext(name), ".bat") {
		return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return data
}
