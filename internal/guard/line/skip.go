package line

import (
	"strings"

	"github.com/dotpack/dotpack/internal/base/shell"
)

const skipOpening = `[ -n "$`

// Skipping returns a command of sh that does nothing on the hosts which set the variables. The owner's variable
// overrules those, since the host that the command is for may have been started by one of the others.
func Skipping(variables []string, owner, command string) string {
	var text string
	for _, variable := range variables {
		text += skipOpening + variable + `" ] && [ -z "$` + owner + `" ] && exit 0; `
	}
	return text + command
}

// Skipped is the reverse of [Skipping].
func Skipped(text, owner string) (variables []string, command string) {
	for {
		variable, _, _ := strings.Cut(strings.TrimPrefix(text, skipOpening), `"`)
		rest, found := strings.CutPrefix(text, Skipping([]string{variable}, owner, ""))
		if !found || owner == "" || !shell.IsUpperName(variable) {
			return variables, text
		}
		variables, text = append(variables, variable), rest
	}
}
