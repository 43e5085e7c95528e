package projects

import (
	"context"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/command/inventory"
)

// List returns each project's inventory, which is nil for one that met an error.
func (all Projects) List(ctx context.Context, with inventory.Extras) []*inventory.Inventory {
	return parallel.Map(all, func(p *Project) *inventory.Inventory {
		if p.Err != nil {
			return nil
		}
		var index *inventory.Index
		if index, p.Err = inventory.Load(ctx, p.Workspace); p.Err != nil {
			return nil
		}
		return index.Inventory(with)
	})
}
