// Package excerpt has moved to package text.
package excerpt

import "github.com/dotpack/dotpack/internal/base/text"

// REMOVE: use text.Piece, text.Excerpt and text.Excerpter
type (
	Piece   = text.Piece
	Excerpt = text.Excerpt
	Format  = text.Excerpter
)
