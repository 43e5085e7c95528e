package state_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func TestWhatAFirstReaderWouldUndoHasVersion2(t *testing.T) {
	commit := strings.Repeat("0123456789", 4)
	dependency := state.Pin{Overlay: "lib", Source: "github:owner/lib", Ref: "^1 & ~1.2", Commit: commit, Via: "base"}
	for name, want := range map[string]state.Record{
		"overlay.lib.pin": {Pins: []state.Pin{dependency.WithDependents([]string{"web", "base", "web"})}},
		"overlay.kit.pin": {Pins: []state.Pin{
			{Overlay: "kit", Source: "github:owner/kit", Ref: "v1", Commit: commit},
			{Overlay: "kit", Source: "github:owner/kit", Ref: "v2", Commit: strings.Repeat("9876543210", 4)},
		}},
		"mcp-server.wiki.claims": {Claims: []state.Claim{{
			Resource: "mcp-server/wiki", Path: ".mcp.json", Form: state.FormEntry, Key: value.Path{"mcpServers", "wiki"},
			Overlay: "lib", Via: "base", Computed: true, Origin: state.Created, Hash: "33",
		}}},
	} {
		want.Path = name
		data, err := os.ReadFile("testdata/v2/" + name)
		if err != nil {
			t.Fatal(err)
		}
		got, err := state.DecodeRecord(name, data, false)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
		if got := string(want.Encode()); got != string(data) {
			t.Errorf("%s is written as\n%s", name, got)
		}
	}
}
