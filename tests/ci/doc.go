// Package ci tests what a CI job meets on the built binary: causes of drift, the formats of check,
// --recursive, and the shipped action and jobs.
package ci
