package readback

import (
	"github.com/dotpack/dotpack/schema"
)

// memoryCodec reads nothing: memory is a section of a managed block, which does not say whose each part is.
var memoryCodec = codec{
	read:  func(_ *Translator, c Copy) (Reading, error) { return Reading{}, noForm(c.Kind) },
	equal: func(a, b *schema.Resource) bool { return a.Dir == b.Dir && equalPages(a, b) },
}
