package backends

import (
	"github.com/dotpack/dotpack/backends/internal/block"
	"github.com/dotpack/dotpack/backends/internal/jsonc"
)

func init() {
	Register(".json", jsonc.Format())
	Register(".jsonc", jsonc.Format())
	Register(".md", block.Markdown(BlockKey))
	Register(".gitignore", block.Ignore(LinesKey))
}
