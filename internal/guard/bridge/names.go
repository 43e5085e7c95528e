package bridge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/sets"
)

const serverPrefix = "mcp__"

// names returns the canonical names that a call may have, the likeliest first. A host's name for a server's tool
// can often be read in several ways, so the matchers or rules in wanted tell how servers and tools are spelled.
func (r *request) names(c call, wanted []string) []string {
	if server, tool := r.text("mcp_server"), r.text("mcp_tool"); server != "" && tool != "" {
		return []string{serverName(server, tool)}
	}
	template := r.serverTemplate()
	if _, isBuiltIn := r.host.Hooks.Tools.Canonical(r.text("tool_name")); isBuiltIn || template == "" {
		return []string{c.tool}
	}
	if other := r.table.OtherServerTool; other != "" && strings.HasPrefix(c.tool, other[:strings.IndexByte(other, '{')]) {
		return sets.Unique(slices.Concat(r.servedNames(c.tool, other, wanted), r.servedNames(c.tool, template, wanted)))
	}
	if prefix := r.host.Hooks.ServerPrefixPattern; prefix != "" {
		c.tool = regexp.MustCompile("^(?:"+prefix+")").ReplaceAllString(c.tool, "")
	}
	return r.servedNames(c.tool, template, wanted)
}

// serverTemplate returns how the host's input spells a server's tool, such as "mcp_{server}_{tool}".
func (r *request) serverTemplate() string { return cmp.Or(r.table.ServerTool, r.host.ServerTool) }

// servedNames returns the ways to read a name by a template for a server's tool, and last the name itself.
func (r *request) servedNames(native, template string, wanted []string) []string {
	prefix, separator, namesServer := strings.Cut(strings.TrimSuffix(template, "{tool}"), "{server}")
	rest, isServed := strings.CutPrefix(native, prefix)
	if !isServed || len(rest) > limit.PatternBytes {
		return []string{native}
	}
	servers, tools := spellings(wanted)
	var named, guessed []string
	if !namesServer {
		for _, server := range servers {
			named = append(named, serverName(server, rest))
		}
		return append(named, serverName("unknown", rest))
	}
	for i := 1; i < len(rest); i++ {
		tool, isSplit := strings.CutPrefix(rest[i:], separator)
		if !isSplit || tool == "" {
			continue
		}
		for _, server := range r.respell(rest[:i], servers) {
			for _, tool := range r.respell(tool, tools) {
				name := serverName(server, tool)
				if slices.Contains(servers, server) {
					named = append(named, name)
				} else {
					guessed = append(guessed, name)
				}
			}
		}
	}
	return sets.Unique(slices.Concat(named, guessed, []string{native}))
}

// serverName spells a server's tool as Claude Code does.
func serverName(server, tool string) string {
	return serverPrefix + strings.Map(func(c rune) rune {
		if isInName(c) {
			return c
		}
		return '_'
	}, server+"__"+tool)
}

func isInName(c rune) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
}

// spellings returns the words in matchers or rules that may be a server's name, and those that may be a tool's.
func spellings(texts []string) (servers, tools []string) {
	for _, text := range texts {
		if !strings.Contains(text, serverPrefix) {
			continue
		}
		for _, word := range strings.FieldsFunc(text, func(c rune) bool { return !isInName(c) }) {
			rest, isWhole := strings.CutPrefix(word, serverPrefix)
			server, tool, _ := strings.Cut(rest, "__")
			if !isWhole && tool == "" { // it stands alone between the brackets or bars of an expression
				tool = server
			}
			servers, tools = append(servers, server), append(tools, tool)
		}
	}
	return sets.Without(sets.Unique(servers), []string{""}), sets.Unique(tools)
}

// respell returns a word after its other spellings: those that start with a known word whose "-" the host changed,
// or are one whose capitals it did.
func (r *request) respell(word string, known []string) []string {
	var words []string
	for _, start := range known {
		rest, fits := strings.CutPrefix(word, strings.ReplaceAll(start, "-", "_"))
		if r.table.Underscores && fits && strings.Contains(start, "-") {
			words = append(words, start+rest)
		} else if r.table.LowerCase && strings.ToLower(start) == word {
			words = append(words, start)
		}
	}
	return append(words, word)
}
