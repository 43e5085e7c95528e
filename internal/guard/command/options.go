package command

import "strings"

// arguments are a program's options and operands.
type arguments struct {
	options  []option
	operands []word
}

type option struct {
	name  string // such as -o or --output
	value word
}

// leading reads the options before the first operand. valued lists those that take a value, as in "-o --output".
func leading(words []word, valued string) (a arguments) {
	a.operands, _ = a.readOptions(words, valued)
	return a
}

// mixed reads options wherever they stand, as GNU programs do.
func mixed(words []word, valued string) (a arguments) {
	for {
		rest, isEnded := a.readOptions(words, valued)
		if isEnded || len(rest) == 0 {
			a.operands = append(a.operands, rest...)
			return a
		}
		a.operands, words = append(a.operands, rest[0]), rest[1:]
	}
}

// readOptions returns the words from the first operand on, and whether -- came before it.
func (a *arguments) readOptions(words []word, valued string) (rest []word, isEnded bool) {
	for len(words) > 0 && strings.HasPrefix(words[0].pattern, "-") {
		first := words[0]
		words = words[1:]
		if first.pattern == "--" {
			return words, true
		}
		if a.readOption(first, valued) && len(words) > 0 {
			a.options[len(a.options)-1].value, words = words[0], words[1:]
		}
	}
	return words, false
}

// readOption reads one word, such as -rn or --output=file, and reports whether the next word is its value.
func (a *arguments) readOption(w word, valued string) (needsValue bool) {
	if strings.HasPrefix(w.pattern, "--") {
		name, _, hasValue := strings.Cut(w.pattern, "=")
		o := option{name: name}
		if hasValue {
			o.value, _ = w.after(name + "=")
		}
		a.options = append(a.options, o)
		return !hasValue && among(name, valued)
	}
	const mostLetters = 16
	for i := 1; i < min(len(w.pattern), mostLetters); i++ {
		name := "-" + w.pattern[i:i+1]
		if among(name, valued) {
			value, _ := w.after(w.pattern[:i+1])
			a.options = append(a.options, option{name, value})
			return value.pattern == ""
		}
		a.options = append(a.options, option{name: name})
	}
	return false
}

// values returns the value of each option that has one of the names.
func (a arguments) values(names string) []word {
	var values []word
	for _, o := range a.options {
		if among(o.name, names) {
			values = append(values, o.value)
		}
	}
	return values
}

func (a arguments) has(names string) bool { return len(a.values(names)) > 0 }

// from returns the operands but the first n.
func (a arguments) from(n int) []word { return a.operands[min(n, len(a.operands)):] }

// first returns the first operand, or none.
func (a arguments) first() []word { return a.operands[:min(1, len(a.operands))] }
