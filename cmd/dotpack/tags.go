package main

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// parseTags reads the values of -t, where a bare name has the empty one. Of two for one key, the later counts.
func parseTags(flags []string) (map[string]string, error) {
	tags := map[string]string{}
	for _, flag := range flags {
		name, given, _ := strings.Cut(flag, "=")
		if name == "" || !utf8.ValidString(flag) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("-t takes KEY=VALUE or a bare name, and cannot be %q", audit.MaskText(flag)),
				Mend:    "name the tag, as in -t profile=work",
			}
		}
		tags[name] = given
	}
	return tags, nil
}

// tagFlags is the reverse of parseTags, with secrets masked.
func tagFlags(tags map[string]string) string {
	var words []string
	for _, word := range pipeline.TagWords(tags) {
		words = append(words, "-t", word)
	}
	return shell.Join(words...)
}

func (a *app) completeTag(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
	offered, directive := a.complete(func(w *workspace.Workspace) (words []string, _ error) {
		declarations, err := w.Load()
		if err != nil {
			return nil, err
		}
		for _, name := range w.SettableTags(declarations) {
			words = append(words, name+"=")
		}
		return words, nil
	})(cmd, args, word)
	return offered, directive | cobra.ShellCompDirectiveNoSpace
}
