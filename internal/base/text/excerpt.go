package text

import "github.com/dotpack/dotpack/value"

// Excerpt is the text of the entry at Key in a document, with its comments and layout.
// It lets what --force replaced come back byte for byte.
type Excerpt struct {
	Key    value.Path
	Pieces []Piece
}

// Piece is one run of an entry's text. An entry has several where other tables lie between its own in a TOML file.
type Piece struct {
	Text string `json:"text"`
	// Next is what followed it, through the first line that is not empty.
	Next string `json:"next,omitempty"`
	// EOL is the line ending that the file had, so that a later conversion can be followed.
	EOL string `json:"eol"`
}

// Excerpter is a format that can cut and paste the text of entries, as JSON, TOML and YAML can.
type Excerpter interface {
	// Cut returns a look-up of the text of each entry in data. It gives nil for one that has no text of its own.
	Cut(data []byte) func(key value.Path) []Piece
	// Paste returns data with the excerpts in the place of their entries. The caller checks what the result means.
	Paste(data []byte, excerpts []Excerpt) []byte
}
