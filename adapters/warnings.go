package adapters

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// fileWarnings reports the shared files that a host will reject as they stand, or that hide another.
func (r *renderer) fileWarnings(wants []state.Want) []diag.Problem {
	edited := map[string]map[string]bool{}
	for i := range wants {
		if want := &wants[i]; want.Form == state.FormEntry || want.Form == state.FormElement {
			if edited[want.Path] == nil {
				edited[want.Path] = map[string]bool{}
			}
			for _, host := range want.Hosts {
				edited[want.Path][host] = true
			}
		}
	}
	var warnings []diag.Problem
	for _, file := range slices.Sorted(maps.Keys(edited)) {
		for _, t := range r.targets {
			if cause, fix := r.rejection(t, file); cause != "" && edited[file][t.Name] {
				warnings = append(warnings, fileProblem(file, cause, fix))
			}
			isReused := slices.Contains(t.Locations[schema.KindHook].Borrows, file)
			if isReused && r.View.Exists(file) && r.ignoresReusedHooks(t) {
				warnings = append(warnings, fileProblem(file,
					"gets a type of hook for which "+t.Name+" ignores the whole file, with any hand-written hooks",
					"declare those hooks, so that "+t.Name+" gets its own copy"))
			}
			warnings = append(warnings, r.hiddenFiles(t, file)...)
		}
	}
	return warnings
}

func fileProblem(file, message, fix string) diag.Problem {
	return diag.Problem{Position: diag.Position{File: file}, Message: message, Mend: fix}
}

// rejection says why a target would not use a shared file as it stands, and how to fix that.
func (r *renderer) rejection(t *target, file string) (cause, fix string) {
	if !t.takesSyntax(r.View, file) {
		if t.Comments {
			return "has a trailing comma, for which " + t.Name + " rejects the whole file", "remove the comma"
		}
		return "has a comment or a trailing comma, for which " + t.Name + " ignores the whole file", "make it plain JSON"
	}
	hooks := t.resolved[schema.KindHook]
	isReused := t.Hooks.Types != nil && slices.Contains(hooks.reuses, r.View.Real(file))
	if isReused && t.HookRejection(file, r.View.Document(file), true).Type {
		return "has a type of hook for which " + t.Name + " ignores the whole file",
			"import that hook, so that " + t.Name + " gets its own copy of the others"
	}
	if t.Hooks.OnlyKeys != nil && file == hooks.Path {
		if key := t.HookRejection(file, r.View.Document(file), false).Key; key != "" {
			return fmt.Sprintf("has the key %q, for which %s ignores the whole file", key, t.Name), "remove that key"
		}
	}
	return "", ""
}

// takesSyntax reports whether the host accepts the comments and trailing commas, if any, of a JSON file.
func (h *Host) takesSyntax(view View, file string) bool {
	if !strings.HasSuffix(file, ".json") || h.TrailingCommas || view.Strict(file) {
		return true
	}
	cause, _ := h.Rejection(file, []byte(view.Text(file)))
	return cause == ""
}

// hiddenFiles warns of the files that a target stops reading because dotpack creates file.
func (r *renderer) hiddenFiles(t *target, file string) []diag.Problem {
	var warnings []diag.Problem
	for _, kind := range schema.Kinds() {
		for _, other := range t.Locations[kind].Hides(file) {
			if !r.present(file) && r.present(other) {
				warnings = append(warnings, fileProblem(other,
					fmt.Sprintf("is no longer read by %s once %s is there", t.Name, file),
					"move its entries into "+file+", or declare them"))
			}
		}
	}
	return warnings
}
