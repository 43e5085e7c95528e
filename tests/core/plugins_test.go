package core_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/formatter"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAPluginWithoutMarksForFormattersIsNoDrift(t *testing.T) {
	t.Parallel()
	const plugin, record = ".opencode/plugins/g.js", ".dotpack/ledger/hook.g.claims"
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": `hosts: ["opencode"], hooks: g: {event: "PreToolUse", command: "guard"}`})
	p.Must(0, "apply")
	marked := testenv.Read(t, p.Dir)
	unmarked := strings.ReplaceAll(marked[plugin], formatter.IgnoreLine, "")
	testenv.Write(t, p.Dir, testenv.Tree{plugin: unmarked})
	p.Must(2, "check")

	hashes := strings.NewReplacer(digest.Content([]byte(marked[plugin])), digest.Content([]byte(unmarked)))
	testenv.Write(t, p.Dir, testenv.Tree{record: hashes.Replace(marked[record])})
	p.Must(0, "check")
	p.Must(0, "apply", "--force")
	p.Must(0, "check")
	contains(t, testenv.Read(t, p.Dir)[plugin], formatter.IgnoreLine)
}
