package overlay

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// The names under which published resources refer to the folder that they came in.
var (
	overlayVariables = []string{"AGENTS_OVERLAY_DIR"}
	allVariables     = []string{"AGENTS_OVERLAY_DIR", plugin.RootVariable, "CURSOR_PLUGIN_ROOT", "extensionPath"}
)

func mentions(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
}

// replaceReferences replaces $NAME, ${NAME} and ${NAME:-default} for each of names.
func replaceReferences(text string, names []string, replacement string) string {
	if !mentions(text, names) {
		return text
	}
	return shell.Script(names...).Replace(text, func(shell.Reference) string { return replacement })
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
			it.runsOwnFiles = it.runsOwnFiles || mentions(text, allVariables)
			return replaceReferences(text, allVariables, dir)
		}))
	}
}

// substitutePaths puts the installed path into the text that a model reads.
// It reports whether that had a reference.
func (p *placer) substitutePaths(it *item) (changed bool) {
	if runs(it.Resource) {
		return false
	}
	names := overlayVariables
	if it.from.plugin != nil {
		names = allVariables
	}
	p.fail(resource.MapStrings(it.Resource, func(text string) string {
		if !mentions(text, names) {
			return text
		}
		replaced := substitute(text, names, readable(p.root, path.Join(p.installDir(), it.from.pluginDir())))
		changed = changed || replaced != text
		return replaced
	}))
	return changed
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
