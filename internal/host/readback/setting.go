package readback

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var settingCodec = codec{
	read:  (*Translator).readSetting,
	equal: func(a, b *schema.Resource) bool { return value.Equal(a.Settings, b.Settings) },
	matchesVerbatim: func(_ *Translator, found, _ *schema.Resource, rendered Copy) bool {
		return value.Equal(found.Settings, settingsOf(rendered))
	},
}

func (t *Translator) readSetting(c Copy) (Reading, error) {
	return Reading{Resource: &schema.Resource{Kind: c.Kind, Name: c.Name, Settings: settingsOf(c)}}, nil
}

// settingsOf returns the settings that hold one leaf or item and nothing else.
func settingsOf(c Copy) value.Map {
	v := c.Value
	if c.Form == state.FormElement {
		v = value.List{v}
	}
	for _, key := range slices.Backward(c.Key) {
		v = value.Map{{Key: key, Value: v}}
	}
	return pick.Map(v)
}
