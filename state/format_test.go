package state_test

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/v1/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1OpensWhole(t *testing.T) {
	for name, want := range map[string]state.Record{
		"sample.pin": {Pins: []state.Pin{
			{Overlay: "base", Source: "github:owner/repo", Ref: "main", Commit: strings.Repeat("0123456789", 4)},
		}},
		"sample.claims": {Claims: []state.Claim{
			{
				Resource: "skill/lint", Path: ".agents/skills/lint/run.sh", Form: state.FormFile, Hosts: []string{"a", "b"},
				Overlay: "base", Via: "web", Plain: true, Executable: true,
				Origin: state.Imported, Made: 2, Hash: "11", Rendered: "22",
			},
			{
				Resource: "mcp-server/wiki", Path: ".mcp.json", Form: state.FormEntry, Key: value.Path{"mcpServers", "wiki"},
				Hosts: []string{"a"}, Fields: []value.Path{{"command"}, {"env", "A"}},
				Origin: state.Replaced, WasNull: true, Hash: "33",
			},
			{
				Resource: "rule/tabs", Path: "AGENTS.md", Form: state.FormSection, Part: state.PartRules, Overlay: "base",
				Rank: schema.Rank{Priority: 500, Name: "Base"}, Lines: 3, Origin: state.Created, Hash: "44",
			},
			{
				Resource: "hook/guard", Path: "hooks.json", Form: state.FormElement, Key: value.Path{"hooks", "Stop"},
				Positional: true, Origin: state.Adopted, Hash: "55",
			},
		}},
	} {
		want.Path = name
		content := fixture(t, name)
		for _, variant := range []string{content, "\xef\xbb\xbf" + strings.ReplaceAll(content, "\n", "\r\n")} {
			got, err := state.DecodeRecord(name, []byte(variant), false)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", name, err, diff)
			}
		}
		if got := string(want.Encode()); got != content {
			t.Errorf("%s is written as\n%s", name, got)
		}
	}
}

func TestVersion2OpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/v2/files.base.claims")
	if err != nil {
		t.Fatal(err)
	}
	want := state.Record{Path: state.Root{}.FilesPath("base", false), Claims: []state.Claim{
		{
			Resource: "file/overlays/base/notes.md", Path: ".agents/overlays/base/notes.md", Form: state.FormFile,
			Overlay: "base", Plain: true, Origin: state.Created, Made: 3, Hash: "11",
		},
		{
			Resource: "file/overlays/base/run.sh", Path: ".agents/overlays/base/run.sh", Form: state.FormFile,
			Overlay: "base", Plain: true, Executable: true, Origin: state.Adopted, Hash: "22",
		},
		{
			Resource: "file/overlays/base/notes.md", Path: ".gitignore", Form: state.FormElement, Key: value.Path{"lines"},
			Overlay: "base", Origin: state.Created, Hash: "33",
		},
	}}
	for _, variant := range []string{string(data), "\xef\xbb\xbf" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
		got, err := state.DecodeRecord(".dotpack/ledger/files.base.claims", []byte(variant), false)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
	if got := string(want.Encode()); got != string(data) {
		t.Errorf("it is written as\n%s", got)
	}
}

func TestBadRecordsAreRefusedByLine(t *testing.T) {
	for content, want := range map[string]string{
		`{"version":3}`:      "x.claims:1: the ledger has format version 3",
		``:                   "x.claims:1: this record of the ledger is damaged",
		"{\"version\":1}\n{": "x.claims:2: this record of the ledger is damaged",
		strings.Replace(fixture(t, "sample.claims"), "rule/tabs", "../tabs", 1): `x.claims:4: ` +
			`this record of the ledger is damaged: "../tabs" is no resource id`,
	} {
		_, err := state.DecodeRecord("x.claims", []byte(content), false)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAConflictedRecordKeepsBothSides(t *testing.T) {
	lines := strings.SplitAfter(fixture(t, "sample.claims"), "\n")
	content := lines[0] + lines[1] + "<<<<<<< HEAD\n" + lines[2] + "=======\n" + lines[3] + ">>>>>>> topic\n"
	record, err := state.DecodeRecord("x.claims", []byte(content), false)
	if err != nil || !record.Conflicted || len(record.Claims) != 3 {
		t.Errorf("got %d claims, conflicted %v, %v", len(record.Claims), record.Conflicted, err)
	}
}

func TestRecordNamesAreDistinctOnEveryFileSystem(t *testing.T) {
	seen, long := map[string]string{}, strings.Repeat("x", 300)
	for _, name := range []string{"wiki", "Wiki", "a/b", "a+b", "a:b", "a_b", "../..", "1" + long, "2" + long} {
		got := state.Root{}.ClaimsPath(schema.NewID(schema.KindServer, name), false)
		if other, taken := seen[strings.ToLower(got)]; taken || path.Dir(got) != ".dotpack/ledger" || len(got) > 140 {
			t.Errorf("%q gives %s (shared with %q)", name, got, other)
		}
		seen[strings.ToLower(got)] = name
	}
}

func FuzzDecodeRecord(f *testing.F) {
	f.Add(fixture(f, "sample.claims"))
	f.Add("<<<<<<< a\n" + fixture(f, "sample.claims") + "=======\n{\"version\":1}\n>>>>>>> b\n")
	f.Fuzz(func(t *testing.T, content string) {
		record, err := state.DecodeRecord("x.claims", []byte(content), false)
		if err != nil {
			return
		}
		again, err := state.DecodeRecord("x.claims", record.Encode(), false)
		if err != nil || len(again.Claims) != len(record.Claims) {
			t.Errorf("a record that was read does not survive writing: %v", err)
		}
	})
}
