package diag_test

import (
	"errors"
	"testing"

	"github.com/dotpack/dotpack/diag"
)

func TestErrorsNameThePlaceTheCauseAndTheFix(t *testing.T) {
	err := diag.InFile("dotpack.cue", errors.Join(
		diag.Problem{
			Position: diag.Position{Line: 2, Column: 3},
			Message:  "unknown field", Excerpt: "\t host: 1", Mend: "write hosts",
		},
		errors.New("too large"),
	))
	want := "dotpack.cue:2:3: unknown field\n    \t host: 1\n    \t ^\n  fix: write hosts\ndotpack.cue: too large"
	if err.Error() != want {
		t.Errorf("got\n%s\nwant\n%s", err, want)
	}
	if diag.InFile("x", nil) != nil {
		t.Error("no error became one")
	}
}
