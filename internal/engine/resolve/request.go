package resolve

import "github.com/dotpack/dotpack/state"

// Request says what a resolution, and the plan that follows from it, are for. The zero value is an ordinary apply.
type Request struct {
	Purpose Purpose
	Sources Sources

	// The user's flags of these names.
	Force, NoSetup, RerunSetup bool

	// Update picks the overlays whose pins move to the tip of their ref.
	Update func(overlay string) bool
	// Commits has, by shared overlay, the commit for a first pin, where its ref has just been resolved.
	Commits map[string]string
	// Only, if set, picks the files that may change.
	Only func(path string) bool
	// Importing lists where resources already live, as a claim would: a file (for a skill, its SKILL.md),
	// an entry, or a list and the hash of the element in it. They are rendered there, and taken over as they stand.
	Importing []state.Claim
	// FindsParts asks for [Resolved.Parts].
	FindsParts bool
}

// Purpose is who asks for a plan.
type Purpose int

// The purposes.
const (
	// ForApply prepares writes that a person asked for.
	ForApply Purpose = iota
	// ForCheck only judges. A pinned overlay that is not in the cache is compared with the ledger,
	// and ignored files that this checkout never had are not missed.
	ForCheck
	// ForHook prepares writes that nobody asked for, so it does not wait long for another run.
	ForHook
)

// Sources is how far a resolution may go to read an overlay. One that it cannot read stays as recorded.
type Sources int

// From the widest to the narrowest.
const (
	// Fetch downloads the git sources that the cache lacks, unless the workspace is offline.
	Fetch Sources = iota
	// Cached reads any folder, and the git sources that are in the cache.
	Cached
	// Confined reads only the repository's own folders, and pinned git sources that are in the cache.
	Confined
)
