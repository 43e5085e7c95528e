package claims_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func parse(t *testing.T, json string) value.Value {
	t.Helper()
	v, err := value.FromJSON([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestTheOwnPartOfAnEntryMatchesUntilOneOfItsFieldsChanges(t *testing.T) {
	entry := parse(t, `{"theirs": 1, "env": {"B": "b", "A": "a"}, "args": ["x"]}`)
	hash, fields := claims.OwnPart(entry, []value.Path{{"env"}, {"args", "formerly", "a map"}, {"gone"}})
	if diff := cmp.Diff([]value.Path{{"args"}, {"env", "A"}, {"env", "B"}}, fields); diff != "" {
		t.Fatal(diff)
	}
	for json, want := range map[string]bool{
		`{"args": ["x"], "env": {"A": "a", "B": "b", "C": "c"}}`: true,
		`{"args": ["y"], "env": {"A": "a", "B": "b"}}`:           false,
		`{"args": ["x"], "env": {"A": "a"}}`:                     false,
	} {
		if got := claims.MatchesEntry(&state.Claim{Hash: hash, Fields: fields}, parse(t, json)); got != want {
			t.Errorf("%s matches: %t", json, got)
		}
	}
}

func TestOwnersAreFoundByTheirRealPath(t *testing.T) {
	owners := claims.IndexOwners([]*state.Claim{
		{Resource: "block/base", Path: "link/AGENTS.md", Form: state.FormSection},
		{Resource: "rule/go", Path: "AGENTS.md", Form: state.FormSection},
		{Resource: "rule/later", Path: "AGENTS.md", Form: state.FormSection},
		{Resource: "mcp-server/db", Path: "link/a.json", Form: state.FormEntry, Key: value.Path{"a", "b"}, Hash: "1"},
		{Resource: "hook/lint", Path: "a.json", Form: state.FormElement, Key: value.Path{"stop"}, Hash: "2"},
	}, func(path string) string { return strings.TrimPrefix(path, "link/") })
	for address, want := range map[claims.Address]schema.ID{
		claims.At("AGENTS.md", nil, ""):               "rule/go",
		claims.At("a.json", value.Path{"a", "b"}, ""): "mcp-server/db",
		claims.At("a.json", value.Path{"a.b"}, ""):    "",
		claims.At("a.json", value.Path{"stop"}, "2"):  "hook/lint",
		claims.At("a.json", value.Path{"stop"}, "3"):  "",
		claims.At("a.json", nil, ""):                  "",
	} {
		if got := owners.Resource(address); got != want {
			t.Errorf("%v belongs to %q, want %q", address, got, want)
		}
	}
}

func TestADesiredElementIsFoundByItsContent(t *testing.T) {
	claim := state.Claim{Resource: "hook/lint", Path: "a.json", Form: state.FormElement, Key: value.Path{"stop"}}
	owners := claims.IndexDesired([]state.Want{{Claim: claim, Value: value.String("lint")}})
	if got := owners.Resource(claims.At("a.json", claim.Key, digest.Value(value.String("lint")))); got != "hook/lint" {
		t.Errorf("it belongs to %q", got)
	}
}

func TestEditingARecord(t *testing.T) {
	claim := state.Claim{Resource: "rule/go", Path: "a.md", Form: state.FormFile, Origin: state.Created, Hash: "1"}
	record := state.Record{Claims: []state.Claim{claim}}
	keep := func(c *state.Claim) (state.Claim, bool) { return *c, true }
	drop := func(c *state.Claim) (state.Claim, bool) { return *c, false }
	if _, changed := claims.EditRecord(record, nil, keep); changed {
		t.Error("keeping every claim is a change")
	}
	if content, changed := claims.EditRecord(record, nil, drop); content != nil || !changed {
		t.Errorf("an emptied record has the content %v", content)
	}
	claim.Path = "b.md"
	content, changed := claims.EditRecord(record, []state.Claim{claim}, drop)
	after, err := state.DecodeRecord("rule.go.claims", content.Data, false)
	if err != nil || !changed || len(after.Claims) != 1 || !after.Claims[0].Equal(claim) {
		t.Errorf("the record is %+v: %v", after, err)
	}
}
