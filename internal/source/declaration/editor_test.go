package declaration_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

type editor = declaration.Editor

const (
	someHosts = "hosts: [\"a\"]\n"
	overlayO  = "overlays: o: {source: \"s\", ref: \"v1\"}\n"
	workTag   = "_work: *false | bool @tag(work,type=bool)\n"
)

func bumpO(e *editor) error    { return e.SetOverlayField("o", "ref", "v2") }
func removeO(e *editor) error  { return e.RemoveOverlay("o") }
func addHost(e *editor) error  { return e.AddHosts([]string{"b"}) }
func unmanage(e *editor) error { return e.AddUnmanaged([]string{"x"}) }
func addO(e *editor) error {
	return e.AddOverlay(schema.Overlay{Name: "o", Source: "s", Setup: true, Enabled: true})
}

func newEditor(main, other string, tags ...string) *editor {
	whole := schema.Declaration{
		Files: []schema.Text{{File: "main.cue", Data: []byte(main)}, {File: "other.cue", Data: []byte(other)}},
		Tags:  map[string]string{},
	}
	for _, tag := range tags {
		whole.Tags[tag] = "true"
	}
	return declaration.NewEditor(whole)
}

func TestAnEditGoesToTheFileThatHasTheField(t *testing.T) {
	for name, c := range map[string]struct {
		*editor
		edit       func(*editor) error
		file, want string
	}{
		"ref":    {newEditor(someHosts, overlayO), bumpO, "other.cue", strings.Replace(overlayO, "v1", "v2", 1)},
		"remove": {newEditor(someHosts, overlayO), removeO, "other.cue", ""},
		"a field apart from its entry": {
			newEditor(someHosts+"overlays: o: source: \"s\"\n", "overlays: o: ref: \"v1\"\n"), bumpO,
			"other.cue", "overlays: o: ref: \"v2\"\n",
		},
		"a value before a constraint": {
			newEditor("hosts: [...string]\n", someHosts), addHost, "other.cue", "hosts: [\"a\", \"b\"]\n",
		},
		"a new list of an entry": {
			newEditor(someHosts, "overlays: o: {source: \"s\"}\n"),
			func(e *editor) error { return e.AddToOverlayList("o", "trust", []string{"x"}) },
			"other.cue", "overlays: o: {source: \"s\", trust: [\"x\"]}\n",
		},
		"what is new": {
			newEditor(someHosts, "overlays: p: source: \"s\"\n"), addO, "main.cue", someHosts + "overlays: o: source: \"s\"\n",
		},
		"beside a reference to another file": {
			newEditor("base: _b\n", "_b: \"b\"\n"), unmanage, "main.cue", "base: _b\nunmanaged: [\"x\"]\n",
		},
		"beside a tag": {
			newEditor(someHosts, workTag+"if _work {base: \"b\"}\n"), addHost, "main.cue", "hosts: [\"a\", \"b\"]\n",
		},
		"the profile in use": {
			newEditor(someHosts, "@if(work)\n"+overlayO, "work"), removeO, "other.cue", "@if(work)\n",
		},
		"beside an ignored file": {
			newEditor(someHosts, "@ignore()\n"+someHosts), addHost, "main.cue", "hosts: [\"a\", \"b\"]\n",
		},
	} {
		if err := c.edit(c.editor); err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		edited := c.Edited()
		if len(edited) != 1 || edited[0].File != c.file || c.Last() != c.file {
			t.Errorf("%s: edited %q", name, edited)
		} else if diff := cmp.Diff(c.want, string(edited[0].Data)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnEditAtOddsWithAnotherPlaceIsRefused(t *testing.T) {
	const depends = "is also written here, where it depends on a tag"
	for _, c := range []struct {
		*editor
		edit func(*editor) error
		want string
	}{
		{newEditor(someHosts, overlayO), addO, `other.cue:1:11: overlay "o" is already declared`},
		{newEditor(overlayO, overlayO), removeO, "other.cue:1:11: overlays.o is written in two files"},
		{newEditor(overlayO, overlayO), bumpO, "after an edit of main.cue, overlays.o.ref is given values that disagree"},
		{newEditor(someHosts, someHosts), addHost, "other.cue:1:8: after an edit of main.cue"},
		{newEditor(overlayO, "base: overlays.o.ref"), removeO, "other.cue:1:7: this refers to"},
		{newEditor(overlayO, "@if(work)\nbase: overlays.o.ref"), removeO, "other.cue:2:7: this refers to"},
		{newEditor(`overlays: o: {source: "s", ref: _r}`, `_r: "v1"`), bumpO, "CUE computes overlays.o.ref"},
		{newEditor(`overlays: o: {source: "s", ref: *"v1" | string @tag(r)}`, ""), bumpO, "CUE computes overlays.o.ref"},
		{newEditor(someHosts, "@if(work)\n"+overlayO), addO, "other.cue:2:11: overlays.o " + depends},
		{newEditor(someHosts, "@if(work)\n"+overlayO), removeO, "other.cue:2:11: overlay \"o\" is declared only for other"},
		{newEditor(someHosts, "@if(work)\nunmanaged: [\"y\"]"), unmanage, "other.cue:2:1: unmanaged " + depends},
		{newEditor(overlayO, "@if(work)\noverlays: o: dir: \"d\""), removeO, depends},
		{newEditor(workTag+"if _work {"+overlayO+"}", ""), addO, "main.cue:2:21: overlays.o " + depends},
		{newEditor(workTag+"overlays: o: {source: \"s\", if _work {ref: \"v1\"}}", ""), bumpO, depends},
		{newEditor(workTag+"if _work {"+overlayO+"}", "", "work"), removeO, `CUE computes overlay "o"`},
	} {
		if err := c.edit(c.editor); err == nil || !strings.Contains(err.Error(), c.want) || c.Edited() != nil {
			t.Errorf("want %q, got %v and %q", c.want, err, c.Edited())
		}
	}
}

func TestAFieldThatAnotherFileHasTooIsNotTakenForRemoved(t *testing.T) {
	const server = "mcp: s: {command: \"c\", cwd: \"d\"}\n"
	command := value.Map{}.With("command", value.String("c"))
	before := command.With("cwd", value.String("d"))
	edits := []declaration.Edit{{Section: "mcp", Name: "s", Before: before, After: command}}
	if _, err := newEditor(server, "mcp: s: cwd: \"d\"").EditEntries("main.cue", []byte(server), edits); err == nil {
		t.Error("cwd stays, yet the edit passed")
	}
	if data, err := newEditor(server, "").EditEntries("main.cue", []byte(server), edits); err != nil ||
		strings.Contains(string(data), "cwd") {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestAnOverlayIsAddedWithItsInputsAsData(t *testing.T) {
	with := value.Map{}.With("team", value.String(`a" \(b)`)).With("_n", value.Number("2"))
	e := newEditor(someHosts, "")
	if err := e.AddOverlay(schema.Overlay{Name: "o", Source: "s", With: with, Trust: []string{"setting/*"}}); err != nil {
		t.Fatal(err)
	}
	config, err := schema.Load("main.cue", e.Edited()[0].Data, schema.ScopeProject, nil)
	if err != nil || !value.Equal(config.Overlays[0].With, with) || len(config.Overlays[0].Trust) != 1 {
		t.Errorf("got %s, %v", e.Edited(), err)
	}
}
