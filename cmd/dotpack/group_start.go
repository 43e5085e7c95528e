package main

import "github.com/spf13/cobra"

func startCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newInitCommand(a), newImportCommand(a)}
}
