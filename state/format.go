package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/conflict"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// A record has the lowest version that reads it rightly, so that a team need not upgrade for the others.
const (
	firstVersion = 1
	// secondVersion has the same lines, and what a reader of the first would undo: one record for all the plain files
	// of an overlay, claims and pins that follow from an overlay.cue, and several pins in one record.
	secondVersion = 2
	newestVersion = secondVersion
)

// A record is JSON, one object a line: a header, then the claims or the pin.
type (
	headerV1 struct {
		Version int `json:"version"`
	}
	claimV1 struct {
		Resource   schema.ID    `json:"resource"`
		Path       string       `json:"path"`
		Form       Form         `json:"form"`
		Key        value.Path   `json:"key,omitempty"`
		Part       Part         `json:"part,omitempty"`
		Hosts      []string     `json:"hosts,omitempty"`
		Overlay    string       `json:"overlay,omitempty"`
		Via        string       `json:"via,omitempty"`
		Priority   int          `json:"priority,omitempty"`
		RankName   string       `json:"rankName,omitempty"`
		Plain      bool         `json:"plain,omitempty"`
		Positional bool         `json:"positional,omitempty"`
		Computed   bool         `json:"computed,omitempty"`
		Executable bool         `json:"executable,omitempty"`
		Lines      int          `json:"lines,omitempty"`
		Fields     []value.Path `json:"fields,omitempty"`
		Origin     Origin       `json:"origin"`
		Made       int          `json:"made,omitempty"`
		WasNull    bool         `json:"wasNull,omitempty"`
		Hash       string       `json:"hash"`
		Rendered   string       `json:"rendered,omitempty"`
	}
	pinV1 struct {
		Overlay  string   `json:"overlay"`
		Source   string   `json:"source"`
		Ref      string   `json:"ref,omitempty"`
		Commit   string   `json:"commit"`
		Via      string   `json:"via,omitempty"`
		NeededBy []string `json:"neededBy,omitempty"`
	}
)

func (r Record) version() int {
	if IsFilesRecord(r.Path) || len(r.Pins) > 1 ||
		slices.ContainsFunc(r.Pins, func(pin Pin) bool { return pin.Via != "" }) ||
		slices.ContainsFunc(r.Claims, func(c Claim) bool { return c.Computed }) {
		return secondVersion
	}
	return firstVersion
}

// Encode returns the record's file, with its claims sorted. Its path and content decide the version.
func (r Record) Encode() []byte {
	out := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(out)
	out.Reset()
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	isSpaced := IsFilesRecord(r.Path)
	// Strings, numbers and booleans always encode.
	_ = encoder.Encode(headerV1{r.version()})
	sorted := make([]*Claim, len(r.Claims))
	for i := range r.Claims {
		sorted[i] = &r.Claims[i]
	}
	slices.SortFunc(sorted, compareClaims)
	for _, c := range sorted {
		if isSpaced {
			out.WriteByte('\n') // git merges two branches' changes only if a line lies between them
		}
		_ = encoder.Encode(claimV1{
			Resource: c.Resource, Path: c.Path, Form: c.Form, Key: c.Key, Part: c.Part, Hosts: c.Hosts,
			Overlay: c.Overlay, Via: c.Via, Priority: c.Rank.Priority, RankName: c.Rank.Name,
			Plain: c.Plain, Positional: c.Positional, Executable: c.Executable, Lines: c.Lines, Fields: c.Fields,
			Origin: c.Origin, Made: c.Made, WasNull: c.WasNull, Hash: c.Hash, Rendered: c.Rendered, Computed: c.Computed,
		})
	}
	for _, pin := range r.Pins {
		_ = encoder.Encode(pinV1{pin.Overlay, pin.Source, pin.Ref, pin.Commit, pin.Via, pin.Dependents()})
	}
	return bytes.Clone(out.Bytes()) // without the buffer's spare room, since a plan holds thousands
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func compareClaims(a, b *Claim) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Form, b.Form), slices.Compare(a.Key, b.Key),
		cmp.Compare(a.Part, b.Part), cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.Resource, b.Resource))
}

// DecodeRecord reads the record at path. It refuses a version newer than this program's.
func DecodeRecord(path string, data []byte, personal bool) (Record, error) {
	record, versions := Record{Path: path}, [][]byte{data}
	if sides, ok := conflict.Split(data); ok {
		record.Conflicted, versions = true, [][]byte{sides.Ours, sides.Theirs}
	}
	for _, version := range versions {
		if err := record.decode(version, personal); err != nil {
			return Record{}, diag.InFile(path, err)
		}
	}
	if record.Conflicted {
		record.Claims = distinct(record.Claims)
	}
	return record, nil
}

// distinct keeps one of the claims that both sides of a merge have.
func distinct(claims []Claim) []Claim {
	type identity struct{ path, hash string }
	var kept []Claim
	alike := map[identity][]Claim{}
	for _, claim := range claims {
		if id := (identity{claim.Path, claim.Hash}); !slices.ContainsFunc(alike[id], claim.Equal) {
			alike[id], kept = append(alike[id], claim), append(kept, claim)
		}
	}
	return kept
}

func (r *Record) decode(data []byte, personal bool) error {
	content, err := text.Decode(data)
	if err != nil {
		return err
	}
	header, body, _ := strings.Cut(content, "\n")
	if err := checkHeader(header); err != nil {
		return err
	}
	number := 1
	if !strings.HasSuffix(r.Path, pinExtension) {
		r.Claims = slices.Grow(r.Claims, strings.Count(body, "}\n"))
	}
	for line := range strings.Lines(body) {
		number++
		switch {
		case strings.TrimSpace(line) == "":
		case strings.HasSuffix(r.Path, pinExtension):
			err = r.decodePin(line, personal)
		default:
			err = r.decodeClaim(line, personal)
		}
		if err != nil {
			return damaged(number, err)
		}
	}
	return nil
}

func checkHeader(line string) error {
	var header headerV1
	if err := json.Unmarshal([]byte(line), &header); err != nil || header.Version < 1 {
		return damaged(1, errors.New("it does not start with its version"))
	}
	if header.Version > newestVersion {
		return diag.Problem{
			Position: diag.Position{Line: 1},
			Message: fmt.Sprintf("the ledger has format version %d, and this dotpack reads up to %d",
				header.Version, newestVersion),
			Mend: "upgrade dotpack",
		}
	}
	return nil
}

func (r *Record) decodePin(line string, personal bool) error {
	var p pinV1
	if err := json.Unmarshal([]byte(line), &p); err != nil {
		return err
	}
	if p.Overlay == "" || p.Commit == "" {
		return errors.New("a pin lacks its overlay or its commit")
	}
	pin := Pin{Overlay: p.Overlay, Personal: personal, Source: p.Source, Ref: p.Ref, Commit: p.Commit, Via: p.Via}
	r.Pins = append(r.Pins, pin.WithDependents(p.NeededBy))
	return nil
}

func (r *Record) decodeClaim(line string, personal bool) error {
	var c claimV1
	if err := json.Unmarshal([]byte(line), &c); err != nil {
		return err
	}
	if err := c.validate(); err != nil {
		return err
	}
	claim := Claim{
		Resource: c.Resource, Path: c.Path, Form: c.Form, Key: c.Key, Part: c.Part, Hosts: c.Hosts, Personal: personal,
		Overlay: c.Overlay, Via: c.Via, Rank: schema.Rank{Priority: c.Priority, Name: c.RankName},
		Plain: c.Plain, Positional: c.Positional, Executable: c.Executable, Lines: c.Lines, Fields: c.Fields,
		Origin: c.Origin, Made: c.Made, WasNull: c.WasNull, Hash: c.Hash, Rendered: c.Rendered, Computed: c.Computed,
	}
	if last := len(r.Claims) - 1; last >= 0 {
		claim.share(&r.Claims[last])
	}
	r.Claims = append(r.Claims, claim)
	return nil
}

// share saves memory by reusing the previous claim's strings, which the claims of a record mostly have in common.
func (c *Claim) share(previous *Claim) {
	if c.Resource == previous.Resource {
		c.Resource = previous.Resource
	}
	if c.Overlay == previous.Overlay && c.Form == previous.Form && c.Origin == previous.Origin {
		c.Overlay, c.Form, c.Origin = previous.Overlay, previous.Form, previous.Origin
	}
	if slices.Equal(c.Hosts, previous.Hosts) {
		c.Hosts = previous.Hosts
	}
}

func (c claimV1) validate() error {
	kind := string(c.Resource.Kind())
	switch {
	case c.Resource.Name() == "" || kind == "" || fileName(kind) != kind || strings.Contains(kind, "."):
		return fmt.Errorf("%q is no resource id", c.Resource)
	case c.Path == "" || c.Hash == "":
		return errors.New("a claim lacks its path or its hash")
	case !slices.Contains([]Origin{Created, Adopted, Imported, Replaced}, c.Origin):
		return fmt.Errorf("%q is no origin", c.Origin)
	case !slices.Contains([]Form{FormFile, FormSection, FormEntry, FormElement}, c.Form):
		return fmt.Errorf("%q is no form", c.Form)
	case (c.Form == FormEntry || c.Form == FormElement) != (len(c.Key) > 0),
		c.Form == FormSection && c.Lines < 1,
		slices.ContainsFunc(c.Fields, func(field value.Path) bool { return len(field) == 0 }):
		return errors.New("a claim does not fit its form")
	}
	return nil
}

func damaged(line int, cause error) error {
	return diag.Problem{
		Position: diag.Position{Line: line},
		Message:  "this record of the ledger is damaged: " + cause.Error(),
		Mend:     "restore the file from git, or delete it to give up what it claims",
	}
}
