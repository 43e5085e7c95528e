package report

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/internal/source/agent"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// Agents prints the agents' names, and if verbose where each is and what it shadows.
func (p *Printer) Agents(agents []agent.Listed) {
	rows := [][]string{{"NAME", "REGISTRY", "SPEC", "SHADOWS"}}
	for _, a := range agents {
		if !p.Verbose {
			p.line("%s", oneLine(a.Name))
			continue
		}
		var shadows []string
		for _, shadowed := range a.Shadows {
			shadows = append(shadows, string(shadowed.Registry)+" "+p.Display(shadowed.Path))
		}
		if a.Ambiguous {
			shadows = append(shadows, "ambiguous without a scope")
		}
		rows = append(rows, []string{a.Name, string(a.Registry), p.Display(a.Path), strings.Join(shadows, "; ")})
	}
	if len(rows) > 1 {
		p.table(rows)
	}
}

// AgentsJSON prints the agents as one object.
func (p *Printer) AgentsJSON(agents []agent.Listed) error {
	return p.JSON(struct {
		Version int            `json:"version"`
		Agents  []agent.Listed `json:"agents"`
	}{Version, append([]agent.Listed{}, agents...)})
}

// ResolvedAgentJSON prints where an agent was found as one object.
func (p *Printer) ResolvedAgentJSON(found agent.Agent) error {
	return p.JSON(struct {
		Version int `json:"version"`
		agent.Agent
	}{Version, found})
}

// AgentJSON prints an agent as one object. One that may use every tool has the tool "*", as in the inventory.
func (p *Printer) AgentJSON(shown agent.Shown) error {
	if shown.Tools == nil {
		shown.Tools = []string{"*"}
	}
	return p.JSON(struct {
		Version int `json:"version"`
		agent.Shown
	}{Version, shown})
}

// Agent prints an agent's prompt, a part at a time under its origin.
func (p *Printer) Agent(shown agent.Shown) {
	tools := "all"
	if shown.Tools != nil {
		tools = cmp.Or(strings.Join(shown.Tools, ", "), "none")
	}
	p.write(p.paint(bold, oneLine(shown.Name)) + "\n")
	for _, field := range [][2]string{
		{"spec", p.Display(shown.Path) + " (" + string(shown.Registry) + ")"}, {"description", shown.Description},
		{"model", shown.Model}, {"tools", tools}, {"mode", shown.Mode}, {"lane", shown.Lane},
	} {
		if field[1] != "" {
			p.field(field[0], audit.MaskConnections(strings.TrimSpace(field[1])))
		}
	}
	for _, part := range shown.Parts {
		p.write("\n" + p.paint(cyan, oneLine("--- "+part.ID+", from "+part.Origin)) + "\n")
		p.line("%s", audit.MaskText(strings.TrimRight(part.Body, "\n")))
	}
}

// Fragment prints the text of a prompt fragment.
func (p *Printer) Fragment(fragment *agent.Fragment) { p.line("%s", fragment.Body) }
