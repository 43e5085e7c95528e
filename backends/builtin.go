package backends

import (
	"github.com/dotpack/dotpack/backends/internal/block"
	"github.com/dotpack/dotpack/backends/internal/jsonc"
	"github.com/dotpack/dotpack/backends/internal/toml"
	"github.com/dotpack/dotpack/backends/internal/yaml"
)

func init() {
	Register(".json", jsonc.Format())
	Register(".jsonc", jsonc.Format())
	Register(".toml", toml.Format())
	Register(".yaml", yaml.Format())
	Register(".yml", yaml.Format())
	Register(".md", block.Markdown(BlockKey))
	Register(".gitignore", block.Ignore(LinesKey))
}
