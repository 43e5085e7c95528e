package gitrepo

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/pattern"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// ruleFile is the lines of one ignore file. The matcher of go-git would not do: it tries every
// line on every name, keeps no line numbers, and differs from git on patterns such as [!a] and a/**.
type ruleFile struct {
	location string
	// Lines with no wildcard are looked up, since output: "ignore" writes one for each generated file.
	exact map[ruleKey]*rule
	globs []*rule
}

type ruleKey struct {
	text     string
	anchored bool // it is matched against the path from the ignore file, and not just the last name
	dirOnly  bool
}

type rule struct {
	ruleKey
	line    int
	negated bool
	// What a glob starts and ends with rules out most names, before it is even compiled.
	prefix, suffix string
	compiled       func() *regexp.Regexp
}

const wildcards = `*?[]\`

// parseRules returns nil for a file without rules. With ignoreCase, names must be given in lower case.
func parseRules(location string, data []byte, ignoreCase bool) *ruleFile {
	f := &ruleFile{location: location, exact: map[ruleKey]*rule{}}
	_, content := text.CutBOM(string(data)) // not text.Decode: git matches bytes, in any encoding
	for i, line := range strings.Split(content, "\n") {
		if line = trimSpaces(strings.TrimSuffix(line, "\r")); line == "" || line[0] == '#' {
			continue
		}
		if ignoreCase {
			line = strings.ToLower(line)
		}
		r := &rule{line: i + 1}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.dirOnly = strings.CutSuffix(line, "/")
		r.text, r.anchored = strings.TrimPrefix(line, "/"), strings.Contains(line, "/")
		if first := strings.IndexAny(r.text, wildcards); first < 0 {
			f.exact[r.ruleKey] = r
		} else {
			last := strings.LastIndexAny(r.text, wildcards)
			r.prefix, r.suffix = r.text[:first], strings.TrimPrefix(r.text[last+1:], "/")
			r.compiled = sync.OnceValue(r.compile)
			f.globs = append(f.globs, r)
		}
	}
	if len(f.exact)+len(f.globs) == 0 {
		return nil
	}
	return f
}

// trimSpaces drops the spaces that end a line, except one that is escaped.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// compile returns nil for a malformed glob, which matches nothing. A regexp takes linear time, whatever the glob.
func (r *rule) compile() *regexp.Regexp {
	expression, err := pattern.Regexp(r.text, pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot)
	if err != nil {
		return nil
	}
	compiled, _ := regexp.Compile(expression)
	return compiled
}

// last returns the last rule that matches a path from the ignore file's folder, or nil.
func (f *ruleFile) last(name string, isDir bool) *rule {
	base := path.Base(name)
	var found *rule
	keys := [...]ruleKey{{name, true, false}, {base, false, false}, {name, true, isDir}, {base, false, isDir}}
	for _, key := range keys {
		if r := f.exact[key]; r != nil && (found == nil || r.line > found.line) {
			found = r
		}
	}
	for _, r := range slices.Backward(f.globs) {
		subject := base
		if r.anchored {
			subject = name
		}
		switch {
		case found != nil && r.line < found.line:
			return found
		case r.dirOnly && !isDir || !strings.HasPrefix(subject, r.prefix) || !strings.HasSuffix(subject, r.suffix):
		case r.compiled() != nil && r.compiled().MatchString(subject):
			return r
		}
	}
	return found
}

func (f *ruleFile) position(r *rule) *diag.Position {
	return &diag.Position{File: f.location, Line: r.line}
}
