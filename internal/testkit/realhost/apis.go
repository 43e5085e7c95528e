//go:build realhosts

package realhost

import (
	"encoding/json"
	"strings"
)

const (
	chatPath  = "/chat/completions"
	finalText = "Done."
)

// api gives the streamed events of one reply: a tool call, or the end of the turn if call is nil.
type api func(id string, call *toolCall) []Args

func apiFor(path string) api {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropicMessages
	case strings.HasSuffix(path, "/responses"):
		return openAIResponses
	case strings.HasSuffix(path, chatPath):
		return openAIChat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return geminiContent
	}
	return nil
}

func anthropicMessages(id string, call *toolCall) []Args {
	block, delta, stop := Args{"type": "text", "text": ""}, Args{"type": "text_delta", "text": finalText}, "end_turn"
	if call != nil {
		block = Args{"type": "tool_use", "id": call.id, "name": call.tool, "input": Args{}}
		delta, stop = Args{"type": "input_json_delta", "partial_json": call.args}, "tool_use"
	}
	usage := Args{"input_tokens": 1, "output_tokens": 1}
	message := Args{"type": "message", "id": id, "role": "assistant", "model": "mock", "content": []Args{}, "usage": usage}
	return []Args{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": Args{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIResponses(id string, call *toolCall) []Args {
	item := Args{
		"type":    "message",
		"id":      "msg_" + id,
		"role":    "assistant",
		"content": []Args{{"type": "output_text", "text": finalText}},
	}
	if call != nil {
		item = Args{"type": "function_call", "call_id": call.id, "name": call.tool, "arguments": call.args}
		if namespace, name, ok := strings.Cut(call.tool, "/"); ok {
			item["namespace"], item["name"] = namespace, name
		}
		if call.text != "" {
			item = Args{"type": "custom_tool_call", "call_id": call.id, "name": call.tool, "input": call.text}
		}
	}
	response := Args{"id": id}
	return []Args{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": response},
	}
}

func openAIChat(id string, call *toolCall) []Args {
	delta, stop := Args{"role": "assistant", "content": finalText}, "stop"
	if call != nil {
		function := Args{"name": call.tool, "arguments": call.args}
		delta = Args{
			"role": "assistant", "tool_calls": []Args{{"index": 0, "id": call.id, "type": "function", "function": function}},
		}
		stop = "tool_calls"
	}
	chunk := func(choice Args) Args {
		return Args{"id": id, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": []Args{choice}}
	}
	last := chunk(Args{"index": 0, "delta": Args{}, "finish_reason": stop})
	last["usage"] = Args{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
	return []Args{chunk(Args{"index": 0, "delta": delta, "finish_reason": nil}), last}
}

func geminiContent(_ string, call *toolCall) []Args {
	part := Args{"text": finalText}
	if call != nil {
		part = Args{"functionCall": Args{"name": call.tool, "args": json.RawMessage(call.args)}}
	}
	return []Args{{
		"candidates":    []Args{{"content": Args{"role": "model", "parts": []Args{part}}, "finishReason": "STOP"}},
		"usageMetadata": Args{"promptTokenCount": 1, "totalTokenCount": 2},
	}}
}
