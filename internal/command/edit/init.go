package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
)

// Init writes a first declaration and changes nothing else. It returns the hosts that it declares:
// the given ones, else those found here, else the one whose form resources are written in.
func Init(w *workspace.Workspace, given []string) ([]string, error) {
	if err := w.HostsErr(); err != nil {
		return nil, err
	}
	var hosts []string
	for _, host := range given {
		if host = strings.TrimSpace(host); host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	if len(hosts) == 0 {
		hosts = w.DetectHosts()
	}
	known, isGuess := workspace.HostNames(w.Registry), len(hosts) == 0
	if isGuess {
		hosts = known[:min(1, len(known))]
	}
	for _, host := range hosts {
		if !slices.Contains(known, host) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("there is no host %q", host),
				Mend:    text.Suggest(host, known, "choose from "+strings.Join(known, ", ")),
			}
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
