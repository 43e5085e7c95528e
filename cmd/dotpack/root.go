package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
)

// formatsAnnotation lists, with commas, the values of --format that a command takes beyond text and JSON.
const formatsAnnotation = "formats"

var scopes = []string{string(schema.ScopeProject), string(schema.ScopeUser)}

// newBareRoot returns the root with its flags, and no command below it.
func newBareRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "dotpack",
		Short: "Keep the configuration of AI coding agents in step with one declaration",
		Long: `dotpack installs skills, subagents, rules, commands, memory, MCP servers, hooks,
permissions and settings for each AI coding agent that dotpack.cue names. It changes no
byte that it does not own.

Exit codes: 0 done or in step, 1 error, 2 not in step.`,
		Example: `  dotpack init                          # write a dotpack.cue
  dotpack add github:obra/superpowers   # declare an overlay
  dotpack plan                          # see what would change
  dotpack apply                         # do it`,
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.start(cmd) },
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.welcome(cmd) },
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(usageError)

	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`")
	flags.StringVar(&a.scope, "scope", "", "the `SCOPE`: project (the default) or user")
	flags.BoolVarP(&a.isGlobal, "global", "g", false, "the same as --scope user")
	flags.StringArrayVarP(&a.tagFlags, "tag", "t", nil, "set a @tag of your own declarations, as `KEY=VALUE`")
	flags.StringVar(&a.format, "format", formatText, "the `FORMAT` of results: text or json")
	flags.BoolVar(&a.offline, "offline", false, "never use the network")
	flags.BoolVar(&a.noColor, "no-color", false, "print without colour, as NO_COLOR does")
	flags.BoolVarP(&a.print.Quiet, "quiet", "q", false, "print no notices or warnings, and nothing when all is well")
	flags.BoolVarP(&a.print.Verbose, "verbose", "v", false, "list what is otherwise summed up")
	// These fail only for a flag that does not exist.
	_ = root.MarkPersistentFlagDirname("directory")
	_ = root.RegisterFlagCompletionFunc("scope", cobra.FixedCompletions(scopes, cobra.ShellCompDirectiveNoFileComp))
	_ = root.RegisterFlagCompletionFunc("tag", a.completeTag)
	completeFormat := func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return formatsOf(cmd), cobra.ShellCompDirectiveNoFileComp
	}
	_ = root.RegisterFlagCompletionFunc("format", completeFormat)
	a.measureTerminals() // help and usage errors come before start
	a.fitHelp(root)
	return root
}

// newRootFor returns as much of the tree as the arguments need. The commands that must start fastest need no other.
func newRootFor(a *app, args []string) *cobra.Command {
	quick := map[string]func(*app) *cobra.Command{
		"apply": newApplyCommand, "check": newCheckCommand, "git-hooks": newGitHooksCommand, "version": newVersionCommand,
	}
	if len(args) == 0 || quick[args[0]] == nil {
		return newRootCommand(a)
	}
	root := newBareRoot(a)
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(quick[args[0]](a))
	return root
}

func newRootCommand(a *app) *cobra.Command {
	root := newBareRoot(a)
	root.Version = version()
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Start", []*cobra.Command{newInitCommand(a), newImportCommand(a)}},
		{"Reconcile", []*cobra.Command{newPlanCommand(a), newApplyCommand(a), newCheckCommand(a), newDestroyCommand(a)}},
		{"Change the declaration", []*cobra.Command{
			newAddCommand(a), newMCPCommand(a), newHookCommand(a), newRemoveCommand(a),
			newCaptureCommand(a), newForgetCommand(a), newProfileCommand(a),
		}},
		{"Take updates", []*cobra.Command{newOutdatedCommand(a), newUpdateCommand(a)}},
		{"Look", []*cobra.Command{
			newListCommand(a), newWhyCommand(a), newDiffCommand(a), newHostsCommand(a), newDoctorCommand(a),
			newCanCommand(a), newSchemaCommand(a),
		}},
		{"Write an overlay", []*cobra.Command{newNewCommand(a), newLintCommand(a), newPackCommand(a)}},
		{"Agents and prompts", []*cobra.Command{newAgentCommand(a), newPromptCommand(a)}},
		{"Git and history", []*cobra.Command{newGitHooksCommand(a), newHistoryCommand(a), newRevertCommand(a)}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(newBridgeCommand(a), newVersionCommand(a))
	addSynonyms(root)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = `  source <(dotpack completion bash)
  dotpack completion fish > ~/.config/fish/completions/dotpack.fish`
		parent(completion)
	}
	return root
}

// start checks the global flags, and sets up the output.
func (a *app) start(cmd *cobra.Command) error {
	if err := oneOf("--format", a.format, formatsOf(cmd)); err != nil {
		return err
	}
	if err := oneOf("--scope", a.scope, scopes); err != nil && a.scope != "" {
		return err
	}
	if a.isGlobal && a.scope == string(schema.ScopeProject) {
		return diag.Problem{Message: "-g means --scope user, so it cannot go with --scope project", Mend: "drop one of them"}
	}
	var err error
	if a.tags, err = parseTags(a.tagFlags); err != nil {
		return err
	}
	a.print.Tags = tagFlags(a.tags)
	a.measureTerminals()
	a.decorateOutput()
	return nil
}

// welcome prints the help, and the step that fits this folder.
func (a *app) welcome(cmd *cobra.Command) error {
	if err := cmd.Help(); err != nil {
		return err
	}
	return a.located(func(w *workspace.Workspace) error {
		a.print.Welcome(w)
		return nil
	})
}

func formatsOf(cmd *cobra.Command) []string {
	more := strings.FieldsFunc(cmd.Annotations[formatsAnnotation], func(r rune) bool { return r == ',' })
	return append([]string{formatText, formatJSON}, more...)
}
