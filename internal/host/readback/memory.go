package readback

import (
	"github.com/dotpack/dotpack/schema"
)

// memoryCodec reads nothing: a managed block does not record which resource each of its sections came from.
var memoryCodec = codec{
	read:  func(_ *Translator, c Copy) (Reading, error) { return Reading{}, noForm(c.Kind) },
	equal: func(a, b *schema.Resource) bool { return a.Dir == b.Dir && equalPages(a, b) },
}
