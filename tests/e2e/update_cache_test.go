//go:build !windows

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestDamagedCacheIsNotTheCommit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, _ := withGitSource(t)
	cache := testenv.Dir(t)
	p.Env = []string{"DOTPACK_CACHE_DIR=" + cache}
	p.Must(0, "apply")
	p.warmStatCache()
	// Removing the file here too is what would pass, if the cache were believed.
	cached, _ := filepath.Glob(filepath.Join(cache, "git/*/*/tree/skills/a/run.sh"))
	must(t, os.Remove(cached[0]))
	p.says(0, "is not in the cache", "check", "--offline")
	p.says(1, "is not in the cache", "apply", "--offline")
	p.says(0, "", "apply")
	same(t, p.read(skillScript), shellScript)
	p.says(0, "", "check", "--offline")
}

func TestCacheOfAnEarlierReleaseServesOffline(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, source := withGitSource(t)
	cache := testenv.Dir(t)
	p.Env = []string{"DOTPACK_CACHE_DIR=" + cache}
	p.Must(0, "apply")
	outlines, _ := filepath.Glob(filepath.Join(cache, "git/*/*/outline.json"))
	must(t, os.Remove(outlines[0]))
	p.remove(skillScript)
	must(t, os.Rename(source.Dir, source.Dir+"-away"))
	p.says(1, "until then, use --offline", "apply")
	p.says(0, "without being verified", "apply", "--offline")
	same(t, p.read(skillScript), shellScript)
	p.says(0, "compared with the ledger", "check", "--offline")
	p.says(0, "without being verified", "apply", "--offline") // an answer that the stat cache may keep

	must(t, os.Rename(source.Dir+"-away", source.Dir))
	p.says(0, "", "apply")
	p.says(0, "", "apply", "--offline")
}

func TestPinThatDiffersFromItsTagIsNamed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, source := withGitSource(t)
	source.write(tree{"skills/a/more.md": "More\n"})
	source.commit()
	source.git("tag", "v2")
	p.Must(0, "apply")
	p.says(0, "", "check")
	pins, _ := filepath.Glob(filepath.Join(p.Dir, ".dotpack/ledger/*.pin"))
	p.replaceAll("dotpack.cue", `"v1"`, `"v2"`)
	p.replaceAll(pins[0][len(p.Dir):], `"v1"`, `"v2"`)
	p.commit()
	p.says(0, "tag v2 was last seen at", "check", "--offline")
	p.freshClone("-c", "core.bare=false").says(0, "tag v2 was last seen at", "check")
	p.says(0, "tag v2 has moved to", "update")
	p.Must(0, "apply")
	same(t, p.read(".agents/skills/a/more.md"), "More\n")
	p.says(0, "", "check")
}
