// Package excerpt describes the text of one entry of a document, with its comments and layout,
// so that what --force replaced can come back byte for byte. The built-in formats implement it.
package excerpt

import "github.com/dotpack/dotpack/value"

// Piece is one run of an entry's text. An entry has several where its tables stand apart in a TOML file.
type Piece struct {
	Text string `json:"text"`
	// Next is what followed it, through the first line that is not empty.
	Next string `json:"next,omitempty"`
	// EOL is the line ending that the file had, by which a later conversion shows.
	EOL string `json:"eol"`
}

// Excerpt is the text of the entry at Key.
type Excerpt struct {
	Key    value.Path
	Pieces []Piece
}

// Format is a format that can cut and paste the text of entries.
type Format interface {
	// Cut returns a look-up of the text of each entry in data. It gives nil for one that has no text of its own.
	Cut(data []byte) func(key value.Path) []Piece
	// Paste returns data with the excerpts in the place of their entries. The caller checks what the result means.
	Paste(data []byte, excerpts []Excerpt) []byte
}
