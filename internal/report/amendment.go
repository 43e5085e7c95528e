package report

import (
	"github.com/dotpack/dotpack/internal/engine/pipeline"
)

// AmendmentResult is the JSON form of a change to the declarations, with the plan after it.
type AmendmentResult struct {
	Result
	DryRun bool       `json:"dryRun"`
	Edits  []editItem `json:"edits"`
}

type editItem struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

// Amendment prints a unified diff of each declaration.
func (p *Printer) Amendment(edits []pipeline.Edit) error { return p.diff(edits, "") }

// AmendmentResult returns a change to the declarations in its JSON form.
func (p *Printer) AmendmentResult(edits []pipeline.Edit, o *pipeline.Outcome, isDryRun bool) (AmendmentResult, error) {
	result := AmendmentResult{Result: p.Result(o), DryRun: isDryRun, Edits: []editItem{}}
	for _, edit := range edits {
		patch, err := diffText([]pipeline.Edit{edit}, "")
		if err != nil {
			return result, err
		}
		result.Edits = append(result.Edits, editItem{edit.Path, patch})
	}
	return result, nil
}
