package workspace

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/host/define"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

func (w *Workspace) locateUser() error {
	if w.Home == "" {
		return diag.Problem{Message: "the user scope needs a home folder, and HOME is not set", Mend: "set HOME"}
	}
	w.Root = state.Root{Dir: w.Home, User: true, Anchors: map[string]string{"$AGENTS_HOME": w.AgentsHome}}
	// A linked store keeps its usual name, which is what hosts and routing lines know it by.
	w.Root.Store = "~/" + projectStore
	if usual, _ := w.realDir(w.Root.Store); usual != w.AgentsHome {
		w.Root.Store, _ = w.Root.Rel(w.AgentsHome)
	}
	w.Declaration = filepath.Join(w.AgentsHome, DeclarationName)
	// A store that is in no repository, or in a broken one, has no exclude file.
	if repo, err := gitrepo.Open(w.AgentsHome, w.Env); err == nil {
		if exclude, err := repo.ExcludeFile(); err == nil {
			w.StoreTop, w.Root.Anchors[state.AnchorExclude] = repo.Root(), exclude
		}
	}
	return nil
}

// anchorHomes lets the user scope's paths start with those of the variables that are set.
func (w *Workspace) anchorHomes(variables []string) error {
	if !w.Root.User {
		return nil
	}
	for _, variable := range variables {
		dir, err := w.realDir(w.Getenv(variable))
		if err != nil {
			return err
		} else if dir != "" {
			w.Root.Anchors["$"+variable] = dir
		}
	}
	return nil
}

// anchorRecorded lets a recorded path be reached that starts with the home variable of a host whose definition has
// gone, such as $HERON_HOME/skills. The anchors are a map, so every copy of the root sees the new one.
func (w *Workspace) anchorRecorded(path string) error {
	anchor, _, _ := strings.Cut(path, "/")
	variable, isVariable := strings.CutPrefix(anchor, "$")
	if !isVariable || w.Root.Anchors[anchor] != "" || !define.IsHomeVariable(variable) {
		return nil
	}
	return w.anchorHomes([]string{variable})
}

// ReadLedger reads the ledger, and makes sure that the paths of its claims can be reached.
func (w *Workspace) ReadLedger() (*state.Ledger, error) {
	ledger, err := plan.ReadLedger(w.FS, w.Root)
	if err != nil || !w.Root.User {
		return ledger, err
	}
	for i := 0; w.StoreTop == "" && i < len(ledger.Records); i++ { // the exclude file went with its repository
		record := &ledger.Records[i]
		record.Claims = slices.DeleteFunc(record.Claims, func(c state.Claim) bool { return c.Path == state.AnchorExclude })
	}
	for _, claim := range ledger.Claims() {
		if err := w.anchorRecorded(claim.Path); err != nil {
			return nil, err
		}
	}
	return ledger, nil
}

// anchorHistory makes sure that the paths in the history can be reached. Its readers report a damaged run.
func (w *Workspace) anchorHistory() error {
	if !w.Root.User {
		return nil
	}
	log, err := history.Open(w.FS, w.Root)
	if err != nil {
		return err
	}
	var errs []error
	for _, id := range log.IDs {
		if record, err := log.Record(id); err == nil {
			errs = append(errs, w.anchorRun(record))
		}
	}
	return errors.Join(errs...)
}

// anchorJournal makes sure that an interrupted run can be rolled back. The rollback reports a damaged journal.
func (w *Workspace) anchorJournal() error {
	if !w.Root.User {
		return nil
	}
	journal := w.Root.Abs(w.Root.LocalDir() + "/" + history.JournalFolder)
	for _, name := range []string{history.IntentFile, history.RecordFile} {
		if record, err := history.ReadRecord(w.FS, filepath.Join(journal, name)); err == nil {
			return w.anchorRun(record)
		}
	}
	return nil
}

func (w *Workspace) anchorRun(record *history.Record) error {
	for _, file := range record.Files {
		if err := w.anchorRecorded(file.Path); err != nil {
			return err
		}
	}
	return nil
}
