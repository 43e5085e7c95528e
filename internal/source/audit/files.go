package audit

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const (
	sniffBytes = 8 << 10   // how much of a streamed file is enough to tell its encoding
	chunkBytes = 256 << 10 // how much of a streamed file is held at once
)

// Zero-width characters are too few to hide text while no run, and no file, has more than these. Editors and
// translators leave them in twos and threes.
const (
	shortRun  = 4
	shortFile = 16
)

// Report is the hidden text of one category in one file, or a file that could not be checked.
type Report struct {
	diag.Problem
	IsShort bool // there is too little of it to carry a message
}

// HiddenIn returns one report for each file of r and category of hidden text in it.
// It reads fsys for streamed files, and for the source's line numbers once something is found.
// A streamed file that cannot be read is reported too, since it has not been checked.
func HiddenIn(fsys disk.FS, r *schema.Resource) []Report {
	var found tally
	for _, file := range r.Files {
		found.addFile(fsys, filepath.Dir(r.Source.File), file)
	}
	var inFields []Finding
	eachField(r, func(_ string, v value.Value) {
		eachString(v, func(s string) { inFields = append(inFields, Hidden([]byte(s))...) })
	})
	found.addFromSource(fsys, r.Source, inFields)
	return found.problems(r.ID())
}

// HiddenInFile is [HiddenIn] for a file that belongs to no resource. It checks file.Path and the content.
func HiddenInFile(fsys disk.FS, id schema.ID, file schema.File) []Report {
	var found tally
	found.addFile(fsys, "", file)
	return found.problems(id)
}

// HiddenInText is [HiddenIn] for text that was read from source, such as the prompt rows of a manifest.
func HiddenInText(fsys disk.FS, id schema.ID, source diag.Position, text string) []Report {
	var found tally
	found.addFromSource(fsys, source, Hidden([]byte(text)))
	return found.problems(id)
}

// tally groups findings by file and category.
type tally struct {
	groups     []*group
	index      map[groupKey]*group
	unreadable []diag.Problem
}

type groupKey struct {
	file     string
	category Category
}

type group struct {
	first          diag.Position
	category       Category
	count          int
	total, longest int // in characters
}

func (t *tally) add(file string, finding Finding) {
	key := groupKey{file, finding.Category}
	if t.index == nil {
		t.index = map[groupKey]*group{}
	}
	if t.index[key] == nil {
		first := diag.Position{File: file, Line: finding.Line, Column: finding.Column}
		t.index[key] = &group{first: first, category: finding.Category}
		t.groups = append(t.groups, t.index[key])
	}
	found := t.index[key]
	found.count++
	found.total, found.longest = found.total+finding.Length, max(found.longest, finding.Length)
}

// addFile takes a file that has no Source to lie in dir.
func (t *tally) addFile(fsys disk.FS, dir string, file schema.File) {
	note := func(finding Finding) {
		t.add(cmp.Or(file.Source, filepath.Join(dir, filepath.FromSlash(file.Path))), finding)
	}
	if file.Data == nil && file.Source != "" {
		t.unreadable = append(t.unreadable, diag.All(diag.InFile(file.Source, stream(fsys, file.Source, note)))...)
	} else {
		for _, finding := range hiddenInData(file.Path, file.Data) {
			note(finding)
		}
	}
	for _, finding := range Hidden([]byte(file.Path)) {
		note(Finding{Category: finding.Category, Length: finding.Length})
	}
}

// addFromSource adds findings in parsed text, and reads the source for their lines. What the source writes
// as an escape, such as "\u202e" in JSON, is not found there and gets the position of source itself.
func (t *tally) addFromSource(fsys disk.FS, source diag.Position, findings []Finding) {
	if len(findings) == 0 {
		return
	}
	data, _ := disk.ReadFile(fsys, source.File) // without it, only the lines are less exact
	firsts := map[Category]Finding{}
	for _, finding := range slices.Backward(hiddenInData(source.File, data)) {
		if finding.Line >= source.Line {
			firsts[finding.Category] = finding
		}
	}
	counted := maps.Clone(t.index) // a skill's SKILL.md is among its files
	parsed := map[*group]int{}
	for _, finding := range findings {
		if known := counted[groupKey{source.File, finding.Category}]; known != nil {
			// Escapes may make the parsed text hold more than the file shows.
			parsed[known] += finding.Length
			known.total, known.longest = max(known.total, parsed[known]), max(known.longest, finding.Length)
			continue
		}
		first := cmp.Or(firsts[finding.Category], Finding{Line: source.Line, Column: source.Column})
		t.add(source.File, Finding{first.Line, first.Column, finding.Category, finding.Length})
	}
}

func (t *tally) problems(id schema.ID) []Report {
	var reports []Report
	for _, found := range t.groups {
		message := fmt.Sprintf("hidden text: %s, which a model reads and a person does not see", found.category)
		isShort := found.category == ZeroWidth && found.longest <= shortRun && found.total <= shortFile
		if isShort {
			message = fmt.Sprintf("%s, too few to hide text", found.category)
		}
		if found.count > 1 {
			message += fmt.Sprintf(" (here and in %s)", text.Count(found.count-1, "other place"))
		}
		reports = append(reports, Report{IsShort: isShort, Problem: diag.Problem{
			Position: found.first, Message: message,
			Mend: "open the file in an editor that shows invisible characters, and remove them",
		}})
	}
	for _, problem := range t.unreadable {
		reports = append(reports, Report{Problem: problem})
	}
	for i := range reports {
		reports[i].Resource = string(id)
	}
	return reports
}

func hiddenInData(name string, data []byte) []Finding {
	if text.IsUTF16(data) {
		decoded, _ := text.Decode(data) // if this fails, the bytes are checked below
		if found := Hidden([]byte(decoded)); found != nil {
			return found
		}
	}
	if isBinary(name, data) {
		return nil
	}
	return Hidden(data)
}

// isBinary is never true of a document, so that adding a NUL cannot get one past the audit.
func isBinary(name string, data []byte) bool {
	return digest.IsBinary(data) && !markdown.IsFile(name) && !strings.EqualFold(filepath.Ext(name), ".txt")
}

// stream audits a large file a line at a time, and a very long line in pieces.
func stream(fsys disk.FS, location string, note func(Finding)) error {
	file, err := fsys.Open(location)
	if err != nil {
		return unreadable(location, err)
	}
	defer file.Close()
	reader := bufio.NewReaderSize(file, chunkBytes)
	head, _ := reader.Peek(sniffBytes) // a read error comes up again below
	if text.IsUTF16(head) {
		data, err := disk.ReadFile(fsys, location)
		for _, finding := range hiddenInData(location, data) {
			note(finding)
		}
		return err
	}
	if isBinary(location, head) {
		return nil
	}
	for line, column := 1, 0; ; {
		piece, err := reader.ReadSlice('\n')
		for _, finding := range Hidden(piece) {
			note(Finding{line, column + finding.Column, finding.Category, finding.Length})
		}
		switch err {
		case nil:
			line, column = line+1, 0
		case bufio.ErrBufferFull:
			column += len(piece)
		case io.EOF:
			return nil
		default:
			return unreadable(location, err)
		}
	}
}

func unreadable(location string, err error) error {
	if disk.IsAbsent(err) {
		return diag.Problem{Message: "went missing before it could be checked for hidden text", Mend: "run the command again"}
	}
	return disk.Explain(location, err)
}
