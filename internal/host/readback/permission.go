package readback

import (
	"cmp"
	"path"
	"slices"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var permissionCodec = codec{read: (*Translator).readPermission, equal: equalPermissions, matchesVerbatim: hasRules}

func (t *Translator) readPermission(c Copy) (Reading, error) {
	rules, err := t.nativeRules(c)
	reading := Permissions(rules)
	reading.Resource.Name = c.Name
	return reading, err
}

// Permissions returns a host's rules in canonical form, each once. Left has those without one, with the reason.
func Permissions(rules []*native.Rule) Reading {
	found := &schema.Permissions{}
	reading := Reading{Resource: &schema.Resource{Kind: schema.KindPermission, Permissions: found}}
	lists := map[permission.Decision]*[]string{
		permission.Deny: &found.Deny, permission.Ask: &found.Ask, permission.Allow: &found.Allow,
	}
	for _, rule := range rules {
		switch list := lists[rule.Decision]; {
		case rule.IsGrant():
		case list == nil || rule.Canonical == nil:
			reading.Left = append(reading.Left, rule.Text+": "+rule.Why)
		default:
			*list = appendNew(*list, rule.Canonical...)
		}
	}
	return reading
}

// nativeRules reads a file of rules, an entry of a map or an element of a list.
func (t *Translator) nativeRules(c Copy) ([]*native.Rule, error) {
	table := &t.host.Permissions
	switch {
	case c.Form == state.FormFile:
		return native.ReadFile(t.host, c.Data)
	case slices.Equal(c.Key, value.Path{backends.LinesKey}):
		return native.ReadIgnored([]byte(pick.Text(c.Value)))
	case path.Base(path.Dir(c.Path)) == rulefile.Folder:
		return native.ReadDenials(c.Key, pick.Texts(c.Value)), nil
	}
	document := documentOf(c)
	if at := slices.Index(table.ProfilePaths, "{profile}"); at >= 0 && at < len(c.Key) {
		chosen := pick.WithAt(nil, table.ProfileKey, value.String(c.Key[at]))
		return native.ReadProfile(t.host, native.Documents{{Fields: slices.Concat(document, chosen)}}), nil
	}
	return native.ReadDocument(t.host, document, t.host.Locations[c.Kind].Key)
}

func equalPermissions(a, b *schema.Resource) bool {
	return hasRules(nil, a, b, Copy{}) && hasRules(nil, b, a, Copy{})
}

// hasRules reports whether each rule that was found is one of the source's.
func hasRules(_ *Translator, found, source *schema.Resource, _ Copy) bool {
	none := &schema.Permissions{}
	a, b := cmp.Or(found.Permissions, none), cmp.Or(source.Permissions, none)
	return len(sets.Without(a.Deny, b.Deny))+len(sets.Without(a.Ask, b.Ask))+len(sets.Without(a.Allow, b.Allow)) == 0
}
