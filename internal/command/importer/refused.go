package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/host/scan"
)

// refusedCopies warns of each imported copy that a host which it serves does not load.
func (d *draft) refusedCopies() []diag.Problem {
	type reading struct {
		area *area
		host string
	}
	var warnings []diag.Problem
	refused := map[reading]map[claims.Address][]scan.Fault{}
	for _, v := range d.versions {
		for _, host := range slices.Sorted(maps.Keys(v.copies)) {
			f := v.copies[host]
			// A link may lead a host to a skill, and the plan itself warns of a source in place.
			if f == nil || !slices.Contains(f.area.readers, host) || d.isSource(v, f) {
				continue
			}
			key := reading{f.area, host}
			if refused[key] == nil {
				refused[key] = faultsByAddress(d.list(f.area, host))
			}
			var causes, fixes []string
			for _, fault := range refused[key][f.address()] {
				subject := "it "
				if fault.Code == scan.Rejected || fault.Code == scan.Hidden || fault.Code == scan.OtherEvent {
					subject = "its file "
				}
				causes = append(causes, subject+fault.Cause)
				if fault.Fix != "" {
					fixes = append(fixes, fault.Fix)
				}
			}
			if causes != nil {
				warnings = append(warnings, diag.Problem{
					Position: diag.Position{File: f.Path},
					Resource: string(v.ID()),
					Message:  host + " does not load " + string(v.ID()) + ", since " + strings.Join(causes, " and "),
					Mend:     strings.Join(fixes, "; "),
				})
			}
		}
	}
	return warnings
}

func faultsByAddress(listing *scan.Listing) map[claims.Address][]scan.Fault {
	faults := map[claims.Address][]scan.Fault{}
	for _, item := range listing.Items {
		if !item.Loads() {
			faults[item.Address()] = item.Refused
			for _, part := range hookgroup.Split(item.Value) {
				faults[claims.At(item.Path, item.Key, digest.Value(part))] = item.Refused
			}
		}
	}
	return faults
}
