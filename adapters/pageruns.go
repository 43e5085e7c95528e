package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

// promptCommand matches a command whose output a host puts into a prompt.
const promptCommand = "(?:^|\\s)!`([^`\n]+)`"

// noteRuns records the commands of the hooks and servers in the fields that the draft's page is written with.
func (d *draft) noteRuns() {
	for _, key := range kind.CommandKeys {
		d.runs = appendCommands(d.runs, d.pageFields.Get(key))
	}
	d.runs = sets.Unique(d.runs)
}

// notePromptRuns adds the commands in a prompt, which is in the canonical form.
func (d *draft) notePromptRuns(prompt string) {
	if !strings.Contains(prompt, "!`") {
		return
	}
	for _, match := range pattern(promptCommand).FindAllStringSubmatch(prompt, -1) {
		d.runs = append(d.runs, match[1])
	}
	d.runs = sets.Unique(d.runs)
}

// appendCommands looks at every depth, since hosts nest hooks and servers in different ways.
func appendCommands(commands []string, v value.Value) []string {
	switch v := v.(type) {
	case value.List:
		for _, item := range v {
			commands = appendCommands(commands, item)
		}
	case value.Map:
		command, arguments := pick.Text(v.Get(commandKey)), pick.Texts(v.Get(argumentsKey))
		if command != "" && len(arguments) > 0 {
			command = shell.Join(slices.Concat([]string{command}, arguments)...)
		}
		if command != "" {
			commands = append(commands, command)
		}
		for _, field := range v {
			commands = appendCommands(commands, field.Value)
		}
	}
	return commands
}
