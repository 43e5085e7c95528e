package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// The editors' own placeholders.
const (
	editorProject = "${workspaceFolder}"
	editorHome    = "${userHome}"
	editorName    = "${workspaceFolderBasename}"
	editorSlash   = "${pathSeparator}"
)

// IsEditorReference reports whether the host fills in a reference as editors do, not from the environment.
func (s Servers) IsEditorReference(text string) bool {
	return s.EditorReferences && slices.Contains([]string{editorProject, editorHome, editorName, editorSlash}, text)
}

// withEditorReferences returns a server in which what was written for VS Code is canonical, such as ${env:TOKEN}.
func (j *job) withEditorReferences(d *draft, server schema.Server) schema.Server {
	respell := func(text string) string {
		if !strings.Contains(text, "${") {
			return text
		}
		if found := pattern(`\$\{(input|command|config):[^}]*\}`).FindString(text); found != "" {
			d.refuse(LossFeature, found+", which is no environment variable; write ${NAME} and set that variable")
		}
		text = shell.Syntax{Open: "${env:", Close: "}", Defaults: shell.PlainDefaults}.Replace(text, shell.Reference.Standard)
		if d.Servers.EditorReferences {
			return text
		}
		if strings.Contains(text, editorName) {
			d.refuse(LossFeature, editorName+", which only an editor fills in")
		}
		return strings.NewReplacer(editorProject, projectReference, editorHome, "${HOME}", editorSlash, "/").Replace(text)
	}
	server = withTexts(server, respell)
	cwd := pick.Text(server.Extra.Get("cwd"))
	isRead := slices.ContainsFunc(j.sharers(d, schema.KindServer), func(t *target) bool { return t.Servers.lists("cwd") })
	needsLauncher := cwd != editorProject && !d.imported
	if cwd != "" && (isRead || needsLauncher) {
		if !d.Servers.EditorReferences { // a relative cwd needs no launcher on most hosts
			cwd = strings.Replace(cwd, editorProject, ".", 1)
		}
		server.Extra = server.Extra.With("cwd", value.String(respell(cwd)))
	}
	return server
}

// withReferenceList adds the names of the variables that an entry refers to, for a host that needs them listed.
func (d *draft) withReferenceList(entry value.Map) value.Map {
	if d.Servers.ReferenceKey == "" {
		return entry
	}
	var names []string
	syntax := shell.Syntax{Open: d.Servers.Reference[0], Close: d.Servers.Reference[1]}
	for found := range syntax.All(string(value.JSON(entry))) {
		names = append(names, found.Name)
	}
	return withNames(entry, d.Servers.ReferenceKey, sortedSet(names))
}

// onlyReference returns the variable's name if text is one reference and nothing else.
func (d *draft) onlyReference(text string) string {
	reference, ok := shell.Standard().Whole(text)
	if ok {
		d.loseDefault(reference.Default)
	}
	return reference.Name
}

func (d *draft) loseDefault(fallback string) {
	if fallback != "" && fallback != ":-" {
		d.lose(LossFeature, "the default value of a variable")
	}
}

// withReferences spells each reference in a part of an entry in the host's way.
func (d *draft) withReferences(text, part string) string {
	table := d.Servers
	d.checkActive(text)
	if !strings.Contains(text, "${") {
		return text
	}
	if strings.Contains(text, "${user_config.") {
		d.refuse(LossFeature, "a reference to a plugin's user_config")
	}
	return shell.Standard().Replace(text, func(found shell.Reference) string {
		switch {
		case found.Text == table.ProjectDir, table.IsEditorReference(found.Text):
			return found.Text
		case !table.FillsIn(part):
			where := map[string]string{inCommand: "the command", inArgs: "the command", inURL: "the url", inHeaders: "a header"}
			d.refuse(LossFeature, "a reference to a variable in "+cmp.Or(where[part], part))
		case table.Defaults:
			return table.Reference[0] + found.Name + found.Default + table.Reference[1]
		}
		d.loseDefault(found.Default)
		return table.Reference[0] + found.Name + table.Reference[1]
	})
}

// checkActive refuses text that the host would act on, such as {file:secret.txt} on OpenCode.
func (d *draft) checkActive(text string) {
	for _, active := range d.Servers.Active {
		if strings.Contains(text, active) {
			d.refuse(LossFeature, "text with "+active+"…"+closing(active)+", which the host would fill in")
		}
	}
}

func closing(opening string) string {
	if strings.Contains(opening, "(") {
		return ")"
	}
	return "}"
}
