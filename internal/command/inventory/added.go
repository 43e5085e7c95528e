package inventory

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// AddedField is a leaf that someone else has put inside an entry of dotpack's. It is no drift, and apply keeps it.
type AddedField struct {
	ID    schema.ID  `json:"id"`
	Path  string     `json:"path"`
	Key   value.Path `json:"key"`   // of the entry
	Field string     `json:"field"` // inside the entry, with dots, such as "env.NODE_OPTIONS"
	Value JSON       `json:"value"` // with secrets masked
	Hosts []string   `json:"hosts"`
}

// findAddedFields goes by the desired claims, since an edited ledger could list any field as ours.
func (s *Index) findAddedFields(applied disk.FS) []AddedField {
	resolved, view := s.Outcome.Resolved, s.view.Over(applied)
	var entries []*state.Want
	ours := map[claims.Address]bool{} // the leaves of all entries, since a setting may lie inside one
	for i := range resolved.Wants {
		want := &resolved.Wants[i]
		if want.Form != state.FormEntry && want.Form != state.FormElement || resolved.IsUnmanaged(&want.Claim) {
			continue
		}
		leaves := []value.Path{nil}
		if want.Form == state.FormEntry && !claims.IsLeaf(want.Value) {
			entries, leaves = append(entries, want), claims.Leaves(want.Value)
		}
		for _, leaf := range leaves {
			ours[claims.At(view.Real(want.Path), slices.Concat(want.Key, leaf), "")] = true
		}
	}
	added, seen := []AddedField{}, map[claims.Address]int{}
	for _, want := range entries {
		file, entry := view.Real(want.Path), pick.Map(view.Document(want.Path).At(want.Key))
		for _, leaf := range claims.Fields(entry) {
			address := claims.At(file, slices.Concat(want.Key, leaf), "")
			if at, isSeen := seen[address]; isSeen {
				added[at].Hosts = sets.Union(added[at].Hosts, want.Hosts)
			} else if !ours[address] {
				seen[address], added = len(added), append(added, AddedField{
					ID: want.Resource, Path: file, Key: audit.MaskKey(want.Key), Field: audit.MaskKey(leaf).String(),
					Value: JSON{audit.MaskValue(leaf[len(leaf)-1], entry.At(leaf))}, Hosts: orEmpty(want.Hosts),
				})
			}
		}
	}
	slices.SortStableFunc(added, func(a, b AddedField) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path, b.Path))
	})
	return added
}
