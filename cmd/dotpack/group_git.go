package main

import "github.com/spf13/cobra"

func gitCommands(a *app) []*cobra.Command { return []*cobra.Command{newGitHooksCommand(a)} }
