package adapters_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func remoteWith(key, text string) *schema.Resource {
	r := server("s", schema.Server{
		Transport: schema.HTTP, URL: "https://wiki.test", Extra: value.Map{pick.TextField(key, text)},
	})
	r.Installed = "o $x"
	return r
}

func TestAServersHelperFindsItsFolderFromAnywhere(t *testing.T) {
	project, subdir := awkwardProject(t)
	in := input("claude-code", remoteWith("headersHelper", "printf %s ${AGENTS_OVERLAY_DIR}/headers.sh"))
	in.Subdir = subdir
	command := pick.Text(pick.Map(render(t, in).Wants[0].Value).Get("headersHelper"))
	if got := run(t, filepath.Join(project, "deep"), nil, "sh", "-c", command); got != project+"/o $x/headers.sh" {
		t.Errorf("%s printed %q", command, got)
	}
}

func TestAFolderInAnUnknownFieldIsALoss(t *testing.T) {
	for text, wants := range map[string]int{"${AGENTS_OVERLAY_DIR}/a.pem": 0, "/a.pem": 1} {
		out := render(t, input("claude-code", remoteWith("certificate", text)))
		if len(out.Wants) != wants || len(out.Losses) != 1-wants {
			t.Errorf("%s gives %d claims and the losses %v", text, len(out.Wants), out.Losses)
		}
	}
}

func TestAHooksPromptHasTheInstalledFolder(t *testing.T) {
	r := hook("h", schema.Hook{Event: "Stop", Extra: value.Map{
		pick.TextField("type", "prompt"), pick.TextField("prompt", "Follow ${AGENTS_OVERLAY_DIR}/a.md"),
	}})
	r.Installed = "o"
	written := string(value.JSON(render(t, input("claude-code", r)).Wants[0].Value))
	if !strings.Contains(written, "Follow o/a.md") {
		t.Errorf("the hook is %s", written)
	}
}
