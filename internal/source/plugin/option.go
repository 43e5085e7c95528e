package plugin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// Option is one field of a manifest's userConfig.
type Option struct {
	Key, Description string
	Type             string      // "number" or "boolean"; any other takes a string
	Default          value.Value // nil if there is none
	Min, Max         value.Number
	IsRequired       bool
	IsList           bool
	IsSensitive      bool
	At               diag.Position
}

// options reads userConfig. A key that an earlier definition of the plugin has stays as it is there.
func (m definition) options() {
	for key, n := range m.Get("userConfig").Fields() {
		if _, isKnown := m.plugin.Option(key); isKnown || !n.IsMap() {
			continue
		}
		isSet := func(flag string) bool { return n.Get(flag).Value == value.Bool(true) }
		o := Option{
			Key: key, Description: cmp.Or(n.Get("description").Text(), n.Get("title").Text()),
			Type: n.Get("type").Text(), IsRequired: isSet("required"), IsList: isSet("multiple"),
			IsSensitive: isSet("sensitive"), At: diag.Position{File: m.files.Locate(m.file), Line: n.Line},
		}
		if fallback := n.Get("default").Value; fallback != (value.Null{}) {
			o.Default = fallback
		}
		o.Min, _ = n.Get("min").Value.(value.Number)
		o.Max, _ = n.Get("max").Value.(value.Number)
		m.plugin.Options = append(m.plugin.Options, o)
	}
}

// Option returns the option with a key.
func (p *Plugin) Option(key string) (Option, bool) {
	if i := slices.IndexFunc(p.Options, func(o Option) bool { return o.Key == key }); i >= 0 {
		return p.Options[i], true
	}
	return Option{}, false
}

// Exported returns the environment variable in which a plugin's hook finds the option.
func (o Option) Exported() string { return "CLAUDE_PLUGIN_OPTION_" + variableName(o.Key) }

// Variable returns the environment variable that the user sets for a sensitive option. It has the plugin's name,
// so that two plugins that ask for an api_key do not get each other's.
func (o Option) Variable(plugin string) string {
	name := variableName(plugin + "_" + o.Key)
	if name[0] <= '9' {
		return "_" + name
	}
	return name
}

func variableName(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(text))
}

// Wanted describes the values that the option takes, such as "a number, at least 1".
func (o Option) Wanted() string {
	switch {
	case o.Type == "boolean":
		return "true or false"
	case o.Type != "number" && o.IsList:
		return "a string or a list of strings"
	case o.Type != "number":
		return "a string"
	}
	wanted := "a number"
	if o.Min != "" {
		wanted += ", at least " + string(o.Min)
	}
	if o.Max != "" {
		wanted += ", at most " + string(o.Max)
	}
	return wanted
}

// Accepts reports whether v is one of the values that [Option.Wanted] describes.
func (o Option) Accepts(v value.Value) bool {
	takesText := o.Type != "boolean" && o.Type != "number"
	switch v := v.(type) {
	case value.Bool:
		return o.Type == "boolean"
	case value.Number:
		return o.Type == "number" && isInOrder(o.Min, v) && isInOrder(v, o.Max)
	case value.List:
		return takesText && o.IsList && len(pick.Texts(v)) == len(v)
	case value.String:
		return takesText
	}
	return false
}

// isInOrder holds if either number is absent.
func isInOrder(low, high value.Number) bool {
	a, errLow := strconv.ParseFloat(string(low), 64)
	b, errHigh := strconv.ParseFloat(string(high), 64)
	return errLow != nil || errHigh != nil || a <= b
}
