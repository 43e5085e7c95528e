package backends_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/value"
)

func (e editor) focus(keys ...value.Path) editor {
	return editor{e.t, backends.Focus(e.Format, keys...)}
}

// requireSameInFocus checks that adding a server and a hook gives the same bytes, or a refusal, with a focus on them.
func requireSameInFocus(whole editor, src string) {
	whole.t.Helper()
	edit := func(e editor) (string, error) {
		have, err := e.Decode([]byte(src))
		if err != nil {
			return "", err
		}
		patched, err := e.Patch([]byte(src), withEntries(".json", have))
		return string(patched), err
	}
	want, wantErr := edit(whole)
	got, err := edit(whole.focus(
		value.Path{"mcp_servers"}, value.Path{"mcpServers"}, value.Path{"servers"}, value.Path{"mcp"},
		value.Path{"hooks", "PreToolUse"},
	))
	whole.expect("the error in a focus", fmt.Sprint(err), fmt.Sprint(wantErr))
	whole.expect("the text in a focus", got, want)
}

func TestAFocusChangesNoResult(t *testing.T) {
	for _, extension := range treeFormats {
		for _, sample := range samples[extension] {
			for _, src := range variants(sample) {
				requireSameInFocus(editorFor(t, extension), src)
			}
		}
	}
	for _, src := range []string{
		"{\n  \"other\": {\"short\": [1, 2]},\n  \"hooks\": {\"Stop\": [{}]}\n}\n",
		"{\n  \"other\": {\"twice\": [1, 2], \"twice\": 3}\n}\n",
		`{"hooks": {}, "hooks": {}}`, `{"other": {"a": tru}}`, `{"hooks": [1]}`, `[{}]`,
	} {
		requireSameInFocus(editorFor(t, ".json"), src)
	}
}

func TestOutsideAFocusIsKeptAndCannotChange(t *testing.T) {
	const src = `{"n": 1, "projects": {"a": {"x": [1]}, "b": {"servers": {"s": {}}, "y": {}}}}`
	e := editorFor(t, ".json").focus(value.Path{"projects", "b", "servers", "s"}, value.Path{"projects", "b", "servers"})
	have := e.decode(src)
	for path, isRead := range map[string]bool{
		"n": true, "projects b servers s": true, "projects a": false, "projects b y": false,
	} {
		found := have.At(strings.Fields(path))
		if _, isOpaque := found.(value.Opaque); found == nil || isOpaque == isRead {
			t.Errorf("%s is %v", path, found)
		}
	}
	e.conform(src, have.With("added", value.Bool(true)))
	if value.Equal(have, e.decode(strings.Replace(src, "[1]", "[2]", 1))) {
		t.Error("a change outside the focus went unseen")
	}
	projects := have.Get("projects").(value.Map)
	_, err := e.Patch([]byte(src), have.With("projects", projects.With("a", value.Map{})))
	if err == nil || !strings.Contains(err.Error(), "cannot edit projects.a") {
		t.Errorf("an edit outside the focus gave %v", err)
	}
}

func TestAFocusedEditAllocatesInProportionToTheText(t *testing.T) {
	record := `{"tools": ["a", "b"], "history": [{"display": "some words of a prompt", "pasted": {}}], "cost": 1.5}`
	src := []byte(`{"projects": [` + strings.Repeat(record+",\n", 10_000) + `{}], "mcpServers": {}}` + "\n")
	allocated := func(e editor) int {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		have, err := e.Decode(src)
		if _, patchErr := e.Patch(src, withEntries(".json", have)); err != nil || patchErr != nil {
			t.Fatal(err, patchErr)
		}
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc-before.TotalAlloc) / len(src)
	}
	whole := editorFor(t, ".json")
	const most = 12
	focused := allocated(whole.focus(value.Path{"mcpServers"}, value.Path{"hooks"}))
	if all := allocated(whole); focused > most || all <= most {
		t.Errorf("it allocated %d times the text in a focus and %d without, want at most %d and more", focused, all, most)
	}
}
