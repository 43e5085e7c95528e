package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

func newAddCommand(a *app) *cobra.Command {
	var request edit.AddRequest
	var only []string
	var list bool
	m := amending{next: "installs it"}
	cmd := &cobra.Command{
		Use:   "add SOURCE",
		Short: "Declare an overlay, or a part of one, and show the plan",
		Long: `Add an overlay to dotpack.cue, keeping its comments and layout, and show the plan. Nothing is installed
until you apply. Without a dotpack.cue, it writes one.

SOURCE is a folder, owner/repo on GitHub, a git URL, or the address of a folder's web page. --list shows what
it holds, and --only and --plugin choose from that. On a terminal it asks what to take of a source that holds
many things, unless you give --yes. Adding more from a declared source extends its overlay, whose name will
do as SOURCE.

--with gives a value to one of the overlay's inputs. A list has commas between its items, and anything may be
JSON. On a terminal it asks for the required ones that are left. --with and --trust also change an overlay that
is declared.

An overlay that brings hooks gets bridge: "auto", unless the declaration has a mode.`,
		Example: `  dotpack add obra/superpowers
  dotpack add acme/skills --list
  dotpack add acme/skills --only lint,agent/review --apply
  dotpack add acme/baseline --ref ^2 --with team=payments --trust 'setting/*'
  dotpack add acme/market --plugin commit-tools
  dotpack add https://github.com/acme/kit/tree/main/web
  dotpack add https://git.example.test/team/agents.git --ref v2 --dir overlays/web
  dotpack add ./packs/base --name base`,
		Args: takes(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Address, request.Only = args[0], edit.SplitWords(only)
			if list && m.apply {
				return diag.Problem{Message: "--list changes nothing, so it cannot go with --apply", Mend: "drop one of them"}
			}
			if list && len(request.Trust) > 0 {
				return diag.Problem{Message: "--list changes nothing, so it cannot go with --trust", Mend: "drop one of them"}
			}
			return a.located(func(w *workspace.Workspace) error {
				if list {
					return a.listOffers(cmd.Context(), w, request)
				}
				return a.add(cmd, m, w, request)
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&list, "list", false, "show what the source holds and what it costs, and change nothing")
	flags.StringArrayVar(&only, "only", nil, "take just these `NAMES`, ids or globs, with commas between them")
	flags.StringSliceVar(&request.Plugins, "plugin", nil, "take a marketplace's plugin (`NAME`) as its own overlay")
	flags.StringSliceVar(&request.Hosts, "hosts", nil, "the `HOSTS` that get it; by default all that are declared")
	flags.StringVar(&request.Name, "name", "", "the overlay's `NAME`; by default the last part of its source")
	flags.StringVar(&request.Ref, "ref", "", "the branch, tag, commit or version range (`REF`) of a git source")
	flags.StringVar(&request.Dir, "dir", "", "the overlay's folder (`DIR`) inside the source")
	flags.StringArrayVar(&request.With, "with", nil, "give one of the overlay's inputs a value (`KEY=VALUE`)")
	flags.StringArrayVar(&request.Trust, "trust", nil, "let in the settings and allow rules whose ids match `GLOB`")
	m.addFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("hosts", a.complete(hostNames))
	return cmd
}

func (a *app) add(cmd *cobra.Command, m amending, w *workspace.Workspace, request edit.AddRequest) error {
	if a.canAsk() && !m.execution.yes && !a.isJSON() {
		ask := func(prompt string) (string, bool) { return a.answer(cmd.Context(), prompt) }
		request.Pick, request.Ask = a.print.Picker(ask), a.print.Asker(ask)
	}
	addition, err := edit.Choose(cmd.Context(), w, request)
	if err != nil {
		return err
	}
	return a.amend(cmd, m, w, func(w *workspace.Workspace, request resolve.Request) (*edit.Amendment, error) {
		return addition.Amend(cmd.Context(), w, request)
	})
}

func (a *app) listOffers(ctx context.Context, w *workspace.Workspace, request edit.AddRequest) error {
	listings, err := edit.List(ctx, w, request)
	if err != nil {
		return err
	}
	if a.isJSON() {
		return a.print.JSON(a.print.OffersResult(listings))
	}
	a.print.Offers(listings)
	return nil
}
