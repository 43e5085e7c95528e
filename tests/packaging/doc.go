// Package packaging tests the install script, the Homebrew formula, the npm launcher and the CI jobs' install steps,
// with a stand-in for the program. The script .ci/packages tests the real packages.
package packaging
