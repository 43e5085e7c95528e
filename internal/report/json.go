package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/text"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Version is the version of every JSON result.
const Version = 1

// JSON prints v, with whatever could steer a terminal written as an escape.
func (p *Printer) JSON(v any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	p.write(escapeJSON(encoded.String()))
	return nil
}

// escapeJSON relies on such characters standing only inside strings.
func escapeJSON(encoded string) string {
	if text.Printable(encoded) == encoded {
		return encoded
	}
	var out strings.Builder
	for _, r := range encoded {
		if s := string(r); text.Printable(s) == s {
			out.WriteString(s)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// Result is the JSON form of an outcome. Its lists are never null.
type Result struct {
	Version   int              `json:"version"`
	InStep    bool             `json:"inStep"` // before the run, if there was one
	Changes   []plan.Change    `json:"changes"`
	Conflicts []plan.Conflict  `json:"conflicts"`
	Warnings  []diag.Problem   `json:"warnings"`
	Skips     []plan.Skip      `json:"skips"`
	Losses    []Loss           `json:"losses"`
	Shadows   []Shadow         `json:"shadows"`
	Pins      []workspace.Move `json:"pins"`
	Setup     []Script         `json:"setup"`
	Steps     []Step           `json:"steps"`
	AlwaysOn  []workspace.Size `json:"alwaysOn"`
}

// Loss is something of a resource that a host cannot hold.
type Loss struct {
	Resource schema.ID `json:"resource"`
	Host     string    `json:"host"`
	What     string    `json:"what"`
	Omitted  bool      `json:"omitted"`
}

// Shadow is one overlay's resource hiding another's. An empty winner is the declaration.
type Shadow struct {
	Resource schema.ID `json:"resource"`
	Winner   string    `json:"winner"`
	Loser    string    `json:"loser"`
}

// Script is a setup script that is due.
type Script struct {
	Overlay string `json:"overlay"`
	Path    string `json:"path"`
}

// Step is what the user must do in a host.
type Step struct {
	Host string      `json:"host"`
	Kind schema.Kind `json:"kind"`
	Text string      `json:"text"`
}

// Result returns an outcome in its JSON form.
func (p *Printer) Result(o *workspace.Outcome) Result {
	result := Result{
		Version: Version, InStep: o.InStep(), Warnings: p.Warnings(o),
		Changes: append([]plan.Change{}, o.Changes...), Conflicts: append([]plan.Conflict{}, o.Conflicts...),
		Skips: append([]plan.Skip{}, o.Skips...), Pins: append([]workspace.Move{}, o.Moves...), AlwaysOn: append([]workspace.Size{}, o.Sizes...),
		Losses: []Loss{}, Shadows: []Shadow{}, Setup: []Script{}, Steps: []Step{},
	}
	for i, change := range result.Changes {
		result.Changes[i].Runs = masked(change.Runs)
	}
	for _, loss := range o.Losses {
		result.Losses = append(result.Losses, Loss{loss.Resource, loss.Host, loss.What, loss.Omitted})
	}
	for _, shadow := range o.Shadows {
		result.Shadows = append(result.Shadows, Shadow{shadow.Resource, shadow.Winner, shadow.Loser})
	}
	for _, script := range o.Setup {
		result.Setup = append(result.Setup, Script{script.Overlay, script.Installed + "/" + script.File})
	}
	for _, step := range o.Steps {
		result.Steps = append(result.Steps, Step{step.Host, step.Kind, step.Text})
	}
	return result
}

// RawJSON prints a JSON text that must keep its bytes, ending it with a newline only on a terminal.
func (p *Printer) RawJSON(data []byte) {
	if p.write(string(data)); p.ColorOut && !bytes.HasSuffix(data, []byte("\n")) {
		p.write("\n")
	}
}
