package main

import "github.com/spf13/cobra"

func keepCommands(_ *app) []*cobra.Command { return []*cobra.Command{} }
