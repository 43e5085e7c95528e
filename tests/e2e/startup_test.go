package e2e

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Every run pays for what packages build before main. Make a new table a literal, or put it in a sync.OnceValue.
func TestLittleIsBuiltBeforeMain(t *testing.T) {
	t.Parallel()
	const (
		ownPrefix = "github.com/dotpack/dotpack/"
		// Counts of allocations. One small regular expression takes about 50.
		mostInAHost, mostInOurOthers, mostInLibraries = 100, 400, 9200
	)
	p := newProject(t)
	p.Env = append(p.Env, "GODEBUG=inittrace=1")
	trace := p.Must(0, "version").Stderr
	hosts, ours, libraries := 0, 0, 0
	for _, match := range regexp.MustCompile(`(?m)^init (\S+) .* (\d+) allocs`).FindAllStringSubmatch(trace, -1) {
		count, err := strconv.Atoi(match[2])
		must(t, err)
		switch name := match[1]; {
		case strings.HasPrefix(name, ownPrefix+"adapters/"):
			hosts = max(hosts, count)
		case strings.HasPrefix(name, ownPrefix), name == "main":
			ours += count
		default:
			libraries += count
		}
	}
	t.Logf("%d allocations in the largest host, %d in our other packages, %d in libraries", hosts, ours, libraries)
	if min(hosts, ours, libraries) == 0 || hosts > mostInAHost || ours > mostInOurOthers || libraries > mostInLibraries {
		t.Errorf("want some, and at most %d, %d and %d:\n%s", mostInAHost, mostInOurOthers, mostInLibraries, trace)
	}
}

// A flag before the command makes dotpack build every command, and not only the one that is named.
func TestACommandIsTheSameWithoutTheOthers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, command := range []string{"apply", "check", "git-hooks", "version"} {
		for _, rest := range []string{"--help", "--no-such-flag", "one two"} {
			args := strings.Fields(command + " " + rest)
			same(t, p.Run(args...), p.Run(append([]string{"--no-color"}, args...)...))
		}
	}
}
