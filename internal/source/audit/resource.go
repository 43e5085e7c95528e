package audit

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const (
	sniffBytes = 8 << 10   // a NUL this early marks a binary file
	chunkBytes = 256 << 10 // how much of a streamed file is held at once
)

// HiddenIn returns one problem for each file of r and sort of hidden text in it.
// It reads fsys for streamed files, and for the source's line numbers once something is found.
// A streamed file that cannot be read is a problem too, since nothing vouches for it.
func HiddenIn(fsys disk.FS, r *schema.Resource) []diag.Problem {
	var found tally
	for _, file := range r.Files {
		found.addFile(fsys, r, file)
	}
	var inFields []Finding
	eachText(r, func(s string) { inFields = append(inFields, Hidden([]byte(s))...) })
	if len(inFields) > 0 {
		found.addFields(fsys, r.Source, inFields)
	}
	return found.problems(r.ID())
}

// tally keeps the first place of each sort in each file.
type tally struct {
	firsts     []*first
	index      map[sortInFile]*first
	unreadable []diag.Problem
}

type sortInFile struct {
	file string
	what Sort
}

type first struct {
	diag.Position
	what   Sort
	places int
}

func (t *tally) add(file string, finding Finding) {
	key := sortInFile{file, finding.What}
	if t.index == nil {
		t.index = map[sortInFile]*first{}
	}
	if t.index[key] == nil {
		t.index[key] = &first{Position: diag.Position{File: file, Line: finding.Line, Column: finding.Column}, what: finding.What}
		t.firsts = append(t.firsts, t.index[key])
	}
	t.index[key].places++
}

func (t *tally) addFile(fsys disk.FS, r *schema.Resource, file schema.File) {
	note := func(finding Finding) {
		t.add(cmp.Or(file.Source, filepath.Join(filepath.Dir(r.Source.File), filepath.FromSlash(file.Path))), finding)
	}
	if file.Data == nil && file.Source != "" {
		t.unreadable = append(t.unreadable, diag.All(diag.InFile(file.Source, stream(fsys, file.Source, note)))...)
	} else {
		for _, finding := range hiddenInData(file.Path, file.Data) {
			note(finding)
		}
	}
	for _, finding := range Hidden([]byte(file.Path)) {
		note(Finding{What: finding.What})
	}
}

// addFields places findings by reading their source. Text that is spelt there with escapes gets the resource's own place.
func (t *tally) addFields(fsys disk.FS, source diag.Position, findings []Finding) {
	data, _ := disk.ReadFile(fsys, source.File) // without it, the resource's place will do
	written := hiddenInData(source.File, data)
	places := map[Sort]Finding{}
	for _, finding := range slices.Backward(written) {
		if finding.Line >= source.Line {
			places[finding.What] = finding
		}
	}
	counted := maps.Clone(t.index) // a skill's SKILL.md is among its files
	for _, finding := range findings {
		if counted[sortInFile{source.File, finding.What}] == nil {
			t.add(source.File, cmp.Or(places[finding.What], Finding{source.Line, source.Column, finding.What}))
		}
	}
}

func (t *tally) problems(id schema.ID) []diag.Problem {
	var problems []diag.Problem
	for _, found := range t.firsts {
		message := fmt.Sprintf("hidden text: %s, which a model reads and a person does not see", found.what)
		if found.places > 1 {
			message += fmt.Sprintf(" (here and in %s)", text.Count(found.places-1, "other place"))
		}
		problems = append(problems, diag.Problem{
			Position: found.Position, Message: message,
			Mend: "open the file in an editor that shows invisible characters, and remove them",
		})
	}
	problems = append(problems, t.unreadable...)
	for i := range problems {
		problems[i].Resource = string(id)
	}
	return problems
}

func hiddenInData(name string, data []byte) []Finding {
	if text.IsUTF16(data) {
		decoded, _ := text.Decode(data) // what does not decode is judged by its bytes
		if found := Hidden([]byte(decoded)); found != nil {
			return found
		}
	}
	if isBinary(name, data) {
		return nil
	}
	return Hidden(data)
}

// isBinary never holds for a document, so that a planted NUL cannot spare one the audit.
func isBinary(name string, data []byte) bool {
	return bytes.IndexByte(data[:min(len(data), sniffBytes)], 0) >= 0 && !endsInAny(strings.ToLower(name), ".md", ".mdc", ".txt")
}

// stream audits a large file a line at a time, and a very long line in pieces.
func stream(fsys disk.FS, location string, note func(Finding)) error {
	file, err := fsys.Open(location)
	if err != nil {
		return unreadable(location, err)
	}
	defer file.Close()
	reader := bufio.NewReaderSize(file, chunkBytes)
	if head, _ := reader.Peek(sniffBytes); text.IsUTF16(head) {
		data, err := disk.ReadFile(fsys, location)
		for _, finding := range hiddenInData(location, data) {
			note(finding)
		}
		return err
	} else if isBinary(location, head) {
		return nil
	}
	for line, column := 1, 0; ; {
		piece, err := reader.ReadSlice('\n')
		for _, finding := range Hidden(piece) {
			note(Finding{line, column + finding.Column, finding.What})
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

// eachText visits the text of r outside its files.
func eachText(r *schema.Resource, visit func(string)) {
	all := func(texts ...string) {
		for _, s := range texts {
			visit(s)
		}
	}

	all(r.Name, r.Body, r.Model, r.Dir)
	if r.Fields.Get("description") != value.String(r.Description) {
		visit(r.Description)
	}
	for _, list := range [][]string{r.Tools, r.DisallowedTools, r.Globs, r.Routing} {
		all(list...)
	}
	eachString(r.Fields, visit)
	for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
		eachString(r.HostFields[host], visit)
	}
	if server := r.Server; server != nil {
		all(server.Command, server.URL)
		all(server.Args...)
		for _, pairs := range []map[string]string{server.Env, server.Headers} {
			for key, s := range pairs {
				all(key, s)
			}
		}
		eachString(server.Extra, visit)
	}
	for _, hook := range r.Hooks {
		all(hook.Matcher, hook.Command)
		eachString(hook.Extra, visit)
	}
}

// eachString visits the keys and strings below v.
func eachString(v value.Value, visit func(string)) {
	switch v := v.(type) {
	case value.String:
		visit(string(v))
	case value.Opaque:
		visit(v.Text)
	case value.List:
		for _, item := range v {
			eachString(item, visit)
		}
	case value.Map:
		for _, field := range v {
			visit(field.Key)
			eachString(field.Value, visit)
		}
	}
}
