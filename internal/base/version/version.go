// Package version knows which version of dotpack this is.
package version

// Source is the version of this source tree, which a build has even if nothing stamps it.
const Source = "0.2.0"
