package plan

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// Line endings do not count in text, but a script that has gained CRLF no longer runs.

const (
	endingsNote = "a script cannot run with CRLF line endings; if .gitattributes asks for them, set eol=lf there"
	// firstLineBytes bounds the search for the end of a script's first line.
	firstLineBytes = 4096
)

// hasBrokenEndings reports whether a file that is as desired but for its line endings is a script whose source has LF.
func (p *planner) hasBrokenEndings(t *target, s *slot) (bool, error) {
	if slices.Contains([]string{".bat", ".cmd", ".ps1"}, strings.ToLower(path.Ext(t.Path))) {
		return false, nil
	}
	wanted := s.wants[0].File
	line, err := p.firstLine(schema.File{Source: t.Location})
	if err != nil || !wanted.Executable && !s.isScript() && !bytes.HasPrefix(line, []byte("#!")) {
		return false, err
	}
	if line, err = p.firstLine(wanted); err != nil || bytes.HasSuffix(line, []byte("\r")) {
		return false, err
	}
	exact := digest.Exact(wanted.Data) // a source with LF may still hold a CRLF on purpose
	if wanted.Data == nil && wanted.Source != "" {
		exact, err = disk.ExactHash(p.Disk, wanted.Source)
	}
	return err == nil && exact != t.exact && (p.KeepsCRLF == nil || !p.KeepsCRLF(t.Location)), err
}

func (p *planner) firstLine(file schema.File) ([]byte, error) {
	data := file.Data
	if data == nil && file.Source != "" {
		opened, err := p.Disk.Open(file.Source)
		if err == nil {
			defer opened.Close()
			data, err = io.ReadAll(io.LimitReader(opened, firstLineBytes))
		}
		if err != nil {
			return nil, disk.Explain(file.Source, err)
		}
	}
	line, _, _ := bytes.Cut(data, []byte("\n"))
	return line, nil
}
