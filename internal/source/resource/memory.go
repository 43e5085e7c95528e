package resource

import (
	"bytes"
	"io/fs"
	"path"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// parseMemory reads text for a memory file.
func parseMemory(reader Reader, file string, data []byte) (Parsed, error) {
	name, _ := NameOf(schema.KindMemory, file)
	parsed, err := reader.readPage(schema.KindMemory, name, data, (*page).readDir)
	if err == nil {
		parsed.Warnings = checkFences(parsed.Resources[0].Body, data)
	}
	return parsed, err
}

func (p *page) readDir() {
	dir := path.Clean(strings.ReplaceAll(p.text("dir"), `\`, "/"))
	if !fs.ValidPath(dir) || !kind.IsMemoryDir(dir) {
		p.fail(p.line("dir"), "give a folder relative to the project's root, such as services/api",
			"dir %q is not a folder inside the project", dir)
	} else if dir != "." {
		p.Dir = dir
	}
}

// checkFences warns of a code fence that is left open in a body for the managed block. data is the whole file.
func checkFences(body string, data []byte) []diag.Problem {
	line := markdown.Unclosed(body)
	if line == 0 {
		return nil
	}
	frontmatterLines := bytes.Count(data, []byte("\n")) - strings.Count(body, "\n")
	return []diag.Problem{problem(frontmatterLines+line, "close it",
		"this code fence is never closed, so all that follows it in the managed block reads as code")}
}

func encodeMemory(r *schema.Resource) ([]byte, error) {
	fields := withText(r.Fields, "description", r.Description)
	return encodePageOf(r, withText(fields, "dir", r.Dir))
}
