package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// ErrRange matches the error for a version range that is malformed, or that no tag meets.
var ErrRange = errors.New("the version range cannot be resolved")

// tagsNamed bounds the tags that an error lists.
const tagsNamed = 8

// IsRange reports whether a ref is a version range, and not a name.
func IsRange(ref string) bool { return ref != "" && strings.ContainsAny(ref[:1], "^~<>=") }

func checkRange(ref string) error {
	if _, err := parseRange(ref); err == nil {
		return nil
	}
	return failure{wrapped: ErrRange, Problem: diag.Problem{
		Message: fmt.Sprintf("%q is not a version range", ref),
		Mend:    `write one such as "^1.2", "~1.2.3" or ">=1.2, <3", or name a branch, tag or commit`,
	}}
}

// versionTag is a tag that ends in a version.
type versionTag struct {
	name, commit string
	series       string // what stands before the version, as "kit-" in kit-v1.2.0
	number       *semver.Version
}

// parseVersionTag takes a lone number only after a "v", since a date or a build would otherwise beat every release.
func parseVersionTag(name string) (versionTag, bool) {
	for i := range name {
		if i > 0 && !strings.ContainsAny(name[i-1:i], "-_@/") {
			continue
		}
		core, _, _ := strings.Cut(name[i:], "-")
		if number, err := semver.NewVersion(name[i:]); err == nil && strings.ContainsAny(core, "v.") {
			return versionTag{name: name, series: name[:i], number: number}, true
		}
	}
	return versionTag{}, false
}

// stem is the tag's name without its series and its "v".
func (v versionTag) stem() string { return strings.TrimPrefix(v.name[len(v.series):], "v") }

// covers reports whether v is short for other, as v1 is for v1.4.2.
func (v versionTag) covers(other versionTag) bool {
	return v.number.Prerelease() == "" && strings.HasPrefix(other.stem(), v.stem()+".")
}

func (v versionTag) isRelease() bool { return v.number.Prerelease() == "" }

// versionTags are the tags of one series, the newest first.
type versionTags []versionTag

// versionsOf leaves out a tag such as v1 beside v1.4.2: it follows the releases, and is not version 1.0.0.
func versionsOf(refs map[string]string, series string) versionTags {
	var tags versionTags
	isShort := map[string]bool{}
	for ref, commit := range refs {
		name, isTag := strings.CutPrefix(ref, tagPrefix)
		if !isTag || !isCommit(commit) || !isRefName(ref) {
			continue
		}
		if tag, ok := parseVersionTag(name); ok && tag.series == series {
			tag.commit = commit
			tags = append(tags, tag)
			parts := strings.SplitN(tag.stem(), ".", 3)
			if tag.isRelease() {
				for count := 1; count < len(parts); count++ {
					isShort[strings.Join(parts[:count], ".")] = true
				}
			}
		}
	}
	tags = slices.DeleteFunc(tags, func(tag versionTag) bool { return isShort[tag.stem()] })
	slices.SortFunc(tags, func(a, b versionTag) int {
		return cmp.Or(b.number.Compare(a.number), strings.Compare(b.name, a.name))
	})
	return tags
}

// within returns the tags that a range allows. It allows a pre-release only if it names one.
func (tags versionTags) within(ref string) versionTags {
	allowed, err := parseRange(ref)
	return slices.DeleteFunc(slices.Clone(tags), func(tag versionTag) bool {
		return err != nil || !allowed.meets(tag.number)
	})
}

// at returns the newest tag of a commit.
func (tags versionTags) at(commit string) (versionTag, bool) {
	return tags.first(func(tag versionTag) bool { return tag.commit == commit })
}

// after returns the newest release beyond a tag. Where there is none, a pre-release may follow another.
func (tags versionTags) after(current versionTag) (versionTag, bool) {
	isLater := func(tag versionTag) bool {
		return tag.number.GreaterThan(current.number) && !current.covers(tag)
	}
	if tag, ok := tags.first(func(tag versionTag) bool { return tag.isRelease() && isLater(tag) }); ok {
		return tag, true
	}
	return tags.first(func(tag versionTag) bool { return !current.isRelease() && isLater(tag) })
}

func (tags versionTags) first(wanted func(versionTag) bool) (versionTag, bool) {
	if i := slices.IndexFunc(tags, wanted); i >= 0 {
		return tags[i], true
	}
	return versionTag{}, false
}

// tagAt returns the name by which the user of a ref knows a commit, or "" if it has none.
func tagAt(refs map[string]string, ref, commit string) string {
	name := strings.TrimPrefix(ref, tagPrefix)
	named, isVersion := parseVersionTag(name)
	tags := versionsOf(refs, named.series)
	if IsRange(ref) {
		tags = append(tags.within(ref), tags...)
	}
	tag, isTagged := tags.at(commit)
	hasLongerName := isVersion && isTagged && named.covers(tag)
	if commit != "" && refs[tagPrefix+name] == commit && !hasLongerName {
		return name
	}
	return tag.name
}

// noneInRange says what a source has instead of a tag in the range.
func noneInRange(refs map[string]string, ref string) error {
	problem := diag.Problem{
		Message: fmt.Sprintf("no tag is in the range %q", ref),
		Mend:    "set `ref` to a branch, tag or commit, or leave it out for the default branch",
	}
	var versions, others []string
	for _, tag := range versionsOf(refs, "") {
		versions = append(versions, tag.name)
	}
	for name := range refs {
		if name, isTag := strings.CutPrefix(name, tagPrefix); isTag {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	switch {
	case len(versions) > 0:
		problem.Message += "; its versions are " + text.Some(versions, tagsNamed)
		problem.Mend = "correct `ref`"
		if slices.ContainsFunc(versionsOf(refs, ""), func(tag versionTag) bool { return !tag.isRelease() }) {
			problem.Mend += `; a range takes pre-releases only if it names one, as "^2.0.0-0" does`
		}
	case len(others) > 0:
		problem.Message += "; none of its tags is a plain version such as v1.2.0: " + text.Some(others, tagsNamed)
	default:
		problem.Message += "; it has no tags"
	}
	return failure{Problem: problem, wrapped: ErrRange}
}
