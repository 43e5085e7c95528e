package doctor

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
)

// trust marks what waits for the user's consent. Where a host's record is not known, it notes the step.
func (e *exam) trust(found []*loaded) {
	consents, faults, hasHome := scan.Consents(e.files, e.Host, e.top(), e.w.Getenv)
	e.reportFiles(scan.Place{}, faults...)
	for _, consent := range consents {
		e.approve(consent, found)
	}
	var steps []string
	kinds := map[string][]string{}
	for _, l := range found {
		step, isRecorded := scan.StepFor(e.Host, l.found), hasHome && scan.Records(e.Host, l.Kind)
		// The step for memory is about what dotpack points a host at.
		isOwnMemory := l.Kind == schema.KindMemory && l.Resource == ""
		if step == "" || isRecorded || isOwnMemory || slices.Contains(kinds[step], string(l.Kind)) {
			continue
		}
		if kinds[step] == nil {
			steps = append(steps, step)
		}
		kinds[step] = append(kinds[step], string(l.Kind))
	}
	for _, step := range steps {
		e.report(Note, checkTrust, nowhere, "if you have not yet, "+step,
			"%s may ask before it uses kind %s, and dotpack cannot read the answer", e.Name, strings.Join(kinds[step], ", "))
	}
}

func (e *exam) approve(consent scan.Consent, found []*loaded) {
	var waiting []string
	for _, l := range found {
		if consent.IsDue(scan.Subject{Item: l.found, Event: l.event, Group: l.group, Index: l.index}) {
			l.Waiting, waiting = true, append(waiting, string(l.Kind)+" "+l.Name)
		}
	}
	if len(waiting) > 0 {
		e.report(Warning, checkTrust, nowhere, consent.Step,
			"%s waits for your consent before it uses %s", e.Name, text.Some(slices.Compact(waiting), maxNamed))
	}
}
