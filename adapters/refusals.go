package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// HookRejection is why a host ignores a whole file of hooks. It is zero if the host takes the file.
type HookRejection struct {
	Key  string // a key at the top that the host does not allow, such as "version" in .codex/hooks.json
	Type bool   // a handler has a type that the host does not know, such as "prompt"
}

// HookRejection checks a file of hooks: the host's own, or with reused another host's that it reads too.
func (h *Host) HookRejection(file string, document value.Map, reused bool) HookRejection {
	if reused {
		return HookRejection{Type: h.Hooks.refusesAny(document.At(h.Locations[schema.KindHook].Key))}
	}
	// A file in another format, such as config.toml, holds the host's other settings too.
	if h.Hooks.OnlyKeys == nil || !strings.HasSuffix(file, ".json") {
		return HookRejection{}
	}
	if others := document.Without(h.Hooks.OnlyKeys...); len(others) > 0 {
		return HookRejection{Key: others[0].Key}
	}
	return HookRejection{}
}

// Hides returns the files that the host does not read while file exists, as .mcp.json hides .github/mcp.json.
func (l Location) Hides(file string) []string {
	at := slices.Index(l.Project, file)
	if !l.Exclusive || at < 0 {
		return nil
	}
	return l.Project[at+1:]
}
