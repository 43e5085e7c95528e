package doctor

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// trust marks what waits for the user's consent. Where a host's record is not known, it notes the step.
func (e *exam) trust(found []*sighting) {
	recorded := map[schema.Kind]bool{}
	if home := e.sites[len(e.sites)-1]; home.w.Root.User {
		for _, approval := range e.Checks.Approvals {
			e.approve(approval, home, found)
			for _, kind := range approval.Kinds {
				recorded[kind] = true
			}
		}
	}
	var steps []string
	kinds := map[string][]string{}
	for _, s := range found {
		step := e.Locations[s.Kind].Step
		if s.Scope == schema.ScopeUser {
			step = e.Locations[s.Kind].UserStep
		}
		// The step for memory is about what dotpack points a host at.
		if step == "" || recorded[s.Kind] || s.Kind == schema.KindMemory && s.Resource == "" || slices.Contains(kinds[step], string(s.Kind)) {
			continue
		}
		if kinds[step] == nil {
			steps = append(steps, step)
		}
		kinds[step] = append(kinds[step], string(s.Kind))
	}
	for _, step := range steps {
		e.report(Note, checkTrust, nowhere, "if you have not yet, "+step, "%s may ask before it uses kind %s, and dotpack cannot read the answer", e.Name, strings.Join(kinds[step], ", "))
	}
}

func (e *exam) approve(approval adapters.Approval, home *site, found []*sighting) {
	if approval.Variable != "" && e.w.Getenv(approval.Variable) == "true" {
		return
	}
	record, _ := e.document(home, e.Path(approval.Place.Path, home.w.Root))
	var waiting []string
	for _, s := range found {
		isPlugin := s.Kind == schema.KindHook && s.event == ""
		if slices.Contains(approval.Kinds, s.Kind) && (s.Scope != schema.ScopeUser || approval.User) && !isPlugin && !e.isApproved(approval, record, s) {
			s.Waiting, waiting = true, append(waiting, string(s.Kind)+" "+s.Name)
		}
	}
	if len(waiting) > 0 {
		e.report(Warning, checkTrust, nowhere, approval.Step, "%s waits for your consent before it uses %s", e.Name, text.Some(slices.Compact(waiting), named))
	}
}

// isApproved reads the record for the project's folder, or else the nearest one above that counts.
func (e *exam) isApproved(approval adapters.Approval, record value.Map, s *sighting) bool {
	for dir := e.w.Root.Dir; ; dir = filepath.Dir(dir) {
		fill := strings.NewReplacer("{dir}", dir, "{name}", s.Name, "{file}", s.at().File, "{sha256}", s.sha256,
			"{event}", snakeCase(s.event), "{group}", strconv.Itoa(s.group), "{index}", strconv.Itoa(s.index))
		if answer, isText := record.At(filled(approval.Place.Key, fill)).(value.String); isText {
			return approval.Values == nil || slices.Contains(filled(approval.Values, fill), string(answer))
		}
		isInRepository := e.w.Repo != nil && dir != e.w.Repo.Root() && !strings.Contains(approval.Place.Key.String(), "{name}")
		if dir == filepath.Dir(dir) || !approval.Inherited && !isInRepository {
			return false
		}
	}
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
