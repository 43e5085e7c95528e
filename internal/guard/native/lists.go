package native

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// readLists reads a list of rules for each decision.
func readLists(host *adapters.Host, key value.Path, lists value.Map) []*Rule {
	var rules []*Rule
	for _, field := range lists {
		if decision, ok := decisionOf(&host.Permissions, field.Key); ok {
			rules = append(rules, readList(host, decision, append(slices.Clip(key), field.Key), field.Value)...)
		}
	}
	return rules
}

func readList(host *adapters.Host, decision permission.Decision, key value.Path, found value.Value) []*Rule {
	list, _ := found.(value.List)
	var rules []*Rule
	for _, element := range list {
		r := &Rule{Decision: decision, Form: state.FormElement, Key: key, Value: element, priority: strictness(decision)}
		if text, isText := element.(value.String); isText {
			r.Text = string(text)
			listed{host, r}.read()
		} else {
			r.Text, r.Flaw = string(value.JSON(element)), "is not text"
		}
		if r.Flaw != "" {
			r.lacksForm("it " + r.Flaw)
		}
		rules = append(rules, r)
	}
	return rules
}

// ReadDenials reads the list of the bridge's rule file.
func ReadDenials(key value.Path, texts []string) []*Rule {
	rules := readList(&adapters.Host{}, permission.Deny, key, value.Strings(texts...))
	for _, r := range rules {
		r.Bridged = true
	}
	return rules
}

// isCanonical reports whether a host's rules are Claude Code's, in spelling and meaning.
func isCanonical(table *adapters.Permissions) bool {
	return table.Style == adapters.RuleLists && table.Tools == nil && table.Commands == "" && table.Paths == ""
}

// listed is a rule of a list, being read.
type listed struct {
	host *adapters.Host
	*Rule
}

func (l listed) read() {
	table := &l.host.Permissions
	if table.Commands.IsBare() {
		l.command(l.Text)
		return
	}
	parsed, err := permission.Parse(l.Text)
	if err != nil {
		l.Flaw = "is not of the form Tool or Tool(specifier)"
		return
	}
	if isCanonical(table) {
		l.means(l.Text)
		return
	}
	if server, name, ok := unfill(table.ServerRule, l.Text); ok {
		l.isGrant = l.Text == table.Filler
		parsed = permission.Rule{Tool: spellServer(server, name)}
	} else if parsed.Tool = l.canonicalTool(parsed.Tool); parsed.Tool == "" {
		l.lacksForm(unknownTool)
		return
	}
	switch {
	case parsed.IsWhole():
	case parsed.Tool == "Bash":
		l.command(parsed.Specifier)
		return
	case permission.Reads(parsed.Tool) || permission.Edits(parsed.Tool):
		l.path(parsed.Tool, parsed.Specifier)
		return
	case parsed.Tool == "WebFetch":
		l.domain(strings.TrimPrefix(parsed.Specifier, "domain:"))
		return
	}
	l.means(spell(parsed.Tool, parsed.Specifier))
	l.covers = func(r request) bool {
		return parsed.Matches(permission.Call{Tool: r.tool, Subject: r.subject}, r.folders)
	}
}

func (l listed) canonicalTool(name string) string {
	table := &l.host.Permissions
	if canonical, ok := slices.Concat(table.Tools, table.Enforcement.Aliases).Canonical(name); ok || table.Tools != nil {
		return canonical
	}
	return name
}

func (l listed) command(specifier string) {
	glob, style := specifier, l.host.Permissions.Commands
	program, arguments, hasArguments := strings.Cut(specifier, ":")
	switch {
	case style == adapters.CommandSplit && hasArguments:
		glob = program + " " + arguments
	case style == adapters.CommandWords && strings.ContainsAny(specifier, `*+?()[]{}|^$`):
		l.lacksForm("it has a regular expression")
		l.isDoubtful, l.covers = true, func(r request) bool { return r.tool == "Bash" }
		return
	case style == adapters.CommandWords:
		glob = strings.ReplaceAll(specifier, `\`, "") + " *"
	case style == adapters.CommandPhrase && strings.Contains(specifier, "*"):
		l.Flaw = "has a *, which is no wildcard there"
		return
	case style == adapters.CommandPhrase:
		l.means(spell("Bash", specifier+" *"))
		l.covers = func(r request) bool { return r.tool == "Bash" && hasPhrase(r.words, specifier) }
		return
	case style == adapters.CommandGlob && strings.ContainsAny(specifier, "?["),
		style == adapters.CommandLine && strings.Contains(specifier, "?"):
		l.lacksForm(wildPattern)
		l.covers = func(r request) bool { return r.tool == "Bash" && matchWild(specifier, r.subject) }
		return
	case style == adapters.CommandPrefix && strings.Contains(specifier, "*"):
		glob = strings.ReplaceAll(specifier, ":*", " *")
	case style == adapters.CommandPrefix || style == adapters.CommandSplit && !strings.Contains(specifier, "*"):
		glob += " *"
	}
	l.means(spell("Bash", glob))
	pattern := permission.CommandPattern{Glob: glob}
	l.covers = func(r request) bool { return r.tool == "Bash" && pattern.Matches(r.subject) }
}

// hasPhrase reports whether a command has the phrase's words in a row, or runs its program with the others among the
// arguments, as git -C . push does for "git push".
func hasPhrase(words []string, phrase string) bool {
	wanted := strings.Fields(phrase)
	if len(words) > 0 && len(wanted) > 0 && words[0] == wanted[0] {
		for _, word := range words {
			if len(wanted) > 0 && word == wanted[0] {
				wanted = wanted[1:]
			}
		}
	}
	return len(wanted) == 0 && phrase != "" || strings.Contains(" "+strings.Join(words, " ")+" ", " "+phrase+" ")
}

func (l listed) path(tool, specifier string) {
	glob := specifier
	switch l.host.Permissions.Paths {
	case adapters.PathAnchored:
		glob = strings.TrimPrefix(glob, "/") // one slash is the project, and two the root
	case adapters.PathLiteral:
		glob = strings.TrimSuffix(escapeGlob(glob), "/") + "/**"
	case adapters.PathGlob:
	}
	glob = strings.TrimPrefix(glob, "./")
	if _, isSmall := expansion.Glob(glob); !isSmall || !doublestar.ValidatePattern(glob) {
		l.Flaw = "is not a valid pattern"
		return
	}
	if tool == "Write" { // a rule for Write would do nothing there, and one for Edit covers both
		if l.Decision == permission.Allow {
			l.lacksForm("a declared rule would allow edits too")
		} else {
			l.means(spell("Edit", canonicalPath(glob)))
		}
	} else {
		l.means(spell(tool, canonicalPath(glob)))
	}
	l.covers = func(r request) bool {
		isAbout := r.tool == tool || tool == "Read" && r.isReading() || tool == "Edit" && r.isEditing()
		return isAbout && matchGlob(glob, r)
	}
}

func (l listed) domain(domain string) {
	l.means(spell("WebFetch", "domain:"+domain))
	coversBelow := l.host.Permissions.Subdomains
	if coversBelow && l.Canonical != nil && !strings.Contains(domain, "*") {
		l.means(spell("WebFetch", "domain:*."+domain))
	}
	pattern := strings.ToLower(domain)
	l.covers = func(r request) bool {
		return r.tool == "WebFetch" && (matchWild(pattern, r.domain()) || coversBelow && matchWild("*."+pattern, r.domain()))
	}
}

func escapeGlob(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(text)
}

// matchGlob compares a file with a glob that is absolute, or starts at the home or the project.
func matchGlob(glob string, r request) bool {
	if rest, ok := strings.CutPrefix(glob, "~/"); ok {
		glob = path.Join(escapeGlob(filepath.ToSlash(r.folders.Home)), rest)
	} else if !path.IsAbs(glob) && !filepath.IsAbs(glob) {
		glob = path.Join(escapeGlob(filepath.ToSlash(r.folders.Project)), glob)
	}
	return doublestar.MatchUnvalidated(glob, r.subject)
}

// canonicalPath spells such a glob as Claude Code does, where a name after ./ matches at any depth.
func canonicalPath(glob string) string {
	isName := func(glob string) bool { return !strings.Contains(strings.TrimSuffix(glob, "/**"), "/") }
	rest, isDeep := strings.CutPrefix(glob, "**/")
	switch {
	case strings.HasPrefix(glob, "~/"):
		return glob
	case isDeep && isName(rest) && rest != "**":
		return "./" + rest
	case isDeep || glob == "**":
		return glob
	case path.IsAbs(glob) || isName(glob):
		return "/" + glob
	}
	return "./" + glob
}
