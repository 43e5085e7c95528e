package edit

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// NewHook is a hook as a command line gives it.
type NewHook struct {
	Name, Event, Matcher, If string
	Words                    []string // the program and its arguments
	Command                  string   // a line for the shell, in place of Words
	Timeout                  float64  // in seconds; zero is the host's default
	Bridge                   string
	Hosts                    []string
}

// AddHook declares a hook, with the bridge mode "auto" unless one holds already. It refuses a literal secret.
func AddHook(ctx context.Context, w *workspace.Workspace, request resolve.Request, h NewHook) (*Amendment, error) {
	a, id := &Amendment{w: w}, schema.NewID(schema.KindHook, h.Name)
	if err := h.check(); err != nil {
		return nil, err
	}
	if len(h.Words) > 0 {
		// Word by word first, since quotes can part a flag from its secret.
		words := &schema.Server{Command: h.Words[0], Args: h.Words[1:]}
		if err := refuseSecrets(&schema.Resource{Kind: id.Kind(), Name: h.Name, Server: words}); err != nil {
			return nil, err
		}
		const fix = "give each word apart, or a whole line for the shell with --command"
		if err := a.checkProgram(id, h.Words[0], fix); err != nil {
			return nil, err
		}
		h.Command = a.commandLine(id, h.Words)
	}
	hook := schema.Hook{Command: h.Command, Extra: withText(nil, "if", h.If)}
	if err := refuseSecrets(&schema.Resource{Kind: id.Kind(), Name: h.Name, Hooks: []schema.Hook{hook}}); err != nil {
		return nil, err
	}
	if h.Bridge == "" && !declaresBridge(w) {
		h.Bridge = string(schema.BridgeAuto)
		a.Notes = append(a.Notes, `it has bridge: "auto", so that it holds on every host`)
	}
	fields := withText(nil, "event", h.Event)
	fields = withText(fields, "matcher", h.Matcher)
	fields = withText(fields, "if", h.If)
	fields = withText(fields, "command", h.Command)
	if h.Timeout > 0 {
		fields = fields.With("timeout", value.Number(strconv.FormatFloat(h.Timeout, 'f', -1, 64)))
	}
	return a, a.addEntry(ctx, request, id, withText(fields, "bridge", h.Bridge), h.Hosts)
}

func (h NewHook) check() error {
	switch {
	case h.Event == "":
		return diag.Problem{
			Message: "--event is required",
			Mend:    "name one, such as PreToolUse, PostToolUse, UserPromptSubmit, Stop or SessionStart",
		}
	case (len(h.Words) > 0) == (h.Command != ""):
		return diag.Problem{
			Message: "a hook has one command",
			Mend:    "give its words after --, or a line for the shell with --command",
		}
	case h.Timeout < 0 || math.IsNaN(h.Timeout) || math.IsInf(h.Timeout, 0):
		return diag.Problem{Message: "--timeout is not a number of seconds above 0", Mend: "give one, such as 15"}
	}
	return nil
}

// declaresBridge reports whether a mode holds for a new hook. The starter has one.
func declaresBridge(w *workspace.Workspace) bool {
	declarations, _ := w.Load() // adding the entry reports a failure
	return declarations.Config == nil || declarations.Config.Bridge != ""
}

// commandLine returns a command in which each word stays one word, and only references are expanded.
func (a *Amendment) commandLine(id schema.ID, words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch file, isPath := a.anchor(words, i); {
		case isPath && file.variable != "":
			quoted[i] = `"$` + file.variable + `"/` + shell.Word(file.path)
		case isPath:
			quoted[i] = shell.Word(file.path)
		case isShellScript(words, i):
			quoted[i] = shell.Word(word)
		default:
			word = shell.Syntax{Bare: true, Names: func(name string) bool { return name == kind.ProjectVariable }}.
				Replace(word, shell.Reference.Standard)
			quoted[i] = quoteAroundReferences(word)
			a.warnOfBareVariables(id, word)
		}
	}
	return strings.Join(quoted, " ")
}

// quoteAroundReferences returns text as one word in which the shell expands ${NAME} and ${NAME:-default}.
func quoteAroundReferences(word string) string {
	references := shell.Standard()
	references.Names = shell.IsUpperName
	if !references.In(word) {
		return shell.Word(word)
	}
	var out strings.Builder
	at := 0
	for reference := range references.All(word) {
		out.WriteString(shell.Escape(word[at:reference.Start]))
		out.WriteString("${" + reference.Name + shell.Escape(reference.Default) + "}")
		at = reference.End
	}
	return `"` + out.String() + shell.Escape(word[at:]) + `"`
}
