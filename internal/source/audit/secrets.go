package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Secrets returns one problem for each field of a server or hook that holds a literal secret.
// No problem holds the secret itself.
func Secrets(r *schema.Resource) []diag.Problem {
	if r.Server == nil && len(r.Hooks) == 0 {
		return nil
	}
	found := secretFields{resource: r}
	if server := r.Server; server != nil {
		found.text("the command", server.Command)
		found.arguments("args", server.Args)
		for _, name := range slices.Sorted(maps.Keys(server.Env)) {
			found.named(value.Path{"env", name}, server.Env[name])
		}
		found.text("the url", server.URL)
		for _, name := range slices.Sorted(maps.Keys(server.Headers)) {
			found.named(value.Path{"headers", name}, server.Headers[name])
		}
		found.below(nil, server.Extra)
	}
	for _, hook := range r.Hooks {
		found.text("the command", hook.Command)
		found.below(nil, hook.Extra)
	}
	for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
		found.below(value.Path{host}, r.HostFields[host])
	}
	return found.problems
}

type secretFields struct {
	resource *schema.Resource
	problems []diag.Problem
}

func (f *secretFields) text(field, s string) {
	for _, secret := range secretsIn(s) {
		f.report(field, f.variable(secret.name))
	}
}

func (f *secretFields) named(path value.Path, s string) {
	name := path[len(path)-1]
	if _, _, literal := secretIn(s, strengthOf(name)); !literal && len(secretsIn(s)) == 0 {
		return
	}
	if len(path) > 1 && path[len(path)-2] == "env" && isVariableName(name) {
		f.report(path.String(), name)
	} else {
		f.report(path.String(), f.variable(name))
	}
}

func (f *secretFields) arguments(field string, args []string) {
	for i, arg := range args {
		place := func() string { return fmt.Sprintf("%s[%d]", field, i) }
		if i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=") && !strings.HasPrefix(arg, "-") {
			if _, _, literal := secretIn(arg, strengthOf(args[i-1])); literal {
				f.report(place(), f.variable(args[i-1]))
				continue
			}
		}
		for _, secret := range secretsIn(arg) {
			f.report(place(), f.variable(secret.name))
		}
	}
}

func (f *secretFields) below(path value.Path, v value.Value) {
	switch v := v.(type) {
	case value.String:
		f.named(path, string(v))
	case value.Map:
		for _, field := range v {
			f.below(append(path, field.Key), field.Value)
		}
	case value.List:
		args := make([]string, len(v))
		for i, item := range v {
			if s, ok := item.(value.String); ok {
				args[i] = string(s)
			} else {
				f.below(path, item)
			}
		}
		f.arguments(path.String(), args)
	}
}

// variable suggests a variable for the secret of that name, such as WIKI_API_KEY.
func (f *secretFields) variable(name string) string {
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

func (f *secretFields) report(field, variable string) {
	problem := diag.Problem{
		Position: f.resource.Source,
		Resource: string(f.resource.ID()),
		Message:  Mask(field) + " holds a literal secret",
		Mend:     fmt.Sprintf("write ${%s} in its place and set that variable; if the secret was committed, replace it", variable),
	}
	if len(f.problems) == 0 || f.problems[len(f.problems)-1] != problem {
		f.problems = append(f.problems, problem)
	}
}
