package adapters

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// This file gives the commands that a plan shows. They come from the resource, and are never cut out of a rendered
// line, so all that they leave out is what dotpack itself adds.

// authoredHook returns a hook's command, and each further one that its author gives a handler, such as for one host.
func (j *job) authoredHook(d *draft, hook schema.Hook, handler value.Map) []string {
	own := withAll(hook.Extra, j.withHostFields(d, nil))
	var commands []string
	if hook.Command != "" {
		commands = append(commands, hook.Command)
	}
	if len(own) > 0 {
		for _, key := range j.commandKeys(d) {
			if command := commandText(own.Get(key), nil); command != "" && handler.Get(key) != nil {
				commands = append(commands, command)
			}
		}
	}
	for i := range commands {
		if arguments := pick.Texts(handler.Get(argumentsKey)); len(arguments) > 0 {
			commands[i] += " " + shell.Join(arguments...)
		}
		commands[i] = j.withInstalledPath(commands[i])
	}
	return sets.Unique(commands)
}

// commandKeys returns the keys of a handler whose value the draft's host runs, or another that may read its file.
func (j *job) commandKeys(d *draft) []string {
	keys := []string{commandKey}
	if d.Hooks.Plugin != "" {
		for _, field := range d.lineFields(line.Spec{}) {
			keys = append(keys, field.Key)
		}
	}
	for _, t := range j.targets {
		keys = append(append(keys, t.Hooks.WindowsKey), t.Hooks.PreferredKeys...)
	}
	return keys
}

// authoredServer returns the command of a server, with its folder and the variables that point into one.
// If a block for the host replaces any of that, the command of the host's entry follows.
func (j *job) authoredServer(d *draft, entry value.Map) []string {
	var commands []string
	if server := j.Resource.Server; server.Command != "" {
		word := func(text string) string { return shell.Quote(j.withInstalledPath(text)) }
		var command string
		if cwd := pick.Text(server.Extra.Get("cwd")); cwd != "" {
			command = "cd " + word(cwd) + " && "
		}
		for _, name := range slices.Sorted(maps.Keys(server.Env)) {
			if folderReferences.In(server.Env[name]) {
				command += name + "=" + word(server.Env[name]) + " "
			}
		}
		command += word(server.Command)
		for _, argument := range server.Args {
			command += " " + word(argument)
		}
		commands = append(commands, command)
	}
	own, shape := j.withHostFields(d, nil), d.Servers.Shape(schema.Stdio)
	if shape != nil && (own.Get(shape.Command) != nil || own.Get(shape.Args) != nil) {
		commands = append(commands, commandText(entry.Get(shape.Command), entry.Get(shape.Args)))
	}
	return commands
}
