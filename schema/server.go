package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Transport is how a host reaches an MCP server.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// Server is an MCP server. Its strings may hold ${VAR} and ${VAR:-default} references.
type Server struct {
	Transport Transport
	Command   string
	Args      []string
	Env       map[string]string
	URL       string
	Headers   map[string]string
	Extra     value.Map // keys of the source that have no field here, such as "cwd"
}

func (c *checker) readServer(n *cueval.Node, r *Resource) {
	r.Server = &Server{
		Transport: c.transport(n),
		Command:   n.Get("command").Text(),
		Args:      n.Get("args").Texts(),
		Env:       cueval.ByName[string](n.Get("env"), (*cueval.Node).Text),
		URL:       n.Get("url").Text(),
		Headers:   cueval.ByName[string](n.Get("headers"), (*cueval.Node).Text),
		Extra:     c.serverOptions(n),
	}
}

// serverOptions returns a server's folder and limits, under the declaration's own keys.
func (c *checker) serverOptions(server *cueval.Node) value.Map {
	var options, tools value.Map
	if cwd := server.Get("cwd").Text(); cwd != "" {
		options = options.With("cwd", value.String(cwd))
	}
	if enabled := server.Get("enabled"); enabled != nil {
		options = options.With("enabled", value.Bool(enabled.Bool(true)))
	}
	for _, key := range []string{"allow", "deny"} {
		list := server.Get("tools").Get(key)
		if list == nil {
			continue
		}
		for _, tool := range list.Items() {
			if name := tool.Text(); strings.Contains(name, "*") || strings.HasPrefix(name, "mcp__") {
				c.ReportValue(tool, fmt.Sprintf("%q in %s is not a tool's own name", name, list.Path()),
					`write the whole name that the server gives it, without mcp__ or *, such as "drop"`)
			}
		}
		tools = tools.With(key, value.Strings(list.Texts()...))
	}
	if tools != nil {
		options = options.With("tools", tools)
	}
	return options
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
		c.reportMisfit(server.Get("headers"), "command", "pass values to a local server in env or args")
		if transport == HTTP || transport == SSE {
			c.reportMisfit(written, "command", "remove it, or give a url in place of command")
		}
		return Stdio
	case url != nil:
		c.reportMisfit(server.Get("args"), "url", "remove it")
		c.reportMisfit(server.Get("cwd"), "url", "remove it")
		c.reportMisfit(server.Get("env"), "url", "pass values to a remote server in headers")
		if transport == Stdio {
			c.reportMisfit(written, "url", `write "http" or "sse"`)
		}
	case server.Is(cueval.Struct) && !slices.ContainsFunc(server.Children, isMisspeltAddress):
		c.ReportField(server, server.Path()+" has neither command nor url",
			"add command for a local server, or url for a remote one")
	}
	return cmp.Or(transport, HTTP)
}

// isMisspeltAddress reports whether field is a misspelt command or url, which has its own problem.
func isMisspeltAddress(field *cueval.Node) bool {
	return field.Is(cueval.String) && text.Closest(field.Key, []string{"command", "url"}) != ""
}

// reportMisfit reports field, if it is present, as one that a server with the other field cannot have.
func (c *checker) reportMisfit(field *cueval.Node, other, fix string) {
	if field != nil {
		c.ReportField(field, fmt.Sprintf("%s does not fit a server with %s", field.Path(), other), fix)
	}
}
