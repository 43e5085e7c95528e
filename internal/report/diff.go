package report

import (
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	unified "github.com/go-git/go-git/v5/plumbing/format/diff"
	linediff "github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
)

// diffTimeout trades a longer diff for time; the result is correct either way.
const diffTimeout = time.Second

// diff prints a unified diff of each file, with secrets masked. subdir is the project's folder
// in its repository, since that is where git counts a patch's paths from.
func (p *Printer) diff(edits []pipeline.Edit, subdir string) error {
	var patch strings.Builder
	encoder := unified.NewUnifiedEncoder(&patch, unified.DefaultContextLines)
	if p.ColorOut {
		encoder.SetColor(unified.NewColorConfig())
	}
	for _, edit := range edits {
		edit.Path = projects.Under(subdir, edit.Path)
		if err := encoder.Encode(newFilePatch(edit)); err != nil {
			return err
		}
		p.write(eachLine(patch.String(), func(line string) string { return wrapExactly(line, p.WidthOut, 2) }))
		patch.Reset()
	}
	if len(edits) > 0 {
		p.write("\n")
	}
	return nil
}

// filePatch is the patch of one file, in the shape that the encoder takes.
type filePatch struct {
	from, to unified.File
	chunks   []unified.Chunk
	binary   bool
}

func (f filePatch) FilePatches() []unified.FilePatch { return []unified.FilePatch{f} }
func (filePatch) Message() string                    { return "" }
func (f filePatch) IsBinary() bool                   { return f.binary }
func (f filePatch) Files() (from, to unified.File)   { return f.from, f.to }
func (f filePatch) Chunks() []unified.Chunk          { return f.chunks }

func newFilePatch(edit pipeline.Edit) filePatch {
	var patch filePatch
	var before, after string
	if edit.Before != nil {
		patch.from, before = side{edit.Path, edit.Before}, string(edit.Before.Data)
	}
	if edit.After != nil {
		patch.to, after = side{edit.Path, edit.After}, string(edit.After.Data)
	}
	patch.binary = !isShown(edit.Before) || !isShown(edit.After)
	if patch.binary {
		return patch
	}
	// The true lines are compared and the masked ones shown, so that a changed secret is still a change.
	oldLines, newLines := shownLines(before), shownLines(after)
	for _, part := range linediff.DoWithTimeout(before, after, diffTimeout) {
		count := strings.Count(strings.TrimSuffix(part.Text, "\n"), "\n") + 1
		switch part.Type {
		case diffmatchpatch.DiffDelete:
			patch.chunks, oldLines = append(patch.chunks, chunk{oldLines[:count], unified.Delete}), oldLines[count:]
		case diffmatchpatch.DiffInsert:
			patch.chunks, newLines = append(patch.chunks, chunk{newLines[:count], unified.Add}), newLines[count:]
		case diffmatchpatch.DiffEqual:
			patch.chunks = append(patch.chunks, chunk{oldLines[:count], unified.Equal})
			oldLines, newLines = oldLines[count:], newLines[count:]
		}
	}
	return patch
}

// isShown is false for a binary file, and for one too large to hold.
func isShown(file *schema.File) bool {
	return file == nil || (file.Data != nil || file.Source == "") && !digest.IsBinary(file.Data)
}

// shownLines masks and escapes each line. A CRLF and a leading byte order mark stay, so that the patch applies.
func shownLines(content string) []string {
	mark, content := text.CutBOM(content)
	lines := strings.SplitAfter(audit.MaskText(content), "\n")
	for i, line := range lines {
		body, isCRLF := strings.CutSuffix(line, "\r\n")
		lines[i] = text.Printable(body)
		if isCRLF {
			lines[i] += "\r\n"
		}
	}
	lines[0] = mark + lines[0]
	return lines
}

type side struct {
	path string
	file *schema.File
}

func (s side) Path() string { return oneLine(s.path) }

func (s side) Hash() plumbing.Hash {
	if !isShown(s.file) && s.file.Data == nil {
		return plumbing.ComputeHash(plumbing.BlobObject, []byte(s.file.Hash))
	}
	return plumbing.ComputeHash(plumbing.BlobObject, s.file.Data)
}

func (s side) Mode() filemode.FileMode {
	if s.file.Executable {
		return filemode.Executable
	}
	return filemode.Regular
}

type chunk struct {
	lines     []string
	operation unified.Operation
}

func (c chunk) Content() string         { return strings.Join(c.lines, "") }
func (c chunk) Type() unified.Operation { return c.operation }

// diffText returns a diff for JSON output, without colour or a last line end.
func diffText(edits []pipeline.Edit, subdir string) (string, error) {
	var patch strings.Builder
	err := (&Printer{Out: &patch}).diff(edits, subdir)
	return strings.TrimSuffix(patch.String(), "\n"), err
}
