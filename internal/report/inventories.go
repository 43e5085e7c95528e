package report

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/command/projects"
)

// Inventories prints the inventory of each project that has one.
func (p *Printer) Inventories(all projects.Projects, listed []*inventory.Inventory) {
	gap := ""
	for i, project := range all {
		if listed[i] != nil {
			p.write(gap)
			p.heading(project)
			p.forProject(project).Inventory(listed[i])
			gap = "\n"
		}
	}
}

// InventoriesResult is the JSON form of a recursive list. A project that failed is only among its errors.
type InventoriesResult struct {
	Version  int                             `json:"version"`
	Projects map[string]*inventory.Inventory `json:"projects"` // by folder
	Errors   []problemItem                   `json:"errors"`
}

// InventoriesResult returns the projects' inventories in their JSON form.
func (p *Printer) InventoriesResult(all projects.Projects, listed []*inventory.Inventory) InventoriesResult {
	result := InventoriesResult{Version: Version, Projects: map[string]*inventory.Inventory{}, Errors: []problemItem{}}
	for i, project := range all {
		if listed[i] != nil {
			result.Projects[project.Dir] = listed[i]
		}
		failures := p.displayed(diag.All(projects.Projects{project}.Err()))
		result.Errors = appendProblems(result.Errors, projectRef{project.Dir}, failures)
	}
	return result
}
