package main

import "github.com/spf13/cobra"

func otherCommands(a *app) []*cobra.Command { return []*cobra.Command{newVersionCommand(a)} }
