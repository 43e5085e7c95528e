package overlay

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

// This file puts a value into a text so that it stays text, or refuses it.

// reading is how a text is read once it is installed.
type reading int

const (
	asProse     reading = iota
	asPromptRow         // prose that goes into specs, whose references are replaced later
	asPrompt            // the text of a command or a skill, in which a host fills in arguments
	asArgument          // a string of a server or a setting, in which variables expand
	asHookField         // the same, in a hook
	asCode              // an argument that its program runs
	asOneLine           // a URL, a header or a key
	asRule              // a permission rule, or a list of tools
	asGlob
	asMatcher
	asShell
	asPromptShell // a command in a prompt
)

// activeText has, by reading, the text that dotpack or a host would act on.
var activeText = sync.OnceValue(func() map[reading]*regexp.Regexp {
	folders := `(\$\{?(env:)?|%)(` + strings.Join(slices.Concat(rootVariables, dataVariables), "|") + `)`
	prose := folders + `|<!--|\B@[~/.]`
	argument := regexp.MustCompile(folders + `|\$[A-Za-z_{(]`)
	return map[reading]*regexp.Regexp{
		asProse:     regexp.MustCompile(prose),
		asPromptRow: regexp.MustCompile(prose + `|\$\{inputs\.`),
		asPrompt:    regexp.MustCompile(prose + "|!`|```!|\\$[\\w{]"),
		asArgument:  argument,
		asHookField: argument,
		asOneLine:   regexp.MustCompile(argument.String() + `|\n`),
	}
})

var promptCommands = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("!`([^`\n]+)`|(?s:```!(.*?)```)")
})

// inFields replaces the references in keys and strings. In settings, a key's name tells what a host runs.
func (b *binder) inFields(fields value.Map, where reading, isSetting bool) value.Map {
	bound := make(value.Map, len(fields))
	for i, field := range fields {
		key := b.inText(field.Key, asOneLine)
		if key != field.Key && (fields.Get(key) != nil || bound[:i].Get(key) != nil) {
			b.refuseValue(*b.last, "it makes a key that is already there")
		}
		bound[i] = value.Field{Key: key, Value: field.Value}
		inner := readingOf(key, fields, where, isSetting)
		if key == "args" && fields.Get("command") != nil {
			bound[i].Value = b.inWords(pick.Texts(fields.Get("command")), field.Value, inner)
		} else {
			bound[i].Value = b.inValue(field.Value, inner, isSetting)
		}
	}
	return bound
}

// readingOf returns how the value of a field is read, in a map that is read as outer.
func readingOf(key string, siblings value.Map, outer reading, isSetting bool) reading {
	endsKey := func(suffix string) bool { return strings.HasSuffix(strings.ToLower(key), suffix) }
	hasNoArgs := siblings.Get("args") == nil
	switch {
	case outer == asRule || outer == asOneLine:
		return outer
	case key == "hooks":
		return asHookField
	case outer == asHookField && key == "matcher":
		return asMatcher
	case outer == asHookField && key == "if":
		return asRule
	case outer == asHookField && hasNoArgs && slices.Contains([]string{"command", "bash"}, key),
		key == "headersHelper",
		isSetting && hasNoArgs && slices.ContainsFunc([]string{"command", "helper", "refresh", "export"}, endsKey):
		return asShell
	case outer == asHookField && (key == "powershell" || strings.HasPrefix(key, "command") && key != "command"):
		return asCode
	case slices.Contains(kind.CommandKeys, key):
		return asArgument
	case slices.Contains(kind.ToolKeys, key), slices.Contains(kind.GrantKeys, key):
		return asRule
	case outer == asProse && slices.Contains(kind.Spellings("paths"), key):
		return asGlob
	case outer != asProse && (key == "headers" || slices.Contains(kind.Spellings("url"), key)):
		return asOneLine
	}
	return outer
}

func (b *binder) inValue(v value.Value, where reading, isSetting bool) value.Value {
	switch v := v.(type) {
	case value.String:
		return value.String(b.inText(string(v), where))
	case value.Map:
		if where == asShell { // a map is no command, whatever its key
			where = asArgument
		}
		return b.inFields(v, where, isSetting)
	case value.List:
		if len(pick.Texts(v)) == len(v) {
			return b.inWords(nil, v, where)
		}
		list := slices.Clone(v)
		for i := range list {
			list[i] = b.inValue(list[i], where, isSetting)
		}
		return list
	}
	return v
}

// inWords replaces in a list that may be the arguments of a program, which no shell splits.
func (b *binder) inWords(program []string, v value.Value, where reading) value.Value {
	list, isList := v.(value.List)
	if !isList {
		return b.inValue(v, where, false)
	}
	if where == asShell {
		where = asArgument
	}
	list, words := slices.Clone(list), slices.Clone(program)
	for i, item := range list {
		word := pick.Text(item)
		if (where == asArgument || where == asHookField) && MentionsInput(word) && takesCode(words) {
			list[i] = b.inValue(item, asCode, false)
		} else {
			list[i] = b.inValue(item, where, false)
		}
		words = append(words, word)
	}
	return list
}

// inPrompt replaces in the text of a command or a skill, which may hold commands for a shell.
func (b *binder) inPrompt(text string) string {
	if !MentionsInput(text) {
		return text
	}
	var out strings.Builder
	done := 0
	for _, at := range promptCommands().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(at[2], at[4]), max(at[3], at[5])
		out.WriteString(b.inText(text[done:start], asPrompt) + b.inText(text[start:end], asPromptShell))
		done = end
	}
	return b.withSameFences(text, out.String()+b.inText(text[done:], asPrompt))
}

func (b *binder) inMarkdown(text string, where reading) string {
	return b.withSameFences(text, b.inText(text, where))
}

// withSameFences refuses values that would turn the rest of a text into code.
func (b *binder) withSameFences(before, after string) string {
	if after == before || markdown.Unclosed(after) == 0 || markdown.Unclosed(before) != 0 {
		return after
	}
	for _, use := range b.uses(before) {
		if strings.Contains(use.text, "```") || strings.Contains(use.text, "~~~") {
			b.refuseValue(use, "it leaves a code fence open")
			return before
		}
	}
	return after
}

// inText replaces in one pass, so that no value is searched for references.
func (b *binder) inText(text string, where reading) string {
	uses := b.uses(text)
	if uses == nil {
		return text
	}
	var places []shellPlace
	if where == asShell || where == asPromptShell {
		places = shellPlaces(text, uses)
	}
	var out []byte
	done := 0
	for i, use := range uses {
		out, done = append(out, text[done:use.start]...), use.end
		next := len(text)
		if i+1 < len(uses) {
			next = uses[i+1].start
		}
		spelled, why := use.text, ""
		switch {
		case use.isLiteral:
		case strings.ContainsFunc(use.text, isStrayControl):
			why = "it has a control character"
		case places != nil:
			spelled, why = places[i].insert(use.inputValue, where == asPromptShell)
			if why == "" && places[i].followsBackslash {
				out = out[:len(out)-1]
			}
		case use.isVariable && slices.Contains([]reading{asArgument, asHookField, asOneLine}, where):
		default:
			why = hazardOf(use.text, where, out, text[done:next])
		}
		if why != "" {
			b.refuseValue(use, why)
			spelled = use.written
		} else {
			b.last = &use
			b.noteBound(b.id, use.text)
		}
		out = append(out, spelled...)
	}
	return string(out) + text[done:]
}

func isStrayControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

// hazardOf says why a value would be more than text between what stands before and after it, or returns "".
func hazardOf(given string, where reading, before []byte, after string) string {
	switch where {
	case asCode:
		return codeHazard(given)
	case asMatcher:
		if given == "" || strings.ContainsFunc(given, func(r rune) bool { return !isNameRune(r) }) {
			return "in a matcher it must be one name, of letters, digits, - and _"
		}
		return ""
	case asRule, asGlob:
		return patternHazard(given, where == asRule && lastOf(before, "()") == '(')
	default:
		return activeHazard(given, where, before, after)
	}
}

// activeHazard looks for [activeText] that the value is, or completes.
func activeHazard(given string, where reading, before []byte, after string) string {
	const reach = 40 // longer than anything in activeText
	head := string(before[max(len(before)-reach, 0):])
	around := head + given + after[:min(len(after), reach)]
	for _, at := range activeText()[where].FindAllStringIndex(around, -1) {
		if at[0] < len(head)+len(given) && at[1] > len(head) {
			return fmt.Sprintf("%q has a meaning there", around[at[0]:at[1]])
		}
	}
	expands := where == asArgument || where == asHookField || where == asOneLine
	if expands && strings.Contains(given, "}") && isInDefault(before) {
		return `"}" would end the default of a variable`
	}
	return ""
}

// patternHazard is [hazardOf] for a rule or a glob. Between a rule's brackets, spaces and commas separate nothing.
func patternHazard(given string, isInBrackets bool) string {
	marks := "*?[]{}()\\\n\t"
	if !isInBrackets {
		marks += ", "
	}
	switch at := strings.IndexAny(given, marks); {
	case strings.TrimSpace(given) == "":
		return "it is empty, which would change what the pattern matches"
	case given[0] == '!':
		return `"!" has a meaning in a pattern`
	case at >= 0:
		return fmt.Sprintf("%q has a meaning in a pattern", given[at:at+1])
	}
	return ""
}

// lastOf returns the last byte of text that is one of marks, or 0.
func lastOf(text []byte, marks string) byte {
	if at := bytes.LastIndexAny(text, marks); at >= 0 {
		return text[at]
	}
	return 0
}

// isInDefault reports whether text ends inside a reference such as ${NAME:-default}.
func isInDefault(text []byte) bool {
	return bytes.Contains(text[bytes.LastIndexByte(text, '}')+1:], []byte("${"))
}
