package command

import (
	"slices"
	"strings"
)

// The commands of PowerShell and cmd are read with bash's grammar, which is near enough for the ordinary ones.

// isWindowsPath reports whether a word was written as secrets\a.txt, where bash would drop the backslash.
func isWindowsPath(w word) bool {
	for i := 0; i+1 < len(w.written); i++ {
		if w.written[i] == '\\' && !strings.ContainsRune(" \t\n\\'\"$`()[]{}&;|<>?!#", rune(w.written[i+1])) {
			return true
		}
	}
	return strings.HasPrefix(w.written, "$env:")
}

// windowsText returns the command that cmd /c or powershell -Command runs.
func windowsText(args []word) string {
	isSwitch := func(w word) bool { return among(strings.ToLower(w.pattern), "/c //c /k -c -command") }
	if at := slices.IndexFunc(args, isSwitch); at >= 0 {
		args = args[at+1:]
	} else {
		args = leading(args, "").operands
	}
	if len(args) == 1 {
		return args[0].text()
	}
	var written []string
	for _, arg := range args {
		written = append(written, arg.written)
	}
	return strings.Join(written, " ")
}

// windows records the files that a command of PowerShell or cmd names.
func (u use) windows(args []word) {
	switch strings.ToLower(u.program) {
	case "get-content", "gc", "type", "import-csv", "format-hex":
		u.reads(windowsPaths(args, 0, len(args))...)
	case "select-string", "sls", "findstr":
		u.reads(windowsPaths(args, 1, len(args))...)
	case "set-content", "add-content", "ac", "clear-content", "out-file", "tee-object", "new-item", "ni", "md":
		u.writes(windowsPaths(args, 0, 1)...)
	case "remove-item", "ri", "del", "erase", "rd":
		u.removes(windowsPaths(args, 0, len(args))...)
	case "copy-item", "cpi", "copy", "xcopy":
		u.copy(windowsPaths(args, 0, len(args)), false)
	case "move-item", "mi", "move", "rename-item", "ren":
		u.copy(windowsPaths(args, 0, len(args)), true)
	}
}

// windowsPaths returns the paths among the arguments, with a destination last: those given by name, and of the others
// those from one position up to another.
func windowsPaths(args []word, from, to int) []word {
	const valued = "-value -encoding -itemtype -totalcount -head -tail -filter -include -exclude -inputobject -context"
	var paths, positional, destination []word
	for i := 0; i < len(args); i++ {
		name := strings.ToLower(args[i].pattern)
		value := args[i+1 : min(i+2, len(args))]
		switch {
		case among(name, "-path -literalpath -filepath -name"):
			paths, i, to = append(paths, value...), i+1, to-1
		case among(name, "-destination -newname"):
			destination, i = value, i+1
		case name == "-pattern":
			from, i = 0, i+1
		case among(name, valued):
			i++
		case strings.HasPrefix(name, "/c:"):
			from = 0
		case !strings.HasPrefix(name, "-") && (len(name) != 2 || name[0] != '/'):
			positional = append(positional, args[i])
		}
	}
	to = max(min(to, len(positional)), 0)
	return slices.Concat(paths, positional[min(from, to):to], destination)
}
