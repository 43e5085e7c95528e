package overlay

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func wikiPlugin(t *testing.T, with string) fixture {
	t.Helper()
	return single(t, testenv.Tree{
		".claude-plugin/plugin.json": `{"name": "wiki", "userConfig": {
			"space": {"type": "string", "required": true},
			"depth": {"type": "number", "default": 2, "min": 1, "max": 5},
			"tags":  {"type": "string", "multiple": true, "default": ["a", "b"]},
			"token": {"type": "string", "sensitive": true, "required": true}}}`,
		".mcp.json": `{"w": {"command": "w", "env": {"TOKEN": "${user_config.token}"},
			"args": ["${user_config.space}", "${user_config.depth}", "${user_config.tags}"]}}`,
		"hooks/hooks.json": `{"Stop": [{"command": "log", "args": ["${user_config.depth}", "${user_config.token}"]}]}`,
		"commands/c.md":    "Search ${user_config.space}.",
	}, schema.Overlay{With: jsonMap(t, with)})
}

func TestWithGivesAPluginItsUserConfig(t *testing.T) {
	set := resolve(t, wikiPlugin(t, `{"space": "my team", "depth": 3}`))
	server := get(t, set, "mcp-server/w").Server
	equal(t, server.Args, []string{"my team", "3", "a,b"})
	equal(t, server.Env, map[string]string{"TOKEN": "${WIKI_TOKEN}"})
	equal(t, get(t, set, "command/c").Body, "Search my team.")
	equal(t, get(t, set, "hook/main-Stop-1").Hooks[0].Command,
		`export CLAUDE_PLUGIN_OPTION_SPACE='my team' CLAUDE_PLUGIN_OPTION_DEPTH=3 CLAUDE_PLUGIN_OPTION_TAGS='a,b' `+
			`CLAUDE_PLUGIN_OPTION_TOKEN="${WIKI_TOKEN}"; log "3" "${WIKI_TOKEN}"`)
}

func TestWhatLacksAPluginsOptionIsLeftOut(t *testing.T) {
	set := resolve(t, wikiPlugin(t, `{}`), "`with: \"space\": VALUE`", "not filled in for command/c")
	equal(t, ids(set), "command/c hook/main-Stop-1")
	equal(t, get(t, set, "hook/main-Stop-1").Hooks[0].Command, `log "2" "${WIKI_TOKEN}"`)
}

func TestADefaultThatCannotStayTextIsNoError(t *testing.T) {
	in := single(t, testenv.Tree{
		".claude-plugin/plugin.json": `{"userConfig": {"dir": {"type": "directory", "default": "${CLAUDE_PLUGIN_DATA}"}}}`,
		".mcp.json":                  `{"w": {"command": "w", "args": ["${user_config.dir}"]}}`,
	}, schema.Overlay{})
	equal(t, ids(resolve(t, in, "mcp-server/w is left out")), "")
}

func TestAWrongOptionIsAnErrorAtWith(t *testing.T) {
	for with, want := range map[string]string{
		`{"spcae": "a"}`:       `did you mean "space"?`,
		`{"depth": 9}`:         "write a number, at least 1, at most 5",
		`{"tags": [1]}`:        `with.tags: the input "tags" of the plugin "wiki" (.claude-plugin/plugin.json:4)`,
		`{"token": "hunter2"}`: "set the environment variable WIKI_TOKEN",
	} {
		refuse(t, wikiPlugin(t, with), want)
	}
}
