package line

import (
	"fmt"
	"strings"
)

const (
	// Program is how a line starts the bridge.
	Program = "dotpack bridge"
	call    = Program + " "
	// opening is an echo in every shell. In PowerShell it also starts a comment, and in cmd its quotes hide that.
	opening = "echo \\`\" <# \""
)

// Shells says which shells must be able to start a line.
type Shells int

// The shells, which can be joined with |. Cmd needs PowerShell beside it.
const (
	Sh Shells = 1 << iota
	PowerShell
	Cmd
)

// Line is a call of the bridge, with what happens where the bridge is absent.
type Line struct {
	Spec
	Fallback Fallback
	// Owner is the variable of the host that the line is for. Where it is set, Spec.Skip does not count.
	Owner string
	// Piped is set if PowerShell gets the input from a pipe before the line, and not on stdin.
	Piped bool
}

// Fallback is what a line does without the bridge. It runs Command, or else prints Answer.
type Fallback struct {
	Command string // for sh; only its exit code 2 is passed on, since some hosts take any failure for a refusal
	Answer  string // the host's JSON, with no backslash
	// Message is said on stderr in cmd, where quotes do not survive, and wherever Answer is empty.
	Message string
	Refuses bool // Message comes with exit code 2
}

// What a line says where the bridge is absent. These are a part of the format, and need no quotes in cmd.
const (
	install = "Install it with: go install github.com/dotpack/dotpack/cmd/dotpack@latest"
	Refusal = "A guard needs dotpack, which is not on PATH or is too old. " + install
	Notice  = "dotpack is not on PATH or is too old, so some guards do not hold. " + install
)

// Text returns the line as one command for all of the shells. Each shell takes the others' parts for comments or
// quoted text.
func (l Line) Text(shells Shells) string {
	switch {
	case shells == Sh:
		return l.sh(quote)
	case shells == PowerShell:
		return l.powerShell()
	case shells&Cmd == 0:
		// The last word is a command of sh, so that a here-document which a host appends reaches the bridge.
		text := opening + " >/dev/null; bridge() { " + l.sh(quote) + "; } #> >$null; " + l.powerShell() + "\nbridge"
		if l.Piped {
			return "set payload; " + text // in PowerShell it keeps the input, and in sh it does no harm
		}
		return text
	}
	text := opening
	if shells&Sh != 0 {
		text += `\" >/dev/null; ` + l.sh(quoteInCmd) + `; exit # "`
	}
	return text + " >nul & " + l.cmd() + " & rem #> >$null; " + l.powerShell()
}

// Find returns the call that a command seems to hold. The command is a line only if writing it again gives its text.
func Find(command string) (Spec, bool) {
	_, rest, _ := strings.Cut(command, call)
	words, _, _ := strings.Cut(rest, " 2>")
	spec, err := FromWords(strings.Fields(words))
	return spec, err == nil
}

func (l Line) call() string { return call + strings.Join(l.Words(), " ") }

func (l Line) sh(quote func(string) string) string {
	text := Skipping(strings.Fields(l.Skip), l.Owner, l.call()) + " 2>/dev/null || "
	switch f := l.Fallback; {
	case f.Command != "":
		return text + "(eval " + quote(f.Command) + ") || [ $? != 2 ] || exit 2"
	case f.Answer != "":
		return text + "echo " + quote(f.Answer)
	case f.Message != "":
		return fmt.Sprintf("%s{ echo %s >&2; exit %d; }", text, quote(f.Message), f.exitCode())
	}
	return text + "true"
}

func (l Line) powerShell() string {
	var text, pipe string
	for variable := range strings.FieldsSeq(l.Skip) {
		text += "if ($env:" + variable + " -and !$env:" + l.Owner + ") { exit 0 }; "
	}
	if l.Piped {
		pipe = "$payload | "
	}
	// Version 5.1 has no ||, and a program that is missing throws.
	text += "try { " + pipe + l.call() + " 2>$null"
	if f := l.Fallback; isPlain(f.Command) || f.Answer != "" || f.Message != "" {
		text += "; if ($LASTEXITCODE -eq 0) { exit 0 }"
	}
	text += " } catch {}; "
	switch f := l.Fallback; {
	case isPlain(f.Command):
		text += "try { " + pipe + "& " + f.Command + "; if ($LASTEXITCODE -eq 2) { exit 2 } } catch {}; "
	case f.Answer != "":
		text += "echo '" + strings.ReplaceAll(f.Answer, "'", "''") + "'; "
	case f.Message != "":
		return fmt.Sprintf("%s[Console]::Error.WriteLine('%s'); exit %d", text, f.Message, f.exitCode())
	}
	return text + "exit 0"
}

func (l Line) cmd() string {
	text := l.call() + " 2>nul "
	if l.User { // cmd would else prefer a dotpack.bat in whichever project the host is in
		text = "set NoDefaultCurrentDirectoryInExePath=1& " + text
	}
	switch f := l.Fallback; {
	case isPlain(f.Command):
		text += "&& exit 0 & " + f.Command + " & (if errorlevel 3 exit 0) & (if errorlevel 2 exit 2) "
	case f.Message != "":
		return fmt.Sprintf("%s&& exit 0 & echo %s 1>&2 & exit %d", text, f.Message, f.exitCode())
	}
	return text + "& exit 0"
}

func (f Fallback) exitCode() int {
	if f.Refuses {
		return 2
	}
	return 1
}

// isPlain reports whether a command is only a program and its arguments, which mean the same in every shell.
func isPlain(command string) bool {
	program, _, _ := strings.Cut(command, " ")
	return program != "" && program[0] != '-' && !strings.Contains(program, "=") &&
		strings.Trim(command, alphanumerics+" _./:=-") == ""
}

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// quote returns text as one word of sh. Empty quotes split what would end PowerShell's comment, and each reference
// to a variable, since some hosts replace those in the text, with quotes of their own.
func quote(text string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "#>", "#''>", "$", "$''").Replace(text) + "'"
}

// quoteInCmd is quote for a line that cmd reads too, in which a double quote, % or newline would count.
func quoteInCmd(text string) string {
	var format strings.Builder
	for i, c := range []byte(text) {
		if strings.IndexByte(alphanumerics+" _./:=,;@{}", c) >= 0 || c == '-' && i > 0 {
			format.WriteByte(c)
		} else {
			fmt.Fprintf(&format, `\%03o`, c)
		}
	}
	if format.Len() == len(text) {
		return "'" + text + "'"
	}
	return `"$(printf '` + format.String() + `')"`
}
