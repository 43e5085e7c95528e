package adapters

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// View shows the files of a scope as they stand. Its paths have the form of a claim's.
// It is never called from two goroutines at once.
type View interface {
	// Exists reports whether a file or folder is there that dotpack did not create.
	// A memory file counts only if it has text outside the managed block.
	Exists(path string) bool
	// Document returns a JSON, TOML or YAML file, with dotpack's own entries; nil if it is absent or broken.
	Document(path string) value.Map
	// Text returns a text file without the managed block.
	Text(path string) string
	// Real returns path with links resolved, whether or not the file exists.
	Real(path string) string
	// Shared reports whether git tracks path or the project claims it, so that it is no private place.
	Shared(path string) bool
	// Strict reports whether path is absent, or JSON with no comments or trailing commas.
	Strict(path string) bool
}

// Input is what to render, and for whom.
type Input struct {
	Scope schema.Scope
	Root  state.Root
	Hosts []string // the declared ones
	// Resources may include, beside the kinds, a [schema.KindOverlay] for a manifest's rules and routing lines,
	// and a [schema.KindBlock] for the base of the managed block. Any other kind is an error.
	Resources []*schema.Resource
	Lossy     schema.Lossy
	// Accepts, if set, picks the losses that are known. They are no error, and nothing more is rendered for them.
	Accepts func(Loss) bool
	View    View
	// Disable lists, in the local scope, the project's resources to switch off.
	Disable []*schema.Resource
	// Imported says, by host, where a resource already lives: its file (a skill's SKILL.md), a server's
	// entry or a hook's list. It is rendered there, in the host's own form, instead of in the usual place.
	Imported map[schema.ID]map[string]Place
	// InPlace has the file of each resource whose source lies where a host reads it, such as api/CLAUDE.md.
	// A host that loads such a memory file gets no copy.
	InPlace map[schema.ID]string
	// Subdir is the project's folder relative to the git root, such as "services/api"; usually empty.
	Subdir string
	// Project has, in the local scope, what the project wants. Personal permissions build on it.
	Project []state.Want
	// Owned has the recorded claims that dotpack would remove, which tell its entries in the view from the user's.
	Owned []*state.Claim
}

// Loss is something of a resource that a host cannot hold. Equal losses have equal What.
type Loss struct {
	Resource   schema.ID
	Host, What string
	Omitted    bool // the resource is left out for that host
	Code       LossCode
	// Accepted says that it need only be counted. The loss of a guard or a denial never is.
	Accepted bool
}

// LossCode classifies a loss, for code to branch on. Loss.What is for people, and may be reworded.
type LossCode string

// The codes.
const (
	LossPlace   LossCode = "place"   // the host has nowhere to keep it in this scope
	LossName    LossCode = "name"    // the host knows the resource by another name
	LossField   LossCode = "field"   // a field of the source is not written, such as an agent's color
	LossFeature LossCode = "feature" // the host lacks something that the resource uses, such as an event or a transport
	LossGuard   LossCode = "guard"   // a guard or denial does not hold; it is named whatever lossy says
	// LossAnswer is an answer that a bridged hook may give, and that the host does not take, such as updatedInput.
	// The hook may never give it, so it is no error with lossy "error".
	LossAnswer LossCode = "answer"
)

// Step is what the user must do before a host's resources of one kind are active.
type Step struct {
	Host string
	Kind schema.Kind
	Text string
}

// Output is the result of rendering. It does not depend on the order of hosts or resources.
type Output struct {
	Wants    []state.Want
	Losses   []Loss
	Warnings []diag.Problem
	Steps    []Step
}
