package edit

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// NewServer is an MCP server as a command line gives it.
type NewServer struct {
	Name      string
	Words     []string // the program and its arguments
	Env       []string // NAME=VALUE, or NAME for a reference to that variable
	URL       string
	Headers   []string // "Name: value"
	Transport string
	Hosts     []string
}

// AddServer declares a server. It refuses a literal secret.
func AddServer(ctx context.Context, w *workspace.Workspace, request resolve.Request, s NewServer) (*Amendment, error) {
	a, id := &Amendment{w: w}, schema.NewID(schema.KindServer, s.Name)
	server, err := s.parse()
	if err != nil {
		return nil, err
	}
	if err := refuseSecrets(&schema.Resource{Kind: id.Kind(), Name: s.Name, Server: server}); err != nil {
		return nil, err
	}
	if len(s.Words) > 0 {
		const fix = "give the program and each argument as a word of its own, and variables with -e"
		if err := a.checkProgram(id, s.Words[0], fix); err != nil {
			return nil, err
		}
	}
	var words []string
	for i, word := range s.Words {
		if file, isPath := a.anchor(s.Words, i); isPath && file.variable != "" {
			word = "${" + file.variable + "}/" + file.path
		} else if isPath {
			word = file.path
		} else if !isShellScript(s.Words, i) {
			a.warnOfBareVariables(id, word)
		}
		words = append(words, word)
	}
	var fields value.Map
	if len(words) > 0 {
		fields = withText(fields, "command", words[0])
	}
	if len(words) > 1 {
		fields = fields.With("args", value.Strings(words[1:]...))
	}
	fields = withText(fields, "url", s.URL)
	if server.Transport == schema.SSE { // the others are the defaults
		fields = withText(fields, "transport", s.Transport)
	}
	for key, texts := range map[string]map[string]string{"env": server.Env, "headers": server.Headers} {
		for _, name := range slices.Sorted(maps.Keys(texts)) { // a server has only one of the two
			named, _ := fields.Get(key).(value.Map)
			fields = fields.With(key, named.With(name, value.String(texts[name])))
			a.warnOfBareVariables(id, texts[name])
		}
	}
	a.warnOfBareVariables(id, s.URL)
	return a, a.addEntry(ctx, request, id, fields, s.Hosts)
}

// parse checks that the flags fit each other. Its errors quote no value, since any may be a secret.
func (s NewServer) parse() (_ *schema.Server, err error) {
	server := &schema.Server{URL: s.URL, Transport: schema.Transport(s.Transport)}
	isLocal := len(s.Words) > 0
	refuse := func(message, fix string) (*schema.Server, error) {
		return nil, diag.Problem{Message: message, Mend: fix}
	}
	switch {
	case isLocal == (s.URL != ""):
		return refuse("a server has either a command or a URL", "give a command after --, or an address with --url")
	case isLocal && len(s.Headers) > 0:
		return refuse("--header does not fit a server with a command", "pass values to a local server with -e")
	case isLocal && s.Transport != "" && server.Transport != schema.Stdio:
		return refuse("a server with a command speaks stdio", "drop --transport, or give --url in place of the command")
	case !isLocal && len(s.Env) > 0:
		return refuse("-e does not fit a server with a URL", "pass values to a remote server with --header")
	case !isLocal && server.Transport == schema.Stdio:
		return refuse("a server with a URL does not speak stdio", "drop --transport, or make it http or sse")
	case !isLocal && !isAddress(s.URL):
		return refuse("the URL is no http or https address", "write one such as https://docs.example.test/mcp")
	case isLocal:
		server.Command, server.Args = s.Words[0], s.Words[1:]
	}
	if server.Env, err = parseEnv(s.Env); err != nil {
		return nil, err
	}
	server.Headers, err = parseHeaders(s.Headers)
	return server, err
}

func isAddress(address string) bool {
	if reference, found := shell.Standard().First(address); found && reference.Start == 0 {
		return true
	}
	parsed, err := url.Parse(shell.Standard().Replace(address, func(shell.Reference) string { return "1" }))
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

func parseEnv(given []string) (map[string]string, error) {
	isName, env := regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`).MatchString, map[string]string{}
	for i, pair := range given {
		name, content, hasValue := strings.Cut(pair, "=")
		if !isName(name) || audit.MaskText(name) != name {
			return nil, diag.Problem{
				Message: fmt.Sprintf("-e number %d does not start with the name of a variable", i+1),
				Mend:    "write NAME=VALUE, or NAME alone to pass that variable on",
			}
		}
		if !hasValue {
			content = "${" + name + "}"
		}
		env[name] = content
	}
	return env, nil
}

func parseHeaders(given []string) (map[string]string, error) {
	isName, headers := regexp.MustCompile(`^[\w.-]+$`).MatchString, map[string]string{}
	for i, header := range given {
		name, content, hasValue := strings.Cut(header, ":")
		if !hasValue || !isName(name) || audit.MaskText(name) != name || strings.ContainsAny(content, "\r\n") {
			return nil, diag.Problem{
				Message: fmt.Sprintf("--header number %d is not a name, a colon and one line of text", i+1),
				Mend:    "write one such as 'Authorization: Bearer ${TOKEN}'",
			}
		}
		headers[name] = strings.TrimSpace(content)
	}
	return headers, nil
}
