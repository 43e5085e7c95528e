package adapters

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// codecs says how to render each kind. Each codec is in its kind's file.
//
//exhaustive:enforce
var codecs = map[schema.Kind]*codec{
	schema.KindSkill:   &skillCodec,
	schema.KindAgent:   &agentCodec,
	schema.KindRule:    &ruleCodec,
	schema.KindCommand: &commandCodec,
	schema.KindMemory:  &memoryCodec,
	schema.KindServer:  &serverCodec,
	schema.KindHook:    &hookCodec,

	schema.KindPermission: &permissionCodec,
	schema.KindSetting:    &settingCodec,

	// These have no sources of their own, but put text into the managed block.
	schema.KindBlock:   &blockCodec,
	schema.KindOverlay: &overlayCodec,
}

// codec is how one kind is rendered. The first three fields are required.
type codec struct {
	// render fills in a draft: the resource in one host's form.
	render func(*job, *draft) error
	// validate reports whether a host's tables say enough for render.
	validate func(*Host) bool
	// canShare reports whether another host's copy, in a place that the draft's host reuses, can serve it too.
	// It adds to the draft what is lost that way.
	canShare func(*job, *installed, *draft) bool

	// location is the kind whose entry in [Host.Locations] render writes to, if that is not this kind.
	location schema.Kind
	// needsNoPlace is set if render also serves a host that has no place for the kind.
	needsNoPlace bool
	// sections returns the parts of a managed block, for the hosts that get the resource in their memory file.
	sections func(j *job, hosts []string) []state.Want
	// isOptional is set if a host may go without the resource, with no loss to report.
	isOptional func(*job) bool
	// ignores is set if a host may load a copy to no effect, as with a hook for an event that it lacks.
	ignores func(*Host, *schema.Resource) bool

	// format and storedAs implement [Host.Format] and [Host.StoredAs]. A kind of the shape Page needs format.
	format   func(*Host) Format
	storedAs func(*Host) schema.Kind

	// namespace is the kind whose names this one must not take, if there is one beside its own.
	namespace schema.Kind
	// simplify makes a name without folders into one that every host takes.
	simplify func(name string) string
	// nativeName returns what a host calls a resource, if that may differ from its flat name.
	nativeName func(h *Host, r *schema.Resource, flat string) string
}

// Format returns the format of a kind of which the host has a file for each resource.
// Its Suffix is empty for any other kind, such as skills, or hooks that share a file.
func (h *Host) Format(kind schema.Kind) Format {
	if c := codecs[kind]; c != nil && c.format != nil {
		return c.format(h)
	}
	return Format{}
}

// StoredAs returns the kind in whose form the host gets a kind. That is the kind itself, unless
// the host has no form for it: then a command may become a skill, and a rule goes into memory.
func (h *Host) StoredAs(kind schema.Kind) schema.Kind {
	if c := codecs[kind]; c != nil && c.storedAs != nil {
		return c.storedAs(h)
	}
	return kind
}
