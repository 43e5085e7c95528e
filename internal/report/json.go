package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/inventory"
)

// Version is the version of every JSON result.
const Version = inventory.Version

// JSON prints v, with whatever could steer a terminal or a CI runner written as an escape.
func (p *Printer) JSON(v any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	runnerCommands := strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)
	p.emit(p.Out, runnerCommands.Replace(escapeJSON(encoded.String())))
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

// RawJSON prints a JSON text that must keep its bytes, ending it with a newline only on a terminal.
func (p *Printer) RawJSON(data []byte) {
	p.emit(p.Out, string(data))
	if (p.ColorOut || p.WidthOut > 0) && !bytes.HasSuffix(data, []byte("\n")) {
		p.write("\n")
	}
}
