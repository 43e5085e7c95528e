//go:build realhosts

package realhost

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// Result is all that was seen of one run.
type Result struct {
	// Code is the host's exit code, or -1 if it was killed.
	Code int
	// Output is its stdout and stderr.
	Output   string
	Requests []Request
	Servers  []Server
	Hooks    []Hook
	// Marks holds the name of each `canary mark` that ran, and the note of each call of a server canary's tool.
	Marks []string
	// Steps holds what became of each step of Runner.Try, by its name.
	Steps map[string]Outcome
	// Unmade holds the scripted tool calls for which the host never gave the model a turn.
	Unmade []Call
	// Answers holds the results of JSON-RPC questions to the host itself.
	Answers []json.RawMessage

	t testing.TB
}

// Request is one request to the model.
type Request struct {
	Path string
	Body json.RawMessage
	// Text holds each string of Body, decoded and in order, with a newline after each.
	Text string
	// IsTurn is set if the request offered tools, and GotCall if the model answered with a call.
	IsTurn, GotCall bool
}

// Server is one start of a stdio canary, or one connection to a remote one.
type Server struct {
	Name string
	// Transport is "stdio", "http" or "sse".
	Transport string

	Args []string // those after the name
	Env  map[string]string
	Dir  string

	URL     string // the path and query
	Headers http.Header
}

// Hook is one firing of a hook canary.
type Hook struct {
	Name  string
	Stdin string
	Env   map[string]string
	Dir   string
}

// Count returns how often text occurs in the request that has it most. Later requests
// repeat earlier ones, so only a count within one request shows a thing loaded twice.
func (r *Result) Count(text string) int {
	most := 0
	for _, request := range r.Requests {
		most = max(most, strings.Count(request.Text, text))
	}
	return most
}

// Want fails the test unless Count(text) is count.
func (r *Result) Want(text string, count int) *Result {
	r.t.Helper()
	if got := r.Count(text); got != count {
		r.t.Errorf("%q reached the model %d times, want %d\n%s", text, got, count, r.Output)
	}
	return r
}

// RequestWith returns the first request that holds text, or ends the test.
func (r *Result) RequestWith(text string) Request {
	r.t.Helper()
	i := slices.IndexFunc(r.Requests, func(request Request) bool { return strings.Contains(request.Text, text) })
	if i < 0 {
		r.t.Fatalf("%q never reached the model\n%s", text, r.Output)
	}
	return r.Requests[i]
}

// Started returns each start of the named server.
func (r *Result) Started(name string) []Server {
	return slices.DeleteFunc(slices.Clone(r.Servers), func(s Server) bool { return s.Name != name })
}

// Fired returns each firing of the named hook.
func (r *Result) Fired(name string) []Hook {
	return slices.DeleteFunc(slices.Clone(r.Hooks), func(h Hook) bool { return h.Name != name })
}

// Server returns the named server, and ends the test unless it started exactly once.
func (r *Result) Server(name string) Server {
	r.t.Helper()
	return only(r, "server "+name+" started", r.Started(name))
}

// Hook returns the named hook, and ends the test unless it fired exactly once.
func (r *Result) Hook(name string) Hook {
	r.t.Helper()
	return only(r, "hook "+name+" fired", r.Fired(name))
}

func only[T any](r *Result, what string, found []T) T {
	r.t.Helper()
	if len(found) != 1 {
		r.t.Fatalf("%s %d times, want once\n%s", what, len(found), r.Output)
	}
	return found[0]
}

func textOf(body []byte) string {
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(body))
	for {
		token, err := decoder.Token()
		if err != nil {
			return text.String()
		}
		if s, ok := token.(string); ok {
			text.WriteString(s + "\n")
		}
	}
}

// toJSON encodes values that the harness built itself, so a failure is a programming error.
func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
