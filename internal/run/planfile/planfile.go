// Package planfile owns the format of a saved plan. A saved plan holds its content and no path of the
// machine, and is refused once a file that it relies on has changed. It may hold secrets from shared
// files, so write it for its owner alone.
package planfile

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/setup"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

const (
	formatName   = "dotpack plan"
	firstVersion = 1
	// breachesVersion is that of a plan with breaches, which a reader of version 1 would apply as if it had none.
	breachesVersion = 2
	formatVersion   = breachesVersion
	again           = "make the plan again with `dotpack plan --out`"
	hasChanged      = "has changed since the plan was saved"
)

var errTooLarge error = diag.Problem{
	Message: fmt.Sprintf("the saved plan would pass the limit of %d MiB that apply reads, so it was not saved",
		limit.ParsedBytes>>20),
	Mend: "run `dotpack apply` without a saved plan, which has no such limit",
}

// Extra is what a saved plan holds beside the plan.
type Extra struct {
	Setup []setup.Script // those that are pending, in order
	// ReliesOn names further files that must not change, or appear, before the plan is applied:
	// by path, or by a location under the root. [Decode] leaves it empty.
	ReliesOn []string
	// The breaches of locks, and of policies, that applying the plan leaves.
	Breaches, PolicyBreaches []diag.Problem
}

type (
	header struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	fileV1 struct {
		header
		Scope     string            `json:"scope"`
		Changes   []plan.Change     `json:"changes,omitempty"`
		Conflicts []plan.Conflict   `json:"conflicts,omitempty"`
		Skips     []plan.Skip       `json:"skips,omitempty"`
		Warnings  []diag.Problem    `json:"warnings,omitempty"`
		Setup     []setup.Script    `json:"setup,omitempty"`
		Ledger    map[string]string `json:"ledger"`   // the exact hash of every record, by path
		ReliesOn  map[string]string `json:"reliesOn"` // likewise; empty for a file that must stay absent
		Writes    []writeV1         `json:"writes,omitempty"`

		// Version 2 adds these.
		Breaches       []diag.Problem `json:"breaches,omitempty"`
		PolicyBreaches []diag.Problem `json:"policyBreaches,omitempty"`
	}
	writeV1 struct {
		Path       string `json:"path"`
		Before     string `json:"before,omitempty"`
		After      string `json:"after,omitempty"` // the exact hash of Content; empty for a deletion
		Content    []byte `json:"content,omitempty"`
		Executable bool   `json:"executable,omitempty"`
		SetMode    bool   `json:"setMode,omitempty"`
		Private    bool   `json:"private,omitempty"`
		Prune      int    `json:"prune,omitempty"`
	}
)

// Encode returns the saved form of p. It refuses what [Decode] would.
func Encode(fsys disk.FS, root state.Root, p *plan.Plan, extra Extra) ([]byte, error) {
	saved := &fileV1{
		header: header{formatName, firstVersion}, Scope: scopeOf(root),
		Changes: p.Changes, Conflicts: p.Conflicts, Skips: p.Skips, Setup: extra.Setup,
		Warnings: portableProblems(root, p.Warnings),
		Breaches: portableProblems(root, extra.Breaches), PolicyBreaches: portableProblems(root, extra.PolicyBreaches),
	}
	if len(saved.Breaches)+len(saved.PolicyBreaches) > 0 {
		saved.Version = breachesVersion
	}
	room := limit.ParsedBytes / 4 * 3 // content is stored as base64
	for _, write := range p.Writes {
		encoded, err := encodeWrite(fsys, write, room)
		if err != nil {
			return nil, err
		}
		room -= len(encoded.Content)
		saved.Writes = append(saved.Writes, encoded)
	}
	v := newVerifier(fsys, root, saved)
	if err := v.checkPaths(saved); err != nil {
		return nil, err
	}
	if err := v.recordHashes(saved, extra.ReliesOn); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(saved, "", " ")
	if len(data) >= limit.ParsedBytes {
		return nil, errTooLarge
	}
	return append(data, '\n'), err
}

// Decode returns the plan in data, if it keeps within root and every file is as it was when the plan was made.
// A problem with the saved plan itself names no file. The plan must know each of the files at the given locations.
func Decode(fsys disk.FS, root state.Root, data []byte, known ...string) (*plan.Plan, Extra, error) {
	saved, err := parse(data)
	if err != nil {
		return nil, Extra{}, err
	}
	if saved.Scope != scopeOf(root) {
		return nil, Extra{}, diag.Problem{
			Message: fmt.Sprintf("the plan is for the %q scope, not for %q", saved.Scope, scopeOf(root)),
			Mend:    "apply it with the --scope that it was made with",
		}
	}
	v := newVerifier(fsys, root, saved)
	if err := v.checkPaths(saved); err != nil {
		return nil, Extra{}, err
	}
	if err := v.checkUnchanged(saved, known); err != nil {
		return nil, Extra{}, err
	}
	p := &plan.Plan{Changes: saved.Changes, Conflicts: saved.Conflicts, Skips: saved.Skips, Warnings: saved.Warnings}
	for _, write := range saved.Writes {
		decoded := plan.Write{
			Path: write.Path, Before: write.Before, SetMode: write.SetMode, Private: write.Private, Prune: write.Prune,
		}
		if write.After != "" {
			decoded.Content = &schema.File{Data: write.Content, Executable: write.Executable}
		}
		p.Writes = append(p.Writes, decoded)
	}
	return p, Extra{Setup: saved.Setup, Breaches: saved.Breaches, PolicyBreaches: saved.PolicyBreaches}, nil
}

func parse(data []byte) (*fileV1, error) {
	content, err := text.Decode(data)
	var saved fileV1
	if err == nil {
		// A field of the wrong type does not stop decoding, so a newer format still gives its version.
		err = json.Unmarshal([]byte(content), &saved)
	}
	switch {
	case saved.Format == formatName && saved.Version > formatVersion:
		return nil, diag.Problem{
			Message: fmt.Sprintf("the plan has format version %d, and this dotpack reads up to version %d",
				saved.Version, formatVersion),
			Mend: "upgrade dotpack, or " + again,
		}
	case err != nil || saved.Format != formatName || saved.Version < 1:
		return nil, diag.Problem{Message: "is not a saved plan, or is cut short", Mend: again}
	}
	for _, write := range saved.Writes {
		if (write.After != "" || write.Content != nil) && digest.Exact(write.Content) != write.After {
			return nil, refusal(write.Path, "has damaged content in the saved plan")
		}
	}
	return &saved, nil
}

func encodeWrite(fsys disk.FS, write plan.Write, room int) (writeV1, error) {
	encoded := writeV1{
		Path: write.Path, Before: write.Before, SetMode: write.SetMode, Private: write.Private, Prune: write.Prune,
	}
	if write.Content == nil {
		return encoded, nil
	}
	data, err := contentOf(fsys, write.Content, room)
	if len(data) > room {
		return encoded, errTooLarge
	}
	encoded.Content, encoded.After, encoded.Executable = data, digest.Exact(data), write.Content.Executable
	return encoded, err
}

// contentOf stops reading once the content does not fit in room.
func contentOf(fsys disk.FS, content *schema.File, room int) ([]byte, error) {
	if content.Data != nil || content.Source == "" {
		return content.Data, nil
	}
	file, err := fsys.Open(content.Source)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, int64(room)+1))
	}
	if disk.IsAbsent(err) || err == nil && len(data) <= room && digest.Content(data) != content.Hash {
		return nil, refusal(content.Source, "changed while the plan was being made")
	}
	return data, disk.Explain(content.Source, err)
}

func portableProblems(root state.Root, problems []diag.Problem) []diag.Problem {
	problems = slices.Clone(problems)
	for i := range problems {
		problems[i].File = portable(root, problems[i].File)
	}
	return problems
}

// portable keeps only the name of a file that no path reaches.
func portable(root state.Root, file string) string {
	if !filepath.IsAbs(file) {
		return file
	}
	if path, ok := root.Rel(file); ok {
		return path
	}
	return filepath.Base(file)
}

func scopeOf(root state.Root) string {
	if root.User {
		return "user"
	}
	return "project"
}

func refusal(path, message string) error {
	return diag.Problem{Position: diag.Position{File: path}, Message: message, Mend: again}
}
