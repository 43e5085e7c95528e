package pipeline

import (
	"bytes"
	"testing"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func TestWhatCouldNotBeParsedAgainIsRefused(t *testing.T) {
	data := bytes.Repeat([]byte("x"), limit.ParsedBytes+1)
	changes := []plan.Change{{Subject: plan.Subject{Path: "shared.json", Key: value.Path{"a"}}}}
	files := map[string]bool{".dotpack/ledger/skill.a.claims": true, "shared.json": true, "model.bin": false}
	for path, isParsed := range files {
		for size, isOver := range map[int]bool{limit.ParsedBytes: false, len(data): true} {
			write := plan.Write{Path: path, Content: &schema.File{Data: data[:size]}}
			err := checkReadable(&plan.Plan{Changes: changes, Writes: []plan.Write{write}})
			if (err != nil) != (isParsed && isOver) {
				t.Errorf("%s with %d bytes: %v", path, size, err)
			}
		}
	}
}
