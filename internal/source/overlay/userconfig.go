package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/value"
)

// takesPluginInputs reports whether a plugin of the overlay has a userConfig. It may be called before reading.
func (l *loader) takesPluginInputs() bool {
	hasOptions := func(p *plugin.Plugin) bool { return p.Options != nil }
	return slices.ContainsFunc(plugin.Discover(pluginFiles{l.tree}, l.in.HostNames).Plugins, hasOptions)
}

// givenOption returns the declaration's value for a plugin's option, or nil. Where overlay.cue declares inputs, with
// gives those, and the input of the same name counts.
func (l *loader) givenOption(key string) value.Value {
	if inputs := l.inputs(); inputs != nil {
		return inputs.Get(key)
	}
	return l.declared.With.Get(key)
}

// checkPluginInputs reports what with gives that no plugin takes.
func (l *loader) checkPluginInputs() {
	if l.isBrowsing() || len(l.declared.With) == 0 {
		return
	}
	var keys []string
	for _, p := range l.layout.Plugins {
		for _, o := range p.Options {
			keys = append(keys, o.Key)
			from := fmt.Sprintf("the input %q of the plugin %q (%s)", o.Key, cmp.Or(p.Name, l.Name), l.shortPlace(o.At))
			switch given := l.givenOption(o.Key); {
			case given == nil:
			case o.IsSensitive:
				fix := "remove it, and set the environment variable " + l.secretVariable(p, o)
				l.fail(problem(l.at("with", o.Key), fix, "%s is a secret, which a declaration may not hold", from))
			case !o.Accepts(given):
				l.fail(problem(l.at("with", o.Key), "write "+o.Wanted(), "%s does not take this value", from))
			}
		}
	}
	for _, given := range l.declared.With {
		if keys != nil && l.inputs() == nil && !slices.Contains(keys, given.Key) {
			fix := text.Suggest(given.Key, keys, "remove it; the inputs are "+some(keys))
			l.fail(problem(l.at("with", given.Key), fix, "the overlay %q has no input %q", l.Name, given.Key))
		}
	}
}

func (l *loader) secretVariable(p *plugin.Plugin, o plugin.Option) string {
	return o.Variable(cmp.Or(p.Name, l.Name))
}

// optionValue returns what stands for a plugin's option, if anything does.
func (l *loader) optionValue(p *plugin.Plugin, key string) (inputValue, bool) {
	o, isDeclared := p.Option(key)
	if !isDeclared {
		return inputValue{}, false
	}
	if o.IsSensitive {
		reference := "${" + l.secretVariable(p, o)
		if !o.IsRequired {
			reference += ":-"
		}
		return inputValue{name: key, text: reference + "}", isVariable: true, isPlugins: true}, true
	}
	v := l.givenOption(key)
	found := inputValue{name: key, isPlugins: v == nil}
	if found.isPlugins {
		v = o.Default
	}
	if list, isList := v.(value.List); isList {
		v = value.String(strings.Join(pick.Texts(list), ","))
	}
	var isScalar bool
	found.text, isScalar = spelledValue(v)
	return found, isScalar
}

// exportOptions gives a plugin's hooks its options in their environment, as a plugin system does. Without a value
// in the declaration the commands stay as they are, and their scripts fall back on their own defaults.
func (l *loader) exportOptions(it *item) {
	p := it.from.plugin
	isGiven := func(o plugin.Option) bool { return l.givenOption(o.Key) != nil }
	if p == nil || it.Hooks == nil || !slices.ContainsFunc(p.Options, isGiven) {
		return
	}
	exports := "export"
	for _, o := range p.Options {
		switch v, ok := l.optionValue(p, o.Key); {
		case !ok, v.isPlugins && !v.isVariable && strings.Contains(v.text, "$"): // such a default is meant to expand
		case strings.ContainsFunc(v.text, isStrayControl):
			l.binderFor(it, o.At).refuseValue(inputUse{inputValue: v, written: o.Key}, "it has a control character")
		case v.isVariable:
			exports += " " + o.Exported() + `="` + v.text + `"`
		default:
			exports += " " + o.Exported() + "=" + shellPlace{quote: noQuote}.spell(v.text)
		}
	}
	for i := range it.Hooks {
		if hook := &it.Hooks[i]; hook.Command != "" && exports != "export" {
			hook.Command = exports + "; " + hook.Command
			l.noteBound(it.ID(), exports)
		}
	}
}

// fixForOption words the with that would supply a reference such as ${user_config.url}, or returns "" if none would.
func (l *loader) fixForOption(from *candidate, reference string) string {
	key, isOption := strings.CutPrefix(strings.TrimSuffix(reference, "}"), userConfig)
	if !isOption || from.plugin == nil {
		return ""
	}
	o, isDeclared := from.plugin.Option(key)
	if !isDeclared || o.IsSensitive {
		return ""
	}
	return l.fixBySetting(fmt.Sprintf("`with: %q: VALUE`", key)) + ", where VALUE is " + o.Wanted()
}
