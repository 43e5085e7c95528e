package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// The keys under which every host has the command of a server, a hook or a status line.
const (
	commandKey   = "command"
	argumentsKey = "args"
)

// Split cuts settings into what can be owned by itself: an entry for each leaf, and an element for each item of a
// list. A list stays one leaf if its items cannot stand beside someone else's: it is empty, has an item twice, or is
// the words of a command. The wants have no path and no resource yet.
func (s Settings) Split(settings value.Map) []state.Want {
	parts := s.appendParts(nil, nil, settings)
	for i := range parts {
		if part := &parts[i]; part.Form == state.FormElement || anyCovers(s.Ordered, part.Key[:len(part.Key)-1]) {
			part.Order = i - len(parts) // below zero, so that permission rules come later, and win
		}
	}
	return parts
}

func (s Settings) appendParts(parts []state.Want, at value.Path, fields value.Map) []state.Want {
	for _, field := range fields {
		key := under(at, field.Key)
		if inner := pick.Map(field.Value); len(inner) > 0 {
			parts = s.appendParts(parts, key, inner)
			continue
		}
		part := state.Want{Claim: state.Claim{Form: state.FormEntry, Key: key}, Value: field.Value}
		isCommand := field.Key == commandKey || field.Key == argumentsKey || anyCovers(s.Runs, key)
		items, _ := field.Value.(value.List)
		if len(items) == 0 || isCommand || slices.ContainsFunc(items, isOption) || hasRepeats(items) {
			part.Runs = s.commandsAt(key, field.Value, fields)
			parts = append(parts, part)
			continue
		}
		for _, item := range items {
			part.Form, part.Value, part.Runs = state.FormElement, item, s.commandsAt(key, item, nil)
			parts = append(parts, part)
		}
	}
	return parts
}

// isOption finds a word such as --token, whose value means nothing without it, and may be a secret.
func isOption(item value.Value) bool {
	word, _ := item.(value.String)
	return strings.HasPrefix(string(word), "--")
}

func hasRepeats(items value.List) bool {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		seen[string(value.Canonical(item))] = true
	}
	return len(seen) < len(items)
}

// commandsAt returns what the host runs because of a value, which stands among the given fields.
func (s Settings) commandsAt(key value.Path, v value.Value, among value.Map) []string {
	var commands []string
	switch last := key[len(key)-1]; {
	case last == commandKey || last == argumentsKey:
		commands = append(commands, commandText(among.Get(commandKey), among.Get(argumentsKey)))
	case anyCovers(s.Runs, key):
		commands = append(commands, commandText(v, nil))
	case anyCovers(s.Plugins, key):
		commands = pick.Texts(v)
	}
	items, _ := v.(value.List)
	for _, item := range items {
		if _, isText := item.(value.String); !isText {
			commands = append(commands, s.commandsAt(key, item, nil)...)
		}
	}
	for _, field := range pick.Map(v) {
		commands = append(commands, s.commandsAt(under(key, field.Key), field.Value, pick.Map(v))...)
	}
	return slices.Compact(slices.DeleteFunc(commands, func(command string) bool { return command == "" }))
}

func commandText(command, arguments value.Value) string {
	if text, isText := command.(value.String); isText && arguments == nil {
		return string(text)
	}
	return shell.Join(slices.Concat(pick.Texts(command), pick.Texts(arguments))...)
}
