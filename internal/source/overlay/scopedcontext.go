package overlay

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
)

// This file tells by the words around it whether a:b names a resource, or else a task or a module.

var (
	// taskRunners take the names of tasks, which often have a colon.
	taskRunners = []string{
		"rails", "rake", "artisan", "yarn", "pnpm", "sequelize", "sequelize-cli", "knex", "gulp", "grunt", "gradlew",
		"bin/console", "npm run", "yarn run", "pnpm run", "bun run", "turbo run", "mise run", "nx run", "deno task",
	}
	// callingWords stand before the name of a resource even in code, and kindWords beside it in prose.
	callingWords = []string{"skill", "agent", "subagent_type", "agent_type"}
	kindWords    = []string{"skill", "agent", "subagent", "command", "subagent_type", "agent_type"}
	// fillers may come between a kind word and the name.
	fillers = []string{"use", "named", "called", "type", "tool"}
)

// reach bounds how far the words around a name are read, since a line may be long.
const reach = 200

func lineBefore(text []byte, at int) string {
	before := text[max(at-reach, 0):at]
	return string(before[bytes.LastIndexByte(before, '\n')+1:])
}

func lineAfter(text []byte, at int) string {
	after, _, _ := bytes.Cut(text[at:min(at+reach, len(text))], []byte("\n"))
	return string(after)
}

// isProgramsName reports whether the start of a line goes on with a module that it imports, or a task that it runs.
func isProgramsName(before string) bool {
	if code := strings.TrimRight(before, `"'`); code != before {
		return strings.HasSuffix(code, "require(") || strings.HasSuffix(code, "import(") ||
			strings.HasSuffix(code, " from ") && (strings.Contains(code, "import ") || strings.HasSuffix(code, "} from "))
	}
	words := strings.Fields(before)
	for len(words) > 0 && isTaskOrOption(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	command := strings.Join(words, " ")
	return strings.HasSuffix(before, " ") && slices.ContainsFunc(taskRunners, func(runner string) bool {
		rest, found := strings.CutSuffix(command, runner)
		return found && (rest == "" || !isNameByte(rest[len(rest)-1]))
	})
}

// isTaskOrOption is false for a word that ends a code span or a clause, or that opens one, as Bash(rake does.
func isTaskOrOption(word string) bool {
	return isNameByte(word[len(word)-1]) && word != "-" && !strings.ContainsAny(word, "`(") &&
		(word[0] == '-' || strings.ContainsAny(word, ":="))
}

// codeRange is a line of a code fence, or what a code span holds.
type codeRange struct {
	start, end int
	isSpan     bool
}

func codeIn(text string) []codeRange {
	var all []codeRange
	var fence markdown.Fence
	start := 0
	for line := range strings.Lines(text) {
		end := start + len(line)
		if fence.Quotes(line) {
			all, line = append(all, codeRange{start: start, end: end}), ""
		}
		for open := strings.IndexByte(line, '`'); open >= 0; open = strings.IndexByte(line, '`') {
			inner := strings.TrimLeft(line[open:], "`")
			span, rest, _ := strings.Cut(inner, line[open:len(line)-len(inner)])
			all, line = append(all, codeRange{end - len(inner), end - len(inner) + len(span), true}), rest
		}
		start = end
	}
	return all
}

// meansResource reports whether a text leaves no doubt that a mention calls a skill, a command or an agent.
func meansResource(text []byte, m mention, code []codeRange) bool {
	before, after := lineBefore(text, m.start), lineAfter(text, m.end)
	i, isCode := slices.BinarySearchFunc(code, m.start, func(r codeRange, at int) int {
		if r.end <= at {
			return -1
		}
		return max(r.start-at, 0)
	})
	if isCode && (!code[i].isSpan || code[i].end-code[i].start > m.end-m.start) {
		return isCall(before[max(len(before)-(m.start-code[i].start), 0):])
	}
	lead, isSlashed := strings.CutSuffix(before, "/")
	isCommand := isSlashed && (lead == "" || strings.ContainsAny(lead[len(lead)-1:], " \t\"'(*["))
	// As a field's value or a hook's matcher is.
	isAlone := len(text) <= reach && !bytes.ContainsAny(text, " \n") && !strings.ContainsAny(before, `/"'`) &&
		(before == "" || strings.ContainsAny(before[:1], "^(") || strings.HasSuffix(before, "|"))
	return isCommand || isAlone || followsKindWord(before) || isKindWord(firstWord(after))
}

// isCall reports whether code goes on with a resource's name, as after a leading slash, Skill( or subagent_type:.
func isCall(before string) bool {
	if strings.TrimLeft(before, " \t>") == "/" || strings.HasSuffix(before, "@agent-") {
		return true
	}
	key := strings.TrimRight(before, ` "'(:=`)
	word, _ := lastWord(key)
	return strings.ContainsAny(before[len(key):], "(:=") && slices.Contains(callingWords, word)
}

// decoration is what may part two words of one clause.
const decoration = " \t`*\"'"

func followsKindWord(before string) bool {
	word, rest := lastWord(strings.TrimRight(before, decoration+"_-([:="))
	if slices.Contains(fillers, word) {
		word, _ = lastWord(strings.TrimRight(rest, decoration+":"))
	}
	return isKindWord(word)
}

func lastWord(text string) (word, rest string) {
	rest = strings.TrimRightFunc(text, isNameRune)
	return strings.ToLower(text[len(rest):]), rest
}

func firstWord(text string) string {
	text = strings.TrimLeft(text, decoration+"_")
	return strings.ToLower(text[:len(text)-len(strings.TrimLeftFunc(text, isNameRune))])
}

func isKindWord(word string) bool {
	return slices.Contains(kindWords, strings.TrimSuffix(strings.TrimPrefix(word, "sub-"), "s"))
}
