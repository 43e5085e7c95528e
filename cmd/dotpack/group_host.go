package main

import "github.com/spf13/cobra"

func hostCommands(_ *app) []*cobra.Command { return []*cobra.Command{} }
