package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
)

// Rewrite returns the write that edits a file which nothing owns, such as a declaration or a source.
// The edit gets nil if the file is absent.
func (w *Workspace) Rewrite(location string, edit func(data []byte) ([]byte, error)) (plan.Write, error) {
	path, ok := w.Root.Rel(location)
	if !ok {
		return plan.Write{}, diag.Problem{
			Position: diag.Position{File: location}, Message: "lies outside the project, so dotpack will not write there", Mend: "edit it by hand",
		}
	}
	place, err := disk.NewGuard(w.FS, w.Root).Locate(path)
	if err != nil {
		return plan.Write{}, err
	}
	write := plan.Write{Path: place.Path}
	var data []byte
	if place.Info != nil {
		if data, err = disk.ReadFile(w.FS, place.Location); err != nil {
			return plan.Write{}, err
		}
		write.Before = digest.Exact(data)
	}
	data, err = edit(data)
	write.Content = &schema.File{Data: data}
	return write, diag.InFile(location, err)
}

// With returns the workspace as it would be after the writes.
func (w *Workspace) With(writes ...plan.Write) *Workspace {
	after := *w
	after.FS = w.Preview(writes)
	after.Declared = after.exists(after.Declaration)
	return &after
}

// DetectHosts returns the hosts that have left files here.
func (w *Workspace) DetectHosts() []string {
	var found []string
	for _, host := range w.Registry.Hosts() {
		if slices.ContainsFunc(host.Markers, func(marker string) bool {
			return strings.HasPrefix(marker, "~/") == w.Root.User && w.exists(w.Root.Abs(host.Path(marker, w.Root)))
		}) {
			found = append(found, host.Name)
		}
	}
	return found
}

// HostNames returns the names of the hosts and umbrellas. The canonical host comes first, as the one to suggest.
func HostNames(registry *adapters.Registry) []string {
	names := registry.Names()
	for i, name := range names {
		if host, ok := registry.Host(name); ok && host.Canonical {
			return slices.Concat(names[i:i+1], names[:i], names[i+1:])
		}
	}
	return names
}

// Init writes a first declaration and changes nothing else. It returns the hosts that it declares:
// the given ones, else those found here, else the one whose form resources are written in.
func (w *Workspace) Init(given []string) ([]string, error) {
	var hosts []string
	for _, host := range given {
		if host = strings.TrimSpace(host); host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	if len(hosts) == 0 {
		hosts = w.DetectHosts()
	}
	known, isGuess := HostNames(w.Registry), len(hosts) == 0
	if isGuess {
		hosts = known[:min(1, len(known))]
	}
	for _, host := range hosts {
		if !slices.Contains(known, host) {
			return nil, diag.Problem{Message: fmt.Sprintf("there is no host %q", host), Mend: text.Suggest(host, known, "choose from "+strings.Join(known, ", "))}
		}
	}
	write, err := w.Rewrite(w.Declaration, func(data []byte) ([]byte, error) {
		if data != nil {
			return nil, diag.Problem{Message: "exists already", Mend: "edit it, then run `dotpack plan`"}
		}
		return declaration.Starter(hosts), nil
	})
	if err != nil {
		return nil, err
	}
	if isGuess {
		w.Notice("found no host's files here; `dotpack hosts` lists those that you can add")
	}
	return hosts, reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}})
}
