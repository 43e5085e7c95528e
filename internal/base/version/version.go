// Package version knows which version of dotpack this is.
package version

import (
	"cmp"
	"runtime/debug"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// Source is the version of this source tree, which a build has even if nothing stamps it.
const Source = "0.2.0"

const module = "github.com/dotpack/dotpack"

var stamped string

// Stamp notes the version that the linker gave a release build, if any. It must be called before the others.
func Stamp(release string) { stamped = release }

// Current returns the stamped release, else the one that `go install` built, else [Source].
func Current() string {
	if stamped != "" {
		return stamped
	}
	return built()
}

var built = sync.OnceValue(func() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(installed(info), "v"+Source)
})

// installed returns the module's version if that is a release. One made from a commit counts from the last tag,
// which says less than Source does.
func installed(info *debug.BuildInfo) string {
	if info == nil || info.Main.Path != module {
		return ""
	}
	if v, err := semver.NewVersion(info.Main.Version); err != nil || v.Prerelease() != "" || v.Metadata() != "" {
		return ""
	}
	return info.Main.Version
}

// Meets reports whether this dotpack is in a range, such as ">=0.2". The error is for a text that is no range.
// A pre-release counts as its release, whose features it has.
func Meets(wanted string) (bool, error) {
	allowed, err := semver.NewConstraint(wanted)
	if err != nil {
		return false, err
	}
	own, err := semver.NewVersion(Current())
	if err != nil {
		own = semver.MustParse(Source)
	}
	return allowed.Check(own) || allowed.Check(semver.New(own.Major(), own.Minor(), own.Patch(), "", "")), nil
}
