package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
)

// synonym is what other tools call one of our commands. It only names that command: the same word may do more here
// than the user is used to, and each concept keeps one name.
type synonym struct {
	parent string // the command that the words follow, if any
	words  string
	// bare is our command for the word alone, and withArguments for the word with arguments. One may be empty.
	bare, withArguments string
	kind                schema.Kind // if set, each argument is the name of such a resource
}

func synonyms() []synonym {
	return []synonym{
		{words: "status", bare: "check", withArguments: "why"},
		{words: "verify validate", bare: "check", withArguments: "lint"},
		{words: "install i", bare: "apply", withArguments: "add --apply"},
		{words: "sync generate compile build deploy link prune", bare: "apply"},
		{words: "watch", bare: "apply --watch"},
		{words: "preview", bare: "plan"},
		{words: "undo rollback restore", bare: "revert", withArguments: "revert"},
		{words: "uninstall rm delete unlink", bare: "destroy", withArguments: "remove --apply"},
		{words: "clean purge", bare: "destroy"},
		{words: "upgrade pull", bare: "update", withArguments: "update"},
		{words: "ls show info view explain", bare: "list", withArguments: "why"},
		{words: "search find", withArguments: "add --list"},
		{words: "log", bare: "history"},
		{words: "audit", bare: "lint", withArguments: "lint"},
		{words: "setup", bare: "init"},
		{words: "adopt migrate", bare: "import --in-place"},
		{words: "re-add", bare: "capture", withArguments: "capture"},
		{words: "unmanage", withArguments: "forget"},
		{words: "create", withArguments: "new"},
		{words: "publish", bare: "pack", withArguments: "pack"},
		{words: "targets", bare: "hosts", withArguments: "hosts"},
		{parent: "mcp", words: "list ls get", bare: "list", withArguments: "why", kind: schema.KindServer},
		{parent: "mcp", words: "remove rm", withArguments: "remove", kind: schema.KindServer},
		{parent: "hook", words: "list ls get", bare: "list", withArguments: "why", kind: schema.KindHook},
		{parent: "hook", words: "remove rm", withArguments: "remove", kind: schema.KindHook},
		{parent: "hook", words: "install", bare: "git-hooks install"},
	}
}

// ownFlag returns a command's flag for what other tools call name, or "".
func ownFlag(cmd *cobra.Command, name string) string {
	own := map[string]string{
		"skill": "only", "agent": "hosts", "agents": "hosts", "target": "hosts", "targets": "hosts", "host": "hosts",
		"branch": "ref", "auto-approve": "yes", "user": "global", "preview": "dry-run", "json": "format=json",
	}[name]
	if flag, _, _ := strings.Cut(own, "="); cmd.Flag(flag) == nil || cmd.Flag(name) != nil {
		return ""
	}
	return "--" + own
}

// addSynonyms adds a hidden command for each word, which fails with the command line that was meant.
func addSynonyms(root *cobra.Command) {
	for _, s := range synonyms() {
		parent := root
		if s.parent != "" {
			parent, _, _ = root.Find([]string{s.parent})
		}
		words := strings.Fields(s.words)
		parent.AddCommand(&cobra.Command{
			Use: words[0], Aliases: words[1:], Hidden: true, DisableFlagParsing: true,
			Short: "This is no command of dotpack; use " + s.choices() + ".",
			RunE: func(cmd *cobra.Command, args []string) error {
				return diag.Problem{
					Message: fmt.Sprintf("unknown command %q for %q", cmd.CalledAs(), parent.CommandPath()),
					Mend:    s.fix(root, args),
				}
			},
		})
	}
}

func (s synonym) choices() string {
	commands := slices.DeleteFunc([]string{s.bare, s.withArguments}, func(command string) bool { return command == "" })
	return "`dotpack " + strings.Join(slices.Compact(commands), "` or `dotpack ") + "`"
}

// fix names the whole command line if one of our commands takes the arguments, and else the commands.
func (s synonym) fix(root *cobra.Command, args []string) string {
	if line := cmp.Or(s.translate(root, s.bare, args, false), s.translate(root, s.withArguments, args, true)); line != "" {
		return "run `dotpack " + audit.MaskText(line) + "`"
	}
	return "use " + s.choices() + "; --help lists the arguments and flags"
}

// translate returns a command with the user's arguments and flags, or "" if it would refuse them.
func (s synonym) translate(root *cobra.Command, command string, args []string, wantsArguments bool) string {
	if command == "" {
		return ""
	}
	cmd, _, err := root.Find(strings.Fields(command))
	if err != nil {
		return ""
	}
	cmd.InitDefaultHelpFlag()
	words := slices.Clone(args)
	for i, word := range words {
		name, _, _ := strings.Cut(word, "=")
		if own := ownFlag(cmd, strings.TrimPrefix(name, "--")); own != "" && strings.HasPrefix(name, "--") {
			words[i] = own + word[len(name):]
		}
	}
	if cmd.ParseFlags(words) != nil {
		return ""
	}
	given := cmd.Flags().Args()
	if len(given) > 0 != wantsArguments || cmd.ValidateArgs(given) != nil {
		return ""
	}
	for i, word := range words {
		if s.kind != "" && slices.Contains(given, word) && !strings.Contains(word, "/") {
			word = string(schema.NewID(s.kind, word))
		}
		words[i] = shell.Word(word)
	}
	return strings.Join(append([]string{command}, words...), " ")
}
