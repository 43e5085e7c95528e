package permission

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
)

// Check returns a [diag.Problem] with no position if the rule would do nothing in the given list.
func (r Rule) Check(list Decision) error {
	if err := r.checkName(); err != nil {
		return err
	}
	if err := r.checkSpecifier(); err != nil || list != Allow {
		return err
	}
	return r.checkAllow()
}

func writeRule(tool, specifier string) string {
	if specifier != "" {
		tool += "(" + specifier + ")"
	}
	return fmt.Sprintf("write %q", tool)
}

// checkName refuses only a name that is close to a known one, as a typo is, since hosts keep adding tools.
func (r Rule) checkName() error {
	if server, tool, ok := r.Server(); ok {
		if server == "" || tool == "" && strings.HasSuffix(r.Tool, "__") {
			return problem(r.Text, "lacks the name of a server or a tool", "write mcp__SERVER or mcp__SERVER__TOOL")
		}
		return nil
	}
	known := knownTools()
	switch lower := strings.ToLower(r.Tool); {
	case slices.Contains(known, r.Tool):
		return nil
	case strings.HasPrefix(lower, "mcp_") || strings.HasPrefix(lower, "mcp-") || lower == "mcp":
		return problem(r.Text, "names no tool", "write mcp__SERVER or mcp__SERVER__TOOL, with two underscores")
	case strings.Contains(r.Tool, "*"):
		return nil
	case slices.Contains([]string{"shell", "sh", "run_shell_command", "exec_command"}, lower):
		return problem(r.Text, "names no known tool", writeRule("Bash", r.Specifier))
	}
	if closest := text.Closest(r.Tool, known); closest != "" {
		return problem(r.Text, "names no known tool", writeRule(closest, r.Specifier))
	}
	if first := r.Tool[0]; first < 'A' || first > 'Z' {
		return problem(r.Text, "names no known tool",
			`write Bash(COMMAND *) for a command, and mcp__SERVER__TOOL for a server's tool`)
	}
	return nil
}

func (r Rule) checkSpecifier() error {
	const nothing = "would match nothing"
	_, _, isParameter := r.Parameter()
	name, rest, _ := strings.Cut(r.Specifier, ":")
	switch subject := subjectOf(r.Tool); {
	case r.IsWhole():
		return nil
	case strings.HasPrefix(r.Tool, serverPrefix) || strings.Contains(r.Tool, "*"):
		return problem(r.Text, nothing+": such a rule takes no brackets", writeRule(r.Tool, ""))
	case isParameter:
		return nil
	case subject == aCommand && name == "command" && rest != "" && rest != "*",
		subject.isPath() && rest != "" && slices.Contains([]string{"file_path", "path", "notebook_path"}, name):
		return problem(r.Text, nothing+": the specifier takes no argument's name", writeRule(r.Tool, rest))
	case subject == aCommand && r.Specifier == ":*":
		return problem(r.Text, nothing+": it has no command", writeRule(r.Tool, ""))
	case subject == aCommand && strings.Contains(r.Specifier, ":* ") && !strings.Contains(name, " "):
		return problem(r.Text, nothing+`: ":*" counts only at the end`,
			writeRule(r.Tool, strings.Replace(r.Specifier, ":* ", " * ", 1)))
	case subject == aReadPath && r.Tool != "Read":
		return problem(r.Text, nothing+": only Read and Edit take a path", writeRule("Read", r.Specifier))
	case subject == anEditedPath && r.Tool != "Edit":
		return problem(r.Text, nothing+": only Read and Edit take a path", writeRule("Edit", r.Specifier))
	case subject.isPath():
		return r.checkPath()
	case subject == aURL:
		return r.checkDomain()
	case r.Tool == "WebSearch":
		return problem(r.Text, nothing+": WebSearch takes no specifier", writeRule(r.Tool, ""))
	}
	return nil
}

func (r Rule) checkPath() error {
	specifier := strings.TrimPrefix(r.Specifier, "!")
	glob := parsePath(specifier).Glob
	segments := strings.Split(glob, "/")
	_, isMalformed := path.Match(glob, "")
	open, _, isClosed := strings.Cut(glob, "}")
	_, inBraces, _ := strings.Cut(open, "{")
	switch {
	case specifier == "":
		return problem(r.Text, "has no path", `write one after the "!"`)
	case isMalformed != nil:
		return problem(r.Text, "is not a valid pattern", "close each [, or put a backslash before it")
	case slices.Contains(segments, ".."):
		return problem(r.Text, `would match nothing: a pattern cannot have ".."`,
			"start it with ~/ for the home folder, or with // for an absolute path")
	case slices.Contains(segments, "") || slices.Contains(segments, "."):
		return problem(r.Text, `would match nothing: it has "//" or "/./" inside`, "write one slash between folders")
	case isClosed && strings.Contains(inBraces, ","):
		return problem(r.Text, "has braces, which stand for themselves in a rule", "write one rule for each choice")
	case strings.HasPrefix(glob, "$HOME/") || strings.HasPrefix(glob, "${"):
		return problem(r.Text, "would match nothing: variables are not expanded",
			"start it with ~/ for the home folder, or with / for the project")
	case hasFolderBackslash(glob):
		return problem(r.Text, "has a backslash, which only escapes in a rule",
			`write / between folders, and //c/ for C:\`)
	}
	return nil
}

func hasFolderBackslash(glob string) bool {
	for i := 0; i+1 < len(glob); i++ {
		if glob[i] == '\\' {
			if i++; !strings.ContainsRune(`\*?[]{}()!# `, rune(glob[i])) {
				return true
			}
		}
	}
	return false
}

func (r Rule) checkDomain() error {
	domain, ok := r.Domain()
	if ok && domain != "" && !strings.ContainsAny(domain, "/ ") && hostOf(domain) == strings.Trim(domain, "[]") {
		return nil
	}
	host := hostOf(strings.TrimPrefix(strings.TrimPrefix(r.Specifier, "domain:"), "url:"))
	if host == "" || strings.Contains(host, " ") {
		host = "example.com"
	}
	return problem(r.Text, "would match nothing: WebFetch takes only a domain", writeRule(r.Tool, "domain:"+host))
}

func (r Rule) checkAllow() error {
	const move = "or move it to deny or ask"
	server, _, isServer := r.Server()
	_, _, isParameter := r.Parameter()
	switch {
	case strings.Contains(r.Tool, "*") && (!isServer || strings.Contains(server, "*")):
		return problem(r.Text, "would allow nothing: here a tool's name takes a * only after mcp__SERVER__",
			"name each tool or server, "+move)
	case isParameter:
		return problem(r.Text, "would allow nothing: it is about an argument", "remove it, "+move)
	case r.IsException():
		return problem(r.Text, "would allow nothing: it is an exception", `remove the "!", `+move)
	}
	return nil
}
