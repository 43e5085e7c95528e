//go:build realhosts

package realhost_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const secret = "s3cret-value"

// everyKind declares one of each kind, a plugin that needs its own files, and the live prompt hook.
func everyKind(hosts ...string) testenv.Tree {
	return testenv.Tree{
		"dotpack.cue": hostsField(hosts...) + `
overlays: team: source: "./team"
overlays: kit: source: "./kit"
mcp: wiki: {command: "canary", args: ["mcp", "wiki", "two words"], env: WIKI_TOKEN: "${WIKI_TOKEN}"}
mcp: docs: {url: "` + realhost.HTTPURL("docs") + `", headers: Authorization: "Bearer ${DOCS_TOKEN}"}
mcp: feed: {url: "` + realhost.SSEURL("feed") + `", transport: "sse"}
hooks: shell: {event: "PreToolUse", matcher: "Bash", command: "canary hook shell", timeout: 60}
hooks: served: {event: "PreToolUse", matcher: "mcp__wiki__ping", command: "canary hook served"}
hooks: edits: {event: "PreToolUse", matcher: "Edit|Write", command: "canary hook edits"}
prompts: {live: true, rows: [{mode: "agent", lines: ["CANARY_LIVE"]}]}
`,
		"team/memory/team.md":       "CANARY_MEMORY\n",
		"team/rules/always.md":      "- CANARY_ALWAYS\n",
		"team/rules/scoped.md":      "---\npaths: [\"src/**/*.go\"]\n---\nCANARY_SCOPED\n",
		"team/skills/demo/SKILL.md": "---\nname: demo\ndescription: Use it: CANARY_SKILL\n---\nA body.\n",
		"team/agents/helper.md": "---\nname: helper\ndescription: CANARY_OFFER\ncolor: blue\n---\n" +
			"CANARY_AGENT is your name.\n",
		"team/commands/greet.md": "---\ndescription: Greets\nargument-hint: [a] [b]\n---\nCANARY_COMMAND <$ARGUMENTS>\n",

		"kit/.claude-plugin/plugin.json": `{"name": "kit"}`,
		"kit/hooks/hooks.json": `{"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [` +
			`{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/scripts/run hook kit"}]}]}}`,
		"kit/.mcp.json": `{"kit": {"command": "${CLAUDE_PLUGIN_ROOT}/scripts/run", "args": ["mcp", "kit", ` +
			`"${CLAUDE_PLUGIN_ROOT}/data"]}}`,
		"kit/scripts/run*": "#!/bin/sh\nexec canary \"$@\"\n",
	}
}

// scope says where a declaration lies, and how the host's hand-written files get beside it.
type scope struct {
	name     string
	isUser   bool
	writeOwn func(t *testing.T, project *testenv.Project, host string)
}

var (
	inProject = scope{"project", false, writeOwnInProject}
	atHome    = scope{"user", true, writeOwnAtHome}
	elsewhere = scope{"user with a home variable", true, writeOwnElsewhere}
)

func TestEveryKindWorksOnceBesideHandWrittenFiles(t *testing.T) {
	t.Parallel()
	for _, scope := range []scope{inProject, atHome, elsewhere} {
		t.Run(scope.name, func(t *testing.T) {
			t.Parallel()
			realhost.Each(t, func(t *testing.T, host *realhost.Host) {
				project := newProject(t, nil)
				scope.writeOwn(t, project, host.Name)
				trial := install(t, host, project, scope, host.Name)
				if scope.name != elsewhere.name { // there, it is enough that the subagent is offered
					trial.spawn()
				}
				wantOwn(t, host, trial.work())
			})
		})
	}
}

func TestNothingArrivesTwiceWithAllHostsDeclared(t *testing.T) {
	t.Parallel()
	for _, scope := range []scope{inProject, atHome} {
		t.Run(scope.name, func(t *testing.T) {
			t.Parallel()
			realhost.Each(t, func(t *testing.T, host *realhost.Host) {
				install(t, host, newProject(t, nil), scope, adapters.Default().Names()...).work()
			})
		})
	}
}

// install applies everyKind for the declared hosts, and readies one of them.
func install(t *testing.T, host *realhost.Host, project *testenv.Project, scope scope, declared ...string) *trial {
	t.Helper()
	trial := &trial{t: t, host: host, project: project, store: filepath.Join(project.Dir, ".agents")}
	trial.table, _ = adapters.Default().Host(host.Name)
	project.Env = append(project.Env, "WIKI_TOKEN="+secret, "DOCS_TOKEN="+secret)
	trial.runner = host.In(t, project)
	testenv.Write(t, project.Dir, testenv.Tree{"src/main.go": "package main\n"})
	if scope.isUser {
		trial.store = filepath.Join(project.Home, ".agents")
		testenv.Write(t, trial.store, everyKind(declared...))
		trial.applied = apply(t, project, "--scope", "user")
	} else {
		testenv.Write(t, project.Dir, everyKind(declared...))
		trial.applied = apply(t, project)
	}
	for name, content := range testenv.Read(t, filepath.Dir(project.Dir)) {
		if strings.Contains(content, secret) {
			t.Errorf("the secret was written to %s", name)
		}
	}
	trial.runner.Approve()
	return trial
}
