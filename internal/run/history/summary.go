package history

import (
	"strings"

	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Summary is a run with the names of what it changed. It is worked out from the record, and never stored.
type Summary struct {
	Run
	Resources []Resource `json:"resources"`
	// OtherFiles were written for no resource, as a declaration or an imported source is. The ledger is left out.
	OtherFiles []string `json:"otherFiles"`
}

// Resource is what a run did to one resource, over all of its claims.
type Resource struct {
	Action  plan.Action `json:"action"`
	ID      schema.ID   `json:"resource"`
	Overlay string      `json:"overlay"`
	Paths   []string    `json:"paths"`
}

func (r *Record) summary(root state.Root) Summary {
	s := Summary{Run: r.Run, Resources: []Resource{}, OtherFiles: []string{}}
	index, named, listed := map[schema.ID]int{}, map[string]bool{}, map[ClaimKey]bool{}
	for _, c := range r.Changes {
		if c.Resource == "" {
			continue
		}
		at, known := index[c.Resource]
		if !known {
			at, index[c.Resource] = len(s.Resources), len(s.Resources)
			s.Resources = append(s.Resources, Resource{Action: c.Action, ID: c.Resource, Overlay: c.Overlay})
		}
		resource := &s.Resources[at]
		resource.Action, named[c.Path] = Combine(resource.Action, c.Action), true
		if key := (ClaimKey{Resource: c.Resource, Path: c.Path}); !listed[key] {
			listed[key], resource.Paths = true, append(resource.Paths, c.Path)
		}
	}
	edited := map[string]bool{} // the files that were there before the run and after it
	for _, file := range r.Files {
		edited[file.Path] = file.Before != "" && file.After != ""
		if !named[file.Path] && !isInLedger(root, file.Path) {
			s.OtherFiles = append(s.OtherFiles, file.Path)
		}
	}
	// A resource that only gained or lost a file or a host kept its record in the ledger.
	for i, resource := range s.Resources {
		keptRecord := edited[root.ClaimsPath(resource.ID, false)] || edited[root.ClaimsPath(resource.ID, true)]
		if keptRecord && (resource.Action == plan.Create || resource.Action == plan.Delete) {
			s.Resources[i].Action = plan.Update
		}
	}
	return s
}

// Combine returns what two actions on one resource come to. A change to a file outweighs one to the ledger alone.
func Combine(a, b plan.Action) plan.Action {
	isLedgerOnly := func(action plan.Action) bool { return action == plan.Adopt || action == plan.Record }
	switch {
	case a == b, b == plan.Record, b == plan.Adopt && !isLedgerOnly(a):
		return a
	case isLedgerOnly(a):
		return b
	}
	return plan.Update
}

func isInLedger(root state.Root, name string) bool {
	return strings.HasPrefix(name, root.LedgerDir()+"/")
}
