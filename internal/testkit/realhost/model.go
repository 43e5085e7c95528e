//go:build realhosts

package realhost

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

// Each run has its own network, so the port is fixed and configuration can name it beforehand.
const (
	mockAddress = "127.0.0.1:18080"
	mockURL     = "http://" + mockAddress
)

// Args is a JSON object.
type Args map[string]any

// Found is replaced, in a call's arguments, by the first group that Call.After matched.
const Found = "{{found}}"

// Call is a tool call for the model to make.
type Call struct {
	// Tool is the tool's name, or on Codex "namespace/name".
	Tool string
	Args Args
	// Text takes the place of Args for a tool whose input is free text, such as Codex's apply_patch.
	Text string
	// After, if set, holds the call back until a request's text matches this regular expression.
	After string
	// GoesFirst makes a request that After does not match wait for this call, as a subagent's must for its parent's.
	GoesFirst bool
}

// toolCall is a Call that is due, with its arguments as JSON.
type toolCall struct{ id, tool, args, text string }

// mock plays the model and remote servers, and records what they receive.
type mock struct {
	mutex    sync.Mutex
	scratch  string
	script   []Call
	requests []Request
	servers  []Server
	streams  []stream
	onTurn   func()
}

func (m *mock) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/mcp/{name}", m.serveStreamable)
	mux.HandleFunc("/sse/{name}", m.serveSSE)
	mux.HandleFunc("/sse-messages/{stream}", m.serveSSEMessage)
	mux.HandleFunc("/", m.serveModel)
	return mux
}

func (m *mock) serveModel(w http.ResponseWriter, r *http.Request) {
	reply := apiFor(r.URL.Path)
	body, err := io.ReadAll(r.Body)
	var offer struct{ Tools []json.RawMessage }
	if reply == nil || err != nil || json.Unmarshal(body, &offer) != nil {
		http.Error(w, "{}", http.StatusNotFound)
		return
	}
	request := Request{Path: r.URL.Path, Body: body, Text: textOf(body)}

	m.mutex.Lock()
	for len(offer.Tools) > 0 && m.holdsBack(request.Text) && r.Context().Err() == nil {
		m.mutex.Unlock()
		time.Sleep(10 * time.Millisecond)
		m.mutex.Lock()
	}
	id := fmt.Sprint("mock_", len(m.requests)+1)
	var call *toolCall
	// A side request, such as one for a title, offers no tools and must not use up the script.
	if len(offer.Tools) > 0 {
		call = m.nextCall(id, request.Text)
		m.onTurn()
		request.IsTurn, request.GotCall = true, call != nil
	}
	m.requests = append(m.requests, request)
	m.mutex.Unlock()

	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range reply(id, call) {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
	if strings.HasSuffix(r.URL.Path, chatPath) {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func (m *mock) holdsBack(text string) bool {
	return len(m.script) > 1 && m.script[0].GoesFirst && !regexp.MustCompile(m.script[0].After).MatchString(text)
}

func (m *mock) nextCall(id, text string) *toolCall {
	if len(m.script) == 0 {
		return nil
	}
	next := m.script[0]
	match := regexp.MustCompile(next.After).FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	m.script = m.script[1:]
	args := "{}"
	if next.Args != nil {
		args = toJSON(next.Args)
	}
	if len(match) > 1 {
		quoted := toJSON(match[1])
		args = strings.ReplaceAll(args, Found, quoted[1:len(quoted)-1])
	}
	return &toolCall{id: "call_" + id, tool: next.Tool, args: args, text: next.Text}
}
