package main

import "github.com/spf13/cobra"

func gitCommands(_ *app) []*cobra.Command { return []*cobra.Command{} }
