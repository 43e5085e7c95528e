package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
)

func newMCPCommand(a *app) *cobra.Command {
	return parent(&cobra.Command{
		Use:   "mcp",
		Short: "Declare an MCP server",
		Long:  "Declare an MCP server. `dotpack list` shows the servers, and `dotpack remove` takes one out by its id.",
		Example: `  dotpack mcp add wiki -- wiki-mcp --stdio
  dotpack remove mcp-server/wiki`,
	}, newMCPAddCommand(a))
}

func newMCPAddCommand(a *app) *cobra.Command {
	var server edit.NewServer
	m := amending{next: "installs it"}
	transports := []string{string(schema.Stdio), string(schema.HTTP), string(schema.SSE)}
	cmd := &cobra.Command{
		Use:   "add NAME [flags] [-- COMMAND [ARG...]]",
		Short: "Declare an MCP server, and show the plan",
		Long: `Add a server to dotpack.cue, keeping its comments and layout, and show the plan. A local server has a command,
and a remote one a URL. A literal secret is refused: write a reference such as '${TOKEN}', in single quotes.`,
		Example: `  dotpack mcp add wiki -e 'TOKEN=${TOKEN}' -- wiki-mcp --stdio
  dotpack mcp add docs --url https://docs.example.test/mcp --header 'Authorization: Bearer ${DOCS_TOKEN}'
  dotpack mcp add db --apply -- ./tools/db-server`,
		Args: nameThenWords(true),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneOf("--transport", server.Transport, transports); err != nil && server.Transport != "" {
				return err
			}
			server.Name, server.Words = args[0], args[1:]
			if cmd.ArgsLenAtDash() != 1 && len(args) == 2 && server.URL == "" {
				server.URL, server.Words = args[1], nil
			}
			return a.located(func(w *workspace.Workspace) error {
				return a.amend(cmd, m, w, func(w *workspace.Workspace, request resolve.Request) (*edit.Amendment, error) {
					return edit.AddServer(cmd.Context(), w, request, server)
				})
			})
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&server.Env, "env", "e", nil,
		"a variable for the command, as `NAME=VALUE`; NAME alone passes that variable on")
	flags.StringVar(&server.URL, "url", "", "the `URL` of a remote server")
	flags.StringArrayVarP(&server.Headers, "header", "H", nil, "a `HEADER` to send to the URL, as 'Name: value'")
	flags.StringVar(&server.Transport, "transport", "",
		"the `TRANSPORT`: stdio for a command; http (the default) or sse for a URL")
	flags.StringSliceVar(&server.Hosts, "hosts", nil, "the only hosts that get it")
	m.addFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("transport", cobra.FixedCompletions(transports, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("hosts", a.complete(hostNames))
	return cmd
}
