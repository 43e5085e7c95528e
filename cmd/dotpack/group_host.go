package main

import "github.com/spf13/cobra"

func hostCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newHostsCommand(a), newDoctorCommand(a)}
}
