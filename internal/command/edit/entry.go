package edit

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// addEntry declares a server or a hook, once the result is known to plan.
func (a *Amendment) addEntry(
	ctx context.Context, request resolve.Request, id schema.ID, fields value.Map, hosts []string,
) error {
	hosts, err := a.declareHosts(hosts)
	if err != nil {
		return err
	}
	if hosts != nil {
		fields = fields.With("hosts", value.Strings(hosts...))
	}
	file, err := a.declare(false, func(e *declaration.Editor) error {
		return e.AddEntry(kind.Of(id.Kind()).Field, id, fields)
	})
	if err != nil {
		return err
	}
	if _, err := a.plan(ctx, request); err != nil {
		return errors.Join(err, unchanged(string(id)+" was not added"))
	}
	a.Done = append(a.Done, "added "+string(id)+" to "+file)
	return nil
}

// declareHosts makes sure that there is a declaration, and that it has the given hosts. It returns those, each once.
func (a *Amendment) declareHosts(given []string) (hosts []string, err error) {
	w := a.w
	if hosts, err = checkHosts(w, given); err != nil {
		return nil, err
	}
	if !w.Declared {
		first, isGuess := firstHosts(w, hosts)
		if isGuess {
			a.Notes = append(a.Notes, noHostFound)
		}
		a.Done = append(a.Done, "wrote "+w.Display(w.Declaration)+" for "+strings.Join(first, ", "))
		return hosts, a.rewrite(w.Declaration, func([]byte) ([]byte, error) { return declaration.Starter(first), nil })
	}
	declarations, err := w.Load()
	if err != nil {
		return nil, err
	}
	declared := w.Registry.Expand(declarations.Config.Hosts)
	missing := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool {
		return len(sets.Among(w.Registry.Expand([]string{host}), declared)) > 0
	})
	if len(missing) == 0 {
		return hosts, nil
	}
	file, err := a.declare(false, func(e *declaration.Editor) error { return e.AddHosts(missing) })
	a.Done = append(a.Done, "added "+strings.Join(missing, ", ")+" to the hosts of "+file)
	return hosts, err
}

// withText adds a field, unless its text is empty.
func withText(fields value.Map, key, content string) value.Map {
	if content == "" {
		return fields
	}
	return fields.With(key, value.String(content))
}

// refuseSecrets names each field that holds a literal secret, and the reference to write. It quotes no value.
func refuseSecrets(r *schema.Resource) error {
	var problems []error
	secrets, variables := audit.SecretsWithVariables(r)
	for i, found := range secrets {
		problems = append(problems, diag.Problem{
			Resource: found.Resource,
			Message:  found.Message + ", so " + found.Resource + " was not added",
			Mend: "write ${" + variables[i] + "} in its place, between single quotes so that your shell leaves it, " +
				"and set that variable where the host starts",
		})
	}
	return errors.Join(problems...)
}

// warnOfBareVariables warns of a text that ends in $NAME, which was likely meant as a reference.
func (a *Amendment) warnOfBareVariables(id schema.ID, texts ...string) {
	bare := regexp.MustCompile(`(?:^|[ =:])\$([A-Z][A-Z0-9_]{2,})$`)
	for _, content := range texts {
		if match := bare.FindStringSubmatch(content); match != nil {
			a.Warnings = append(a.Warnings, diag.Problem{
				Resource: string(id),
				Message:  fmt.Sprintf("$%s stays text in %s", match[1], id),
				Mend:     "for the variable's value, write ${" + match[1] + "}",
			})
		}
	}
}
