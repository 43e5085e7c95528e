package adapters_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// awkwardProject makes a repository whose project lies in a folder with a space and a quote.
func awkwardProject(t *testing.T) (project, subdir string) {
	t.Helper()
	testenv.Program(t, "sh")
	repository, subdir := testenv.Dir(t), "it's a project"
	testenv.Git(t, repository, "init")
	testenv.Write(t, repository, testenv.Tree{subdir + "/deep/keep": ""})
	return filepath.Join(repository, subdir), subdir
}

func run(t *testing.T, dir string, env []string, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = dir, append(testenv.Env(t.TempDir()), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", words, err, out)
	}
	return string(out)
}

func TestHooksFindTheirFoldersFromAnywhere(t *testing.T) {
	project, subdir := awkwardProject(t)
	for written, want := range map[string]string{
		`printf %s, ${AGENTS_OVERLAY_DIR}/a`:               "/o $x/a,",
		`printf %s, "${CLAUDE_PLUGIN_ROOT}/a"`:             "/o $x/a,",
		`printf %s, '${AGENTS_OVERLAY_DIR}/a'`:             "/o $x/a,",
		`printf %s, "$(printf %s, $CLAUDE_PROJECT_DIR/a)"`: "/a,,",
		`sh -c 'printf %s, "$CLAUDE_PROJECT_DIR"'`:         ",",
		`printenv CLAUDE_PLUGIN_ROOT`:                      "/o $x\n",
	} {
		for host, env := range map[string][]string{"codex": nil, "claude-code": {"CLAUDE_PROJECT_DIR=" + project}} {
			r := hook("h", schema.Hook{Event: "Stop", Command: written})
			r.Installed, r.PluginRoot = "o $x", "o $x"
			in := input(host, r)
			in.Subdir = subdir
			command := render(t, in).Wants[0].Runs[0]
			if got := run(t, filepath.Join(project, "deep"), env, "sh", "-c", command); got != project+want {
				t.Errorf("%s: %s printed %q", host, command, got)
			}
		}
	}
}

func TestServersFindTheirFoldersFromAnywhere(t *testing.T) {
	project, subdir := awkwardProject(t)
	r := server("s", schema.Server{
		Command: "sh", Env: files{"DATA": "${CLAUDE_PROJECT_DIR}/data"},
		Args: []string{
			"-c", `printf '%s\n' "$DATA" "$@"; pwd`, "sh", "--in=${AGENTS_OVERLAY_DIR}/x", "", "it's `text`", "${TOKEN}",
		},
		Extra: value.Map{{Key: "cwd", Value: value.String("${CLAUDE_PROJECT_DIR}")}},
	})
	r.Installed = "o"
	in := input("claude-code", r)
	in.Subdir = subdir
	entry := render(t, in).Wants[0].Value.(value.Map)
	words := []string{string(entry.Get("command").(value.String))}
	for _, arg := range entry.Get("args").(value.List) {
		words = append(words, strings.ReplaceAll(string(arg.(value.String)), "${TOKEN}", `"; exit 1`))
	}
	want := project + "/data\n--in=" + project + "/o/x\n\nit's `text`\n\"; exit 1\n" + project + "\n"
	if got := run(t, filepath.Join(project, "deep"), nil, words...); got != want {
		t.Errorf("%q printed %q", words, got)
	}
}

func TestPluginsRunHooks(t *testing.T) {
	testenv.Program(t, "node")
	project, _ := awkwardProject(t)
	guard := hook("h",
		schema.Hook{Event: "PreToolUse", Matcher: "Read", Command: "exit 2"},
		schema.Hook{Event: "PreToolUse", Matcher: "Edit",
			Command: "printf '%s ' \"$CLAUDE_PROJECT_DIR\" '`${x}`' >&2; cat >&2; exit 2"},
		schema.Hook{Event: "PreToolUse", Matcher: "Bash", Command: "exit 1"},
	)
	drivers := files{
		".opencode/plugins/h.js": `const hooks = await (await import("./h.mjs")).DotpackHook({directory: "/"});
			for (const tool of ["bash", "edit"]) {
				await hooks["tool.execute.before"]({tool, sessionID: "1"}, {args: {filePath: "f"}})
					.catch((e) => console.log(e.message));
			}`,
		".pi/extensions/h.js": `const on = {}; (await import("./h.mjs")).default({on: (name, run) => (on[name] = run)});
			for (const toolName of ["bash", "edit"]) {
				const context = {cwd: "/", sessionManager: {getSessionId: () => "1"}};
				const answer = await on.tool_call({toolName, input: {path: "f"}}, context);
				if (answer?.block) console.log(answer.reason);
			}`,
	}
	out := render(t, input("opencode pi", guard))
	for file, driver := range drivers {
		dir := filepath.Join(project, filepath.Dir(file))
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		testenv.Write(t, dir, testenv.Tree{"h.mjs": content(t, out, file), "driver.mjs": driver})
		want := project + " `${x}` " +
			`{"hook_event_name":"PreToolUse","tool_name":"Edit","session_id":"1","cwd":"/","tool_input":{"file_path":"f"`
		if got := run(t, dir, nil, "node", "driver.mjs"); !strings.HasPrefix(got, want) {
			t.Errorf("%s said %q", file, got)
		}
	}
}
