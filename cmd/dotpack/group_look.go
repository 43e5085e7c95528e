package main

import "github.com/spf13/cobra"

func lookCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newListCommand(a), newWhyCommand(a)}
}
