package schema

import (
	"cmp"
	"fmt"
	"slices"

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
	}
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
