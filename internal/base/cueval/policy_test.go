package cueval

import (
	"testing"

	"github.com/dotpack/dotpack/value"
)

const orders = `{"users": {"ann": {"admin": true}},
"orders": {"o1": {"item": "tea", "count": 9, "note": "", "by": "ann"}}}`

func TestABreachIsWordedInTheStatesTerms(t *testing.T) {
	state := State{JSON: orders, Records: "orders", IDPrefixes: map[string]string{"users": "user/"}, Origin: "the shop"}
	breaches, err := CheckPolicy("p.cue", []byte("orders: [_]: count: <5\nusers: bob!: _"), state)
	if err != nil || len(breaches) != 2 || breaches[0].Resource != "o1" || breaches[1].Resource != "user/bob" {
		t.Fatal(breaches, err)
	}
	wantError(t, breaches[0], "p.cue:1:", "count of o1 to be 9: it must be less than 5", "change the shop, or the policy")
	wantError(t, breaches[1], "p.cue:2:", "requires user/bob", "add it to the shop")
}

func TestABreachInAListNamesItsItems(t *testing.T) {
	state := State{
		JSON:      `{"files": [{"path": "a.md", "size": 1}, {"path": "b.md", "size": 9}]}`,
		ItemNames: map[string]string{"files": "path"},
	}
	for policy, want := range map[string]string{"files: []": "(a.md, b.md)", "files: [...{size: <5}]": "(b.md)"} {
		breaches, err := CheckPolicy("p.cue", []byte(policy), state)
		if err != nil || len(breaches) != 1 {
			t.Fatal(breaches, err)
		}
		wantError(t, breaches[0], want)
	}
}

func TestPolicyIsGivenOnlyWhatItCanReach(t *testing.T) {
	var state value.Map
	if err := state.UnmarshalJSON([]byte(orders)); err != nil {
		t.Fatal(err)
	}
	policy := (&Document{text: "let all = users\norders: [_]: {by: all, note: \"\"}"}).parse()
	got := string(value.JSON(prune(state, "orders", policy).Get("orders")))
	if want := `{"o1":{"item":"tea","note":"","by":"ann"}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
