package pack

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

const otherOut = "give --out a folder that is new or empty"

// write makes the folder hold the pack. It replaces or deletes only files that are as an earlier pack wrote them.
func (p *packer) write() error {
	written, err := p.readRecord()
	if err == nil {
		err = p.addRecord()
	}
	if err != nil {
		return err
	}
	below, _ := p.root.Rel(p.out)
	guard, writes := disk.NewGuard(p.w.FS, p.root), &plan.Plan{}
	isStale := func(name string) bool {
		name = strings.TrimPrefix(name, below+"/")
		_, isWanted := p.files[name]
		return written[name] != "" && !isWanted
	}
	var errs []error
	names := slices.AppendSeq(slices.AppendSeq(p.loadedFiles("."), maps.Keys(written)), maps.Keys(p.files))
	for _, name := range sets.Union(names) {
		write := plan.Write{Path: path.Join(below, name), SetMode: true}
		place, err := guard.LocateReal(write.Path, isStale)
		var has schema.File
		if err == nil && place.Info != nil && !place.Info.IsDir() {
			has, write.Before, err = disk.Hash(p.w.FS, place.Location)
		}
		file, isWanted := p.files[name]
		change := Change{plan.Update, name}
		switch isSameMode := has.Executable == file.Executable || runtime.GOOS == "windows"; {
		case err != nil:
			errs = append(errs, err)
			continue
		case isWanted && has.Hash == digest.Content(file.Data) && isSameMode, !isWanted && has.Hash == "":
			continue
		case has.Hash == "":
			change.Action = plan.Create
		case !isWanted:
			change.Action, write.Prune = plan.Delete, strings.Count(name, "/")
		}
		isOurs := has.Hash == "" || has.Hash == written[name] || name == plugin.PackRecord ||
			isWanted && has.Hash == digest.Content(file.Data)
		if !isOurs && !p.Check {
			errs = append(errs, problem(place.Location, "move the change into the overlay, and delete this file",
				"is not as pack wrote it, so it is neither replaced nor removed"))
		}
		if isWanted {
			write.Content = &schema.File{Data: file.Data, Executable: file.Executable}
		}
		p.Changes, writes.Writes = append(p.Changes, change), append(writes.Writes, write)
	}
	if err := errors.Join(errs...); err != nil || p.Check || p.DryRun || writes.Writes == nil {
		return err
	}
	return reconcile.Edit(p.root, writes)
}

func (p *packer) locateOut() error {
	given := filepath.Clean(p.Out)
	if !filepath.IsAbs(given) {
		given = filepath.Join(p.From, given)
	}
	out, info, err := disk.Resolve(p.w.FS, given)
	switch {
	case err != nil:
		return err
	case info != nil && !info.IsDir():
		return problem(given, otherOut, "is not a folder")
	case disk.Within(p.From, given) && !disk.Within(p.From, out):
		return problem(given, "give --out the real place, if that is meant", "leads elsewhere through a link")
	case disk.Within(out, p.w.Dir):
		return problem(given, otherOut, "holds the overlay itself")
	}
	dir := out
	for !p.w.Exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	p.out, p.root = out, state.Root{Dir: dir}
	return disk.NewReadGuard(p.w.FS).OutsideGit(dir)
}

// readRecord returns the hashes of the files that an earlier pack wrote, by path.
func (p *packer) readRecord() (map[string]string, error) {
	location := filepath.Join(p.out, plugin.PackRecord)
	data, err := disk.ReadFile(p.w.FS, location)
	if disk.IsAbsent(err) {
		entries, _ := p.w.FS.ReadDir(p.out)
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !disk.IsGitName(e.Name()) }) {
			return nil, problem(p.out, otherOut, "has files, and is not an earlier pack")
		}
		return map[string]string{}, nil
	} else if err != nil {
		return nil, err
	}
	record, err := plugin.ParseRecord(data)
	return record.Files, diag.InFile(location, err)
}

func (p *packer) addRecord() error {
	record := plugin.Record{Files: map[string]string{}, Hooks: p.packedHooks()}
	for name, file := range p.files {
		record.Files[name] = digest.Content(file.Data)
	}
	data, err := record.Encode()
	p.files[plugin.PackRecord] = schema.File{Data: data}
	return err
}

// loadedFiles returns the files in a pack's folder that its host would load, whoever wrote them.
func (p *packer) loadedFiles(name string) (names []string) {
	entries, _ := p.w.FS.ReadDir(filepath.Join(p.out, name)) // nor can the host read it
	for _, e := range entries {
		if name := path.Join(name, e.Name()); e.IsDir() && !disk.IsGitName(e.Name()) {
			names = append(names, p.loadedFiles(name)...)
		} else if p.isLoaded(name) {
			names = append(names, name)
		}
	}
	return names
}
