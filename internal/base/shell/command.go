package shell

import "strings"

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

// variableAt returns the variable whose $NAME or ${NAME} starts text, and the length of that reference.
func variableAt(text string, variables []Variable) (Variable, int) {
	syntax := Syntax{Open: "${", Close: "}", Bare: true}
	found, ok := syntax.enclosed(text)
	if !ok {
		found, ok = syntax.bare(text)
	}
	for _, v := range variables {
		if ok && v.Name == found.Name {
			return v, len(found.Text)
		}
	}
	return Variable{}, 0
}
