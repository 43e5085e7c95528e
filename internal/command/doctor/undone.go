package doctor

import (
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/guard/native"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
)

// reportUndone names each rule in the host's files that beats a declared denial, as a later one does on OpenCode.
func (e *exam) reportUndone() {
	denials := e.declaredDenials()
	if len(denials) == 0 {
		return
	}
	listings := scan.Kind(e.files, e.Host, schema.KindPermission)
	folders := permission.Folders{Project: e.w.Root.Dir, Home: e.w.Home}
	judge := scan.Judge(e.files, e.Host, listings, folders, e.top())
	bridged := e.bridgedDenials(listings)
	// A rule that is narrower than a denial undoes a part of it, so what it covers is tried too.
	var samples []permission.Call
	for _, item := range scan.Loaded(e.files, e.Host, schema.KindPermission) {
		if item.Rule.Decision == permission.Deny {
			continue
		}
		for _, rule := range item.Rule.Canonical {
			samples = append(samples, native.Sample(rule))
		}
	}
	for _, denial := range denials {
		samples = append(samples, native.Sample(denial))
	}
	set, _ := permission.ParseSet(denials, nil, nil) // the declaration has been checked
	reported := map[diag.Position]bool{}
	for _, call := range samples {
		decision, denial := set.Decide(call, folders)
		if decision != permission.Deny {
			continue
		}
		verdict := judge.Decide(call)
		if verdict.Decision == permission.Deny || verdict.Rule == nil || verdict.Rule.File == "" || verdict.Rule.IsLinked {
			continue
		}
		at := diag.Position{File: verdict.Rule.File, Line: verdict.Rule.Line}
		severity, result := Error, "nothing refuses it"
		if bridged[denial.Text] {
			severity, result = Warning, "only the bridge refuses it"
		}
		if !reported[at] {
			reported[at] = true
			e.report(severity, checkGuard, at, "remove that rule, narrow it, or let the denial outrank it",
				"%s %s undoes the denial of %s on %s, so %s",
				verdict.Decision, audit.MaskText(verdict.Rule.Text), audit.MaskText(denial.Text), e.Name, result)
		}
	}
}

// declaredDenials returns the denials of each declaration that has been applied for the host.
func (e *exam) declaredDenials() []string {
	var denials []string
	for _, root := range e.roots {
		if !root.declares(schema.KindPermission, e.Name) {
			continue
		}
		declared, _ := root.w.Load() // the check for drift reports one that does not load
		for _, config := range []*schema.Config{declared.Config, declared.Personal} {
			for i := 0; config != nil && i < len(config.Inline); i++ {
				entry := &config.Inline[i]
				isForHost := entry.Hosts == nil || slices.Contains(root.w.Registry.Expand(entry.Hosts), e.Name)
				if rules := entry.Permissions; rules != nil && isForHost {
					denials = append(denials, rules.Deny...)
				}
			}
		}
	}
	return denials
}

// bridgedDenials returns those that the bridge enforces, by a hook that the host runs.
func (e *exam) bridgedDenials(listings []*scan.Listing) map[string]bool {
	bridged := map[string]bool{}
	for _, listing := range listings {
		if listing.Hook == nil {
			continue
		}
		obstacle, _ := listing.Hook.Obstacle(e.files, e.Host, listings)
		for _, rule := range listing.Rules() {
			bridged[rule.Text] = bridged[rule.Text] || obstacle == ""
		}
	}
	return bridged
}
