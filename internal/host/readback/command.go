package readback

import (
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/adapters"
)

const allArguments = "$ARGUMENTS"

var commandCodec = codec{
	read:        (*Translator).readCommand,
	equal:       equalPages,
	otherFields: (*Translator).pageFields,
}

func (t *Translator) readCommand(c Copy) (Reading, error) {
	p, err := t.parsePage(c)
	if err != nil {
		return Reading{}, err
	}
	table := t.host.Commands.Fields
	if t.host.Commands.AsSkill {
		table = []adapters.Field{{Name: "argument-hint"}}
	}
	var reading Reading
	p = page{t.portable(table, p.fields), t.prompt(&reading, p.body)}
	if reading.Resource, err = t.asSource(c, p); err != nil {
		return Reading{}, err
	}
	reading.Resource.Name = c.Name
	return reading, nil
}

// prompt spells a command's placeholders canonically, and undoes what kept its other text from being taken for one.
func (t *Translator) prompt(reading *Reading, body string) string {
	if t.host.Canonical {
		return body
	}
	table := t.host.Commands
	body = withoutNote(body, table)
	var out strings.Builder
	for body != "" {
		canonical, length := t.placeholder(reading, body)
		out.WriteString(canonical)
		body = body[length:]
	}
	return out.String()
}

// withoutNote drops the paragraph that explains placeholders which the host does not fill in.
func withoutNote(body string, table adapters.Commands) string {
	if rest, ok := strings.CutSuffix(body, adapters.ArgumentsNote); ok {
		return rest
	}
	at := strings.LastIndex(body, "\nAbove, `$0`")
	if at >= 0 && table.Arguments != "" && strings.HasSuffix(body, ": "+table.Arguments+"\n") {
		return body[:at]
	}
	return body
}

// placeholder translates what text starts with, and returns how many bytes that is.
func (t *Translator) placeholder(reading *Reading, text string) (string, int) {
	table := t.host.Commands
	digits := len(text) - 1 - len(strings.TrimLeft(text[1:], "0123456789"))
	switch {
	case table.Arguments != "" && strings.HasPrefix(text, table.Arguments):
		return allArguments, len(table.Arguments)
	case table.Positional && text[0] == '$' && digits > 0:
		return position(text[:1+digits], table.First), 1 + digits
	case table.Shell[0] != "" && strings.HasPrefix(text, table.Shell[0]):
		command, ok := enclosed(text[len(table.Shell[0]):], table.Shell)
		if ok && !strings.ContainsAny(command, "`\n") {
			return "!`" + t.prompt(reading, command) + "`", len(table.Shell[0]) + len(command) + len(table.Shell[1])
		}
	}
	for _, pair := range table.Escapes {
		switch active, escaped := pair[0], pair[1]; {
		case strings.HasPrefix(text, escaped):
			return active, len(escaped)
		case !strings.HasPrefix(text, active):
		case active == "$@":
			return allArguments, len(active)
		default:
			reading.Left = appendNew(reading.Left, "text with "+active+"…}, which only this host fills in")
		}
	}
	// Text such as !`git status` was often copied from another host's command, and keeps the meaning that it has there.
	if strings.HasPrefix(text, "!`") && table.Shell[0] != "!`" {
		if _, closed := enclosed(text[2:], [2]string{"!`", "`"}); closed {
			const note = "!`…` is plain text here, but from its source becomes a shell command that hosts run"
			reading.Notes = appendNew(reading.Notes, note)
		}
	}
	return text[:1], 1
}

// position counts an argument from zero. Beyond one digit, a number is taken for text, such as a price.
func position(written string, first int) string {
	if n, err := strconv.Atoi(written[1:]); err == nil && n >= first && n-first <= 9 {
		return "$" + strconv.Itoa(n-first)
	}
	return written
}

// enclosed returns text up to the mark that closes a shell command. Braces nest.
func enclosed(text string, marks [2]string) (string, bool) {
	depth := 0
	for at := range len(text) {
		switch {
		case depth == 0 && strings.HasPrefix(text[at:], marks[1]):
			return text[:at], at > 0
		case marks[1] == "}" && text[at] == '{':
			depth++
		case marks[1] == "}" && text[at] == '}':
			depth--
		}
	}
	return "", false
}
