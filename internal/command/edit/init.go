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

// Init writes a first declaration and changes nothing else. It returns the hosts that it declares.
func Init(w *workspace.Workspace, given []string) ([]string, error) {
	given, err := checkHosts(w, given)
	if err != nil {
		return nil, err
	}
	hosts, isGuess := firstHosts(w, given)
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
		w.Notice(noHostFound)
	}
	return hosts, reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}})
}

const noHostFound = "found no host's files here; `dotpack hosts` lists those that you can add"

// firstHosts returns the hosts of a new declaration: the given ones, else those found here, else the one whose form
// resources are written in.
func firstHosts(w *workspace.Workspace, given []string) (hosts []string, isGuess bool) {
	if len(given) > 0 {
		return given, false
	}
	if found := w.DetectHosts(); len(found) > 0 {
		return found, false
	}
	known := workspace.HostNames(w.Registry)
	return known[:min(1, len(known))], true
}

// checkHosts returns the names of --hosts, each once.
func checkHosts(w *workspace.Workspace, given []string) ([]string, error) {
	if err := w.HostsErr(); err != nil {
		return nil, err
	}
	var hosts []string
	known := workspace.HostNames(w.Registry)
	for _, host := range given {
		switch host = strings.TrimSpace(host); {
		case host == "" || slices.Contains(hosts, host):
		case slices.Contains(known, host):
			hosts = append(hosts, host)
		default:
			return nil, diag.Problem{
				Message: fmt.Sprintf("there is no host %q", host),
				Mend:    text.Suggest(host, known, "choose from "+strings.Join(known, ", ")),
			}
		}
	}
	return hosts, nil
}
