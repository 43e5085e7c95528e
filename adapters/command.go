package adapters

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/adapters/internal/yamltext"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const (
	// placeholders matches an argument, by its index or all of them, or a command whose output is put in.
	placeholders = "\\$ARGUMENTS\\[(\\d+)\\]|\\$(\\d)\\b|\\$ARGUMENTS|!`([^`\n]+)`"

	// ArgumentsNote ends a command that has placeholders which its host does not fill in.
	ArgumentsNote = "\nAbove, `$ARGUMENTS` stands for all that the user typed after this command's name, " +
		"and `$0`, `$1` and so on for its words, counted from zero.\n"
)

var commandCodec = codec{
	render:   (*job).draftCommand,
	validate: func(h *Host) bool { return h.Commands.Suffix != "" || h.Commands.AsSkill },
	canShare: (*job).canShareCommand,
	format:   func(h *Host) Format { return h.Commands.Format },
	storedAs: func(h *Host) schema.Kind {
		if h.Commands.AsSkill {
			return schema.KindSkill
		}
		return schema.KindCommand
	},
	namespace: schema.KindSkill, // since it may become one
}

func (j *job) draftCommand(d *draft) error {
	r, table := j.Resource, d.Commands
	obeys := func(key string) bool {
		return slices.ContainsFunc(table.Fields, func(f Field) bool { return f.hasKey(key) })
	}
	defer j.loseGuards(d, obeys) // after the other losses, which have these fields too
	if table.AsSkill {
		j.commandAsSkill(d)
		return nil
	}
	var fields value.Map
	if r.Description != "" && !table.BodyOnly {
		fields = append(fields, pick.TextField("description", r.Description))
	}
	source := j.frontmatter("description")
	if !d.Canonical {
		source = source.Without("name")
	}
	body := j.body()
	if !d.Canonical {
		body = d.translatePrompt(body)
	}
	if table.BodyOnly && !table.KeepsEmptyLines { // a formatter would remove them
		body = strings.TrimLeft(body, "\n")
	}
	err := j.writePage(d, table.Format, j.commandName(d), d.keep(fields, source, table.Fields), body)
	d.noteRuns()
	if table.Shell[0] != "" {
		d.notePromptRuns(j.body())
	}
	return err
}

// canShareCommand reports whether the draft's host can use another's copy: a skill, or a command that it reads as one.
func (j *job) canShareCommand(c *installed, d *draft) bool {
	r := j.Resource
	if c.storedAs == schema.KindSkill && d.Commands.Positional && d.Commands.First != c.Commands.First &&
		pattern(`\$\d\b`).MatchString(r.Body) {
		d.lose(LossFeature, "arguments by position, in a skill that it shares with "+c.Name)
	}
	worksAsSkill := !strings.Contains(r.Name, "/") && d.Skills.NameFault(pick.Text(r.Fields.Get("name")), r.Name) == ""
	return j.isPortable(c, d) && (c.storedAs == schema.KindSkill || worksAsSkill)
}

// commandName keeps a command clear of a skill with its name, which would hide it.
func (j *job) commandName(d *draft) string {
	name, flat := j.Resource.Name, j.names[j.Resource.ID()]
	isNested := strings.Contains(name, "/")
	if isNested && d.Commands.Nested {
		return name
	}
	if flat != j.codec.flatten(j.Resource) && !d.imported {
		d.loseName()
	}
	return flat
}

// commandAsSkill keeps the canonical placeholders, so that hosts which read each other's skills can share the file.
func (j *job) commandAsSkill(d *draft) {
	r := j.Resource
	fields := value.Map{
		pick.TextField("name", j.commandName(d)),
		pick.TextField("description", cut(describe(r), kind.LongestSkillDescription)),
		{Key: manualKey, Value: value.Bool(true)},
	}
	fields = d.keep(fields, j.frontmatter("name", "description", manualKey), []Field{{Name: "argument-hint"}})
	fields = j.withHostFields(d, fields)
	j.setSkill(d, []schema.File{{Path: skillFile, Data: yamltext.Markdown(fields, d.translatePrompt(j.body()))}}, fields)
}

// translatePrompt spells placeholders in the host's way, and keeps the rest of the text from being taken for one.
func (d *draft) translatePrompt(body string) string {
	table := d.Commands
	var out []byte
	needsNote := false
	rest := body
	for {
		start := strings.IndexAny(rest, "$!")
		if start < 0 {
			break
		}
		match := pattern(placeholders).FindStringSubmatchIndex(rest[start:])
		if match == nil {
			break
		}
		group := func(n int) string { return rest[start+max(match[2*n], 0) : start+max(match[2*n+1], 0)] }
		out = append(out, table.escape(rest[:start+match[0]])...)
		native, filled := d.placeholder(group(0), cmp.Or(group(1), group(2)), group(3))
		// The text before it must not join with it into something else, as in "@{{args}}".
		if len(out) > 0 && slices.ContainsFunc(table.Escapes, func(pair [2]string) bool {
			return strings.HasPrefix(string(out[len(out)-1:])+native, pair[0])
		}) {
			out = append(out, ' ')
		}
		out, needsNote = append(out, native...), needsNote || !filled
		rest = rest[start+match[1]:]
	}
	if out == nil && !needsNote {
		return table.escape(rest)
	}
	out = append(out, table.escape(rest)...)
	if !needsNote {
		return string(out)
	}
	if table.DropsArguments {
		d.lose(LossFeature, "the arguments that the user types")
	}
	return strings.TrimRight(string(out), "\n") + "\n" + table.note()
}

// placeholder returns the host's spelling of a placeholder. It is false if the host leaves that for the model to
// fill in, which then needs a note.
func (d *draft) placeholder(written, index, command string) (string, bool) {
	switch table := d.Commands; {
	case command != "":
		// Unpaired braces would end the command early.
		if table.Shell[0] == "" || table.Shell[1] == "}" && strings.Count(command, "{") != strings.Count(command, "}") {
			d.lose(LossFeature, "the output of a shell command in the prompt")
			return table.escape(written), true
		}
		inner := pattern(placeholders).ReplaceAllStringFunc(command, func(found string) string {
			if table.Positional || found == "$ARGUMENTS" {
				groups := pattern(placeholders).FindStringSubmatch(found)
				found, _ = d.placeholder(found, cmp.Or(groups[1], groups[2]), "")
			}
			return found
		})
		return table.Shell[0] + table.escapeExcept(inner, table.Arguments) + table.Shell[1], true
	case index == "":
		return cmp.Or(table.Arguments, written), table.Arguments != ""
	case table.Positional:
		if table.Greedy && !d.imported {
			d.lose(LossFeature, "the end of the last argument by position, which takes all the words after it too")
		}
		n, _ := strconv.Atoi(index)
		return "$" + strconv.Itoa(n+table.First), true
	}
	d.lose(LossFeature, "arguments by position")
	return written, false
}

// note explains placeholders that stay as they are.
func (c Commands) note() string {
	if c.Arguments == "" {
		return ArgumentsNote
	}
	return "\nAbove, `$0`, `$1` and so on stand for the words, counted from zero, of: " + c.Arguments + "\n"
}

func (c Commands) escape(text string) string { return c.escapeExcept(text, "") }

func (c Commands) escapeExcept(text, kept string) string {
	for _, pair := range c.Escapes {
		if pair[0] != kept {
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
	}
	return text
}
