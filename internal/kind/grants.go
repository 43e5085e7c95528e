package kind

import "slices"

// CommandKeys are the fields in which a skill, an agent or a command brings hooks or servers of its own,
// as any host spells them.
var CommandKeys = []string{"hooks", "mcpServers", "mcp-servers", "mcp_servers"}

// GrantKeys are the [CommandKeys], and the fields that say what may be done without asking.
var GrantKeys = slices.Concat(CommandKeys, []string{
	"allowed-tools", "allowedTools", "permissionMode", "permission", "permissions", "approvalMode",
	"approval_policy", "sandbox_mode", "toolsSettings",
})
