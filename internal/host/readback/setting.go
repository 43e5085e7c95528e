package readback

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var settingCodec = codec{
	read:  (*Translator).readSetting,
	equal: func(a, b *schema.Resource) bool { return value.Equal(a.Settings, b.Settings) },
	matchesVerbatim: func(_ *Translator, found, _ *schema.Resource, rendered Copy) bool {
		return value.Equal(found.Settings, documentOf(rendered))
	},
}

func (t *Translator) readSetting(c Copy) (Reading, error) {
	return Reading{Resource: &schema.Resource{Kind: c.Kind, Name: c.Name, Settings: documentOf(c)}}, nil
}
