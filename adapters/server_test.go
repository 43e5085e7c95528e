package adapters_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

// serving declares the hosts, and gives them the server db with these fields beside its command or url.
func serving(t *testing.T, hosts, fields string) adapters.Input {
	t.Helper()
	if !strings.Contains(fields, `"url"`) {
		fields = `"command": "db", ` + fields
	}
	return input(hosts, read(t, schema.KindServer, "db", "{"+fields+"}"))
}

func TestServerThatIsOffStaysOff(t *testing.T) {
	for _, off := range []string{`"disabled": true`, `"enabled": false`, `"disabled": "yes"`} {
		allowing := serving(t, "claude-code gemini-cli qwen-code cursor", off)
		allowing.Lossy = schema.LossyAllow
		checkOutlines(t, []outlineCase{
			{"by the host's switch", serving(t, "codex copilot-cli", off), []string{
				`.codex/config.toml [codex] mcp_servers.db = {"command":"db","enabled":false}`,
				`.mcp.json [copilot-cli] mcpServers.db = {"command":"db","disabled":true}`,
			}},
			{"by having no entry", allowing, nil},
			{"in a file that a host without a switch reads", serving(t, "copilot-cli qwen-code", off), nil},
		})
	}
}

func TestServerKeepsItsToolFilter(t *testing.T) {
	for _, deny := range []string{
		`"disabled_tools": ["drop"]`, `"excludeTools": "drop"`, `"disabledTools": ["drop"]`,
		`"tools": {"deny": ["drop"]}`, `"tools": {"exclude": ["drop"]}`,
	} {
		checkOutlines(t, []outlineCase{{deny, serving(t, "codex cursor gemini-cli opencode", deny), []string{
			`.codex/config.toml [codex] mcp_servers.db = {"command":"db","disabled_tools":["drop"]}`,
			`.gemini/settings.json [gemini-cli] mcpServers.db = {"command":"db","excludeTools":["drop"]}`,
			`opencode.json [opencode] mcp.db = {"type":"local","command":["db"]}`,
			`opencode.json [opencode] permission."db_drop *" = "deny"`,
			`cursor omits mcp-server/db: its list of denied tools`,
		}}})
	}
	const allow = `"tools": {"allow": ["ping", "drop"], "deny": ["drop"]}`
	allowing := serving(t, "claude-code copilot-cli", `"includeTools": ["ping"]`)
	allowing.Lossy = schema.LossyAllow
	withRule := serving(t, "codex", `"disabled_tools": ["a"]`)
	withRule.Resources = append(withRule.Resources, &schema.Resource{
		Kind: schema.KindPermission, Name: "declared", Hosts: withRule.Hosts, Bridge: schema.BridgeOff,
		Permissions: &schema.Permissions{Deny: []string{"mcp__db__b"}},
	})
	checkOutlines(t, []outlineCase{
		{"denied in a shared entry", serving(t, "claude-code copilot-cli", `"tools": {"deny": ["drop"]}`), []string{
			`.mcp.json [claude-code copilot-cli] mcpServers.db = {"command":"db","excludeTools":["drop"]}`,
			`.claude/settings.json [claude-code] permissions.deny += "mcp__db__drop"`,
		}},
		{"allowed", serving(t, "copilot-cli opencode", allow), []string{
			`.mcp.json [copilot-cli] mcpServers.db = {"command":"db","tools":["ping","drop"],"excludeTools":["drop"]}`,
			`opencode omits mcp-server/db: its list of allowed tools`,
		}},
		{"allowed, in one list", atHome(serving(t, "hermes", allow)), []string{
			`~/.hermes/config.yaml [hermes] mcp_servers.db = {"command":"db","tools":{"include":["ping"],"exclude":["drop"]}}`,
		}},
		{"none allowed", serving(t, "codex", `"tools": []`), []string{
			`.codex/config.toml [codex] mcp_servers.db = {"command":"db","enabled_tools":[]}`,
		}},
		{"allowed in a shared entry", serving(t, "claude-code copilot-cli", `"tools": ["ping"]`), []string{
			`claude-code omits mcp-server/db: its list of allowed tools`,
			`copilot-cli omits mcp-server/db: its list of allowed tools, in an entry that claude-code reads too`,
		}},
		{"the same, if losses are allowed", allowing, []string{
			`.mcp.json [claude-code copilot-cli] mcpServers.db = {"command":"db","includeTools":["ping"],"tools":["ping"]}`,
			`claude-code loses mcp-server/db: its list of allowed tools`,
		}},
		{"all allowed", serving(t, "claude-code codex", `"url": "u", "tools": ["*"]`), []string{
			`.mcp.json [claude-code] mcpServers.db = {"type":"http","url":"u"}`,
			`.codex/config.toml [codex] mcp_servers.db = {"url":"u"}`,
		}},
		{"with an option for one tool", serving(t, "gemini-cli", `"tools": {"drop": {"approval_mode": "prompt"}}`), []string{
			`.gemini/settings.json [gemini-cli] mcpServers.db = {"command":"db"}`,
			`gemini-cli loses mcp-server/db: field tools.drop`,
		}},
		{"by a pattern", serving(t, "codex", `"excludeTools": ["drop_*"]`), []string{
			`codex omits mcp-server/db: its list of denied tools`,
		}},
		{"beside a permission", withRule, []string{
			`.codex/config.toml [codex] mcp_servers.db = {"command":"db","disabled_tools":["a","b"]}`,
		}},
	})
}

func TestServerOptionsAreInEachHostsSpelling(t *testing.T) {
	const client = `"url": "u", "oauth": {"client_id": "id", "clientSecret": "${S}", "scopes": ["a", "b"]}`
	checkOutlines(t, []outlineCase{
		{"seconds", serving(t, "codex opencode qwen-code", `"tool_timeout_sec": 1.5, "startup_timeout_sec": 9`), []string{
			`.codex/config.toml [codex] mcp_servers.db = {"command":"db","tool_timeout_sec":1.5,"startup_timeout_sec":9}`,
			`opencode.json [opencode] mcp.db = {"type":"local","command":["db"],"timeout":1500}`,
			`.qwen/settings.json [qwen-code] mcpServers.db = {"command":"db","timeout":1500,"discoveryTimeoutMs":9000}`,
			`opencode loses mcp-server/db: field startup_timeout_sec`,
		}},
		{"milliseconds", atHome(serving(t, "hermes", `"timeout": 30000`)), []string{
			`~/.hermes/config.yaml [hermes] mcp_servers.db = {"command":"db","timeout":30}`,
		}},
		{"too few to be milliseconds", serving(t, "gemini-cli", `"timeout": 60`), []string{
			`.gemini/settings.json [gemini-cli] mcpServers.db = {"command":"db","timeout":60000}`,
		}},
		{"seconds, as for Cline", serving(t, "codex", `"timeout": 1800, "autoApprove": []`), []string{
			`.codex/config.toml [codex] mcp_servers.db = {"command":"db","tool_timeout_sec":1800}`,
			`codex loses mcp-server/db: field autoApprove`,
		}},
		{"seconds, as for Hermes", serving(t, "codex", `"timeout": 7200, "connect_timeout": 9`), []string{
			`.codex/config.toml [codex] mcp_servers.db = {"command":"db","tool_timeout_sec":7200,"startup_timeout_sec":9}`,
		}},
		{"milliseconds, as for Gemini CLI", serving(t, "gemini-cli", `"timeout": 800, "excludeTools": ["a"]`), []string{
			`.gemini/settings.json [gemini-cli] mcpServers.db = {"command":"db","timeout":800,"excludeTools":["a"]}`,
		}},
		{"a client", serving(t, "codex gemini-cli opencode", client), []string{
			`.codex/config.toml [codex] mcp_servers.db = {"url":"u","oauth":{"client_id":"id"},"scopes":["a","b"]}`,
			`.gemini/settings.json [gemini-cli] mcpServers.db = {"httpUrl":"u",` +
				`"oauth":{"clientId":"id","clientSecret":"${S}","scopes":["a","b"],"enabled":true}}`,
			`opencode.json [opencode] mcp.db = {"type":"remote","url":"u",` +
				`"oauth":{"clientId":"id","clientSecret":"{env:S}","scope":"a b"}}`,
			`codex loses mcp-server/db: field oauth.clientSecret`,
		}},
		{"a folder", serving(t, "claude-code codex", `"cwd": "/srv/my db"`), []string{
			`.mcp.json [claude-code] mcpServers.db = {"command":"sh","args":["-c","cd '/srv/my db' && exec db"]}`,
			`.codex/config.toml [codex] mcp_servers.db = {"command":"db","cwd":"/srv/my db"}`,
		}},
		{"a folder that no launcher finds", serving(t, "claude-code", `"cwd": "C:/db"`), []string{
			`.mcp.json [claude-code] mcpServers.db = {"command":"db","cwd":"C:/db"}`,
			`claude-code loses mcp-server/db: field cwd`,
		}},
		{"the project's folder", serving(t, "claude-code", `"cwd": "${workspaceFolder}"`), []string{
			`.mcp.json [claude-code] mcpServers.db = {"command":"db","cwd":"${workspaceFolder}"}`,
		}},
	})
}
