package schema

import (
	"slices"
	"testing"
)

func TestABadPermissionRuleIsAnErrorAtItsLine(t *testing.T) {
	_, err := load(`permissions: {
	deny: [
		"Bash(git push *",
		"Write(locked/**)",
		"Read(!sample.env)",
	]
	allow: ["mcp__*"]
}`)
	wantError(t, err, `:3:3: "Bash(git push *" does not end with ")"`, `:4:3: "Write(locked/**)" would match nothing`,
		`write "Edit(locked/**)"`, `:5:3: "Read(!sample.env)" is an exception to no rule`,
		`:7:10: "mcp__*" would allow nothing`)
}

func TestARepeatedPermissionRuleCountsOnce(t *testing.T) {
	config, err := load(header + `permissions: deny: ["Read(*.env)", "Bash", "Read(*.env)", "Read(!sample.env)"]`)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"Read(*.env)", "Bash", "Read(!sample.env)"}
	if got := config.Inline[0].Permissions.Deny; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
