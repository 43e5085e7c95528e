package overlay

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// The names under which published resources refer to the folder that they came in.
var (
	overlayVariables = []string{kind.OverlayVariable}
	allVariables     = []string{kind.OverlayVariable, plugin.RootVariable, "CURSOR_PLUGIN_ROOT", "extensionPath"}
)

func mentions(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
}

// replaceReferences replaces each reference to one of names, in any of its [spellings].
func replaceReferences(text string, names []string, replacement string) string {
	if !mentions(text, names) {
		return text
	}
	for _, syntax := range spellings(names...) {
		text = syntax.Replace(text, func(shell.Reference) string { return replacement })
	}
	return text
}

// spellings returns the ways to refer to variables: a shell's, an editor's, PowerShell's and cmd's.
func spellings(names ...string) []shell.Syntax {
	script := shell.Script(names...)
	return []shell.Syntax{
		script,
		{Open: "${env:", Close: "}", Defaults: shell.PlainDefaults, Names: script.Names},
		{Open: "$env:", Names: script.Names},
		{Open: "%", Close: "%", Names: script.Names},
	}
}

// usesOf returns the references in text to any of names.
func usesOf(text string, names ...string) []shell.Reference {
	if !mentions(text, names) {
		return nil
	}
	var all []shell.Reference
	for _, syntax := range spellings(names...) {
		all = slices.AppendSeq(all, syntax.All(text))
	}
	return all
}

// substitute puts a path in place of each reference in text that a model reads.
func substitute(text string, names []string, installed string) string {
	replaced := replaceReferences(text, names, installed)
	if rest, ok := strings.CutPrefix(installed, "~/"); ok && replaced != text { // a shell leaves a quoted ~ alone
		return strings.ReplaceAll(replaced, `"`+installed, `"$HOME/`+rest)
	}
	return replaced
}

// readable spells an installed path so that a model or a shell can follow it: ~/.agents for $AGENTS_HOME,
// which may be unset there.
func readable(root state.Root, installed string) string {
	if root.User {
		if short, ok := root.Rel(root.Abs(installed)); ok && strings.HasPrefix(short, "~/") {
			return short
		}
	}
	return installed
}

// unifyReferences spells each command's references to the overlay's folder as [Variable], which rendering replaces.
func (l *loader) unifyReferences() {
	for _, it := range l.items {
		if !runs(it.Resource) {
			continue
		}
		dir := path.Join(Variable, it.from.pluginDir())
		l.fail(resource.MapStrings(it.Resource, func(text string) string {
			if it.Hooks != nil && it.from.plugin != nil {
				text = unescaped(text, unexportedVariables)
			}
			names := l.rootsIn(text, it.from, inCommand)
			// A program may also read the variable from its environment.
			it.runsOwnFiles = it.runsOwnFiles || names != nil || mentions(text, allVariables)
			return replaceReferences(text, names, dir)
		}))
	}
}

// Relocate makes a resource that was read from elsewhere refer to an overlay's files,
// as it would if its source lay beside that of another resource.
func Relocate(r, beside *schema.Resource, root state.Root) {
	if r.Installed = beside.Installed; r.Installed == "" {
		return
	}
	installed := readable(root, r.Installed)
	rewrite := func(text string) string { return substitute(text, overlayVariables, installed) }
	if runs(r) {
		rewrite = func(text string) string { return replaceReferences(text, allVariables, Variable) }
	}
	_ = resource.MapStrings(r, rewrite) // its kind has a codec, or beside could not have been read
}
