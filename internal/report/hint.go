package report

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/shell"
)

// commandStart is how a fix or a notice begins a command for the user to run.
const commandStart = "`dotpack "

// unscoped are the commands for which --scope means nothing, or something else.
var unscoped = []string{"agent", "git-hooks", "hosts", "schema"}

// hint makes the commands in a fix or a notice reach the scope and the profile that the output is about.
func (p *Printer) hint(advice string) string {
	if p.Tags != "" {
		advice = strings.ReplaceAll(advice, commandStart+"apply", commandStart+"apply "+p.Tags)
	}
	if !p.UserScope {
		return advice
	}
	parts := strings.Split(advice, commandStart)
	for i, part := range parts[1:] {
		command, _, isClosed := strings.Cut(part, "`")
		name, _, _ := strings.Cut(command, " ")
		if isClosed && !slices.Contains(unscoped, name) && !strings.Contains(command, " --scope ") {
			parts[i+1] = name + " --scope user" + part[len(name):]
		}
	}
	return strings.Join(parts, commandStart)
}

// hintIn also makes the commands work from outside the project's folder.
func (p *Printer) hintIn(dir, advice string) string {
	if advice = p.hint(advice); dir == "" || dir == "." {
		return advice
	}
	return strings.ReplaceAll(advice, commandStart, commandStart+"-C "+shell.Word(dir)+" ")
}
