package main

import "github.com/spf13/cobra"

func lookCommands(_ *app) []*cobra.Command { return []*cobra.Command{} }
