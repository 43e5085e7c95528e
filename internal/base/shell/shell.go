// Package shell writes text into POSIX shell commands so that it stays text.
package shell

import "strings"

// Quote returns text as one word.
func Quote(text string) string {
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Join returns words as a command line.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

func isSpecial(r rune) bool {
	isAlphanumeric := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune("_-./:@%+,=", r)
}

// Escape returns text as it is written between double quotes.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\\"$`", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Needed reports whether command does more than name a program and its arguments.
func Needed(command string) bool {
	first, _, _ := strings.Cut(command, " ")
	return strings.ContainsAny(command, "|&;<>()$`*?~#\n") || strings.Contains(first, "=")
}

// Variable is what a variable in a command becomes.
type Variable struct {
	Name string
	// Expansion is written for the inside of double quotes.
	Expansion string
	// Textual marks a placeholder, which counts between single quotes too.
	Textual bool
}

// Replace rewrites each $NAME and ${NAME} in command so that the expansion is one word, however it was quoted.
func Replace(command string, variables ...Variable) string {
	var out strings.Builder
	open := []byte{0} // the quotes and parentheses that are open, innermost last
	for i := 0; i < len(command); i++ {
		c, inside := command[i], open[len(open)-1]
		if variable, length := variableAt(command[i:], variables); length > 0 {
			out.WriteString(variable.within(inside))
			i += length - 1
			continue
		}
		out.WriteByte(c)
		switch {
		case c == inside && c != '(' || c == ')' && inside == '(':
			open = open[:max(len(open)-1, 1)]
		case inside == '\'':
		case c == '\\' && i+1 < len(command):
			i++
			out.WriteByte(command[i])
		case c == '`', c == '(' && i > 0 && command[i-1] == '$', inside != '"' && (c == '"' || c == '\'' || c == '('):
			open = append(open, c)
		}
	}
	return out.String()
}

func (v Variable) within(quote byte) string {
	switch {
	case quote == '"':
		return v.Expansion
	case quote != '\'':
		return `"` + v.Expansion + `"`
	case v.Textual:
		return `'"` + v.Expansion + `"'`
	}
	return "${" + v.Name + "}" // for an inner shell to expand
}

func variableAt(text string, variables []Variable) (Variable, int) {
	if text[0] != '$' {
		return Variable{}, 0
	}
	for _, v := range variables {
		if strings.HasPrefix(text, "${"+v.Name+"}") {
			return v, len(v.Name) + 3
		}
		rest, ok := strings.CutPrefix(text[1:], v.Name)
		if ok && (rest == "" || rest[0] != '_' && (isSpecial(rune(rest[0])) || strings.ContainsRune("-./:@%+,=", rune(rest[0])))) {
			return v, len(v.Name) + 1
		}
	}
	return Variable{}, 0
}
