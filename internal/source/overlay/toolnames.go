package overlay

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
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
	var searched []string
	for _, it := range l.items {
		l.fail(resource.RenameTools(it.Resource, names.Rewrite))
		for i := range it.Hooks {
			it.Hooks[i].Matcher = names.RewriteMatcher(it.Hooks[i].Matcher)
			if names.IsLeftIn(it.Hooks[i].Matcher) {
				l.warnings = append(l.warnings, problemWith(it.Resource, "declare a hook whose matcher is mcp__SERVER__TOOL",
					"the matcher of %s has a plugin's name for a tool, which no installed server's tool has", it.ID()))
			}
		}
		if dir := it.from.pluginDir(); it.Hooks != nil && it.runsOwnFiles && !slices.Contains(searched, dir) {
			searched = append(searched, dir)
			l.warnOfScopedNames(dir, names)
		}
	}
}

// warnOfScopedNames names the hooks' scripts that may test for a tool by its name in the plugin.
func (l *loader) warnOfScopedNames(dir string, names *plugin.ToolNames) {
	for e, data := range l.hookScripts(dir) {
		if names.Mentions(string(data)) {
			l.warn(inFile(e.location), "use a copy that tests for mcp__SERVER__TOOL",
				"this script names a tool as %s…, which no hook is given outside a plugin", plugin.ScopedTool)
		}
	}
}

// hookScripts yields the files in the usual folders for the scripts of a plugin's hooks.
func (l *loader) hookScripts(dir string) iter.Seq2[*entry, []byte] {
	return func(yield func(*entry, []byte) bool) {
		for _, folder := range []string{"hooks", "scripts"} {
			found := l.tree.find(path.Join(dir, folder))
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
