package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/text"
)

const nameFix = "use letters, digits, - and _"

// named returns the entries of n, and reports each name that cannot be the name of a file.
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

func (c *checker) hostsByGlob(n *cueval.Node) map[string][]string {
	for _, pattern := range n.SortedFields() {
		c.checkGlob(pattern.Key, pattern.At)
	}
	return cueval.ByName[string](n, (*cueval.Node).Texts)
}

func (c *checker) checkGlob(pattern string, at cueval.Pos) {
	if c.checkGlobSize(pattern, at) && !doublestar.ValidatePattern(pattern) {
		c.Report(at, fmt.Sprintf("%q is not a valid glob", pattern), "close each [ and {, or put a backslash before it")
	}
}

// checkGlobSize reports a glob that would take too long to match, and returns whether it is safe.
func (c *checker) checkGlobSize(pattern string, at cueval.Pos) bool {
	problem, ok := expansion.Glob(pattern)
	if !ok {
		c.Report(at, problem.Message, problem.Mend)
	}
	return ok
}

// unmanaged accepts an entry that is not a valid glob, since it may be a file's name. A backslash counts as a slash.
func (c *checker) unmanaged(n *cueval.Node) []string {
	for _, item := range n.Items() {
		c.checkGlobSize(strings.ReplaceAll(item.Text(), `\`, "/"), item.ValueAt)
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
