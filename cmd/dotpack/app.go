package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/schema"
)

// The values of --format that every command takes.
const (
	formatText = "text"
	formatJSON = "json"
)

// errNotInStep ends a command that has already said what is pending.
var errNotInStep = errors.New("not in step")

// app is what the commands share: the global flags, the environment and the output.
type app struct {
	stdin, stdout, stderr *os.File
	env                   []string
	print                 *report.Printer

	dir      string
	scope    string
	format   string
	offline  bool
	noColor  bool
	isGlobal bool
	tagFlags []string
	tags     map[string]string
}

func newApp(stdin, stdout, stderr *os.File, env []string) *app {
	return &app{stdin: stdin, stdout: stdout, stderr: stderr, env: env, print: &report.Printer{Out: stdout, Err: stderr}}
}

func (a *app) options() workspace.Options {
	scope := schema.Scope(a.scope)
	if a.isGlobal {
		scope = schema.ScopeUser
	}
	return workspace.Options{
		Dir: a.dir, Scope: scope, Env: a.env, Offline: a.offline, Tags: a.tags,
		Notice: a.print.Notice, Progress: a.print.Meter.Set,
	}
}

// declared runs work in the workspace, which must have a declaration.
func (a *app) declared(work func(*workspace.Workspace) error) error {
	return a.within(workspace.Open, a.options(), work)
}

// located runs work in the workspace, with or without a declaration.
func (a *app) located(work func(*workspace.Workspace) error) error {
	return a.within(workspace.Locate, a.options(), work)
}

// opener is [workspace.Open] or [workspace.Locate].
type opener func(workspace.Options) (*workspace.Workspace, error)

func (a *app) within(open opener, options workspace.Options, work func(*workspace.Workspace) error) error {
	w, err := open(options)
	if err != nil {
		return err
	}
	a.print.Display, a.print.UserScope = w.Display, w.Root.User
	a.print.Meter.Set("reading")
	err = work(w)
	if closeErr := w.Close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}

func (a *app) isJSON() bool { return a.format == formatJSON }

// complete offers a shell the words that the workspace gives. A shell has no way to show an error.
func (a *app) complete(words func(*workspace.Workspace) ([]string, error)) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) (offered []cobra.Completion, _ cobra.ShellCompDirective) {
		_ = a.located(func(w *workspace.Workspace) (err error) {
			offered, err = words(w)
			return err
		})
		return report.Completions(offered), cobra.ShellCompDirectiveNoFileComp
	}
}
