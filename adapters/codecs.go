package adapters

import "github.com/dotpack/dotpack/schema"

// Format returns the format of a kind of which the host has a file for each resource.
// Its Suffix is empty for any other kind, such as skills, or hooks that share a file.
func (h *Host) Format(kind schema.Kind) Format {
	switch kind {
	case schema.KindAgent:
		return h.Agents.Format
	case schema.KindCommand:
		return h.Commands.Format
	case schema.KindRule:
		return h.Rules.Format
	case schema.KindHook:
		return Format{Suffix: h.Hooks.Suffix}
	}
	return Format{}
}

// StoredAs returns the kind in whose form the host gets a kind. That is the kind itself, unless
// the host has no form for it: then a command may become a skill, and a rule goes into memory.
func (h *Host) StoredAs(kind schema.Kind) schema.Kind {
	_, hasPlace := h.Locations[kind]
	switch {
	case kind == schema.KindCommand && h.Commands.AsSkill:
		return schema.KindSkill
	case kind == schema.KindRule && !hasPlace:
		return schema.KindMemory
	}
	return kind
}
