package fetch

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dotpack/dotpack/internal/base/sets"
)

// rangeSeparator joins the ranges that several overlays ask of one source. A comma would bind tighter than ||.
const rangeSeparator = " & "

// versionRange allows what all its parts allow.
type versionRange []*semver.Constraints

func parseRange(ref string) (versionRange, error) {
	var parts versionRange
	for written := range strings.SplitSeq(ref, rangeSeparator) {
		part, err := semver.NewConstraint(written)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (r versionRange) meets(number *semver.Version) bool {
	return !slices.ContainsFunc(r, func(part *semver.Constraints) bool { return !part.Check(number) })
}

// JoinRefs returns one ref that meets all of refs: their ranges together, or the one name among them, if that is a
// whole version within those. Only the source can tell whether it has a tag in a range.
func JoinRefs(refs ...string) (joint string, ok bool) {
	var names, ranges []string
	for _, ref := range refs {
		if IsRange(ref) {
			ranges = append(ranges, strings.Split(ref, rangeSeparator)...)
		} else {
			names = append(names, ref)
		}
	}
	names, joint = sets.Union(names), strings.Join(sets.Union(ranges), rangeSeparator)
	switch {
	case len(names) == 0:
		return joint, true
	case len(names) > 1:
		return "", false
	case len(ranges) == 0:
		return names[0], true
	}
	tag, isVersion := parseVersionTag(strings.TrimPrefix(names[0], tagPrefix))
	allowed, err := parseRange(joint)
	isWhole := isVersion && tag.series == "" && strings.Count(tag.stem(), ".") >= 2
	return names[0], isWhole && err == nil && allowed.meets(tag.number)
}

// Implies reports whether each commit that ref can name also meets other, going by their text alone.
func Implies(ref, other string) bool {
	joint, ok := JoinRefs(ref, other)
	own, _ := JoinRefs(ref)
	return ok && joint == own
}

// Meets reports whether a request's commit is a tag or the commit that its ref names or allows, by the last list.
func (c Cache) Meets(request Request) bool {
	t, err := newTarget(request)
	if err != nil {
		return false
	}
	refs := knownRefs(c.files(), c.folder(t))
	if IsRange(t.declared) {
		_, isTagged := versionsOf(refs, "").within(t.declared).at(t.pin)
		return isTagged
	}
	short := strings.ToLower(t.declared)
	return t.named(refs) == t.pin || len(short) >= shortCommit && strings.HasPrefix(t.pin, short)
}

// Identity returns what the usual spellings of one repository's address have in common.
func Identity(source string) string {
	address, err := fetchURL(Redact(source))
	if err != nil {
		return Redact(source)
	}
	if _, rest, isURL := cutScheme(address); isURL {
		address = rest
	} else {
		address = strings.Replace(address, ":", "/", 1)
	}
	host, path, _ := strings.Cut(address, "/")
	host = strings.ToLower(host[strings.LastIndex(host, "@")+1:])
	return host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}
