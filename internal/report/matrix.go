package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/schema"
)

// The tables in this file are for the manual. `dotpack hosts` shows the same in 80 columns.

// EmptyCell fills a cell that has nothing.
const EmptyCell = "-"

// MatrixLegend explains the cells of [MatrixTable].
const MatrixLegend = "P: project scope. U: user scope. In brackets: what the kind becomes on a host that lacks it. " +
	"?: from its documents, since the version that was run lacks it."

// MatrixTable returns a heading, and a row for each host with a cell for each kind.
func MatrixTable(m inventory.Matrix) [][]string {
	heading := []string{"host", "proven"}
	for _, kind := range schema.Kinds() {
		heading = append(heading, string(kind))
	}
	rows := [][]string{heading}
	for _, host := range m.Hosts {
		row := []string{host.Name, proof(host)}
		for _, s := range host.Kinds {
			row = append(row, cmp.Or(strings.Join(scopes(s), " ")+becomes(s), EmptyCell))
		}
		rows = append(rows, row)
	}
	return rows
}

func proof(host inventory.Host) string {
	if host.Definition != "" {
		return "your own"
	}
	return cmp.Or(host.Proven, "documented")
}

// scopes returns the letter of each scope that has a place for a kind. A ? follows those that no run has shown.
func scopes(s inventory.Support) []string {
	var letters []string
	if s.Project != "" {
		letters = append(letters, "P"+markIf(s.Documented == "all", "?"))
	}
	if s.User != "" {
		letters = append(letters, "U"+markIf(s.Documented != "", "?"))
	}
	return letters
}

// PathsTable returns a heading, and a row for each kind with its places.
func PathsTable(host inventory.Host) [][]string {
	rows := [][]string{{"kind", "project", "user", "private", "key"}}
	for _, s := range host.Kinds {
		row := []string{string(s.Kind) + becomes(s)}
		for _, cell := range []string{s.Project, s.User, s.Local, s.Key} {
			row = append(row, cmp.Or(cell, EmptyCell))
		}
		rows = append(rows, row)
	}
	return rows
}

// Evidence says how a host is known.
func Evidence(host inventory.Host) string {
	switch {
	case host.Definition != "":
		return "defined in " + host.Definition
	case host.Proven == "":
		return "from its documents only; never run"
	}
	return "proven by running version " + host.Proven
}

// TrustStep is what the user must do before some kinds are active.
type TrustStep struct {
	Kinds string // such as "agent, mcp-server"
	Text  string
}

// TrustSteps returns a host's steps, once each.
func TrustSteps(host inventory.Host) []TrustStep {
	var steps []TrustStep
	for _, s := range host.Kinds {
		for _, text := range slices.Compact([]string{s.Step, s.UserStep}) {
			if at := slices.IndexFunc(steps, func(step TrustStep) bool { return step.Text == text }); at >= 0 {
				steps[at].Kinds += ", " + string(s.Kind)
			} else if text != "" {
				steps = append(steps, TrustStep{string(s.Kind), text})
			}
		}
	}
	return steps
}

func becomes(s inventory.Support) string {
	if s.Form == inventory.Native || s.Form == "" {
		return ""
	}
	return " (" + string(s.Form) + ")"
}
