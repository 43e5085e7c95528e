package overlay

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/text"
)

// checkWith returns all that is wrong with the values for the overlay's inputs.
func (l *loader) checkWith() []error {
	var errs []error
	if l.manifest.form != nil {
		for _, fault := range l.manifest.form.Faults {
			errs = append(errs, l.explainFault(fault))
		}
	}
	hasInputs := errs != nil || l.CUE != nil && l.CUE.Inputs != nil
	if len(l.declared.With) > 0 && !hasInputs && !l.takesPluginInputs() {
		errs = append(errs, problem(l.at("with"), "remove with, or declare inputs in the overlay's "+cueFile,
			"the overlay %q takes no inputs", l.Name))
	}
	return errs
}

// explainFault is placed in the file that gives the values, and names the line of overlay.cue. It shows no value,
// which may be a secret.
func (l *loader) explainFault(fault cueval.Fault) diag.Problem {
	in := fault.Input
	at := func(key []string) diag.Position { return l.at(append([]string{"with"}, key...)...) }
	switch fault.Cause {
	case cueval.Missing:
		fix := fmt.Sprintf("add with: %s: ... to the entry of %q", cueLabels(in.Path), l.Name)
		if in.Doc != "" {
			fix += "; the overlay says: " + in.Doc
		}
		return problem(at(in.Path), fix,
			"the overlay %q needs the input %s: %s (%s)", l.Name, in.Name(), in.Constraint, l.cuePlace(in.At.Line))
	case cueval.Unknown:
		fix := "remove it"
		if fault.Known != nil {
			fix = text.Suggest(in.Path[len(in.Path)-1], fault.Known, "remove it, or write "+cueval.OneOf(fault.Known))
		}
		return problem(at(in.Path), fix, "the overlay %q has no input %s (%s)", l.Name, in.Name(), l.cuePlace(0))
	default:
		fix := "give it such a value"
		if !slices.Equal(fault.Key, in.Path) {
			fix = "correct " + strings.Join(fault.Key, ".")
		}
		return problem(at(fault.Key), fix,
			"the input %s of the overlay %q must be %s (%s)", in.Name(), l.Name, in.Constraint, l.cuePlace(in.At.Line))
	}
}

// cuePlace names a line of overlay.cue as the declaration leads to it, never by its place in the cache.
func (l *loader) cuePlace(line int) string {
	file := path.Join(l.declared.Source, l.declared.Dir, cueFile)
	if l.Remote || l.declared.Source == "" {
		file = l.Name + ":" + path.Join(l.declared.Dir, cueFile)
	}
	return diag.Position{File: file, Line: line}.String()
}

// cueLabels returns a path as it is written in a declaration, such as db: "read-only".
func cueLabels(keys []string) string {
	labels := make([]string, len(keys))
	for i, key := range keys {
		labels[i] = cueval.Label(key)
	}
	return strings.Join(labels, ": ")
}
