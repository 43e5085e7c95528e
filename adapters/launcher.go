package adapters

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/schema"
)

// folderReferences finds the references to the variables for folders.
var folderReferences = shell.Standard(projectVariable, overlayVariable, pluginVariable)

// anchorServer makes a server find the folders that it names from any working directory, and get the variables that
// its host would not fill in. It returns the variables that the server must inherit for that.
func (j *job) anchorServer(d *draft, server *schema.Server) []string {
	cwd := pick.Text(server.Extra.Get("cwd"))
	all := strings.Join(append(textsOf(*server), cwd), "\n")
	for found := range folderReferences.All(all) {
		if found.Name != projectVariable && j.folderOf(found.Name) == "" {
			d.refuse(LossFeature, notInstalled)
			return nil
		}
	}
	namesFolders := folderReferences.In(all)
	l := launcher{job: j, table: d.Servers, pluginRoot: "${" + pluginVariable + "}"}
	if !namesFolders || !folderReferences.In(cwd) && !d.Servers.lists("cwd") {
		cwd = d.folderToEnter(cwd)
	}
	if l.usesOwnFolder() && cwd != "" && folderReferences.In(strings.Join(textsOf(*server), "\n")) {
		d.refuse(LossFeature, "both a cwd and a path that starts at the project's folder")
		return nil
	}
	if namesFolders && d.Servers.ProjectDir != "" && j.Scope != schema.ScopeUser && cwd == "" {
		j.anchorNatively(server, d.Servers.ProjectDir)
		namesFolders, l.pluginRoot = false, d.Servers.ProjectDir+"/"+j.folderOf(pluginVariable)
	}
	l.dropInherited(server)
	if !namesFolders && cwd == "" && !l.mustFillIn(server) {
		return nil
	}
	l.wrap(server, cwd)
	d.hasScript = d.Servers.Inherits
	if anchor, _, _ := strings.Cut(j.readable(j.Resource.Installed), "/"); strings.HasPrefix(anchor, "$") {
		return []string{anchor[1:]}
	}
	return nil
}

// folderToEnter returns where a launcher must go for a host that has no field for cwd, or "" if it need not or cannot.
func (d *draft) folderToEnter(cwd string) string {
	// Editors name the project in this way, and no launcher would find it in its environment.
	cwd = strings.Replace(cwd, editorProject, ".", 1)
	plain := shell.Standard().Replace(cwd, func(shell.Reference) string { return "" })
	switch {
	case d.Servers.lists("cwd") || d.imported || path.Clean(cwd) == ".":
		return ""
	case strings.ContainsAny(plain, `$:\`):
		d.loseField("cwd")
		return ""
	case cwd == "~" || strings.HasPrefix(cwd, "~/"):
		return "${HOME}" + cwd[1:]
	case cwd[0] == '/' || cwd[0] == '$':
		return cwd
	}
	return projectReference + "/" + path.Clean(cwd)
}

// anchorNatively uses the host's own placeholder for the project's folder, such as ${workspaceFolder}.
func (j *job) anchorNatively(server *schema.Server, project string) {
	*server = withTexts(*server, func(text string) string {
		return folderReferences.Replace(text, func(found shell.Reference) string {
			if found.Name != projectVariable {
				return project + "/" + j.folderOf(found.Name)
			}
			return project
		})
	})
}

// launcher builds a shell script that finds the folders and then becomes the server. Text with references
// that the host fills in is passed to the script as arguments, so that what a host fills in is never read as code.
type launcher struct {
	*job
	table      Servers
	pluginRoot string // as a server's text would name it
	arguments  []string
}

// usesOwnFolder reports whether the script takes the folder that it starts in for the project, since the host would
// itself run a command that looks for it. That no longer holds once the script has changed its folder.
func (l *launcher) usesOwnFolder() bool { return slices.Contains(l.table.Active, "$(") }

// fillsIn reports whether text has references that the script must fill in, since the host does not in that part.
func (l *launcher) fillsIn(part, text string) bool {
	return l.table.Inherits && !l.table.FillsIn(part) && shell.Standard().In(text)
}

func (l *launcher) mustFillIn(server *schema.Server) bool {
	inVariable := func(text string) bool { return l.fillsIn(inEnv, text) }
	inArgument := func(text string) bool { return l.fillsIn(inArgs, text) }
	return l.fillsIn(inCommand, server.Command) || slices.ContainsFunc(server.Args, inArgument) ||
		slices.ContainsFunc(slices.Collect(maps.Values(server.Env)), inVariable)
}

// dropInherited takes out each variable that only passes on the one of its name, which needs no shell.
func (l *launcher) dropInherited(server *schema.Server) {
	maps.DeleteFunc(server.Env, func(key, text string) bool {
		return text == "${"+key+"}" && l.fillsIn(inEnv, text) && !folderReferences.In(text)
	})
}

// The script's own variable has a name that no environment has: some hosts fill in each $name that they know.
const launcherProject = "dotpack_project"

func (l *launcher) wrap(server *schema.Server, cwd string) {
	var words []string
	env := maps.Clone(server.Env)
	if l.Resource.PluginRoot != "" {
		words = append(words, pluginVariable+"="+l.word(l.pluginRoot))
	}
	for _, key := range slices.Sorted(maps.Keys(env)) {
		if folderReferences.In(env[key]) || l.fillsIn(inEnv, env[key]) {
			words = append(words, l.word(key+"="+env[key]))
			delete(env, key)
		}
	}
	if words != nil {
		words = append([]string{"env"}, words...)
	}
	for _, word := range append([]string{server.Command}, server.Args...) {
		words = append(words, l.word(word))
	}
	script := "exec " + strings.Join(words, " ")
	if cwd != "" {
		script, server.Extra = "cd "+l.word(cwd)+" && "+script, server.Extra.Without("cwd")
	}
	if strings.Contains(script, "$"+launcherProject) {
		script = launcherProject + `="` + l.findProject() + `"; ` + script
	}
	server.Command, server.Args, server.Env = "sh", []string{"-c", script}, env
	if l.arguments != nil {
		server.Args = slices.Concat(server.Args, []string{"sh"}, l.arguments)
	}
}

// word returns shell text for one argument.
func (l *launcher) word(text string) string {
	references := folderReferences
	if l.fillsIn(inArgs, text) {
		references = shell.Standard()
	}
	word, at := "", 0
	for found := range references.All(text) {
		word, at = word+l.piece(text[at:found.Start])+`"`+l.expansionOf(found)+`"`, found.End
	}
	return cmp.Or(word+l.piece(text[at:]), "''")
}

// expansionOf returns shell text, for the inside of double quotes, that gives a reference's value.
func (l *launcher) expansionOf(found shell.Reference) string {
	project := "$" + launcherProject
	if l.usesOwnFolder() {
		project = "$PWD"
	}
	switch {
	case found.Name == projectVariable:
		return project
	case folderReferences.In(found.Text):
		return l.expansion(l.folderOf(found.Name), project)
	case found.Default != "":
		return "${" + found.Name + ":-" + shell.Escape(strings.TrimPrefix(found.Default, ":-")) + "}"
	}
	return "$" + found.Name
}

// piece quotes text, or passes it as an argument if a host might fill in part of it.
func (l *launcher) piece(text string) string {
	switch {
	case text == "":
		return ""
	case !strings.Contains(text, "$"):
		return shell.Quote(text)
	}
	l.arguments = append(l.arguments, text)
	if len(l.arguments) > 9 {
		return `"${` + strconv.Itoa(len(l.arguments)) + `}"`
	}
	return `"$` + strconv.Itoa(len(l.arguments)) + `"`
}
