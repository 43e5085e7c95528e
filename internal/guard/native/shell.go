package native

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/internal/guard/permission"
)

// shell judges the commands of a line that the host sees, and the files that they name.
// A line is allowed only if each of its commands is.
func (j *Judge) shell(whole request) Verdict {
	table, f := &j.host.Permissions.Enforcement, j.folders
	script := command.Parse(whole.subject, command.Folders{Project: f.Project, Working: f.Working, Home: f.Home})
	var parts, others []Verdict
	hidden := Verdict{Decision: permission.Default}
	if table.Sees(adapters.SeesLine) {
		hidden = j.inLayer(mainLayer, whole)
		others = append(others, hidden)
	}
	// The later runs of a part are those that a wrapper or a shell starts.
	seen := map[int]bool{}
	runs := slices.DeleteFunc(slices.Clone(script.Runs), func(run command.Simple) bool {
		isLater := seen[run.Part]
		seen[run.Part] = true
		return isLater
	})
	isRouted := func(run command.Simple) bool { return run.Route&^command.Chained != 0 }
	isOpaque := table.PlainOnly && (hasSpecialCharacter(whole.subject) || slices.ContainsFunc(runs, isRouted))
	for _, run := range runs {
		if isOpaque || run.Route.Has(unseenRoutes(table)) {
			parts = append(parts, hidden)
			continue
		}
		parts = append(parts, j.inLayer(mainLayer, partOf(whole, run, table)))
		if table.Sees(adapters.SeesShell) && isPlainShell(run) && !script.Cut {
			inner := whole
			inner.subject = run.Words[2]
			parts = append(parts, j.shell(inner))
		}
	}
	for _, file := range script.Files() {
		r := request{tool: "Edit", subject: filepath.ToSlash(file.Location), folders: f}
		if file.Access == command.Read {
			r.tool = "Read"
		} else if file.Program == "" && table.AsksForRedirects {
			parts = append(parts, Verdict{Decision: permission.Default})
		}
		others = append(others, j.inLayer(sandboxLayer, r))
		isChecked := table.FilePrograms != nil && (file.Program == "" || slices.Contains(table.FilePrograms, file.Program))
		if isChecked && !file.Route.Has(command.Nested|command.Expanded|command.Unparsed|command.Respelled) {
			others = append(others, j.inLayer(mainLayer, r))
		}
	}
	if len(parts) == 0 {
		parts = append(parts, hidden)
	}
	return restrict(slices.MaxFunc(parts, byStrictness), others...)
}

// unseenRoutes returns the ways to a command by which the host's rules do not see it at all.
func unseenRoutes(table *adapters.Enforcement) command.Route {
	unseen := command.Wrapped | command.Unparsed
	if !table.Sees(adapters.SeesChained) {
		unseen |= command.Chained
	}
	if !table.Sees(adapters.SeesNested) {
		unseen |= command.Nested
	}
	return unseen
}

var quotedOrAnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'[^']*'|"[^"\\]*"|&&`) })

// hasSpecialCharacter reports whether a line has, outside quotes, more than words and the operators that chain them.
func hasSpecialCharacter(line string) bool {
	return strings.ContainsAny(quotedOrAnd().ReplaceAllString(line, ""), `&~^#!\{}[]`)
}

// isPlainShell reports whether a command is `sh -c TEXT`, with no other option.
func isPlainShell(run command.Simple) bool {
	return len(run.Words) == 3 && run.Words[1] == "-c" && !run.Route.Has(command.Assigned) &&
		slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(run.Words[0]))
}

// partOf returns one command of a line as the host spells it for its rules.
func partOf(whole request, run command.Simple, table *adapters.Enforcement) request {
	whole.subject, whole.words = strings.Join(run.Words, " "), run.Words
	assignments, redirects := splitWritten(run)
	if !table.Sees(adapters.SeesQuoted) {
		whole.subject = strings.TrimSuffix(strings.TrimPrefix(run.Written, assignments), redirects)
	}
	if !table.Sees(adapters.SeesAssigned) {
		whole.subject = assignments + whole.subject
	}
	if !table.Sees(adapters.SeesRedirected) {
		whole.subject += redirects
	}
	return whole
}

// splitWritten returns what a command was written with before its first word, and after its last.
func splitWritten(run command.Simple) (assignments, redirects string) {
	fields := strings.Fields(run.Text)
	if len(fields) == 0 {
		return "", ""
	}
	rest := run.Written
	if at := strings.Index(rest, " "+fields[0]); at >= 0 && run.Route.Has(command.Assigned) {
		assignments, rest = rest[:at+1], rest[at+1:]
	}
	for _, field := range fields {
		var found bool
		if _, rest, found = strings.Cut(rest, field); !found {
			return assignments, ""
		}
	}
	return assignments, rest
}
