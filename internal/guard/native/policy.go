package native

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const (
	topPriority = 999
	usualMode   = "default" // the approval mode in which calls are judged
)

// policy is one [[rule]] table.
type policy struct {
	host  *adapters.Host
	table value.Map
	*Rule
}

func readPolicy(host *adapters.Host, data []byte) ([]*Rule, error) {
	format, _ := backends.For(".toml")
	document, err := format.Decode(data)
	if err != nil {
		return nil, err
	}
	tables, isList := document.Get("rule").(value.List)
	if !isList && document.Get("rule") != nil {
		return nil, diag.Problem{Message: "rule is not a list", Mend: "start each rule with [[rule]]"}
	}
	var starts []int
	lines := strings.Split(string(data), "\n")
	for i, line := range lines {
		if strings.Contains(strings.ReplaceAll(line, " ", ""), "[[rule]]") && !strings.HasPrefix(line, "#") {
			starts = append(starts, i+1)
		}
	}
	rules := make([]*Rule, len(tables))
	for i, table := range tables {
		rules[i] = &Rule{Form: state.FormFile, Value: table}
		if len(starts) == len(tables) {
			rules[i].Line = starts[i]
		}
		if cause, fix := (policy{host, pick.Map(table), rules[i]}).read(); cause != "" {
			return nil, diag.Problem{Position: diag.Position{Line: rules[i].Line}, Message: "the rule " + cause, Mend: fix}
		}
		// dotpack names the rule in a comment, which counts for as long as the table is still that rule's.
		text, _ := strconv.Unquote(strings.Trim(lines[max(rules[i].Line-2, 0)], "# \r"))
		isTable := func(written value.Map) bool { return value.Equal(written, table) }
		if slices.ContainsFunc(host.Permissions.PolicyTables(string(rules[i].Decision), text), isTable) {
			rules[i].Canonical, rules[i].Why = []string{text}, ""
		}
	}
	markExceptions(rules)
	return rules, nil
}

func (p policy) text(key string) string { return pick.Text(p.table.Get(key)) }

// read fills in the rule, or says why the host refuses its file.
func (p policy) read() (cause, fix string) {
	tools := pick.Texts(p.table.Get("toolName"))
	number, _ := p.table.Get("priority").(value.Number)
	priority, err := strconv.Atoi(string(number))
	decision, isKnown := decisionOf(&p.host.Permissions, p.text("decision"))
	switch {
	case p.table.Get("toolName") == nil:
		return "has no toolName", `add one, or "*" for every tool`
	case !isKnown:
		return "has no valid decision", "write " + decisionWords(&p.host.Permissions)
	case err != nil || priority < 0 || priority > topPriority:
		return "has no valid priority", fmt.Sprintf("give it a whole number from 0 to %d", topPriority)
	}
	for _, key := range []string{"mcpName", "argsPattern", "commandRegex", "subagent", "denyMessage"} {
		if _, isText := p.table.Get(key).(value.String); !isText && p.table.Get(key) != nil {
			return "has " + value.Describe(p.table.Get(key)) + " for " + key, "make it text"
		}
	}
	p.Decision, p.priority, p.Text = decision, priority, strings.Join(tools, ", ")
	if server := p.text("mcpName"); server != "" {
		p.Text = server + ": " + p.Text
		for i, tool := range tools {
			tools[i] = fill(p.host.ServerTool, server, tool)
		}
	}
	prefixes := pick.Texts(p.table.Get("commandPrefix"))
	if detail := cmp.Or(strings.Join(prefixes, ", "), p.text("commandRegex"), p.text("argsPattern")); detail != "" {
		p.Text += "(" + detail + ")"
	}
	pattern := p.pattern(prefixes)
	if p.Flaw != "" {
		p.lacksForm("it " + p.Flaw)
		return "", ""
	}
	p.meaning(tools, prefixes)
	modes := pick.Texts(p.table.Get("modes"))
	if len(modes) > 0 && !slices.Contains(modes, usualMode) || p.table.Get("subagent") != nil ||
		p.table.Get("interactive") == value.Bool(false) {
		p.lacksForm("it holds only in another mode, or for a subagent")
		return "", ""
	}
	if p.table.Get("toolAnnotations") != nil {
		p.isDoubtful = true
		p.lacksForm("it is about a tool's annotations")
	}
	p.covers = func(r request) bool {
		isNamed := slices.ContainsFunc(tools, func(tool string) bool { return namesTool(p.host, tool, r) })
		return isNamed && (pattern == nil || pattern.MatchString(argumentsOf(p.host, r)))
	}
	return "", ""
}

// namesTool takes a wildcard only for all tools, all of the servers' or all of one server's.
func namesTool(host *adapters.Host, name string, r request) bool {
	server, _, isServed := r.server()
	start, _, _ := strings.Cut(host.ServerTool, "{server}")
	wild := []string{start + "*", fill(host.ServerTool, server, "*"), fill(host.ServerTool, "*", "*")}
	return name == "*" || name != "" && name == r.nativeTool(host) || isServed && slices.Contains(wild, name)
}

// argumentsOf spells a request as the host does for a pattern: JSON with a zero byte on both sides of each field.
func argumentsOf(host *adapters.Host, r request) string {
	tool := r.tool
	if r.isEditing() {
		tool = "Edit"
	}
	name, isKnown := host.Permissions.Arguments.Native(tool)
	if !isKnown {
		return "{}"
	}
	subject := r.subject
	if r.isRelative {
		subject = r.from(r.folders.Project)
	}
	return "{\x00" + quoteJSON(name) + ":" + quoteJSON(subject) + "\x00}"
}

func quoteJSON(text string) string { return string(value.JSON(value.String(text))) }

var nestedRepeat = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\([^)]*[*+?{].*\)[*+?{]`) })

// pattern returns the expression for the arguments, or nil for any.
func (p policy) pattern(prefixes []string) *regexp.Regexp {
	const command, longest = `"command":`, 2048
	expression := p.text("argsPattern")
	if own := p.text("commandRegex"); own != "" {
		expression = command + `"` + own
	}
	if len(prefixes) > 0 {
		var choices []string
		for _, prefix := range prefixes {
			choices = append(choices, regexp.QuoteMeta(command+strings.TrimSuffix(quoteJSON(prefix), `"`)))
		}
		expression = "(?:" + strings.Join(choices, "|") + `)(?:[\s"]|\\")`
	} else if len(expression) > longest || nestedRepeat().MatchString(expression) {
		p.Flaw = "has a pattern that is too long, or repeats a group with a repeat in it"
		return nil
	}
	if expression == "" {
		return nil
	}
	pattern, err := expansion.Regexp(expression)
	p.isDoubtful = err != nil // JavaScript has more, such as lookahead
	return pattern
}

func (p policy) meaning(tools, prefixes []string) {
	table := &p.host.Permissions
	for _, name := range tools {
		tool, isKnown := table.Tools.Canonical(name)
		server, served, isServed := unfill(p.host.ServerTool, name)
		if own := p.text("mcpName"); own != "" {
			server, served = own, strings.TrimPrefix(name, fill(p.host.ServerTool, own, ""))
		}
		switch {
		case name == "*":
			p.lacksForm("it is about every tool")
		case len(prefixes) > 0 && tool == "Bash":
			for _, prefix := range prefixes {
				p.means(spell(tool, strings.ReplaceAll(prefix, "*", `\*`)+" *"))
			}
		case len(prefixes) > 0 || p.text("commandRegex")+p.text("argsPattern") != "":
			p.lacksForm("it has a regular expression")
		case isKnown:
			p.means(tool)
		case isServed:
			p.means(spellServer(server, served))
		default:
			p.lacksForm(unknownTool)
		}
		if p.Why != "" {
			p.Canonical = nil
			return
		}
	}
}

// listedPolicies turns a setting's list of tools, such as tools.exclude, into policies.
func listedPolicies(host *adapters.Host, list adapters.RuleSetting, found value.Value) []*Rule {
	var rules []*Rule
	add := func(decision permission.Decision, priority int, tool, prefix string) {
		word, _ := host.Permissions.Decisions.Native(string(decision))
		table := value.Map{
			pick.TextField("toolName", tool), pick.TextField("decision", word),
			{Key: "priority", Value: value.Number(strconv.Itoa(priority))},
		}
		if prefix != "" {
			table = append(table, pick.TextField("commandPrefix", prefix))
		}
		r := &Rule{}
		if cause, _ := (policy{host, table, r}).read(); cause == "" {
			rules = append(rules, r)
		}
	}
	shell, _ := host.Permissions.Tools.Native("Bash")
	for _, text := range pick.Texts(found) {
		decision := permission.Decision(list.Decision)
		if prefix, isNarrow := strings.CutPrefix(text, shell+"("); isNarrow && decision == permission.Allow {
			add(decision, list.Priority, shell, strings.TrimSuffix(prefix, ")"))
			add(permission.Deny, list.Priority-10, shell, "") // allowing one command there denies the others
		} else {
			add(decision, list.Priority, text, "")
		}
	}
	return rules
}
