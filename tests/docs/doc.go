// Package docs checks the manual against the built binary: its examples, its links and its figures.
//
// Each page gets a scratch project with the files of testdata/PAGE.txtar, in which its fenced
// examples run from top to bottom. The fence's language says how:
//
//	sh       Each command exits with 0, or with N if its comment says "exits with N".
//	console  The same for each line after "$ ", and the other lines are what it prints.
//	cue      It is dotpack.cue, or is added to that file if it has no hosts. See "file".
//
// HTML comments on the lines just above a fence say more:
//
//	<!-- before: COMMANDS -->  Runs first.
//	<!-- output: COMMANDS -->  The example is what they print.
//	<!-- file: PATH -->        The example is that file. It must change the plan, and give no warning.
//	<!-- save: PATH -->        The example is saved as that file, for later ones to use.
//	<!-- fixture: NAME -->     Starts again in a new project, with testdata/NAME.txtar if there is one.
//
// A first line that is a comment with only a path counts as "file". A policy.cue must be met.
// Any other example fails, unless it is listed in notRun.
//
// With -update, the tests rewrite the generated pages and the output in examples.
//
// A reference page must have an example that runs, or a row in comparedBy that names its test.
package docs
