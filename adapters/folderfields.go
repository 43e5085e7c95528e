package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/value"
)

// This file spells out an overlay's folder in the further fields of a hook or server, where no host would.

const overlayReference = "${" + overlayVariable + "}"

// anchorServerFields resolves the folder in the command that prints a server's headers.
func (j *job) anchorServerFields(d *draft, fields value.Map) value.Map {
	return j.anchorFields(d, fields, func(key, text string) (string, bool) {
		return j.inCommand(text), key == "headersHelper"
	})
}

// anchorHookFields resolves the folder in a host's own command, and in text such as a prompt or a condition.
func (j *job) anchorHookFields(d *draft, fields value.Map) value.Map {
	return j.anchorFields(d, fields, func(key, text string) (string, bool) {
		if key == "command" {
			return j.inCommand(text), true
		}
		return j.withInstalledPath(text), key == "prompt" || key == "if" || key == "statusMessage"
	})
}

// anchorFields refuses a draft with a field that names the folder, and that resolve does not know.
func (j *job) anchorFields(d *draft, fields value.Map, resolve func(key, text string) (string, bool)) value.Map {
	if j.Resource.Installed == "" || d.imported {
		return fields
	}
	fields = slices.Clone(fields)
	for i, field := range fields {
		if !strings.Contains(string(value.JSON(field.Value)), overlayReference) {
			continue
		}
		text, isText := field.Value.(value.String)
		if resolved, ok := resolve(field.Key, string(text)); ok && isText {
			fields[i].Value = value.String(resolved)
		} else {
			d.refuse(LossFeature, "a path into its overlay in the field "+field.Key)
		}
	}
	return fields
}

// inCommand spells out the folder in a shell command that may start anywhere in the project.
func (j *job) inCommand(command string) string {
	expansion := j.expansion(j.Resource.Installed, j.findProject())
	return shell.Replace(command, shell.Variable{Name: overlayVariable, Expansion: expansion, Textual: true})
}
