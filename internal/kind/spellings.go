package kind

import "slices"

// aliases are the other keys under which a source may have a field. dotpack writes the canonical one.
var aliases = map[string][]string{
	"paths":           {"globs", "applyTo", "fileMatchPattern"},
	"disallowedTools": {"disallowed-tools"},
	"url":             {"httpUrl", "serverUrl"},
	"type":            {"transport"},
	"mcpServers":      {"servers"},
}

// Spellings returns the keys under which a source may have a field, the canonical one first:
// for "url", also "httpUrl" and "serverUrl".
func Spellings(key string) []string { return slices.Concat([]string{key}, aliases[key]) }

// The variables by which a resource names a folder.
const (
	ProjectVariable = "CLAUDE_PROJECT_DIR" // the project's
	OverlayVariable = "AGENTS_OVERLAY_DIR" // that of its overlay's installed files
	PluginVariable  = "CLAUDE_PLUGIN_ROOT" // its plugin's
)

// ScopeKeys are the fields by which a rule's source may say when it applies. dotpack writes the first.
var ScopeKeys = append(Spellings("paths"), "alwaysApply", "trigger", "inclusion")

// ToolKeys are the fields by which an agent's source may limit its tools.
var ToolKeys = append(Spellings("tools"), Spellings("disallowedTools")...)

// ToolEvents are the events of a hook whose matcher names tools.
var ToolEvents = []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"}

// GuardEvents are those on which a hook is commonly there to stop something.
var GuardEvents = []string{"PreToolUse", "PermissionRequest", "UserPromptSubmit", "Stop"}
