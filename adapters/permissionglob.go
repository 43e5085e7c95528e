package adapters

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
)

// This file has what the styles share: a rule's pattern in the syntaxes of other hosts.

// pathRule is the pattern of a rule about files.
type pathRule struct {
	anchor   permission.Anchor
	glob     string // without **/ in front or /** at the end; "**" is everything
	anyDepth bool
	isFolder bool // it matches only what is in a folder; else also a file
}

// pathOf returns the pattern of a rule about files, if it has one that means the same on another host.
// In the user scope /x does not: it starts from the folder of Claude Code's settings.
func pathOf(rule *listedRule, scope schema.Scope) (pathRule, bool) {
	p, ok := rule.Path()
	if rule.decision == permission.Allow {
		p.AnyDepth = p.AnyDepthAllowed
	}
	isPortable := p.Anchor != permission.Source || scope != schema.ScopeUser
	return pathRule{p.Anchor, p.Glob, p.AnyDepth, p.Folder}, ok && isPortable
}

func (p pathRule) isInProject() bool {
	return p.anchor == permission.Working || p.anchor == permission.Source
}

// globs returns globs from the anchor that together match the same files. A rule covers all below what it matches.
func (p pathRule) globs() []string {
	glob := p.glob
	if p.anyDepth {
		glob = "**/" + glob
	}
	switch {
	case glob == "**":
		return []string{glob}
	case p.isFolder:
		return []string{glob + "/**"}
	}
	return []string{glob, glob + "/**"}
}

// literal returns the one file or folder that the pattern names, if it has no wildcard.
func (p pathRule) literal() (string, bool) {
	return p.glob, !p.anyDepth && !strings.ContainsAny(p.glob, `*?[\`)
}

// fileTools returns the canonical tools that a rule about files needs a rule for. A denial of reading stops edits too.
func (r *listedRule) fileTools() []string {
	if r.Tool == "Read" && r.decision == permission.Deny {
		return []string{"Read", "Edit"}
	}
	return []string{r.Tool}
}

// tools returns the canonical tools that a rule is about.
func (r *listedRule) tools() []string {
	if _, isPath := r.Path(); isPath {
		return r.fileTools()
	}
	switch r.Tool {
	case "Read":
		return append(r.fileTools(), "Grep", "Glob", "LS")
	case "Task":
		return []string{"Agent"}
	}
	return []string{r.Tool}
}

// natives returns all of the host's names for some canonical ones.
func (n Names) natives(canonical ...string) []string {
	var natives []string
	for _, pair := range n {
		if slices.Contains(canonical, pair[0]) && !slices.Contains(natives, pair[1]) {
			natives = append(natives, pair[1])
		}
	}
	return natives
}

// ifWider returns the gap of a rule whose only native form matches more. Only asking more does no harm.
func (r *listedRule) ifWider() gap {
	if r.decision == permission.Ask {
		return noGap
	}
	return gapWider
}

// globSyntax spells the parts of a glob.
type globSyntax struct {
	folders, all, star, one string // for **/, a final **, * and ?
	quote                   func(char string) string
}

// respell writes a glob in the syntax. It fails for a class of characters that is more than a plain range.
func (s globSyntax) respell(glob string) (string, bool) {
	var out strings.Builder
	for _, part := range pattern(`(?s)\*\*/|\*\*$|\[[\w-]+\]|\\.|.`).FindAllString(glob, -1) {
		switch {
		case part == "**/":
			out.WriteString(s.folders)
		case part == "**":
			out.WriteString(s.all)
		case part == "*":
			out.WriteString(s.star)
		case part == "?":
			out.WriteString(s.one)
		case part == "[" || part == `\` || part == `\\`:
			return "", false
		case part[0] == '[':
			if _, err := regexp.Compile(part); err != nil { // a range such as [z-a]
				return "", false
			}
			out.WriteString(part)
		default:
			out.WriteString(s.quote(strings.TrimPrefix(part, `\`)))
		}
	}
	return out.String(), !pattern(`[^/]\*\*|\*\*[^/]`).MatchString(glob)
}

// plainGlob is the syntax of most libraries, for which braces and round brackets are special too.
func plainGlob() globSyntax {
	return globSyntax{"**/", "**", "*", "?", func(char string) string {
		if strings.ContainsAny(char, "*?[]{}()|") {
			return "[" + char + "]"
		}
		return char
	}}
}

// commandOf returns the pattern of a rule about Bash, in which every star is a wildcard.
func commandOf(r *listedRule) (permission.CommandPattern, bool) {
	p, ok := r.Command()
	return p, ok && r.Tool == "Bash" && !strings.Contains(p.Glob, `\*`)
}

// bareCommand returns the command without arguments that a pattern such as "git push *" matches too.
func bareCommand(glob string) (string, bool) {
	bare, isOpen := strings.CutSuffix(glob, " *")
	return bare, isOpen && !strings.Contains(bare, "*")
}

// nameOf returns the one subagent or skill that a rule is about.
func nameOf(r *listedRule) (string, bool) {
	isNamed := r.Tool == "Agent" || r.Tool == "Task" || r.Tool == "Skill"
	return r.Specifier, isNamed && pattern(`^[\w.-]+$`).MatchString(r.Specifier)
}

// serverOf returns the one server that a rule is about, and its one tool, or "*" for all.
func serverOf(r *listedRule) (server, tool string, ok bool) {
	server, tool, ok = r.Server()
	ok = ok && !strings.Contains(server+tool, "*")
	if tool == "" {
		tool = "*"
	}
	return server, tool, ok
}

// carves reports whether an exception may take a path out of an earlier rule.
func carves(exception, earlier permission.Rule) bool {
	p, _ := earlier.Path()
	isMet := func(segment string) bool { return mayOverlap(segment, path.Base(p.Glob)) }
	return exception.CanExcept(earlier) && slices.ContainsFunc(strings.Split(exception.Specifier[1:], "/"), isMet)
}

// mayOverlap reports whether some text may match both patterns. It compares only the text outside their wildcards.
func mayOverlap(a, b string) bool {
	const wildcards = "*?[]"
	ends := func(glob string) (start, end string, isWild bool) {
		first, last := strings.IndexAny(glob, wildcards), strings.LastIndexAny(glob, wildcards)
		if first < 0 {
			return glob, glob, false
		}
		return strings.TrimSuffix(glob[:first], " "), glob[last+1:], true
	}
	startA, endA, isWildA := ends(a)
	startB, endB, isWildB := ends(b)
	fits := func(has func(s, part string) bool, a, b string) bool {
		return a == b || isWildA && has(b, a) || isWildB && has(a, b)
	}
	return fits(strings.HasPrefix, startA, startB) && fits(strings.HasSuffix, endA, endB)
}
