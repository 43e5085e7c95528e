package overlay

import (
	"strconv"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func TestEverySpellingOfThePluginsRootIsResolved(t *testing.T) {
	for _, root := range []string{
		"${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT", "${CLAUDE_PLUGIN_ROOT:-.}", "${env:CLAUDE_PLUGIN_ROOT}",
		"$env:CLAUDE_PLUGIN_ROOT", "%CLAUDE_PLUGIN_ROOT%", "${PLUGIN_ROOT}", "$PLUGIN_ROOT", "${CODEX_PLUGIN_ROOT}",
		"${CURSOR_PLUGIN_ROOT}", "${extensionPath}", "${AGENTS_OVERLAY_DIR}",
	} {
		text := "python " + root + "/note.py"
		set := resolve(t, single(t, testenv.Tree{
			kitManifest: namedKit, "note.py": "", "agents/a.md": text,
			"skills/s/SKILL.md": saying(text), "skills/s/more.md": text,
			"hooks/hooks.json": `{"Stop": [{"command": "` + text + `"}]}`,
			".mcp.json":        `{"db": {"command": "` + text + `"}}`,
		}, schema.Overlay{}))
		const inText, inCommand = "python .agents/overlays/main/note.py", "python " + Variable + "/note.py"
		equal(t, []string{get(t, set, "agent/a").Body, get(t, set, "skill/s").Body, textOf(t, set, "skill/s", "more.md")},
			[]string{inText, inText, inText})
		equal(t, []string{get(t, set, "hook/main-Stop-1").Hooks[0].Command, get(t, set, "mcp-server/db").Server.Command},
			[]string{inCommand, inCommand})
	}
}

func TestVariablesInAHooksSeparateArguments(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{kitManifest: namedKit, "hooks/hooks.json": `{"Stop": [
		{"command": "python", "args": ["${PLUGIN_ROOT}/note.py"]}, {"command": "ls", "args": ["${CLAUDE_PLUGIN_DATA}"]}]}`,
	}, schema.Overlay{}), "hook/main-Stop-2 is left out")
	equal(t, get(t, set, "hook/main-Stop-1").Hooks[0].Command, `python "`+Variable+`/note.py"`)
}

func TestASkillThatNamesThePluginsRootGetsItsFiles(t *testing.T) {
	tree := testenv.Tree{kitManifest: namedKit, "run.sh": "", "skills/s/SKILL.md": saying("${CLAUDE_PLUGIN_ROOT}/run.sh")}
	equal(t, resolve(t, single(t, tree, schema.Overlay{})).Overlays[0].Installed, ".agents/overlays/main")
	resolve(t, single(t, tree, schema.Overlay{Files: schema.FilesNone}), "skill/s needs the files")
}

func TestAVariableThatMeansSomethingElseStays(t *testing.T) {
	const own, lesson = "PLUGIN_ROOT=/opt; $PLUGIN_ROOT/run.sh", "Write ${CLAUDE_PLUGIN_ROOT}/your/script.sh"
	set := resolve(t, single(t, testenv.Tree{
		kitManifest: namedKit, "run.sh": "", "skills/s/lesson.md": lesson,
		"skills/s/SKILL.md": saying(own + " ${extensionPath}/media"),
	}, schema.Overlay{}))
	equal(t, get(t, set, "skill/s").Body, own+" ${extensionPath}/media")
	equal(t, textOf(t, set, "skill/s", "lesson.md"), lesson)
	equal(t, plain(set), "")

	// Outside a plugin it may be the user's own variable.
	set = resolve(t, single(t, testenv.Tree{
		"hooks/h.hook.json": `{"event": "Stop", "command": "$PLUGIN_ROOT/x $PLUGIN_DATA"}`,
		"skills/s/SKILL.md": saying(lesson),
	}, schema.Overlay{}), "only a plugin system supplies ${CLAUDE_PLUGIN_ROOT}, so it is not filled in for skill/s")
	equal(t, get(t, set, "hook/h").Hooks[0].Command, "$PLUGIN_ROOT/x $PLUGIN_DATA")
}

func TestATextThatTeachesKeepsAllButItsRealUses(t *testing.T) {
	const root, dir = "${CLAUDE_PLUGIN_ROOT}", ".agents/overlays/main"
	const lesson = "Always use " + root + ", as in " + root + "/your.sh and " + root + "/my/a.js. "
	const bare, later = "cd " + root, "%CLAUDE_PLUGIN_ROOT%/a ${CODEX_PLUGIN_ROOT}/b "
	set := resolve(t, single(t, testenv.Tree{
		kitManifest: namedKit, "run.sh": "",
		"skills/teach/SKILL.md": saying(lesson + root + "/run.sh"), "skills/teach/README.md": bare,
		"skills/work/SKILL.md": saying(bare + "; " + root + "/run.sh >" + root + "/out"), "skills/work/README.md": bare,
		"skills/bare/SKILL.md": saying(bare), "agents/a.md": lesson + later + "%CLAUDE_PLUGIN_ROOT%/run.sh",
	}, schema.Overlay{}))
	equal(t, get(t, set, "skill/teach").Body, lesson+dir+"/run.sh")
	equal(t, textOf(t, set, "skill/teach", "README.md"), bare)
	equal(t, get(t, set, "skill/work").Body, "cd "+dir+"; "+dir+"/run.sh >"+dir+"/out")
	equal(t, textOf(t, set, "skill/work", "README.md"), "cd "+dir)
	equal(t, get(t, set, "skill/bare").Body, "cd "+dir)
	equal(t, get(t, set, "agent/a").Body, strings.ReplaceAll(lesson, root, dir)+later+dir+"/run.sh")
}

func TestWhatOnlyAPluginSystemSuppliesIsReported(t *testing.T) {
	using := func(text string) fixture {
		return single(t, testenv.Tree{
			kitManifest: namedKit, "commands/c.md": text,
			"hooks/hooks.json": `{"Stop": [{"command": ` + strconv.Quote("ls "+text) + `}]}`,
		}, schema.Overlay{})
	}
	for _, text := range []string{"$CLAUDE_PLUGIN_DATA", "${CLAUDE_PLUGIN_DATA}", "${PLUGIN_DATA}", "${user_config.key}"} {
		set := resolve(t, using(text),
			"is left out, since only a plugin system supplies "+text, "not filled in for command/c")
		equal(t, ids(set), "command/c")
	}
	equal(t, ids(resolve(t, using("${CLAUDE_PLUGIN_DATA:-/tmp}"))), "command/c hook/main-Stop-1")
}
