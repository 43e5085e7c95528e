package readback

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// codecs says how to read back each kind. Each codec is in its kind's file.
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
}

// codec is how one kind is read back. The first two fields are required.
type codec struct {
	// read translates a copy into canonical form.
	read func(*Translator, Copy) (Reading, error)
	// equal compares two results of read, in all that a block of fields for one host cannot change.
	equal func(a, b *schema.Resource) bool

	// otherFields returns the fields of a copy that equal does not compare. Those that a rendering does not bring
	// back go into the block for this host. Without it, read fills that block, and any loss in rendering is Left.
	otherFields func(*Translator, Copy) value.Map
	// matchesVerbatim is set for a kind that is installed as it is written, so that reading needs no rendering to
	// check it. It decides [Translator.Matches], given what was read from the copy.
	matchesVerbatim func(t *Translator, found, source *schema.Resource, rendered Copy) bool
}

func codecOf(kind schema.Kind) (*codec, error) {
	if c := codecs[kind]; c != nil {
		return c, nil
	}
	return nil, noForm(kind)
}

func noForm(kind schema.Kind) error {
	return diag.Problem{Message: "a " + string(kind) + " has no form of its own to read back", Mend: "edit its source"}
}
