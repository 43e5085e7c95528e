package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

func oneOf(flag, given string, allowed []string) error {
	if slices.Contains(allowed, given) {
		return nil
	}
	return diag.Problem{
		Message: fmt.Sprintf("%s cannot be %q here", flag, given),
		Mend:    text.Suggest(given, allowed, "choose from "+strings.Join(allowed, ", ")),
	}
}

func usageError(cmd *cobra.Command, err error) error {
	fix := seeHelp(cmd)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		if meant := meantFlag(cmd, unknown.GetSpecifiedName()); meant != "" {
			fix = "did you mean " + meant + "? If not, " + fix
		}
	}
	return diag.Problem{Message: err.Error(), Mend: fix}
}

func seeHelp(cmd *cobra.Command) string { return "see `" + cmd.CommandPath() + " --help`" }

// meantFlag returns the flag that an unknown name stands for or is near to, or "".
func meantFlag(cmd *cobra.Command, name string) string {
	if own := ownFlag(cmd, name); own != "" {
		return own
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if closest := text.Closest(name, names); closest != "" {
		return "--" + closest
	}
	return ""
}

// takes is a check of a command's arguments whose error says how the command is used.
func takes(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			message := err.Error()
			if !cmd.HasSubCommands() {
				message = fmt.Sprintf("%s cannot take %s", cmd.CommandPath(), text.Count(len(args), "argument"))
			}
			return diag.Problem{Message: message, Mend: "usage: " + cmd.UseLine()}
		}
		return nil
	}
}

// parent makes a command that only holds others. An unknown one is an error, where cobra would print help and succeed.
func parent(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.Args = takes(cobra.NoArgs)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(children...)
	return cmd
}
