package overlay

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func TestOnlyTrustLetsAGitOverlayWidenRights(t *testing.T) {
	tree := testenv.Tree{"overlay.cue": `
permissions: {deny: ["Read(*.env)", "Read(!sample.env)"], ask: ["Bash(a *)"], allow: ["Bash(b *)"]}
settings: alpha: model: "m"
`}
	whole := &schema.Permissions{
		Deny: []string{"Read(*.env)", "Read(!sample.env)"}, Ask: []string{"Bash(a *)"}, Allow: []string{"Bash(b *)"},
	}
	set := resolve(t, single(t, tree, schema.Overlay{}))
	equal(t, ids(set), "permission/main setting/main/alpha")
	equal(t, get(t, set, "permission/main").Permissions, whole)

	const rules = "leaves out its allow rules (Bash(b *)) and its exceptions (Read(!sample.env))"
	set = resolve(t, remote(single(t, tree, schema.Overlay{})), rules, "leaves out its settings (model)")
	equal(t, ids(set), "permission/main")
	equal(t, get(t, set, "permission/main").Permissions, &schema.Permissions{Deny: whole.Deny[:1], Ask: whole.Ask})

	set = resolve(t, remote(single(t, tree, schema.Overlay{Trust: []string{"setting/*"}})),
		`trust: ["setting/*", "permission/main"]`)
	equal(t, ids(set), "permission/main setting/main/alpha")

	set = resolve(t, remote(single(t, tree, schema.Overlay{Trust: []string{"*", "permission/mian"}})),
		`the trust pattern "permission/mian" matches nothing`)
	equal(t, get(t, set, "permission/main").Permissions, whole)
}

func TestTrustDoesNotPassToARequiredOverlay(t *testing.T) {
	tree := testenv.Tree{
		"repo/a/overlay.toml": `requires = ["b"]`,
		"repo/a/overlay.cue":  `permissions: allow: ["Bash(a *)"]`, "repo/b/overlay.cue": `permissions: allow: ["Bash(b *)"]`,
	}
	in := remote(project(t, tree, schema.Overlay{Name: "a", Source: "repo", Dir: "a", Trust: []string{"*"}}))
	equal(t, ids(resolve(t, in, `no trust passes from "a"`)), "permission/a")
}

func TestAnUntrustedHookCannotLoosenTheDeclarationsBridge(t *testing.T) {
	tree := testenv.Tree{"overlay.cue": `hooks: guard: {event: "PreToolUse", command: "guard", bridge: "off"}`}
	mode := func(declared schema.Overlay, warnings ...string) schema.Bridge {
		return get(t, resolve(t, remote(single(t, tree, declared)), warnings...), "hook/guard").Bridge
	}
	equal(t, mode(schema.Overlay{Bridge: schema.BridgeRequired}, `its own bridge mode ("off"`), "")
	equal(t, mode(schema.Overlay{Bridge: schema.BridgeRequired, Trust: []string{"hook/guard"}}), schema.BridgeOff)
	equal(t, mode(schema.Overlay{}), schema.BridgeOff)
}
