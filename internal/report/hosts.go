package report

import (
	"cmp"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/schema"
)

// shortKinds has the headings of the kinds whose names would not fit.
var shortKinds = map[string]string{
	"command": "cmd", "memory": "mem", "mcp-server": "mcp", "permission": "perm", "setting": "set",
}

const narrowLegend = `P: project scope. U: user scope. *: in another form, such as a rule in memory.
?: from the host's documents, since the version that was run lacks it.
CMD: command. MEM: memory. MCP: mcp-server. PERM: permission. SET: setting.`

// Matrix prints the support matrix, or with detail each host's paths.
func (p *Printer) Matrix(m inventory.Matrix, detail bool) {
	if !detail {
		p.tableInParts(narrowMatrix(m))
		p.line("\n%s", narrowLegend)
	}
	for i := 0; detail && i < len(m.Hosts); i++ {
		if i > 0 {
			p.write("\n")
		}
		p.hostPaths(m.Hosts[i])
	}
	for i, umbrella := range m.Umbrellas {
		if i == 0 && detail {
			p.write("\n")
		}
		p.line("%s is an umbrella for %s.", umbrella.Name, strings.Join(umbrella.Members, ", "))
	}
	if !detail {
		p.Notice("next: `dotpack hosts NAME` shows a host's paths, `dotpack doctor` what it loads")
	}
}

// MatrixJSON prints the support matrix as one object.
func (p *Printer) MatrixJSON(m inventory.Matrix) error {
	return p.JSON(struct {
		Version int `json:"version"`
		inventory.Matrix
	}{Version, m})
}

func narrowMatrix(m inventory.Matrix) [][]string {
	heading := []string{"HOST", "PROVEN"}
	for _, kind := range schema.Kinds() {
		heading = append(heading, strings.ToUpper(cmp.Or(shortKinds[string(kind)], string(kind))))
	}
	rows := [][]string{heading}
	for _, host := range m.Hosts {
		row := []string{host.Name, proof(host)}
		for _, s := range host.Kinds {
			letters := strings.ReplaceAll(strings.Join(scopes(s), ""), "?", "")
			row = append(row, cmp.Or(letters+markIf(becomes(s) != "", "*")+markIf(s.Documented != "", "?"), EmptyCell))
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *Printer) hostPaths(host inventory.Host) {
	title := host.Title
	if host.Program != "" {
		title += " (" + host.Program + ")"
	}
	p.write(p.paint(bold, host.Name) + ": " + oneLine(title) + "\n")
	p.remark(plain, "", Evidence(host))
	for _, s := range host.Kinds {
		p.kindPaths(s)
	}
	if len(host.HomeVariables) > 0 {
		p.remark(plain, "Home moved by: ", strings.Join(host.HomeVariables, ", "))
	}
	if host.MemoryLimit > 0 {
		p.line("  Cuts always-on text at: %s", text.Bytes(host.MemoryLimit))
	}
	for _, step := range TrustSteps(host) {
		p.remark(plain, "To activate ", step.Kinds+": "+step.Text)
	}
}

// kindPaths prints a line for each of a kind's places, with the kind before the first.
func (p *Printer) kindPaths(s inventory.Support) {
	const kindWidth, labelWidth = 21, 9
	fromDocuments := func(path string, holds bool) string { return path + markIf(path != "" && holds, " (documented)") }
	kind, indent := string(s.Kind)+becomes(s), kindWidth
	if p.screenWidth() < 2+kindWidth+labelWidth+leastText { // the places go below the kind
		p.line("  %s", kind)
		kind, indent = "", 2
	}
	isEmpty := true
	for _, line := range [][2]string{
		{"project", fromDocuments(s.Project, s.Documented == "all")},
		{"user", fromDocuments(s.User, s.Documented != "")},
		{"private", s.Local},
		{"key", s.Key},
		{"also", strings.Join(s.Reads, ", ")},
	} {
		if line[1] != "" {
			p.remark(plain, pad(kind, indent)+pad(line[0], labelWidth), line[1])
			kind, isEmpty = "", false
		}
	}
	if isEmpty {
		p.remark(plain, pad(kind, indent), EmptyCell)
	}
}
