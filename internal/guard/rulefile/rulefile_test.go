package rulefile

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

func TestTheFirstVersionIsReadAndWrittenAsItWas(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	want := File{Version: 1, Deny: []string{"Bash(git push *)", "Read(./.env)"}, Agents: map[string]Agent{
		"mute":  {Tools: []string{}},
		"scout": {Tools: []string{"Read", "Grep"}},
		"tidy":  {DisallowedTools: []string{"Bash"}},
	}}
	for _, start := range []string{"", "\ufeff"} {
		if got, err := Parse("v1.json", append([]byte(start), data...)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	document, _ := value.FromJSON(data)
	for name, agent := range want.Agents {
		if !value.Equal(agent.Value(), pick.Map(document).At(value.Path{AgentsKey, name})) {
			t.Errorf("%s is written as %s", name, value.JSON(agent.Value()))
		}
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	for data, cause := range map[string]string{
		`{"version": 2, "deny": ["Bash"]}`:    "format version 2",
		`{"deny": {"Bash": 1}, "version": 3}`: "format version 3",
		`{"version": 1, "deny": [1]}`:         "cannot be read",
		`{"version": 1, "deny": ["Bash"`:      "cannot be read",
		``:                                    "cannot be read",
	} {
		_, err := Parse("codex.json", []byte(data))
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "codex.json") {
			t.Errorf("%s: got %v, want %q", data, err, cause)
		}
	}
}

func TestOnlyAProjectsFileHasAPersonalOne(t *testing.T) {
	personal := Personal(Name("codex"))
	if personal != "bridge/codex.local.json" || Personal(personal) != "" {
		t.Errorf("got %q, then %q", personal, Personal(personal))
	}
}
