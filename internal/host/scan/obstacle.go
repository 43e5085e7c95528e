package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Obstacle says why the host may not run the hook before every call, and in which file the cause lies.
// Both are empty if nothing is in the way. listings are those of the host's permissions.
func (hook *RuleHook) Obstacle(files *Files, host *adapters.Host, listings []*Listing) (cause, location string) {
	own := hook.Item
	if isRejected(listings, own) {
		return "the host refuses the file with its hook", own.Location
	}
	if hook.isEdited {
		return "its hook is not as `dotpack apply` writes it", own.Location
	}
	for _, field := range own.Fields() {
		effect := host.Settings.Effect(value.Path{field.Key}, field.Value)
		if effect.Change == adapters.HooksOff {
			return field.Key + " switches off its hook", own.Location
		}
	}
	settings := slices.DeleteFunc(Loaded(files, host, schema.KindSetting), func(item *Item) bool {
		return isRejected(listings, item)
	})
	for _, setting := range settings {
		if setting.Effect.Change == adapters.HooksOff && !isOverridden(setting, settings) {
			return setting.Name + " " + setting.Effect.Text, setting.Location
		} else if hook.isExcludedBy(host, setting) {
			return setting.Name + " switches off its hook", setting.Location
		}
	}
	consents, _, _ := Consents(files, host, "", func(string) string { return "" })
	for _, consent := range consents {
		if consent.isWithdrawn(hook.Subject) {
			return "its hook is switched off", consent.location
		}
	}
	return "", ""
}

// isRejected reports whether the host refuses an item's file for what stands among its rules.
func isRejected(listings []*Listing, item *Item) bool {
	return slices.ContainsFunc(listings, func(listing *Listing) bool {
		return slices.ContainsFunc(listing.Faults, func(f FileFault) bool {
			return f.Code == Rejected && f.Path == item.Path && f.Root.User == item.Place.Root.User
		})
	})
}

// isOverridden reports whether a nearer file sets a setting's key too.
func isOverridden(setting *Item, all []*Item) bool {
	return slices.ContainsFunc(all, func(other *Item) bool {
		isNearer := setting.Place.Root.User && !other.Place.Root.User || other.Place.Personal && !setting.Place.Personal
		return isNearer && slices.Equal(other.Key, setting.Key)
	})
}

// isExcludedBy reports whether a setting lists the hook's command among those that are off, or takes its plugin out
// of those that load, by -PATH or !GLOB.
func (hook *RuleHook) isExcludedBy(host *adapters.Host, setting *Item) bool {
	text := pick.Text(setting.Value)
	if hook.command != "" {
		return setting.Effect.Change == adapters.GuardsOff && text == hook.command
	}
	return excludesPlugin(host, setting.Key, text, hook.Item.Path)
}

// excludesPlugin reports whether a text in the list at a key is -PATH or !GLOB for a plugin's file.
func excludesPlugin(host *adapters.Host, key value.Path, text, file string) bool {
	pattern := strings.TrimLeft(text, "-!")
	isNamed, _ := path.Match(path.Base(pattern), path.Base(file))
	return isNamed && pattern != text && slices.ContainsFunc(host.Settings.Plugins, func(plugins value.Path) bool {
		return slices.Equal(plugins, key)
	})
}
