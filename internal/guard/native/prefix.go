package native

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// readPrefixes reads the calls of prefix_rule in a Starlark file.
func readPrefixes(host *adapters.Host, data []byte) ([]*Rule, error) {
	source, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	statements, err := parseStarlark(source)
	if err != nil {
		return nil, err
	}
	function, _ := host.Permissions.Tools.Native("Bash")
	var rules []*Rule
	for _, s := range statements {
		r := &Rule{Form: state.FormFile, Line: s.line}
		switch s.function {
		case "":
			r.Decision, r.Text, r.Why = permission.Default, s.text, "it is Starlark that dotpack does not evaluate"
			r.priority, r.isDoubtful = strictness(permission.Deny), true
			r.covers = func(q request) bool { return q.tool == "Bash" }
		case function:
			if err := r.readPrefix(&host.Permissions, s); err != nil {
				return nil, err
			}
		default:
			continue
		}
		r.Value = value.String(r.Text)
		rules = append(rules, r)
	}
	return rules, nil
}

func (r *Rule) readPrefix(table *adapters.Permissions, s statement) error {
	problem := diag.Problem{Position: diag.Position{Line: s.line}}
	r.Decision = permission.Allow
	if word := s.argument(1, "decision"); word != nil {
		var ok bool
		if r.Decision, ok = decisionOf(table, pick.Text(word)); !ok {
			problem.Message, problem.Mend = "the rule has an unknown decision", "write "+decisionWords(table)
			return problem
		}
	}
	pattern, _ := s.argument(0, "pattern").(value.List)
	var choices [][]string
	for _, element := range pattern {
		choices = append(choices, pick.Texts(element))
	}
	if len(choices) == 0 || slices.ContainsFunc(choices, func(words []string) bool { return len(words) == 0 }) {
		problem.Message, problem.Mend = "the rule has no pattern", `give it a list of words, such as ["git", "push"]`
		return problem
	}
	r.Text, r.priority = s.function+"("+string(value.JSON(pattern))+")", strictness(r.Decision)
	r.covers = func(q request) bool {
		for i, words := range choices {
			if q.tool != "Bash" || i >= len(q.words) {
				return false
			}
			isByName := i == 0 && path.IsAbs(q.words[0]) && slices.Contains(words, path.Base(q.words[0]))
			if !isByName && !slices.Contains(words, q.words[i]) {
				return false
			}
		}
		return true
	}
	r.prefixMeaning(choices)
	return nil
}

func (r *Rule) prefixMeaning(choices [][]string) {
	prefixes := []string{""}
	for _, words := range choices {
		var longer []string
		for _, prefix := range prefixes {
			for _, word := range words {
				if word == "" || strings.ContainsAny(word, " \t\n") || len(longer) == limit.Alternatives {
					r.lacksForm("it has a word with a space, or too many choices")
					return
				}
				longer = append(longer, prefix+strings.ReplaceAll(word, "*", `\*`)+" ")
			}
		}
		prefixes = longer
	}
	for i, prefix := range prefixes {
		prefixes[i] = spell("Bash", prefix+"*")
	}
	r.means(prefixes...)
}

func decisionWords(table *adapters.Permissions) string {
	var words []string
	for _, pair := range table.Decisions {
		words = append(words, `"`+pair[1]+`"`)
	}
	return "one of " + strings.Join(words, ", ")
}
