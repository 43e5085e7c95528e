// Package e2e tests dotpack as its users meet it: the built binary, real files and the real git program.
//
// A file is named for its command, and then for its subject, as apply_merge_test.go. The helpers are in
// project_test.go (a scratch project), assert_test.go (comparisons), fixtures_test.go (common declarations) and
// pack_test.go (a project with a resource of each kind). The random_*_test.go files play random histories.
//
// Each test calls t.Parallel, and so passes variables in project.Env, never with t.Setenv. Only the tests of growth
// are serial, since they count the allocations of the whole process.
//
// The archives in testdata hold what commit fe36c8c wrote: ledgers, histories, a journal and a saved plan. They stay
// as they are. To make them again, build that commit as a program called dotpack, install strace, and run:
//
//	DOTPACK_TEST_BINARY=PROGRAM go test ./tests/e2e -run Remake -remake
package e2e
