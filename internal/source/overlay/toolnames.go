package overlay

import (
	"iter"
	"path"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
)

// toolNames returns the names that the plugins' servers get. Call it before selection renames them. A server that is
// left out counts too, since the user may declare it in the plugin's place.
func (l *loader) toolNames(items []*item) *plugin.ToolNames {
	var names plugin.ToolNames
	for _, it := range items {
		if it.Server != nil && it.from.plugin != nil {
			names.Add(it.from.plugin.Name, it.Name, l.declared.Prefix+it.given)
		}
	}
	return &names
}

// renameTools makes the resources name the tools of a plugin's servers as hosts do once those are installed.
func (l *loader) renameTools(names *plugin.ToolNames) {
	if names.IsEmpty() {
		return
	}
	l.warnOfScopedNames(names)
	for _, it := range l.items {
		l.fail(resource.RenameTools(it.Resource, names.Rewrite))
		for i := range it.Hooks {
			it.Hooks[i].Matcher = names.RewriteMatcher(it.Hooks[i].Matcher)
			if names.IsLeftIn(it.Hooks[i].Matcher) {
				l.warnings = append(l.warnings, problemWith(it.Resource, "declare a hook whose matcher is mcp__SERVER__TOOL",
					"the matcher of %s has a plugin's name for a tool, which no installed server's tool has", it.ID()))
			}
		}
	}
}

// warnOfScopedNames names the hooks' scripts that may test for a tool by its name in the plugin.
func (l *loader) warnOfScopedNames(names *plugin.ToolNames) {
	for e, data := range l.hookScripts() {
		if names.Mentions(string(data)) {
			l.warn(inFile(e.location), "use a copy that tests for mcp__SERVER__TOOL",
				"this script names a tool as %s…, which no hook is given outside a plugin", plugin.ScopedTool)
		}
	}
}

// hookScripts yields the files in the usual folders for scripts, of each plugin whose hooks run its files.
func (l *loader) hookScripts() iter.Seq2[*entry, []byte] {
	var folders []string
	for _, it := range l.items {
		if it.Hooks != nil && it.runsOwnFiles {
			folders = append(folders, path.Join(it.from.pluginDir(), "hooks"), path.Join(it.from.pluginDir(), "scripts"))
		}
	}
	return func(yield func(*entry, []byte) bool) {
		for _, folder := range sets.Unique(folders) {
			found := l.tree.find(folder)
			if found == nil || !found.dir {
				continue
			}
			for _, e := range l.tree.filesToCopy(found) {
				if strings.HasSuffix(e.path, ".json") || markdown.IsFile(e.path) {
					continue
				}
				// Copying reports a file that cannot be read.
				if file, err := l.tree.content(e); err == nil && !yield(e, file.Data) {
					return
				}
			}
		}
	}
}
