package workspace

import (
	"path/filepath"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/state"
)

func (w *Workspace) locateUser() error {
	if w.Home == "" {
		return diag.Problem{Message: "the user scope needs a home folder, and HOME is not set", Mend: "set HOME"}
	}
	w.Root = state.Root{Dir: w.Home, User: true, Anchors: map[string]string{"$AGENTS_HOME": w.AgentsHome}}
	for _, variable := range w.Registry.HomeVariables() {
		dir, err := w.realDir(w.Getenv(variable))
		if err != nil {
			return err
		} else if dir != "" {
			w.Root.Anchors["$"+variable] = dir
		}
	}
	// A linked store keeps its usual name, which is what hosts and routing lines know it by.
	w.Root.Store = "~/" + projectStore
	if usual, _ := w.realDir(w.Root.Store); usual != w.AgentsHome {
		w.Root.Store, _ = w.Root.Rel(w.AgentsHome)
	}
	w.Declaration = filepath.Join(w.AgentsHome, DeclarationName)
	return nil
}
