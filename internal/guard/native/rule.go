// Package native reads the permission rules in a host's own files, whoever wrote them, and judges a call by them as
// that host would. It goes by the host's table, and is given the files' content.
package native

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Rule is one rule in a host's file.
type Rule struct {
	Decision  permission.Decision // Default if it cannot be told
	Text      string              // in the host's spelling, on one line
	Canonical []string            // the rules that say the same on Claude Code
	Why       string              // why there are none, such as "it has a regular expression"
	Flaw      string              // why the host skips it, such as "is not text"
	Bridged   bool                // it is in the bridge's rule file

	// Where it is, in the units of a claim. The rules of a file that is claimed whole have no key.
	Form  state.Form
	Key   value.Path
	Value value.Value
	Line  int

	// These are for the caller to fill in.
	File     string // its location
	User     bool   // the file is in the user scope
	IsLinked bool   // the file lies behind a link that leads out of the project

	layer      layer
	priority   int               // of a layer's rules that cover a request, the first with the highest decides
	rank       func(request) int // takes the place of priority, if that depends on where folders are
	covers     func(request) bool
	isDoubtful bool // it may cover less than covers says
	isGrant    bool // it only takes something out of a denial
}

// layer is a set of rules that a host applies apart from the others, so that none of those can undo its denial.
type layer int

const (
	mainLayer layer = iota
	ignoreLayer
	sandboxLayer
)

// Spelling returns the rule's first canonical form, or else its own.
func (r *Rule) Spelling() string {
	if len(r.Canonical) > 0 {
		return r.Canonical[0]
	}
	return r.Text
}

// IsGrant reports whether the rule only takes something out of a denial, as !x does in an ignore file.
func (r *Rule) IsGrant() bool { return r.isGrant }

// NeedsSandbox reports whether the rule holds only while the host's sandbox is on.
func (r *Rule) NeedsSandbox() bool { return r.layer == sandboxLayer }

// means sets the canonical form, or the reason why the rules are none.
func (r *Rule) means(texts ...string) {
	for _, text := range texts {
		parsed, err := permission.Parse(text)
		if err != nil || parsed.Check(r.Decision) != nil {
			r.lacksForm(text + " would do nothing as a declared rule")
			return
		}
		if !slices.Contains(r.Canonical, text) {
			r.Canonical = append(r.Canonical, text)
		}
	}
}

func (r *Rule) lacksForm(why string) { r.Canonical, r.Why = nil, why }

const (
	unknownTool = "a declared rule has no such tool"
	wildPattern = "the wildcards of a declared rule cannot say the same"
)

func spell(tool, specifier string) string {
	if specifier == "" || specifier == "*" {
		return tool
	}
	return tool + "(" + specifier + ")"
}

func spellServer(server, tool string) string {
	if tool == "" || tool == "*" {
		return "mcp__" + server
	}
	return "mcp__" + server + "__" + tool
}

// strictness orders decisions. Default lies above Allow, since what no rule allows may still be asked about.
func strictness(d permission.Decision) int {
	return slices.Index([]permission.Decision{permission.Allow, permission.Default, permission.Ask, permission.Deny}, d)
}

// decisionOf translates one of the host's words.
func decisionOf(table *adapters.Permissions, word string) (permission.Decision, bool) {
	if table.Decisions != nil {
		word, _ = table.Decisions.Canonical(word)
	}
	d := permission.Decision(word)
	return d, d != permission.Default && strictness(d) >= 0
}

// ReadDocument returns the rules under a key of a settings file. Its error says why the host refuses the whole file.
func ReadDocument(host *adapters.Host, document value.Map, key value.Path) ([]*Rule, error) {
	var found value.Value = document
	if len(key) > 0 {
		found = document.At(key)
	}
	if host.Permissions.Style == adapters.RuleMap {
		return readMap(host, document, key, found)
	}
	rules := readLists(host, key, pick.Map(found))
	for _, field := range host.Permissions.Enforcement.Checked {
		if v := pick.Map(found).Get(field.Name); v != nil && !field.Fits(v) {
			return rules, diag.Problem{Message: "has a value for " + field.Name + " that is not valid", Mend: "correct it"}
		}
	}
	return rules, nil
}

// ReadFile returns the rules of a file that holds nothing else. Its error says why the host refuses it.
func ReadFile(host *adapters.Host, data []byte) ([]*Rule, error) {
	if text.HasBOM(data) {
		return nil, diag.Problem{Message: "it starts with a byte order mark", Mend: "save it as UTF-8 without one"}
	}
	if host.Permissions.Style == adapters.RulePrefix {
		return readPrefixes(host, data)
	}
	return readPolicy(host, data)
}

// FindLines sets the lines of rules that have a key, from the document that they were read from.
func FindLines(rules []*Rule, data []byte) {
	if len(rules) == 0 {
		return
	}
	root, err := decode.JSONC(data)
	lines, indexes := strings.Split(string(data), "\n"), map[string]int{}
	for _, r := range rules {
		if err != nil { // TOML or YAML, where the first line with the text will do
			text := r.Key[len(r.Key)-1]
			if r.Form == state.FormElement {
				text = pick.Text(r.Value)
			}
			r.Line = 1 + slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
			continue
		}
		node := root
		for _, key := range r.Key {
			node = node.Get(key)
		}
		if list, items := r.Key.String(), node.Items(); r.Form == state.FormElement && indexes[list] < len(items) {
			node = items[indexes[list]]
			indexes[list]++
		}
		r.Line = cmp.Or(node.KeyLine, node.Line)
	}
}

// fill spells a template such as "{server}_{tool}".
func fill(template, server, tool string) string {
	return strings.NewReplacer("{server}", server, "{tool}", tool).Replace(template)
}

// unfill is the reverse of fill. The server's name ends at the first separator.
func unfill(template, text string) (server, tool string, ok bool) {
	start, rest, _ := strings.Cut(template, "{server}")
	separator, end, isTemplate := strings.Cut(rest, "{tool}")
	text, hasStart := strings.CutPrefix(text, start)
	text, hasEnd := strings.CutSuffix(text, end)
	server, tool, hasSeparator := strings.Cut(text, separator)
	return server, tool, isTemplate && hasStart && hasEnd && (hasSeparator || start != "")
}

// matchWild reports whether a pattern, in which * is any text and ? any one character, matches all of text.
// With a last word of *, it also matches the words before that alone.
func matchWild(pattern, text string) bool {
	if bare, isOpen := strings.CutSuffix(pattern, " *"); isOpen && matchRunes([]rune(bare), []rune(text)) {
		return true
	}
	return matchRunes([]rune(pattern), []rune(text))
}

func matchRunes(pattern, text []rune) bool {
	p, t, star, retry := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			star, retry = p, t
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star >= 0:
			retry++
			p, t = star, retry
		default:
			return false
		}
	}
	return strings.Trim(string(pattern[p:]), "*") == ""
}
