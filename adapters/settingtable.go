package adapters

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Settings describes a host's main settings file. In its keys, "*" stands for any one key, and each covers all that
// lies below it.
type Settings struct {
	Effects []SettingEffect // the first that fits counts
	// Runs are the keys whose value is a command, as text or as a list of words, such as apiKeyHelper.
	// A key that is called command needs no entry.
	Runs     []value.Path
	Plugins  []value.Path // lists of code that the host loads, such as plugin
	UserOnly []value.Path // keys that it ignores in a project, such as notify
	Ordered  []value.Path // maps in which the last key that matches wins, such as permission
	// RootOnly is what a project loses if the host is started in one of its subfolders.
	RootOnly []RootOnly
}

// SettingEffect is what a setting does to an agent's rights.
type SettingEffect struct {
	Key    value.Path
	Values value.List // those that have the effect; with none, any but false does
	Change RightsChange
	Text   string // follows the setting's name, such as "switches off every hook"
}

// RightsChange classifies a [SettingEffect].
type RightsChange string

// The changes.
const (
	HooksOff     RightsChange = "hooksOff"  // hooks do not run, nor does the bridge
	GuardsOff    RightsChange = "guardsOff" // the host stops asking, or drops its sandbox
	Widens       RightsChange = "widens"    // it grants something in particular
	Narrows      RightsChange = "narrows"   // it takes rights away, so removing it widens them
	RecordsTrust RightsChange = "trust"     // it is the user's consent, which dotpack never writes
)

// RootOnly is something that holds only if the host starts in the project's own folder.
type RootOnly struct {
	Kind schema.Kind
	Key  value.Path // if set, only what lies below it in the host's files, such as permissions
	Text string     // such as "rules for paths"
}

// Effect returns what the value at a key does to an agent's rights. It is zero for most settings.
func (s Settings) Effect(key value.Path, v value.Value) SettingEffect {
	for _, effect := range s.Effects {
		isListed := slices.ContainsFunc(effect.Values, func(listed value.Value) bool { return value.Equal(listed, v) })
		if coversKey(effect.Key, key) && (isListed || effect.Values == nil && !value.Equal(v, value.Bool(false))) {
			return effect
		}
	}
	return SettingEffect{}
}

// coversKey reports whether key is, or lies below, a key of the tables.
func coversKey(pattern, key value.Path) bool {
	isSame := func(a, b string) bool { return a == "*" || a == b }
	return len(key) >= len(pattern) && slices.EqualFunc(pattern, key[:len(pattern)], isSame)
}

func anyCovers(patterns []value.Path, key value.Path) bool {
	return slices.ContainsFunc(patterns, func(pattern value.Path) bool { return coversKey(pattern, key) })
}
