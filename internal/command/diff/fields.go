package diff

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Field is a change to how an overlay is taken in, or to what is checked. Secrets in it are masked.
type Field struct {
	Action plan.Action `json:"action"`
	FieldKey
	// Before and After are JSON. They are empty where it is absent, and for an item of a list.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Widens says how the change takes a safeguard away. It is empty if it does not.
	Widens string `json:"widens,omitempty"`
	// Edit is that of a policy's file.
	Edit *pipeline.Edit `json:"-"`
}

// FieldKey names an input, a patch, or an item of a list.
type FieldKey struct {
	Overlay string `json:"overlay"` // empty for a field of the declaration itself
	Field   string `json:"field"`
	Name    string `json:"name,omitempty"`
}

// The fields that are read from an overlay, and not from the declaration.
const (
	fieldInput  = "input"
	fieldLocked = "locked"
	fieldPolicy = "policy"
)

// widening has what follows when a field comes or goes.
var widening = map[string]map[plan.Action]string{
	"trust":            {plan.Create: "its settings or allow rules are let in"},
	"acceptHiddenText": {plan.Create: "text that a reader cannot see is let in"},
	"unmanaged":        {plan.Create: "no longer checked"},
	fieldLocked:        {plan.Delete: "no longer locked"},
	fieldPolicy:        {plan.Delete: "no longer enforced"},
}

// fieldValue is zero for an item of a list.
type fieldValue struct {
	value value.Value
	file  *schema.File
}

func (v fieldValue) shown(name string) string {
	if v.value == nil {
		return ""
	}
	return string(value.JSON(audit.MaskValue(name, v.value)))
}

func (d *Diff) compareFields(before, after *side) {
	if before.Declared && before.config == nil {
		return
	}
	isKnown := func(overlay string) bool { return before.knows(overlay) && after.knows(overlay) }
	old, now := before.fields(isKnown), after.fields(isKnown)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.SortFunc(keys, func(a, b FieldKey) int {
		return cmp.Or(cmp.Compare(a.Overlay, b.Overlay), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Name, b.Name))
	})
	for _, key := range slices.Compact(keys) {
		was, wasThere := old[key]
		is, isThere := now[key]
		isSameFile := disk.ContentHash(was.file) == disk.ContentHash(is.file)
		if wasThere == isThere && isSameFile && (is.value == nil || value.Equal(was.value, is.value)) {
			continue
		}
		f := Field{Action: actionOf(wasThere, isThere), FieldKey: key, Before: was.shown(key.Name), After: is.shown(key.Name)}
		f.Widens = widening[key.Field][f.Action]
		if !isSameFile {
			f.Edit = &pipeline.Edit{Path: key.Overlay + ":" + fieldPolicy, Before: was.file, After: is.file}
		}
		d.Fields = append(d.Fields, f)
	}
}

type fieldSet map[FieldKey]fieldValue

func (set fieldSet) addItems(overlay, field string, items []string) {
	for _, item := range items {
		set[FieldKey{overlay, field, item}] = fieldValue{}
	}
}

func (set fieldSet) addText(overlay, field, name, text string) {
	if text != "" {
		set[FieldKey{overlay, field, name}] = fieldValue{value: value.String(text)}
	}
}

func (set fieldSet) addInputs(overlay string, inputs value.Map) {
	for _, input := range inputs {
		set[FieldKey{overlay, fieldInput, input.Key}] = fieldValue{value: input.Value}
	}
}

// fields leaves out what only the source of an overlay says, unless both sides know that overlay.
func (s *side) fields(isKnown func(overlay string) bool) fieldSet {
	set := fieldSet{}
	if s.config == nil {
		return set
	}
	set.addItems("", "unmanaged", s.config.Unmanaged)
	set.addText("", "bridge", "", string(s.config.Bridge))
	for _, r := range s.config.Inline {
		if r.Permissions != nil {
			set.addText("", "permissions.hosts", "", strings.Join(r.Hosts, ", "))
			set.addText("", "permissions.bridge", "", string(r.Bridge))
		}
	}
	if s.config.Lossy != schema.LossyWarn {
		set.addText("", "lossy", "", string(s.config.Lossy))
	}
	for pattern, hosts := range s.config.Accept {
		set.addText("", "accept", pattern, strings.Join(hosts, ", "))
	}
	isDeclared := map[string]bool{}
	for _, o := range s.config.Overlays {
		isDeclared[o.Name] = o.Enabled
		if !o.Enabled {
			continue
		}
		set.addInputs(o.Name, o.With)
		set.addItems(o.Name, "trust", o.Trust)
		set.addItems(o.Name, "acceptHiddenText", o.AcceptHiddenText)
		set.addText(o.Name, "bridge", "", string(o.Bridge))
		for _, patch := range o.Patches {
			fields := slices.Clone(patch.Fields)
			if patch.Append != "" {
				fields = append(fields, pick.TextField("append", patch.Append))
			}
			set[FieldKey{o.Name, "patch", string(patch.ID)}] = fieldValue{value: fields}
		}
	}
	for _, o := range s.overlays() {
		if o.CUE == nil || !isKnown(o.Name) {
			continue
		}
		set.addInputs(o.Name, o.CUE.Inputs)
		if !isDeclared[o.Name] { // its locks and its policy have no effect
			continue
		}
		set.addItems(o.Name, fieldLocked, o.CUE.Locked)
		if o.CUE.Policy != "" {
			set[FieldKey{o.Name, fieldPolicy, ""}] = fieldValue{value.String(o.CUE.Policy), s.policyFile(o)}
		}
	}
	return set
}

// policyFile returns nil for a policy that cannot be read, which check reports.
func (s *side) policyFile(o overlay.Overlay) *schema.File {
	location, _, err := disk.NewReadGuard(s.FS, o.Dir).Resolve(filepath.Join(o.Dir, o.CUE.Policy))
	if err != nil || !disk.Within(o.Dir, location) {
		return nil
	}
	file, err := disk.ReadContent(s.FS, location)
	if err != nil {
		return nil
	}
	return &file
}
