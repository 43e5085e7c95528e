package overlay

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dotpack/dotpack/internal/base/shell"
)

// This file puts a value into a shell command.

// shellQuote is the innermost quoting around a place in a command.
type shellQuote int

const (
	unknownQuote shellQuote = iota
	noQuote
	singleQuote
	doubleQuote
)

// shellPlace is how a shell reads the place of a reference.
type shellPlace struct {
	quote shellQuote
	// isCode is set where quotes do not keep a value text: in arithmetic, a here-document, or a script for sh -c.
	isCode bool
	// followsBackslash is set after one that only escapes the reference's $, as in a hook's joined args.
	followsBackslash bool
	followsVariable  bool // as in $HOME${inputs.dir}
}

// longestParsedCommand bounds the nesting that the parser has to follow.
const longestParsedCommand = 32 << 10

// shellPlaces returns the place of each use. In a command that does not parse, they are all code.
func shellPlaces(command string, uses []inputUse) []shellPlace {
	masked := []byte(command)
	for _, use := range uses {
		copy(masked[use.start:], strings.Repeat(".", use.end-use.start))
	}
	command = string(masked)
	var file *syntax.File
	if len(command) <= longestParsedCommand {
		if parsed, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil {
			file = parsed
		}
	}
	places := make([]shellPlace, len(uses))
	for i, use := range uses {
		p, before := &places[i], command[:use.start]
		if file != nil {
			*p = placeIn(file, command, uint(use.start))
		}
		p.isCode = p.isCode || p.quote == unknownQuote
		if p.quote == noQuote || p.quote == doubleQuote {
			p.followsBackslash = (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1
			p.followsVariable = strings.HasSuffix(strings.TrimRightFunc(strings.TrimSuffix(before, `\`), isNameRune), "$")
		}
	}
	return places
}

func placeIn(file *syntax.File, command string, offset uint) (p shellPlace) {
	holds := func(n syntax.Node) bool { return n.Pos().Offset() <= offset && offset < n.End().Offset() }
	around := noQuote
	syntax.Walk(file, func(n syntax.Node) bool {
		if n == nil || !holds(n) {
			return false
		}
		isCode := false
		switch n := n.(type) {
		case *syntax.Lit:
			p.quote = around
		case *syntax.SglQuoted:
			p.quote, isCode = singleQuote, n.Dollar
		case *syntax.DblQuoted:
			around, isCode = doubleQuote, n.Dollar
		case *syntax.CmdSubst:
			around, isCode = noQuote, n.Backquotes
		case *syntax.Redirect:
			return n.Hdoc == nil // a here-document has no quotes
		case *syntax.Assign:
			isCode = n.Index != nil || n.Array != nil
		case *syntax.DeclClause:
			isCode = n.Variant.Value != "export"
		case *syntax.CallExpr:
			var words []string
			for _, word := range n.Args {
				isCode = isCode || holds(word) && takesCode(words)
				words = append(words, strings.Trim(command[word.Pos().Offset():word.End().Offset()], `"'`))
			}
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop,
			*syntax.ExtGlob, *syntax.TestClause:
			isCode = true
		}
		p.isCode = p.isCode || isCode
		return true
	})
	return p
}

// Programs that run an argument as code.
var (
	evaluatingPrograms = []string{"eval", "trap", "ssh", "watch"}
	// joiningShells run all that follows their flag.
	joiningShells = []string{"pwsh", "powershell", "cmd"}
	interpreters  = []string{
		"sh", "bash", "dash", "zsh", "ksh", "fish", "su", "python", "node", "bun", "perl", "ruby", "php", "osascript",
	}
)

// takesCode reports whether the argument that follows words is code, as that after sh -c is.
func takesCode(words []string) bool {
	var program string
	isExpected := false
	for i, word := range words {
		name := strings.TrimRight(strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe"), "0123456789.")
		switch isFlag := strings.HasPrefix(word, "-") || strings.EqualFold(word, "/c"); {
		case i == 0 && slices.Contains(evaluatingPrograms, name):
			return true
		case isFlag && program != "" && isCodeFlag(strings.ToLower(word)):
			isExpected = true
			if slices.Contains(joiningShells, program) {
				return true
			}
		case isFlag:
		case slices.Contains(interpreters, name), slices.Contains(joiningShells, name):
			program, isExpected = name, false
		case isExpected || strings.ContainsAny(word, "./"): // the code or the script, after which come its arguments
			program, isExpected = "", false
		}
	}
	return isExpected
}

func isCodeFlag(flag string) bool {
	const longestGroup = 4 // such as -euc
	return slices.Contains([]string{"--eval", "--print", "--command", "-command"}, flag) ||
		len(flag) <= longestGroup+1 && !strings.HasPrefix(flag, "--") && strings.ContainsAny(flag, "cepr")
}

// isPlainWord reports whether text means itself to any shell, wherever it stands.
func isPlainWord(text string) bool {
	isOther := func(r rune) bool { return !isNameRune(r) && !strings.ContainsRune("./:@+", r) }
	return text != "" && !strings.ContainsFunc(text, isOther)
}

func codeHazard(given string) string {
	if isPlainWord(given) {
		return ""
	}
	return "it is read as code there, so it may have only letters, digits and _-./:@+"
}

// insert returns a value as it is written at the place, or why it cannot be.
func (p shellPlace) insert(v inputValue, isInPrompt bool) (spelled, why string) {
	switch {
	case p.isCode:
		if why = codeHazard(v.text); why != "" {
			return "", why
		}
	case isInPrompt && strings.ContainsAny(v.text, "`{}\n"):
		return "", "a backquote, a brace or a new line would end the command in the prompt"
	case v.isVariable && p.quote == singleQuote:
		return `'"` + v.text + `"'`, ""
	case v.isVariable && p.quote == noQuote:
		return `"` + v.text + `"`, ""
	case v.isVariable:
		return v.text, ""
	}
	if p.followsVariable {
		return `""` + p.spell(v.text), ""
	}
	return p.spell(v.text), ""
}

// spell quotes text. It breaks the quotes after each $ and %, since dotpack and hosts replace some references even
// between single quotes.
func (p shellPlace) spell(text string) string {
	inner := strings.NewReplacer("'", `'\''`, "$", "$''", "%", "%''").Replace(text)
	switch {
	case isPlainWord(text):
		return text
	case p.quote == singleQuote:
		return inner
	case p.quote == noQuote:
		return "'" + inner + "'"
	case strings.ContainsAny(text, "$%"):
		return `"'` + inner + `'"`
	}
	return shell.Escape(text)
}
