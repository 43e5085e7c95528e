package kind

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/value"
)

// The keys under which hosts, and so sources, limit a server.
var (
	// AllowKeys hold the only tools to offer. "tools" may also be a map of both lists.
	AllowKeys = []string{"tools", "enabled_tools", "includeTools", "enabledTools"}
	// DenyKeys hold the tools to withhold.
	DenyKeys = []string{"disabled_tools", "excludeTools", "disabledTools"}
	// LimitKeys are those, and the switches.
	LimitKeys = slices.Concat([]string{"enabled", "disabled"}, AllowKeys, DenyKeys)
)

// ServerLimits is what a server's entry withholds from agents.
type ServerLimits struct {
	Off   bool
	Allow []string // nil means all tools
	Deny  []string
}

// LimitsOf reads the limits among a server's fields, in any host's spelling. Several spellings all hold.
func LimitsOf(fields value.Map) ServerLimits {
	isEnabled, hasSwitch := Flag(fields.Get("enabled"))
	isDisabled, _ := Flag(fields.Get("disabled"))
	l := ServerLimits{Off: hasSwitch && !isEnabled || isDisabled}
	for _, key := range AllowKeys {
		l.allow(fields.Get(key))
	}
	for _, key := range DenyKeys {
		l.deny(fields.Get(key))
	}
	both := pick.Map(fields.Get("tools"))
	l.allow(both.Get("allow"))
	l.allow(both.Get("include"))
	l.deny(both.Get("deny"))
	l.deny(both.Get("exclude"))
	return l
}

func (l *ServerLimits) allow(v value.Value) {
	names := pick.Texts(v)
	switch {
	case !IsToolFilter(v) || slices.Contains(names, "*"):
	case l.Allow == nil:
		l.Allow = append([]string{}, names...)
	default:
		l.Allow = append([]string{}, sets.Among(l.Allow, names)...)
	}
}

func (l *ServerLimits) deny(v value.Value) {
	l.Deny = append(l.Deny, sets.Without(pick.Texts(v), l.Deny)...)
}

// IsToolFilter reports whether v names tools. Claude Code's own "tools" is a list of maps, and withholds none.
func IsToolFilter(v value.Value) bool {
	list, isList := v.(value.List)
	return pick.Text(v) != "" || isList && (len(list) == 0 || len(pick.Texts(list)) > 0)
}

// Fields returns the limits as a declaration spells them.
func (l ServerLimits) Fields() value.Map {
	var fields, tools value.Map
	if l.Off {
		fields = fields.With("enabled", value.Bool(false))
	}
	if l.Allow != nil {
		tools = tools.With("allow", value.Strings(l.Allow...))
	}
	if len(l.Deny) > 0 {
		tools = tools.With("deny", value.Strings(l.Deny...))
	}
	if tools != nil {
		fields = fields.With("tools", tools)
	}
	return fields
}

// InToolName spells a name as it is within the canonical name of a server's tool: my.db is my_db.
func InToolName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name)
}
