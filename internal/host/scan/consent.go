package scan

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Subject is what may wait for a user's consent: an item, or one handler of a hook.
type Subject struct {
	Item *Item
	// Event is set for a handler, with its group's index in the event's list, and its own in the group.
	Event        string
	Group, Index int
}

// Consent is a host's record of one sort of approval.
type Consent struct {
	adapters.Approval
	record   value.Map
	location string // of the record
	dir, top string
}

// Consents reads a host's records, less those that a variable stands in for. top is the root of the project's
// repository, or empty. It reports false if the files do not include the home.
func Consents(
	files *Files, host *adapters.Host, top string, getenv func(string) string,
) ([]Consent, []FileFault, bool) {
	home := files.roots[len(files.roots)-1]
	if !home.User {
		return nil, nil, false
	}
	var consents []Consent
	var all []FileFault
	for _, approval := range host.Checks.Approvals {
		if approval.Variable == "" || getenv(approval.Variable) != "true" {
			name := host.Path(approval.Place.Path, home)
			record, faults := Document(files, host, home, name)
			consents = append(consents, Consent{approval, record, home.Abs(name), files.roots[0].Dir, top})
			all = append(all, faults...)
		}
	}
	return consents, all, true
}

// Records reports whether a host has a record of the approvals that a kind needs.
func Records(host *adapters.Host, k schema.Kind) bool {
	isFor := func(a adapters.Approval) bool { return slices.Contains(a.Kinds, k) }
	return slices.ContainsFunc(host.Checks.Approvals, isFor)
}

// StepFor returns what the host's table says that the user must do before an item is active.
func StepFor(host *adapters.Host, item *Item) string {
	if item.Place.Root.User {
		return host.Locations[item.Kind].UserStep
	}
	return host.Locations[item.Kind].Step
}

// IsDue reports whether the subject needs this consent, and lacks it. It reads the record for the project's folder,
// or else the nearest one above that counts.
func (c Consent) IsDue(s Subject) bool {
	item := s.Item
	isPlugin := item.Kind == schema.KindHook && s.Event == ""
	if !slices.Contains(c.Kinds, item.Kind) || item.Place.Root.User && !c.User || isPlugin ||
		c.Allowing && (item.Rule == nil || item.Rule.Decision != permission.Allow || item.Place.Personal) {
		return false
	}
	// A record of a whole folder also counts for the projects below it in one repository.
	isOfFolder := !strings.Contains(c.Place.Key.String(), "{name}")
	for dir := c.dir; ; dir = filepath.Dir(dir) {
		fill := s.filler(dir)
		found := c.record.At(filled(c.Place.Key, fill))
		if found == value.Bool(true) {
			found = value.String("true")
		}
		if answer, isText := found.(value.String); isText {
			return c.Values != nil && !slices.Contains(filled(c.Values, fill), string(answer))
		}
		isBelowTop := c.top != "" && dir != c.top
		if looksAbove := c.Inherited || isOfFolder && isBelowTop; dir == filepath.Dir(dir) || !looksAbove {
			return true
		}
	}
}

// isWithdrawn reports whether the user has switched a hook off in the record of its approval, as Codex allows.
func (c Consent) isWithdrawn(s Subject) bool {
	key := filled(c.Place.Key, s.filler(c.dir))
	return len(key) > 0 && slices.Contains(c.Kinds, s.Item.Kind) &&
		c.record.At(append(key[:len(key)-1], "enabled")) == value.Bool(false)
}

// filler replaces the placeholders of [adapters.Approval].
func (s Subject) filler(dir string) *strings.Replacer {
	item := s.Item
	return strings.NewReplacer("{dir}", dir, "{name}", item.Called, "{file}", item.Place.Root.Abs(item.Path),
		"{sha256}", item.SHA256, "{event}", snakeCase(s.Event),
		"{group}", strconv.Itoa(s.Group), "{index}", strconv.Itoa(s.Index))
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
