package native

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// ReadIgnored reads the lines of an ignore file, each of which denies reading.
func ReadIgnored(data []byte) ([]*Rule, error) {
	content, err := text.Decode(data)
	var rules []*Rule
	for i, line := range strings.Split(content, "\n") {
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		r := &Rule{
			Decision: permission.Deny, Text: line, Line: i + 1, layer: ignoreLayer, priority: i,
			Form: state.FormElement, Key: value.Path{backends.LinesKey}, Value: value.String(line),
		}
		pattern := gitignore.ParsePattern(line, nil)
		r.covers = func(q request) bool {
			segments := strings.Split(q.from(q.folders.Project), "/")
			return q.tool == "Read" && segments[0] != ".." && pattern.Match(segments, false) != gitignore.NoMatch
		}
		if line[0] == '!' {
			r.Decision, r.isGrant = permission.Default, true
			r.Canonical = []string{spell("Read", strings.TrimPrefix(line[1:], "/"))}
		} else {
			r.means(spell("Read", canonicalPath(ignoredGlob(line))))
		}
		rules = append(rules, r)
	}
	markExceptions(rules)
	return rules, err
}

// ignoredGlob returns a line as a glob from the project.
func ignoredGlob(line string) string {
	glob, isFolder := strings.CutSuffix(strings.TrimSpace(line), "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	if isFolder {
		glob += "/**"
	}
	return strings.TrimPrefix(glob, "/")
}
