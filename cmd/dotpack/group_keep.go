package main

import "github.com/spf13/cobra"

func keepCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newCaptureCommand(a), newForgetCommand(a)}
}
