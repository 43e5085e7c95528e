package plugin

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/kind"
)

// ScopedTool starts the name of any plugin's server tool, as in mcp__plugin_kit_db__drop.
const ScopedTool = "mcp__plugin_"

// ToolNames turns the names that a plugin system gives its servers' tools into those of the installed servers.
// Its zero value knows no server.
type ToolNames struct {
	installed map[string]string   // by scoped name, such as "kit_db"
	byPlugin  map[string][]string // the installed names
}

// Add notes the name under which a plugin's server is installed.
func (n *ToolNames) Add(plugin, server, installed string) {
	if n.installed == nil {
		n.installed, n.byPlugin = map[string]string{}, map[string][]string{}
	}
	plugin, installed = kind.InToolName(plugin), kind.InToolName(installed)
	n.installed[plugin+"_"+kind.InToolName(server)] = installed
	n.byPlugin[plugin] = append(n.byPlugin[plugin], installed)
}

// IsEmpty reports whether no server was added.
func (n *ToolNames) IsEmpty() bool { return n.installed == nil }

// Rewrite renames the tools in any text. Those of other plugins stay.
func (n *ToolNames) Rewrite(text string) string {
	parts := strings.Split(text, ScopedTool)
	for i, part := range parts[1:] {
		parts[i+1] = ScopedTool + part
		// The server's name ends with the word, or at one of its double underscores.
		word := part[:len(part)-len(strings.TrimLeftFunc(part, isInName))]
		for end := len(word); end > 0; end = strings.LastIndex(word[:end], "__") {
			if installed, ok := n.installed[word[:end]]; ok {
				parts[i+1] = "mcp__" + installed + part[end:]
				break
			}
		}
	}
	return strings.Join(parts, "")
}

func isInName(r rune) bool { return kind.InToolName(string(r)) == string(r) }

// RewriteMatcher is [ToolNames.Rewrite] for a regular expression, which may also mean several of a plugin's
// servers, as mcp__plugin_kit_.* does.
func (n *ToolNames) RewriteMatcher(matcher string) string {
	if matcher = n.Rewrite(matcher); !strings.Contains(matcher, ScopedTool) {
		return matcher
	}
	for _, plugin := range slices.Sorted(maps.Keys(n.byPlugin)) {
		servers := strings.Join(n.byPlugin[plugin], "|")
		if len(n.byPlugin[plugin]) > 1 {
			servers = "(" + servers + ")"
		}
		all := regexp.MustCompile(ScopedTool + plugin + `_?\.[*+](__)?`) // the name has no special characters
		matcher = all.ReplaceAllStringFunc(matcher, func(found string) string {
			if strings.HasSuffix(found, "__") {
				return "mcp__" + servers + "__"
			}
			return "mcp__" + servers + "__.*"
		})
	}
	return matcher
}

// Mentions reports whether text has a scoped name of one of the plugins.
func (n *ToolNames) Mentions(text string) bool {
	for plugin := range n.byPlugin {
		if strings.Contains(text, ScopedTool+plugin+"_") {
			return true
		}
	}
	return false
}

// IsLeftIn reports whether a matcher that was rewritten may still mean one of the plugins' tools by its scoped name,
// as mcp__plugin_.*__drop and mcp__(plugin_kit_db|db)__drop do.
func (n *ToolNames) IsLeftIn(matcher string) bool {
	for _, rest := range strings.Split(matcher, "plugin_")[1:] {
		isPattern := strings.IndexFunc(rest, isInName) != 0
		if isPattern || n.Mentions(ScopedTool+rest) {
			return true
		}
	}
	return false
}
