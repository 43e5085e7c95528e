package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/disk/statcache"
	"github.com/dotpack/dotpack/internal/host/define"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// hostsCacheFile in the local folder holds what the definitions evaluate to, so that a git hook evaluates no CUE.
const hostsCacheFile = "stat-hosts"

// ownHosts are the definitions in <store>/hosts.
type ownHosts struct {
	files  []define.File
	linked []string // the targets of those that are links
	digest string   // of their names and bytes
	err    error
}

// BuiltIn returns the registry without the hosts that the store defines.
func (w *Workspace) BuiltIn() *adapters.Registry {
	return cmp.Or(w.Options.Registry, adapters.Default())
}

// HostsErr returns what is wrong with the store's definitions of hosts. A workspace opens without those hosts,
// so that destroy still works. [Workspace.Load] returns this error too.
func (w *Workspace) HostsErr() error { return w.own.err }

// HostsDigest identifies the store's definitions of hosts.
func (w *Workspace) HostsDigest() string { return w.own.digest }

// HostFiles returns the locations of the store's definitions of hosts.
func (w *Workspace) HostFiles() []string {
	var locations []string
	for _, file := range w.own.files {
		locations = append(locations, file.Location)
	}
	return locations
}

// HostFile returns the location of a host's definition in the store, or "" for a built-in host.
func (w *Workspace) HostFile(name string) string {
	if _, isBuiltIn := w.BuiltIn().Host(name); isBuiltIn {
		return ""
	}
	return filepath.Join(w.hostsFolder(), name+define.Suffix)
}

// IsProjectHost reports whether the project defines a host. That may come from a stranger, so its program is not run.
func (w *Workspace) IsProjectHost(name string) bool { return !w.Root.User && w.HostFile(name) != "" }

func (w *Workspace) hostsFolder() string { return w.Root.Abs(w.Root.Store + "/" + define.Folder) }

// loadHosts sets the registry from the files as they are now.
func (w *Workspace) loadHosts() {
	before := w.own
	w.own, w.Registry = w.readHosts(), w.BuiltIn()
	if len(w.own.files) == 0 {
		return
	}
	var evaluateErr, defineErr error
	if before.digest == w.own.digest && before.err == nil {
		w.own.files = before.files
	} else {
		evaluateErr = w.evaluateHosts()
	}
	w.Registry, defineErr = define.Registry(w.BuiltIn(), w.FS, w.Root, w.own.files)
	w.own.err = errors.Join(w.own.err, evaluateErr, defineErr)
}

func (w *Workspace) readHosts() ownHosts {
	folder := w.hostsFolder()
	// A project at the top of the home has the user's store, whose hosts are not the project's.
	if !w.hasHostsFolder(folder) || !w.Root.User && filepath.Dir(folder) == w.AgentsHome {
		return ownHosts{}
	}
	guard := w.ReadGuard()
	names, err := definitionsIn(guard, folder)
	own, errs := ownHosts{}, []error{err}
	var hashes []byte
	for _, name := range names {
		file := define.File{Location: filepath.Join(folder, name)}
		target, _, err := guard.Resolve(file.Location)
		if err == nil {
			file.Data, err = disk.ReadFile(w.FS, target)
		}
		if err != nil {
			errs = append(errs, refuseLink(err))
			continue
		}
		if target != file.Location {
			own.linked = append(own.linked, target)
		}
		own.files = append(own.files, file)
		hashes = fmt.Appendf(hashes, "%q %s\n", name, digest.Exact(file.Data))
	}
	own.digest, own.err = digest.Exact(hashes), errors.Join(errs...)
	return own
}

// hasHostsFolder costs one failed stat in the usual workspace, which has none.
func (w *Workspace) hasHostsFolder(folder string) bool {
	if _, isDisk := w.FS.(disk.OS); isDisk {
		_, err := w.FS.Lstat(folder)
		return !disk.IsAbsent(err)
	}
	_, info, err := disk.Resolve(w.FS, folder) // git's index and a preview do not follow links by themselves
	return info != nil || err != nil
}

func definitionsIn(guard *disk.ReadGuard, folder string) ([]string, error) {
	target, info, err := guard.Resolve(folder)
	if err != nil || info == nil || !info.IsDir() {
		return nil, refuseLink(err)
	}
	entries, err := guard.ReadDir(target)
	if err != nil {
		return nil, disk.Explain(folder, err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, define.Suffix) && name[0] != '.' && !entry.IsDir() {
			names = append(names, name)
		}
	}
	if len(names) > limit.Hosts {
		return nil, diag.Problem{
			Position: diag.Position{File: folder},
			Message:  fmt.Sprintf("holds more than the limit of %d definitions of hosts", limit.Hosts),
			Mend:     "remove those that are not used",
		}
	}
	return names, nil
}

// refuseLink replaces the usual fix for a link out of the project, since no declaration can name a host's file.
func refuseLink(err error) error {
	if link, leaves := errors.AsType[disk.LinkError](err); leaves {
		return link.Problem("replace the link with a copy")
	}
	return err
}

// evaluateHosts fills in the fields of the definitions, from the cache if it can.
func (w *Workspace) evaluateHosts() error {
	files := w.own.files
	folder, canCache := w.CacheFolder()
	program, err := os.Executable()
	if !canCache || err != nil {
		return define.Evaluate(files)
	}
	// No other machine can guess the fingerprints, so a cache that comes with a branch is not believed.
	key := fmt.Sprint(statcache.Fingerprint(program), statcache.Fingerprint(files[0].Location), " ", w.own.digest)
	location := filepath.Join(folder, hostsCacheFile)
	if data, found := statcache.Lookup(location, key); found && restoreFields(files, data) {
		return nil
	}
	if err := define.Evaluate(files); err != nil {
		return err
	}
	if recorder, ok := statcache.Record(location); ok {
		defer recorder.Close()
		var all value.List
		for _, file := range files {
			all = append(all, file.Fields)
		}
		recorder.Save(key, value.JSON(all))
	}
	return nil
}

func restoreFields(files []define.File, cached []byte) bool {
	decoded, _ := value.FromJSON(cached)
	all, _ := decoded.(value.List)
	if len(all) != len(files) {
		return false
	}
	for i := range files {
		files[i].Fields, _ = all[i].(value.Map)
	}
	return true
}

// CheckWrites refuses a plan that would write a declaration or a host's definition. A host's places are checked
// when it is loaded, but a resource's own path or a link below such a place can still lead to one.
func (w *Workspace) CheckWrites(writes []plan.Write) error {
	var errs []error
	for _, write := range writes {
		if write.Content != nil && w.isConfiguration(write.Path) {
			errs = append(errs, diag.Problem{
				Position: diag.Position{File: write.Path},
				Message:  "would be read as dotpack's own configuration, so nothing may be installed there",
				Mend:     "correct the link or the host's definition that leads there, or leave the resource out",
			})
		}
	}
	return errors.Join(errs...)
}

func (w *Workspace) isConfiguration(path string) bool {
	if slices.ContainsFunc(w.own.linked, func(target string) bool { return isSameName(w.Root.Abs(path), target) }) {
		return true
	}
	if !strings.HasSuffix(disk.Fold(filepath.Base(path)), define.Suffix) {
		return false
	}
	location := w.withoutLinks(w.Root.Abs(path))
	isThere := func(file string) bool { return isSameName(location, w.withoutLinks(file)) }
	return isSameName(filepath.Dir(location), w.withoutLinks(w.hostsFolder())) ||
		slices.ContainsFunc(append(w.DeclarationFiles(), w.PersonalFile()), isThere) ||
		isPartName(disk.Fold(filepath.Base(location))) && isSameName(filepath.Dir(location), filepath.Dir(w.Declaration)) ||
		w.configuresOtherProject(location)
}

// configuresOtherProject reports whether a location is a host's definition or a dotpack.*.cue of another
// project, as when a skill's folder is that of a nested one. A skill that brings its own dotpack.cue is no project.
func (w *Workspace) configuresOtherProject(location string) bool {
	dir := filepath.Dir(location)
	if above := filepath.Dir(filepath.Dir(dir)); isSameName(dir, filepath.Join(above, projectStore, define.Folder)) {
		dir = above
	} else if !isPartName(disk.Fold(filepath.Base(location))) {
		return false
	}
	declaration := filepath.Join(dir, DeclarationName)
	if !w.Exists(declaration) {
		return false
	}
	ledger, err := w.ReadLedger()
	return err != nil || !slices.ContainsFunc(ledger.Claims(), func(claim *state.Claim) bool {
		return strings.HasSuffix(claim.Path, DeclarationName) && w.withoutLinks(w.Root.Abs(claim.Path)) == declaration
	})
}

func (w *Workspace) withoutLinks(location string) string {
	target, _, _ := disk.Resolve(w.FS, location) // what cannot be reached is neither read nor written
	return target
}

// isSameName reports whether two locations are one file on the most lenient disk, which ignores case.
func isSameName(a, b string) bool {
	split := func(location string) []string { return strings.Split(filepath.ToSlash(location), "/") }
	isSame := func(x, y string) bool { return strings.EqualFold(disk.Fold(x), disk.Fold(y)) }
	return slices.EqualFunc(split(a), split(b), isSame)
}
