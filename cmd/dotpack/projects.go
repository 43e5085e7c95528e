package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// coverage says which projects a command covers.
type coverage struct {
	recursive, staged  bool
	entersRepositories bool // those below a folder that is in none
}

func (c coverage) find(options workspace.Options) (projects.Projects, error) {
	if c.entersRepositories && !c.staged {
		return projects.FindAcross(options)
	}
	return projects.Find(options, c.staged)
}

func (c *coverage) addFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&c.recursive, "recursive", "r", false, "cover every dotpack.cue at or below this folder")
}

// projects runs work on the nearest project, or on all below. Their errors beat errNotInStep.
func (a *app) projects(cover coverage, work func(projects.Projects) error) error {
	finish := func(all projects.Projects) error {
		err := work(all)
		if failures := all.Err(); failures != nil && err == errNotInStep {
			return failures
		} else if failures != nil {
			return errors.Join(failures, err)
		}
		return err
	}
	if !cover.recursive {
		return a.declared(func(w *workspace.Workspace) error { return finish(projects.One(w)) })
	}
	a.print.Meter.Set("reading")
	all, err := cover.find(a.options())
	if err != nil {
		return err
	}
	err = finish(all)
	if closeErr := all.Close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}

// showResults prints JSON. A lone project that failed has only its error to show.
func (a *app) showResults(all projects.Projects) error {
	if !all.IsRecursive() && all[0].HasFailed() {
		return nil
	}
	return a.print.JSON(a.print.Results(all))
}
