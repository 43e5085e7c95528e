package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/text"
)

// Events returns the canonical names of hook events.
func Events() []string {
	return strings.Fields(`
		PreToolUse PostToolUse UserPromptSubmit Stop SessionStart SessionEnd
		PostToolUseFailure PostToolBatch Notification UserPromptExpansion StopFailure SubagentStart SubagentStop
		PreCompact PostCompact PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle
		TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove
		InstructionsLoaded CwdChanged FileChanged DirectoryAdded MessageDisplay`)
}

// event lets a name that is far from every canonical one pass, since hosts keep adding events.
func (c *checker) event(n *cueval.Node) string {
	event, events := n.Text(), Events()
	if event != "" && !slices.Contains(events, event) {
		if fix := text.Suggest(event, events, ""); fix != "" {
			c.ReportValue(n, fmt.Sprintf("unknown event %q", event), fix)
		}
	}
	return event
}

const nameFix = "use letters, digits, - and _"

// named returns the entries of n, whose names become those of files.
func (c *checker) named(n *cueval.Node) []*cueval.Node {
	entries := n.SortedFields()
	for _, entry := range entries {
		if fault := nameFault(entry.Key); fault != "" {
			c.ReportField(entry, fmt.Sprintf("%q cannot be a name in %s: it %s", entry.Key, n.Path(), fault), nameFix)
		}
	}
	return entries
}

// nameFault says why name cannot be a segment of a path on every system, or returns "".
func nameFault(name string) string {
	const longest = 200 // leaves room for an extension
	switch at := strings.IndexAny(name, "/\\<>:\"|?*\t\n"); {
	case name == "":
		return "is empty"
	case at >= 0:
		return fmt.Sprintf("holds %q", name[at:at+1])
	case text.Printable(name) != name:
		return "holds a character that cannot be seen"
	case strings.Trim(name, ". ") != name:
		return "has a dot or a space at one end"
	case len(name) > longest:
		return fmt.Sprintf("is longer than %d bytes", longest)
	}
	return ""
}

func (c *checker) globs(n *cueval.Node) []string {
	for _, item := range n.Items() {
		c.checkGlob(item.Text(), item.ValueAt)
	}
	return n.Texts()
}

func (c *checker) checkGlob(pattern string, at cueval.Pos) {
	if c.boundGlob(pattern, at) && !doublestar.ValidatePattern(pattern) {
		c.Report(at, fmt.Sprintf("%q is not a valid glob", pattern), "close each [ and {, or put a backslash before it")
	}
}

// boundGlob reports a glob that would take too long to match.
func (c *checker) boundGlob(pattern string, at cueval.Pos) bool {
	problem, ok := expansion.Glob(pattern)
	if !ok {
		c.Report(at, problem.Message, problem.Mend)
	}
	return ok
}

// unmanaged takes an entry that is no valid glob, since it may be a file's name. A backslash in one is a slash.
func (c *checker) unmanaged(n *cueval.Node) []string {
	for _, item := range n.Items() {
		c.boundGlob(strings.ReplaceAll(item.Text(), `\`, "/"), item.ValueAt)
	}
	return n.Texts()
}

func (c *checker) ids(n *cueval.Node) []string {
	var kinds []string
	for _, kind := range Kinds() {
		kinds = append(kinds, string(kind))
	}
	for _, item := range n.Items() {
		switch id := ID(item.Text()); {
		case id == "": // the schema reports it
		case id.Name() == "":
			c.ReportValue(item, fmt.Sprintf("%q is not a resource id", id), `write kind/name, such as "mcp-server/wiki"`)
		case !slices.Contains(Kinds(), id.Kind()):
			c.ReportValue(item, fmt.Sprintf("unknown kind %q in %q", id.Kind(), id),
				text.Suggest(string(id.Kind()), kinds, "start the id with "+cueval.OneOf(kinds)))
		}
	}
	return n.Texts()
}

// transport returns how the server is reached, and reports the fields that do not fit that.
func (c *checker) transport(server *cueval.Node) Transport {
	command, url, written := server.Get("command"), server.Get("url"), server.Get("transport")
	transport := Transport(written.Text())
	switch {
	case command != nil && url != nil:
		c.ReportField(url, server.Path()+" has both command and url",
			"keep command for a local server, or url for a remote one")
	case command != nil:
		c.refuse(server.Get("headers"), "command", "pass values to a local server in env or args")
		if transport == HTTP || transport == SSE {
			c.refuse(written, "command", "remove it, or give a url in place of command")
		}
		return Stdio
	case url != nil:
		c.refuse(server.Get("args"), "url", "remove it")
		c.refuse(server.Get("env"), "url", "pass values to a remote server in headers")
		if transport == Stdio {
			c.refuse(written, "url", `write "http" or "sse"`)
		}
	case server.Is(cueval.Struct) && !slices.ContainsFunc(server.Children, meansAddress):
		c.ReportField(server, server.Path()+" has neither command nor url",
			"add command for a local server, or url for a remote one")
	}
	return cmp.Or(transport, HTTP)
}

// meansAddress reports whether field is a misspelt command or url, which has its own problem.
func meansAddress(field *cueval.Node) bool {
	return field.Is(cueval.String) && text.Closest(field.Key, []string{"command", "url"}) != ""
}

func (c *checker) refuse(field *cueval.Node, other, fix string) {
	if field != nil {
		c.ReportField(field, fmt.Sprintf("%s does not fit a server with %s", field.Path(), other), fix)
	}
}
