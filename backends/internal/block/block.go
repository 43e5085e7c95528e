// Package block edits the lines between two markers in a text file, and nothing outside them.
package block

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends/internal/align"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Format is one kind of file with a managed block.
type Format struct {
	key        string
	begin, end string
	markdown   bool // the block is one text and markers can be quoted; otherwise it is a list of lines
}

// Markdown returns the format whose document holds the block's text under key.
func Markdown(key string) Format {
	return Format{key: key, begin: "<!-- dotpack:begin -->", end: "<!-- dotpack:end -->", markdown: true}
}

// Ignore returns the format whose document holds the block's non-blank lines under key.
func Ignore(key string) Format {
	return Format{key: key, begin: "# dotpack:begin", end: "# dotpack:end"}
}

// Decode returns the document of the block, or nil if there is none.
func (f Format) Decode(data []byte) (value.Map, error) {
	file, err := f.scan(data)
	if err != nil || !file.found {
		return nil, err
	}
	if !f.markdown {
		return value.Map{{Key: f.key, Value: file.lines}}, nil
	}
	var joined strings.Builder
	joined.Grow(file.end - file.start)
	for _, line := range file.lines {
		content, _ := line.(value.String)
		joined.WriteString(string(content))
		joined.WriteByte('\n')
	}
	return value.Map{{Key: f.key, Value: value.String(joined.String())}}, nil
}

// Patch adds, changes or removes the block.
func (f Format) Patch(data []byte, want value.Map) ([]byte, error) {
	file, err := f.scan(data)
	if err != nil {
		return nil, err
	}
	lines, err := f.linesOf(want)
	if err != nil {
		return nil, err
	}
	var script splice.Script
	switch {
	case lines != nil && file.found:
		f.update(&script, file, lines)
	case lines != nil:
		script.Insert(file.start, f.write(file, lines))
	case file.found:
		script.Replace(splice.EmptyLineBefore(file.src, file.start), file.end, "")
	}
	patched := []byte(file.bom + file.restore(script.Apply(file.src)))
	if err := splice.CheckSize(len(patched)); err != nil {
		return nil, err
	}
	written, err := f.scan(patched)
	if err != nil || written.found != (lines != nil) || !slices.Equal(written.lines, lines) {
		return nil, diag.Problem{
			Message: "cannot be edited safely: the text around the managed block would change where it starts or ends",
			Mend:    "remove stray dotpack markers, and close any open code fence",
		}
	}
	return patched, nil
}

// linesOf returns the lines of the block in want, or nil for no block.
func (f Format) linesOf(want value.Map) (value.List, error) {
	if len(want) == 0 {
		return nil, nil
	}
	lines, shape := value.List{}, "a list of single, non-blank lines"
	ok := false
	if f.markdown {
		var content value.String
		content, ok = want.Get(f.key).(value.String)
		shape, lines = "a string", make(value.List, 0, strings.Count(string(content), "\n")+1)
		for line := range strings.Lines(string(content)) {
			lines = append(lines, value.String(strings.TrimSuffix(line, "\n")))
		}
	} else if list, isList := want.Get(f.key).(value.List); isList {
		lines, ok = append(lines, list...), !slices.ContainsFunc(list, isNotLine)
	}
	if !ok || len(want) > 1 {
		return nil, diag.Problem{
			Message: fmt.Sprintf("a managed block holds only %q, as %s", f.key, shape),
			Mend:    "write other content to another file",
		}
	}
	return lines, nil
}

func isNotLine(v value.Value) bool {
	line, _ := v.(value.String)
	return splice.Blank(string(line)) || strings.Contains(string(line), "\n")
}

func (f Format) write(file file, lines value.List) string {
	spelled := make([]string, 0, len(lines)+3)
	if file.start > 0 {
		spelled = append(spelled, file.eol)
	}
	spelled = append(spelled, f.begin+file.eol)
	for _, line := range lines {
		spelled = append(spelled, f.spell(line, file.eol))
	}
	return strings.Join(append(spelled, f.end+file.eol), "")
}

func (f Format) update(script *splice.Script, file file, lines value.List) {
	changes := align.Elements(file.lines, lines)
	at := splice.LineEnd(file.src, file.start)
	for slot := range len(file.lines) + 1 {
		if slot > 0 {
			start := file.offsets[slot-1]
			at = splice.LineEnd(file.src, start)
			if want := changes.Keep[slot-1]; want == nil {
				script.Replace(start, at, "")
			} else if want != file.lines[slot-1] {
				script.Replace(start, at, f.spell(want, file.eol))
			}
		}
		for _, entry := range changes.Add[slot] {
			script.Insert(at, f.spell(entry.Value, file.eol))
		}
	}
}

// spell writes one line of the block. One that looks like a marker gains a backslash, which reading takes off.
func (f Format) spell(v value.Value, eol string) string {
	content, _ := v.(value.String)
	line := string(content)
	if f.isEscapable(line) {
		line = `\` + line
	}
	if strings.HasSuffix(line, "\r") {
		eol = "\r\n" // or its own CR would read as part of the ending
	}
	return line + eol
}

func (f Format) isEscapable(line string) bool {
	bare := trimEnd(strings.TrimLeft(line, `\`))
	return bare == f.begin || bare == f.end
}

func trimEnd(line string) string { return strings.TrimRight(line, " \t\r\n") }

// file is a text, and the place of its block.
type file struct {
	bom, src, eol string
	restore       func(string) string
	found         bool
	start, end    int // of the block with its markers; without one, start is where it can go
	lines         value.List
	offsets       []int // of lines
}

func (f Format) scan(data []byte) (file, error) {
	if text.IsUTF16(data) {
		return file{}, text.CheckUTF8(data)
	}
	s := scanner{Format: f, fence: markdown.Fence{CommonMark: true}}
	mark, src := text.CutBOM(string(data))
	s.bom = mark
	s.src, s.restore = splice.Terminate(src)
	s.eol = splice.EOL(s.src)
	if err := s.run(); err != nil {
		return file{}, splice.BlameConflict(src, err)
	}
	return s.file, nil
}
