package main

import (
	"bufio"
	"context"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dotpack/dotpack/internal/report"
)

// measureTerminals tells the printer how wide its outputs are. Results in a format other than text are never wrapped.
func (a *app) measureTerminals() {
	a.print.WidthOut, a.print.WidthErr = 0, a.widthOf(a.stderr)
	if a.format == formatText {
		a.print.WidthOut = a.widthOf(a.stdout)
	}
}

// widthOf returns the columns of a terminal, and 0 for anything else. COLUMNS counts if the terminal gives no size.
func (a *app) widthOf(file *os.File) int {
	columns, _, err := term.GetSize(int(file.Fd()))
	if err == nil && columns == 0 {
		columns, _ = strconv.Atoi(a.options().Getenv("COLUMNS"))
	}
	if err != nil || columns <= 0 {
		return 0
	}
	return max(columns, report.MinWidth)
}

// decorateOutput turns on colours and the meter where they can be shown.
func (a *app) decorateOutput() {
	environment := a.options()
	isDumb := environment.Getenv("TERM") == "dumb"
	isColored := !a.noColor && environment.Getenv("NO_COLOR") == "" && !isDumb
	a.print.ColorOut, a.print.ColorErr = isColored && isTerminal(a.stdout), isColored && isTerminal(a.stderr)
	if isTerminal(a.stderr) && !isDumb && !a.print.Quiet {
		a.print.Meter = report.NewMeter(a.stderr, a.print.WidthErr)
	}
}

// fitHelp sends the help of every command through the printer.
func (a *app) fitHelp(root *cobra.Command) {
	writeHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		var help strings.Builder
		cmd.SetOut(&help)
		writeHelp(cmd, args)
		cmd.SetOut(a.stdout)
		a.print.Help(help.String())
	})
}

// canAsk reports whether a person is there to answer.
func (a *app) canAsk() bool { return isTerminal(a.stdin) && isTerminal(a.stderr) }

// ask puts a question that only "y" or "yes" answers with yes.
func (a *app) ask(ctx context.Context, question string) bool {
	answer, _ := a.answer(ctx, question+" [y/N] ")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// answer returns the line that is typed after a prompt. There is none at the end of input, or after an interrupt.
func (a *app) answer(ctx context.Context, prompt string) (line string, ok bool) {
	a.print.Prompt(prompt)
	lines := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		lines <- line
	}()
	select {
	case line = <-lines:
	case <-ctx.Done():
	}
	if line == "" {
		a.print.Prompt("\n")
	}
	return strings.TrimSpace(line), line != ""
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
