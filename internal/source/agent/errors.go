package agent

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
)

// entryRef is the declaration's entry that an error is about. It is zero for a command-line argument.
type entryRef struct {
	position diag.Position
	id       schema.ID
}

// attach gives the error of a lookup the position of the entry.
func (e entryRef) attach(err error) error {
	if missing, ok := errors.AsType[*NotFoundError](err); ok {
		missing.entryRef = e
	}
	if ambiguous, ok := errors.AsType[*AmbiguousScopeError](err); ok {
		ambiguous.entryRef = e
	}
	return err
}

func (e entryRef) problem(message, fix string) diag.Problem {
	return diag.Problem{Position: e.position, Resource: string(e.id), Message: message, Mend: fix}
}

// NotFoundError says that no registry has a name, or that no spec is at a path.
type NotFoundError struct {
	entryRef
	Name     string   // or the path, as written
	Searched []Folder // nil for a path

	search   *search
	resolved string // where a path leads
}

func (e *NotFoundError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as a [diag.Problem].
func (e *NotFoundError) Unwrap() error {
	if e.Searched == nil {
		return e.problem(fmt.Sprintf("agent spec %q not found", e.Name),
			"correct the path, or give a name to search the registries")
	}
	var message strings.Builder
	fmt.Fprintf(&message, "agent %q not found; searched:", e.Name)
	for _, folder := range e.Searched {
		fmt.Fprintf(&message, "\n    %-8s %s", folder.Registry+":", folder.Display)
		if folder.ScopedOut {
			fmt.Fprintf(&message, " (scoped out by %s)", e.search.setting)
		} else if folder.Absent {
			message.WriteString(" (no such folder)")
		}
	}
	known, _ := e.search.names("") // only for a suggestion
	return e.problem(message.String(), text.Suggest(e.Name, known, e.fix()))
}

func (e *NotFoundError) fix() string {
	switch {
	case e.Name == "" || strings.HasPrefix(e.Name, "."):
		return "give a name that `dotpack agent list` prints, or the path of a spec"
	case slices.ContainsFunc(e.Searched, func(folder Folder) bool { return folder.ScopedOut }):
		return "create " + e.Name + "/spec.yaml in a folder that is not scoped out, or choose the other scope"
	}
	return "create " + e.Name + "/spec.yaml in one of these folders"
}

// AmbiguousScopeError says that the project and the user both have a name, and nothing chose between them.
type AmbiguousScopeError struct {
	entryRef
	Name          string
	Project, User Folder
}

func (e *AmbiguousScopeError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as a [diag.Problem].
func (e *AmbiguousScopeError) Unwrap() error {
	how := "pass --scope project or --scope user"
	if e.id != "" {
		how = `give the entry scope: "project" or scope: "user"`
	}
	const ambiguous = "agent %[1]q is ambiguous: it is in both the project (%[2]s/%[1]s) " +
		"and the user registry (%[3]s/%[1]s)"
	return e.problem(fmt.Sprintf(ambiguous, e.Name, e.Project.Display, e.User.Display), how+", or set "+scopeVariable)
}

// AmbiguousPrefixError says that several names start with a command-line argument.
type AmbiguousPrefixError struct {
	Prefix string
	Names  []string
}

func (e *AmbiguousPrefixError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as a [diag.Problem].
func (e *AmbiguousPrefixError) Unwrap() error {
	return diag.Problem{
		Message: fmt.Sprintf("%q is ambiguous: it starts the names %s", e.Prefix, strings.Join(e.Names, ", ")),
		Mend:    "give more of the name",
	}
}
