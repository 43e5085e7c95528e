package adapters

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// The variables by which a resource names folders.
const (
	projectVariable = kind.ProjectVariable
	overlayVariable = kind.OverlayVariable
	pluginVariable  = kind.PluginVariable

	projectReference = "${" + projectVariable + "}"
)

const notInstalled = "a path into its overlay, whose files are not installed"

// folderOf returns the path, in the form of a claim's, that a variable for installed files names.
func (j *job) folderOf(variable string) string {
	if variable == pluginVariable {
		return cmp.Or(j.Resource.PluginRoot, j.Resource.Installed)
	}
	return j.Resource.Installed
}

// body returns the resource's text, ready for a model.
func (j *job) body() string { return j.withInstalledPath(j.Resource.Body) }

// withInstalledPath spells out, in text for a model, where the overlay's files are.
func (j *job) withInstalledPath(text string) string {
	for _, variable := range []string{overlayVariable, pluginVariable} {
		if folder := j.folderOf(variable); folder != "" {
			text = strings.ReplaceAll(text, "${"+variable+"}", j.readable(folder))
		}
	}
	return text
}

// readable spells a path from the home where it can, since a variable with a default need not be set.
func (r *renderer) readable(path string) string {
	if strings.HasPrefix(path, "$") {
		if fromHome, ok := r.Root.Rel(r.Root.Abs(path)); ok {
			return fromHome
		}
	}
	return path
}

// findProject returns shell text, for the inside of double quotes, that gives the project's folder.
func (r *renderer) findProject() string {
	if r.Scope == schema.ScopeUser {
		return projectIn("")
	}
	return projectIn(r.Subdir)
}

func projectIn(subdir string) string {
	if subdir == "" {
		return "$(git rev-parse --show-toplevel 2>/dev/null || pwd)"
	}
	return "$(git rev-parse --show-toplevel)/" + shell.Escape(subdir)
}

// expansion returns shell text, for the inside of double quotes, that gives a path in the form of a claim's.
func (r *renderer) expansion(path, project string) string {
	if r.Scope == schema.ScopeUser {
		path = r.readable(path)
	}
	return expand(path, r.Scope == schema.ScopeUser, project)
}

func expand(path string, isUsers bool, project string) string {
	if !isUsers {
		return strings.TrimSuffix(project+"/"+shell.Escape(path), "/.")
	}
	anchor, rest, _ := strings.Cut(path, "/")
	if anchor == "~" {
		anchor = "$HOME"
	}
	return anchor + "/" + shell.Escape(rest)
}
