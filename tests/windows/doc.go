// Package windows tests the built program on what only Windows has: held files, drive letters and cmd.
// The tests need no git, so that .ci/wine can run them.
package windows
