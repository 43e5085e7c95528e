package doctor

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// itemized examines a host's rules or settings. It returns those that come from a resource of that kind:
// the others may be hundreds, and `dotpack list --unmanaged` has them.
func (e *exam) itemized(k schema.Kind) []*loaded {
	var managed []*loaded
	listed := map[string]bool{}
	isDeclared := slices.ContainsFunc(e.roots, func(s *rootState) bool { return s.declares(k, e.Name) })
	for _, listing := range scan.Kind(e.files, e.Host, k) {
		first := len(e.findings)
		for _, item := range listing.Items {
			l := e.describe(item)
			l.Name, l.Resource = audit.MaskText(l.Name), ""
			if claim := item.Owner(l.root.owners, item.Location); claim != nil {
				l.Resource = claim.Resource
			}
			if !item.Loads() {
				e.reportInvalid(l, item.Refused)
				continue
			}
			e.reportSwitch(l)
			// A denial is in the bridge's file too, and a list has one name for all of its items.
			if name := string(l.Scope) + " " + l.Name; l.Resource.Kind() == k && !listed[name] {
				listed[name], managed = true, append(managed, l)
			}
		}
		e.reportFiles(listing.Place, listing.Faults...)
		if !isDeclared {
			e.soften(first)
		}
	}
	return managed
}

// soften makes warnings of the findings from an index on, since they keep nothing of dotpack's from working.
// It drops those that another kind in the same file has given.
func (e *exam) soften(first int) {
	later := slices.Clone(e.findings[first:])
	e.findings = e.findings[:first]
	for _, finding := range later {
		if !slices.Contains(e.findings[:first], finding) {
			finding.Severity = Warning
			e.findings = append(e.findings, finding)
		}
	}
}

// reportSwitch names a setting that switches guards off.
func (e *exam) reportSwitch(l *loaded) {
	effect := l.found.Effect
	if effect.Change != adapters.HooksOff && effect.Change != adapters.GuardsOff {
		return
	}
	fix := "remove it, unless that is meant"
	if l.Resource != "" {
		fix = "remove it from " + string(l.Resource) + ", unless that is meant"
	}
	if effect.Change == adapters.HooksOff {
		effect.Text += ", and with that the denials that the bridge enforces"
	}
	shown := value.JSON(audit.MaskValue("", l.found.Value))
	e.report(Warning, checkGuard, l.at(), fix, "%s: %s %s", l.Name, shown, effect.Text)
	e.findings[len(e.findings)-1].Resource = string(l.Resource)
}

// reportRootOnly notes what of the project's the host does not load when it is started in a subfolder.
func (e *exam) reportRootOnly() {
	var lost []string
	for _, only := range e.Settings.RootOnly {
		isLost := func(item *scan.Item) bool {
			return !item.Place.Root.User && len(item.Key) >= len(only.Key) && claims.Overlap(item.Key, only.Key)
		}
		if slices.ContainsFunc(scan.Loaded(e.files, e.Host, only.Kind), isLost) {
			lost = append(lost, only.Text)
		}
	}
	if lost != nil {
		e.report(Note, checkSubfolder, nowhere, "start it in the project's own folder, or declare them in the user scope too",
			"started in a subfolder, %s loses this project's %s", e.Name, strings.Join(lost, " and "))
	}
}
