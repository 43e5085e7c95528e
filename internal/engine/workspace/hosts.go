package workspace

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
)

// DetectHosts returns the hosts that have left files here.
func (w *Workspace) DetectHosts() []string {
	var found []string
	for _, host := range w.Registry.Hosts() {
		isHere := func(marker string) bool {
			isUsers := strings.HasPrefix(marker, "~/") || strings.HasPrefix(marker, "$")
			return isUsers == w.Root.User && w.Exists(w.Root.Abs(host.Path(marker, w.Root)))
		}
		if slices.ContainsFunc(host.Markers, isHere) {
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

// TakesBareContext reports whether this process is a hook of a host that takes added context at the top of the answer.
// The hook's command cannot say so, since such a host also runs the hooks of another.
func (w *Workspace) TakesBareContext() bool {
	return slices.ContainsFunc(w.Registry.Hosts(), func(host *adapters.Host) bool {
		return host.Hooks.BareContext != "" && w.Getenv(host.Hooks.BareContext) != ""
	})
}
