package adapters

import (
	"slices"

	"github.com/dotpack/dotpack/value"
)

// Enforcement says how a host applies its permission rules to a call. Who wins follows from their style.
// A host whose rules are Claude Code's applies them as Claude Code does.
type Enforcement struct {
	Spellings []Spelling // those of a command that its rules see through
	// PlainOnly is set if it sees no command of a line that has a redirect, an assignment, an expansion or nesting.
	PlainOnly bool
	// AsksForRedirects is set if a rule that allows a command does not allow sending its output to a file.
	AsksForRedirects bool
	// FilePrograms are those to whose arguments it applies rules about paths, such as "cat". Redirects then count too.
	FilePrograms []string

	Aliases Names    // further names of tools, such as {"Bash", "Shell"}
	OwnKeys []string // keys of a map that look like a server's tool and are none, such as "doom_loop"
	Checked []Field  // keys beside the rules for whose wrong value it refuses the file, such as "defaultMode"
	// LoadOrder lists its files, where their order counts, with the one that wins last.
	LoadOrder []string

	// Further sources of rules, in its file for servers.
	Lists    []RuleSetting
	Switches value.Path // a map of tools to booleans, such as tools
	AgentKey value.Path // the usual agent's rules, which follow the others, such as agent.build.permission
	// ServerAllow is the word that allows a tool at [Permissions.ServerAsk], such as "approve".
	ServerAllow string
	// Ignores are files whose lines deny reading, such as .geminiignore, each with the key that can switch it off.
	Ignores []Place

	BuiltIn value.Map // rules that precede those of a map, such as asking before it reads .env
	Refuses []string  // canonical denials that no rule can lift, such as "Read(.env)"

	Lacks []string // canonical tools that it does not have, such as "Read"
}

// Sees reports whether the host's rules see through a spelling.
func (e *Enforcement) Sees(spelling Spelling) bool { return slices.Contains(e.Spellings, spelling) }

// Spelling is a way to write a command, other than plainly and alone.
type Spelling string

// The spellings.
const (
	SeesLine       Spelling = "line"       // it also compares the whole line
	SeesChained    Spelling = "chained"    // true && git push
	SeesNested     Spelling = "nested"     // echo $(git push)
	SeesAssigned   Spelling = "assigned"   // A=1 git push
	SeesRedirected Spelling = "redirected" // git stash > log, for a rule with no wildcard
	SeesQuoted     Spelling = "quoted"     // git  "push"
	SeesShell      Spelling = "shell"      // sh -c 'git push'
)

// RuleSetting is a setting that lists tools with one decision.
type RuleSetting struct {
	Key      value.Path // such as tools.exclude
	Decision string     // such as "deny"
	Priority int        // among policies, such as 400
}
