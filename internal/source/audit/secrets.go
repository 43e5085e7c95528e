package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Secrets returns one problem for each field that holds a literal secret, in a resource of a kind that runs
// commands. No problem holds the secret itself.
func Secrets(r *schema.Resource) []diag.Problem {
	problems, _ := SecretsWithVariables(r)
	return problems
}

// SecretsWithVariables is [Secrets], with the name of the variable that each problem's fix suggests.
func SecretsWithVariables(r *schema.Resource) (problems []diag.Problem, variables []string) {
	if !kind.Of(r.Kind).Runs {
		return nil, nil
	}
	found := secretFinder{resource: r}
	eachField(r, func(name string, v value.Value) {
		switch text, isText := v.(value.String); {
		case slices.Contains(notPassedOn, name):
		case name == "Extra", name == "HostFields": // their keys stand beside the other fields in a source
			found.inValue(nil, v)
		case isText:
			found.key = value.Path{strings.ToLower(name)}
			found.inText("the "+strings.ToLower(name), string(text))
		default:
			found.inValue(value.Path{strings.ToLower(name)}, v)
		}
	})
	return found.problems, found.variables
}

// notPassedOn are the fields that never reach a command or a server. A name such as "api-token" is no secret.
var notPassedOn = []string{"Name", "Description", "Body", "Fields", "Event", "Matcher"}

// SecretsInFields is [Secrets] for the frontmatter of r. Only lists and maps count, since that is where an agent
// or a skill has its own servers and hooks.
func SecretsInFields(r *schema.Resource) []diag.Problem {
	found := secretFinder{resource: r}
	for _, field := range r.Fields {
		if _, isText := field.Value.(value.String); !isText {
			found.inValue(value.Path{field.Key}, field.Value)
		}
	}
	return found.problems
}

// SecretField returns the first field in which [SecretsInFields] would find a secret, or "".
func SecretField(fields value.Map) string {
	for _, field := range fields {
		if SecretsInFields(&schema.Resource{Fields: value.Map{field}}) != nil {
			return field.Key
		}
	}
	return ""
}

type secretFinder struct {
	resource  *schema.Resource
	key       value.Path // of the field in hand
	problems  []diag.Problem
	variables []string // one for each problem
}

func (f *secretFinder) inText(field, s string) {
	for _, secret := range findSecrets(s) {
		f.report(field, f.variable(secret.name))
	}
}

func (f *secretFinder) inField(path value.Path, s string) {
	name := path[len(path)-1]
	if _, _, literal := literalPart(s, strengthOf(name)); !literal && len(findSecrets(s)) == 0 {
		return
	}
	if len(path) > 1 && path[len(path)-2] == "env" && isVariableName(name) {
		f.report(path.String(), name)
	} else {
		f.report(path.String(), f.variable(name))
	}
}

func (f *secretFinder) inArguments(field string, args []string) {
	for i, arg := range args {
		place := func() string { return fmt.Sprintf("%s[%d]", field, i) }
		followsFlag := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=")
		if followsFlag && !strings.HasPrefix(arg, "-") {
			if _, _, literal := literalPart(arg, strengthOf(args[i-1])); literal {
				f.report(place(), f.variable(args[i-1]))
				continue
			}
		}
		for _, secret := range findSecrets(arg) {
			f.report(place(), f.variable(secret.name))
		}
	}
}

func (f *secretFinder) inValue(path value.Path, v value.Value) {
	switch v := v.(type) {
	case value.String:
		f.key = path
		f.inField(path, string(v))
	case value.Map:
		for _, field := range v {
			f.inValue(append(path, field.Key), field.Value)
		}
	case value.List:
		args := make([]string, len(v))
		for i, item := range v {
			if s, ok := item.(value.String); ok {
				args[i] = string(s)
			} else {
				f.inValue(path, item)
			}
		}
		f.key = path
		f.inArguments(path.String(), args)
	}
}

// variable suggests a variable for the secret of that name, such as WIKI_API_KEY.
func (f *secretFinder) variable(name string) string {
	if strings.Contains(name, "_") && isVariableName(name) {
		return name
	}
	if strings.EqualFold(name, "authorization") {
		name = ""
	}
	name = f.resource.Name + " " + strings.TrimPrefix(strings.TrimPrefix(cmp.Or(name, "token"), "X-"), "x-")
	variable := strings.ToUpper(strings.Join(wordsOf(name), "_"))
	if variable == "" || variable[0] <= '9' {
		return "_" + variable
	}
	return variable
}

func (f *secretFinder) report(field, variable string) {
	problem := diag.Problem{
		Position: f.resource.Source,
		Resource: string(f.resource.ID()),
		Message:  MaskText(field) + " holds a literal secret",
		Mend:     "write ${" + variable + "} in its place and set that variable; if the secret was committed, replace it",
	}
	if f.resource.Locate != nil { // a patch may have set the field
		problem.Position = f.resource.Locate(f.key...)
	}
	if len(f.problems) == 0 || f.problems[len(f.problems)-1] != problem {
		f.problems, f.variables = append(f.problems, problem), append(f.variables, variable)
	}
}
