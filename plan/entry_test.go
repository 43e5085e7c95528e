package plan_test

import (
	"fmt"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func TestAForgedClaimRemovesNothingThatItCannotName(t *testing.T) {
	const settings = `{"permissions":{"deny":["rm"],"mode":"ask","more":{}},` +
		`"db":{"command":"npx","env":{"K":"secret"}},"none":{}}`
	for name, c := range map[string]struct {
		claim, hashed, after string
	}{
		"a field that does not exist": {`"key":["permissions"],"fields":[["none"]]`, `{}`, settings},
		"and every container":         {`"key":["permissions"],"fields":[["none"]],"made":9,"wasNull":true`, `{}`, settings},
		"a field below a list": {
			`"key":["permissions"],"fields":[["deny","x"]],"wasNull":true`, `{"deny":["rm"]}`, settings,
		},
		"a whole map":      {`"key":["permissions"]`, `{}`, settings},
		"a map as a field": {`"key":["db"],"fields":[["env"]]`, `{}`, settings},
		"a field and its true value": {`"key":["permissions"],"fields":[["mode"]],"made":9`, `{"mode":"ask"}`,
			`{"permissions":{"deny":["rm"],"more":{}},"db":{"command":"npx","env":{"K":"secret"}},"none":{}}`},
	} {
		t.Run(name, func(t *testing.T) {
			hashed, _ := value.FromJSON([]byte(c.hashed))
			record := fmt.Sprintf(`{"version":1}`+"\n"+
				`{"resource":"mcp-server/x","path":"s.json","form":"entry",%s,"origin":"created","hash":%q}`+"\n",
				c.claim, digest.Value(hashed))
			p := newProject(t, testenv.Tree{"s.json": settings, ".dotpack/ledger/mcp-server.x.claims": record})
			p.apply(plan.Input{Force: true})
			p.holds(testenv.Tree{"s.json": c.after})
		})
	}
}

func TestRemovalNeverLeavesAServerWithNothingToStart(t *testing.T) {
	server := entry("x", "c.toml", `{"command":"a"}`)
	server.Resource = "mcp-server/x"
	start := func(added string) project {
		p := newProject(t, nil)
		p.apply(plan.Input{Wants: []state.Want{server}})
		p.write(testenv.Tree{"c.toml": p.tree()["c.toml"] + added})
		return p
	}
	p := start("\n[servers.x.tools.find]\napproval_mode = \"approve\"\n")
	p.expect("delete x")
	p.holds(testenv.Tree{})

	p = start("timeout = 5\n")
	removal, err := p.compute(plan.Input{})
	if err != nil || removal.Changes[0].Note != "also removes fields that others added: timeout" {
		t.Errorf("got %+v, %v", removal, err)
	}
	p.expect("delete x")
	p.holds(testenv.Tree{})
}
