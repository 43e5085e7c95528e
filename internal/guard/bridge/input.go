package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

// readInput fills r.input. The host's other fields stay beside the canonical ones.
func (r *request) readInput() error {
	data, err := io.ReadAll(io.LimitReader(r.Stdin, limit.ParsedBytes+1))
	if err != nil {
		return fmt.Errorf("the host's input cannot be read: %w", err)
	} else if len(data) > limit.ParsedBytes {
		return fmt.Errorf("the host's input is past the limit of %d MiB", limit.ParsedBytes>>20)
	}
	sent := object(string(data))
	if sent == nil {
		return errors.New("the host's input is not a JSON object")
	}
	input := sent
	for _, pair := range slices.Backward(r.table.Input) {
		if found := at(sent, pair[1]); found != nil && found != value.String("") && found != (value.Null{}) {
			input = input.With(pair[0], found)
		}
	}
	for _, key := range []string{"source", "permission_mode"} {
		if word, ok := r.table.Words.Canonical(pick.Text(input.Get(key))); ok {
			input = input.With(key, value.String(word))
		}
	}
	switch r.Event {
	case "Stop", "SubagentStop":
		active := input.Get("stop_hook_active") // some hosts count the times
		count, _ := active.(value.Number)
		input = input.With("stop_hook_active", value.Bool(active == value.Bool(true) || count != "" && count != "0"))
	case "SessionStart":
		input = input.With("source", value.String(cmp.Or(pick.Text(input.Get("source")), "startup")))
	}
	r.input = input.With("hook_event_name", value.String(r.Event))
	r.input = r.input.With("cwd", value.String(r.locate(r.Dir, cmp.Or(r.text("cwd"), "."))))
	if r.Event == beforeTool && r.text("tool_name") == "" {
		return errors.New("the host's input names no tool")
	}
	return nil
}

func (r *request) text(key string) string { return pick.Text(r.input.Get(key)) }

func (r *request) isAboutTool() bool { return slices.Contains(kind.ToolEvents, r.Event) }

// object returns the JSON object in a text, or nil. PowerShell may put a byte order mark before it.
func object(content string) value.Map {
	_, content = text.CutBOM(content)
	parsed, _ := value.FromJSON([]byte(content))
	return pick.Map(parsed)
}

// at returns the value at a place such as "workspacePaths.0", or nil.
func at(v value.Value, place string) value.Value {
	for key := range strings.SplitSeq(place, ".") {
		list, _ := v.(value.List)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
			v = list[i]
		} else {
			v = pick.Map(v).Get(key)
		}
	}
	return v
}

// inputFor returns what a hook reads on stdin for one call.
func (r *request) inputFor(c call) value.Map {
	if !r.isAboutTool() {
		return r.input
	}
	input := r.input.Without("mcp_server", "mcp_tool").
		With("cwd", value.String(c.dir)).With("tool_name", value.String(c.tool)).With("tool_input", c.arguments)
	result, isText := input.Get("tool_response").(value.String)
	switch {
	case !isText:
		return input
	case c.tool == "Bash":
		return input.With("tool_response", value.Map{
			{Key: "stdout", Value: result}, pick.TextField("stderr", ""), {Key: "interrupted", Value: value.Bool(false)},
		})
	case c.tool == "Write" || c.tool == "Edit":
		return input.With("tool_response", value.Map{
			pick.TextField("filePath", c.text("file_path")), {Key: "result", Value: result},
		})
	case c.tool == "Read":
		file := value.Map{pick.TextField("filePath", c.text("file_path")), {Key: "content", Value: result}}
		return input.With("tool_response", value.Map{pick.TextField("type", "text"), {Key: "file", Value: file}})
	}
	return input
}
