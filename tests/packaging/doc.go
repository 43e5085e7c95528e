// Package packaging tests the install script, the Homebrew formula and the install steps of the CI jobs, against a
// mock of the releases with a stand-in for the program. The script .ci/packages tests the real packages.
package packaging
