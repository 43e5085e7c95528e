package doctor

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// trust marks what waits for the user's consent. Where a host's record is not known, it notes the step.
func (e *exam) trust(found []*loaded) {
	recorded := map[schema.Kind]bool{}
	if home := e.roots[len(e.roots)-1].w.Root; home.User {
		for _, approval := range e.Checks.Approvals {
			e.approve(approval, home, found)
			for _, k := range approval.Kinds {
				recorded[k] = true
			}
		}
	}
	var steps []string
	kinds := map[string][]string{}
	for _, l := range found {
		step := e.Locations[l.Kind].Step
		if l.Scope == schema.ScopeUser {
			step = e.Locations[l.Kind].UserStep
		}
		// The step for memory is about what dotpack points a host at.
		isOwnMemory := l.Kind == schema.KindMemory && l.Resource == ""
		if step == "" || recorded[l.Kind] || isOwnMemory || slices.Contains(kinds[step], string(l.Kind)) {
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

func (e *exam) approve(approval adapters.Approval, home state.Root, found []*loaded) {
	if approval.Variable != "" && e.w.Getenv(approval.Variable) == "true" {
		return
	}
	record, faults := scan.Document(e.files, e.Host, home, e.Path(approval.Place.Path, home))
	e.reportFiles(scan.Place{}, faults...)
	var waiting []string
	for _, l := range found {
		isPlugin := l.Kind == schema.KindHook && l.event == ""
		needsIt := slices.Contains(approval.Kinds, l.Kind) && (l.Scope != schema.ScopeUser || approval.User) && !isPlugin
		if needsIt && !e.isApproved(approval, record, l) {
			l.Waiting, waiting = true, append(waiting, string(l.Kind)+" "+l.Name)
		}
	}
	if len(waiting) > 0 {
		e.report(Warning, checkTrust, nowhere, approval.Step,
			"%s waits for your consent before it uses %s", e.Name, text.Some(slices.Compact(waiting), maxNamed))
	}
}

// isApproved reads the record for the project's folder, or else the nearest one above that counts.
func (e *exam) isApproved(approval adapters.Approval, record value.Map, l *loaded) bool {
	// A record of a whole folder also counts for the projects below it in one repository.
	isOfFolder := !strings.Contains(approval.Place.Key.String(), "{name}")
	for dir := e.w.Root.Dir; ; dir = filepath.Dir(dir) {
		fill := strings.NewReplacer("{dir}", dir, "{name}", l.Name, "{file}", l.at().File, "{sha256}", l.found.SHA256,
			"{event}", snakeCase(l.event), "{group}", strconv.Itoa(l.group), "{index}", strconv.Itoa(l.index))
		if answer, isText := record.At(filled(approval.Place.Key, fill)).(value.String); isText {
			return approval.Values == nil || slices.Contains(filled(approval.Values, fill), string(answer))
		}
		isBelowTop := e.w.Repo != nil && dir != e.w.Repo.Root()
		if looksAbove := approval.Inherited || isOfFolder && isBelowTop; dir == filepath.Dir(dir) || !looksAbove {
			return false
		}
	}
}

func filled(templates []string, fill *strings.Replacer) []string {
	texts := make([]string, len(templates))
	for i, template := range templates {
		texts[i] = fill.Replace(template)
	}
	return texts
}

func snakeCase(word string) string {
	var out strings.Builder
	for i, r := range word {
		if unicode.IsUpper(r) && i > 0 {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
