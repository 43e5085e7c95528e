package pipeline

import (
	"fmt"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// checkReadable refuses a plan that makes a record or a shared file too large for the next run to parse.
func checkReadable(p *plan.Plan) error {
	for _, write := range p.Writes {
		if write.Content != nil && len(write.Content.Data) > limit.ParsedBytes && isParsed(p, write) {
			return diag.Problem{
				Position: diag.Position{File: write.Path},
				Message: fmt.Sprintf("would have %d bytes, past the limit of %d MiB that dotpack reads back",
					len(write.Content.Data), limit.ParsedBytes>>20),
				Mend: "declare less for this file, or split the resource that fills it",
			}
		}
	}
	return nil
}

func isParsed(p *plan.Plan, write plan.Write) bool {
	if state.IsRecordName(write.Path) {
		return true
	}
	for _, change := range p.Changes {
		if change.Path == write.Path && len(change.Key) > 0 {
			return true
		}
	}
	format, known := backends.For(write.Path)
	if !known {
		return false
	}
	document, _ := format.Decode(write.Content.Data) // what does not decode has no block
	return document.Get(backends.BlockKey) != nil
}
