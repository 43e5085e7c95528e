package audit

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/value"
)

func TestAFieldOfANewKindIsVisitedWithoutBeingListed(t *testing.T) {
	type rule struct {
		Tool   string
		Limit  int
		Source map[string][]string
	}
	model := struct {
		Source string // where it comes from, at this level only
		Empty  *rule
		Rules  []rule
		Value  value.Value
		ByName map[string]*rule
	}{
		Source: "a.json",
		Rules:  []rule{{Tool: "Bash", Limit: 3}, {Source: map[string][]string{"b": {"y"}, "a": {"x"}}}},
		Value:  value.Map{{Key: "key", Value: value.Strings("item")}},
		ByName: map[string]*rule{"n": {Tool: "Edit"}, "none": nil},
	}
	var got []string
	walk("", reflect.ValueOf(&model), func(name string, v value.Value) {
		eachString(v, func(s string) { got = append(got, name+" "+s) })
	})
	want := []string{
		"Tool Bash", "Source a", "Source x", "Source b", "Source y", "Value key", "Value item",
		"ByName n", "ByName Tool", "ByName Edit", "ByName none",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
