package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newDoctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [HOST...]",
		Short: "Say what each host will load here, and what is wrong",
		Long: `For each declared host, or each one named: whether it is installed, what it will load from the
project and your home, and what is wrong with that, whoever wrote it. It changes nothing.

The exit code is 2 if something is broken. A missing host, trust still to give and drift are warnings.`,
		Example: `  dotpack doctor
  dotpack doctor -v            # list all that each host loads
  dotpack doctor --scope user  # look at your home alone`,
		ValidArgsFunction: a.complete(hostNames),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.located(func(w *workspace.Workspace) error {
				result, err := doctor.Examine(cmd.Context(), w, names)
				if err == nil {
					err = a.showExamination(result)
				}
				if err == nil && result.Count(doctor.Error) > 0 {
					return errNotInStep
				}
				return err
			})
		},
	}
}

func (a *app) showExamination(result *doctor.Report) error {
	if a.isJSON() {
		return a.print.DoctorJSON(result)
	}
	a.print.Doctor(result)
	return nil
}
