package report

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/diff"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// DiffResult is the JSON form of the differences since a commit.
type DiffResult struct {
	Version  int               `json:"version"`
	Differs  bool              `json:"differs"`
	Widens   bool              `json:"widens"`
	Projects []diffProjectItem `json:"projects"`
	Errors   []diag.Problem    `json:"errors"`
}

type (
	diffProjectItem struct {
		Project   string             `json:"project"`
		Commit    string             `json:"commit"`
		Differs   bool               `json:"differs"`
		InStep    bool               `json:"inStep"`
		Notes     []string           `json:"notes"`
		Rights    []pipeline.Detail  `json:"rights"`
		Commands  []diff.Command     `json:"commands"`
		Scripts   []diffScriptItem   `json:"scripts"`
		Pins      []diff.Pin         `json:"pins"`
		Resources []diffResourceItem `json:"resources"`
		Fields    []diffFieldItem    `json:"fields"`
		AlwaysOn  []diff.Cost        `json:"alwaysOn"`
	}
	diffScriptItem struct {
		diff.Script
		Diff string `json:"diff"`
	}
	diffResourceItem struct {
		diff.Resource
		Files []diffFileItem `json:"files"`
	}
	diffFileItem struct {
		Path string `json:"path"`
		Diff string `json:"diff"`
	}
	diffFieldItem struct {
		diff.Field
		Diff string `json:"diff,omitempty"`
	}
)

// DiffResult returns the differences in their JSON form. A project that failed has only its errors.
func (p *Printer) DiffResult(diffs []*diff.Diff, failure error) DiffResult {
	result := DiffResult{Version: Version, Projects: []diffProjectItem{}, Errors: p.displayed(diag.All(failure))}
	for _, d := range diffs {
		if !d.Project.HasFailed() {
			result.Differs, result.Widens = result.Differs || d.Differs(), result.Widens || d.Widens()
			result.Projects = append(result.Projects, diffProject(d))
		}
	}
	return result
}

func diffProject(d *diff.Diff) diffProjectItem {
	patch := func(e pipeline.Edit) string { return strings.Join(hunks(e), "\n") }
	file := func(e pipeline.Edit) diffFileItem { return diffFileItem{e.Path, patch(e)} }
	return diffProjectItem{
		Project: cmp.Or(d.Project.Dir, "."), Commit: d.Commit, Differs: d.Differs(), InStep: d.InStep,
		Notes:  listOf(d.Notes, audit.MaskConnections),
		Rights: append([]pipeline.Detail{}, d.Rights...), Commands: append([]diff.Command{}, d.Commands...),
		Pins: append([]diff.Pin{}, d.Pins...), AlwaysOn: append([]diff.Cost{}, d.Costs...),
		Scripts: listOf(d.Scripts, func(s diff.Script) diffScriptItem { return diffScriptItem{s, patch(s.Edit)} }),
		Resources: listOf(d.Resources, func(r diff.Resource) diffResourceItem {
			return diffResourceItem{r, listOf(r.Edits, file)}
		}),
		Fields: listOf(d.Fields, func(f diff.Field) diffFieldItem {
			if f.Edit == nil {
				return diffFieldItem{Field: f}
			}
			return diffFieldItem{f, patch(*f.Edit)}
		}),
	}
}
