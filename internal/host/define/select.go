package define

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// Select returns the hosts that the names of hosts and umbrellas mean.
func Select(registry *adapters.Registry, names []string) ([]*adapters.Host, error) {
	var hosts []*adapters.Host
	var problems []error
	for _, name := range registry.Expand(names) {
		if host, known := registry.Host(name); known {
			hosts = append(hosts, host)
			continue
		}
		fix := text.Suggest(name, registry.Names(), "choose from "+strings.Join(registry.Names(), ", "))
		isProgram := func(host *adapters.Host) bool { return host.Program == name }
		if at := slices.IndexFunc(registry.Hosts(), isProgram); at >= 0 {
			fix = fmt.Sprintf("did you mean %q?", registry.Hosts()[at].Name)
		}
		problems = append(problems, diag.Problem{Message: fmt.Sprintf("%q is not a known host", name), Mend: fix})
	}
	return hosts, errors.Join(problems...)
}
