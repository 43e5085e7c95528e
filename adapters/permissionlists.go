package adapters

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// isCanonical reports whether the host takes every rule as it is written.
func (p Permissions) isCanonical() bool {
	return p.Style == RuleLists && p.Tools == nil && p.Commands == "" && p.Paths == ""
}

// writeLists adds each rule to the list for its decision.
func (j *job) writeLists(d *draft, rules []*listedRule) {
	table := d.Permissions
	listOf := func(word string) Place { return Place{d.place.Path, under(d.place.Key, word)} }
	filled := map[string]bool{}
	for _, r := range rules {
		word, _ := table.word(r.decision)
		texts := []string{r.Text}
		if !table.isCanonical() {
			texts, r.gap = j.listEntries(table, r)
		} else if r.IsException() && j.carvesForeign(listOf(word), r, rules) {
			r.gap = gapOutranks
		}
		for i := 0; r.gap == noGap && i < len(texts); i++ {
			want := j.wantAt(state.FormElement, listOf(word), value.String(texts[i]))
			if table.isCanonical() {
				want.Order = r.order
			}
			d.wants, filled[word] = append(d.wants, want), true
		}
	}
	for _, pair := range table.Decisions {
		if table.Filler != "" && len(filled) > 0 && !filled[pair[1]] {
			d.wants = append(d.wants, j.wantAt(state.FormElement, listOf(pair[1]), value.String(table.Filler)))
		}
	}
}

// carvesForeign reports whether an exception would also take paths out of a rule of the user's in the same list.
func (j *job) carvesForeign(list Place, exception *listedRule, declared []*listedRule) bool {
	return slices.ContainsFunc(pick.Texts(j.view.document(list.Path).At(list.Key)), func(text string) bool {
		rule, _ := permission.Parse(text)
		isDeclared := slices.ContainsFunc(declared, func(r *listedRule) bool { return r.Text == text })
		return carves(exception.Rule, rule) && !isDeclared && !j.isOwned(list, value.String(text))
	})
}

// listEntries spells a rule for a list that is not quite canonical.
func (j *job) listEntries(table Permissions, r *listedRule) ([]string, gap) {
	if _, isPath := r.Path(); isPath {
		return j.pathEntries(table, r)
	} else if _, isCommand := r.Command(); isCommand {
		return table.commandEntries(r)
	} else if domain, isDomain := r.Domain(); isDomain {
		return table.domainEntries(r, domain)
	}
	server, tool, isServer := serverOf(r)
	switch {
	case table.Tools == nil && strings.Contains(r.Tool, "*") && !pattern(`^mcp__[^*]+\*$`).MatchString(r.Tool):
		return nil, gapNoForm
	case table.Tools == nil && r.IsWhole():
		return r.fileTools(), noGap
	case table.Tools == nil:
		return []string{r.Text}, noGap
	case isServer && table.ServerRule != "":
		return []string{fillServerTool(table.ServerRule, server, tool)}, noGap
	case !r.IsWhole(), table.Commands == CommandPhrase:
		return nil, gapNoForm
	case table.Paths == PathGlob && (r.Tool == "Read" || r.Tool == "Edit"):
		return table.fileEntries(r, "**")
	}
	return table.fileEntries(r, "*")
}

// fileEntries is entries for each tool that the rule needs one for.
func (p Permissions) fileEntries(r *listedRule, specifiers ...string) ([]string, gap) {
	var texts []string
	for _, tool := range r.fileTools() {
		more, why := p.entries(tool, specifiers...)
		if why != noGap {
			return nil, why
		}
		texts = append(texts, more...)
	}
	return texts, noGap
}

// entries returns a rule about a canonical tool for each specifier.
func (p Permissions) entries(tool string, specifiers ...string) ([]string, gap) {
	name, isKnown := p.Tools.Native(tool)
	if p.Tools == nil {
		name = tool
	} else if !isKnown {
		return nil, gapNoForm
	}
	texts := slices.Clone(specifiers)
	for i := 0; i < len(texts) && !p.Commands.IsBare(); i++ {
		texts[i] = name + "(" + texts[i] + ")"
	}
	return texts, noGap
}

func (p Permissions) commandEntries(r *listedRule) ([]string, gap) {
	command, ok := commandOf(r)
	glob := command.Glob
	bare, hasBare := bareCommand(glob)
	program, arguments, hasArguments := strings.Cut(glob, " ")
	isPrefixOnly := p.Commands != CommandGlob && p.Commands != CommandLine && (p.Commands != CommandSplit || !hasArguments)
	switch {
	case !ok:
	case isPrefixOnly && !strings.Contains(glob, "*") && r.ifWider() != noGap:
		return nil, gapWider
	case p.Commands == CommandWords && command.Rest != permission.Wild:
		return p.entries(r.Tool, regexp.QuoteMeta(strings.Join(command.Words, " ")))
	case p.Commands == CommandPhrase && command.Rest != permission.Wild && len(command.Words) < 2:
		return nil, gapWider // rm would also stop git rm
	case p.Commands == CommandPhrase && command.Rest != permission.Wild:
		return p.entries(r.Tool, strings.Join(command.Words, " "))
	case p.Commands == CommandLine && strings.ContainsAny(glob, "?()"):
	case p.Commands == CommandGlob || p.Commands == CommandLine:
		quote := strings.NewReplacer("?", "[?]", "[", "[[]").Replace
		if p.Commands == CommandLine {
			quote = strings.Clone
		}
		if hasBare {
			return p.entries(r.Tool, quote(bare), quote(glob))
		}
		return p.entries(r.Tool, quote(glob))
	case p.Commands == CommandSplit && !strings.ContainsAny(program, "*:=") && !strings.ContainsAny(glob, "?[{()"):
		if arguments == "*" || !hasArguments {
			return p.entries(r.Tool, program)
		} else if hasBare {
			return p.entries(r.Tool, strings.Replace(bare, " ", ":", 1), program+":"+arguments)
		}
		return p.entries(r.Tool, program+":"+arguments)
	case p.Commands == CommandPrefix && !strings.Contains(glob, ":*"): // it would read ":*" as " *" anywhere
		return p.entries(r.Tool, glob)
	}
	return nil, gapNoForm
}

func (j *job) pathEntries(table Permissions, r *listedRule) ([]string, gap) {
	p, ok := pathOf(r, j.Scope)
	start, hasStart := table.Paths.start(p.anchor)
	if !ok || !hasStart {
		return nil, gapNoForm
	}
	if table.Paths == PathLiteral {
		literal, isLiteral := p.literal()
		if !isLiteral {
			return nil, gapNoForm
		}
		return table.fileEntries(r, start+literal)
	}
	if start == "./" && p.anyDepth {
		start = ""
	}
	specifiers := p.globs()
	for i, glob := range specifiers {
		if glob, ok = plainGlob().respell(glob); !ok {
			return nil, gapNoForm
		}
		specifiers[i] = start + glob
	}
	return table.fileEntries(r, specifiers...)
}

// start returns what a path from an anchor starts with, if the style has that anchor.
func (s PathStyle) start(anchor permission.Anchor) (string, bool) {
	if s == PathAnchored {
		return [...]string{
			permission.Working: "./", permission.Source: "/", permission.Home: "~/", permission.Root: "//",
		}[anchor], true
	} else if anchor == permission.Root {
		return "/", true
	}
	return "", anchor != permission.Home
}

func (p Permissions) domainEntries(r *listedRule, domain string) ([]string, gap) {
	plain, isBelow := strings.CutPrefix(domain, "*.")
	switch {
	case domain == "*" && p.Tools == nil:
		return []string{r.Tool}, noGap
	case domain == "*":
		return p.entries(r.Tool, domain)
	case strings.Contains(plain, "*"):
		return nil, gapNoForm
	case p.Subdomains && r.ifWider() != noGap:
		return nil, gapWider
	case p.Subdomains && isBelow:
		domain = plain
	}
	if p.Tools == nil {
		domain = "domain:" + domain
	}
	return p.entries(r.Tool, domain)
}

// writeIgnoreFile adds the project's read denials to the host's ignore file, whose syntax is the rules' own.
func (j *job) writeIgnoreFile(d *draft, rules []*listedRule) {
	file := d.Permissions.IgnoreFile
	if j.Scope == schema.ScopeUser || !j.mayWrite(file) {
		return
	}
	for _, r := range rules {
		p, ok := pathOf(r, j.Scope)
		if !ok || r.Tool != "Read" || r.decision != permission.Deny || r.isCarved || !p.isInProject() ||
			strings.ContainsAny(p.glob, "\r\n") {
			continue
		}
		line := "/" + p.glob
		if p.anyDepth {
			line = "**" + line
		}
		if p.isFolder && p.glob != "**" {
			line += "/**"
		}
		d.wants = append(d.wants, j.wantAt(state.FormElement, Place{file, value.Path{backends.LinesKey}}, value.String(line)))
	}
}
