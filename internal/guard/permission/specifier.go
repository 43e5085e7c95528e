package permission

import (
	"slices"
	"strings"
	"unicode"
)

// IsWhole reports whether the rule is about every call of its tool, as Bash and Bash(*) are.
func (r Rule) IsWhole() bool { return r.Specifier == "" }

// IsException reports whether the rule is like Read(!sample.env), which takes paths out of the rules before it.
func (r Rule) IsException() bool {
	return subjectOf(r.Tool).isPath() && strings.HasPrefix(r.Specifier, "!")
}

// CanExcept reports whether the rule is an exception that can take paths out of an earlier rule.
func (r Rule) CanExcept(earlier Rule) bool {
	if r.Tool != earlier.Tool || !r.IsException() {
		return false
	}
	p, ok := earlier.Path()
	return ok && p.Anchor == Working
}

// Rest is what a command may have after the literal words of a pattern.
type Rest int

// The kinds of rest.
const (
	Exact Rest = iota // nothing, as in Bash(npm test)
	Open              // any further words or none, as in Bash(git push *)
	Wild              // what only the glob can say, as in Bash(git * main), Bash(ls*) or Bash(echo "a b")
)

// CommandPattern is the specifier of a rule about a shell.
type CommandPattern struct {
	Glob  string   // * is any text and \* a star; a trailing ":*" has become " *"
	Words []string // the plain words that each matching command starts with
	Rest  Rest
}

// Command returns the pattern of a rule such as Bash(git push *).
func (r Rule) Command() (CommandPattern, bool) {
	glob, ok := r.commandGlob()
	if !ok {
		return CommandPattern{}, false
	}
	p := CommandPattern{Glob: glob, Words: strings.Split(glob, " ")}
	end := slices.IndexFunc(p.Words, func(word string) bool {
		return word == "" || strings.ContainsAny(word, "*\\'\"$`|&;<>()\t\n")
	})
	switch {
	case strings.Contains(p.Words[0], "="):
		p.Words, p.Rest = nil, Wild
	case end < 0:
	case end > 0 && end == len(p.Words)-1 && p.Words[end] == "*":
		p.Words, p.Rest = p.Words[:end], Open
	default:
		p.Words, p.Rest = p.Words[:end], Wild
	}
	return p, true
}

func (r Rule) commandGlob() (string, bool) {
	if !r.hasOwnSpecifier(aCommand) {
		return "", false
	}
	glob := strings.TrimSpace(r.Specifier)
	if prefix, ok := strings.CutSuffix(glob, ":*"); ok {
		glob = strings.TrimSpace(prefix) + " *"
	}
	return strings.ReplaceAll(strings.ReplaceAll(glob, `\(`, "("), `\)`, ")"), true
}

// Matches reports whether the pattern matches the text of one command.
func (p CommandPattern) Matches(text string) bool { return matchCommand(p.Glob, text) }

func matchCommand(glob, text string) bool {
	if matchText(glob, text) {
		return true
	}
	// A sole wildcard at the end, after a space, also matches the bare command.
	before, after, isWild := cutStar(glob)
	return isWild && after == "" && len(before) == len(text)+1 && before[len(text)] == ' ' && before[:len(text)] == text
}

func (r Rule) hasOwnSpecifier(s subject) bool {
	if r.IsWhole() || subjectOf(r.Tool) != s {
		return false
	}
	_, _, isParameter := r.Parameter()
	return !isParameter
}

// Domain returns the domain of a rule such as WebFetch(domain:*.example.com), in lower case.
func (r Rule) Domain() (string, bool) {
	domain, ok := strings.CutPrefix(r.Specifier, "domain:")
	if !ok || subjectOf(r.Tool) != aURL {
		return "", false
	}
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(domain)), "."), true
}

// Server returns the parts of a rule such as mcp__db__drop. The tool is empty for all of a server's tools.
// Either part may have wildcards.
func (r Rule) Server() (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(r.Tool, serverPrefix)
	if !ok {
		return "", "", false
	}
	if server, isAll := strings.CutSuffix(rest, "__*"); isAll {
		return server, "", true
	}
	server, tool, _ = strings.Cut(rest, "__")
	return server, tool, true
}

// Parameter returns the parts of a rule about one argument of a call, such as Agent(model:opus).
func (r Rule) Parameter() (name, pattern string, ok bool) {
	name, pattern, ok = strings.Cut(r.Specifier, ":")
	if !ok {
		return "", "", false
	}
	name, pattern = strings.TrimSpace(name), strings.TrimSpace(pattern)
	// Where a tool has a specifier of its own, as in Bash(npm:*) or Agent(plugin:name), only known names count.
	var known []string
	switch subjectOf(r.Tool) {
	case aCommand:
		known = []string{"run_in_background", "dangerouslyDisableSandbox", "description"}
		ok = name == "timeout" && pattern != "*"
	case aReadPath, anEditedPath:
		known = []string{"offset", "limit", "pages", "pattern", "glob", "type", "output_mode", "content", "old_string",
			"new_string", "replace_all"}
		ok = false
	case aURL:
		ok = name == "prompt"
	case aName:
		known = []string{"model", "isolation", "subagent_type", "run_in_background", "name", "mode", "description",
			"prompt", "skill", "args"}
		ok = false
	case noSubject:
		ok = name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	}
	if !ok && !slices.Contains(known, name) {
		return "", "", false
	}
	return name, pattern, true
}
