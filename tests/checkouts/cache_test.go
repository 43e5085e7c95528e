//go:build !windows

package checkouts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestDamagedCacheIsNotTheCommit(t *testing.T) {
	t.Parallel()
	p, _ := withGitSource(t)
	cache := testenv.Dir(t)
	p.Env = []string{"DOTPACK_CACHE_DIR=" + cache}
	p.Must(0, "apply")
	p.warm()
	// Removing the file here too is what would pass, if the cache were believed.
	cached, _ := filepath.Glob(filepath.Join(cache, "git/*/*/tree/skills/a/run.sh"))
	p.ok(os.Remove(cached[0]))
	p.says(0, "is not in the cache", "check", "--offline")
	p.says(1, "is not in the cache", "apply", "--offline")
	p.says(0, "", "apply")
	p.same(script, p.read(installed))
	p.says(0, "", "check", "--offline")
}

func TestCacheOfAnEarlierReleaseServesOffline(t *testing.T) {
	t.Parallel()
	p, source := withGitSource(t)
	cache := testenv.Dir(t)
	p.Env = []string{"DOTPACK_CACHE_DIR=" + cache}
	p.Must(0, "apply")
	outlines, _ := filepath.Glob(filepath.Join(cache, "git/*/*/outline.json"))
	p.ok(os.Remove(outlines[0]))
	p.ok(os.Remove(filepath.Join(p.Dir, installed)))
	p.ok(os.Rename(source.Dir, source.Dir+"-away"))
	p.says(1, "until then, use --offline", "apply")
	p.says(0, "without being verified", "apply", "--offline")
	p.same(script, p.read(installed))
	p.says(0, "held to the ledger", "check", "--offline")
	p.says(0, "without being verified", "apply", "--offline") // an answer that the stat cache may keep

	p.ok(os.Rename(source.Dir+"-away", source.Dir))
	p.says(0, "", "apply")
	p.says(0, "", "apply", "--offline")
}

func TestPinThatDiffersFromItsTagIsNamed(t *testing.T) {
	t.Parallel()
	p, source := withGitSource(t)
	source.write(testenv.Tree{"skills/a/more.md": "More\n"})
	source.commit()
	source.git("tag", "v2")
	p.Must(0, "apply")
	p.says(0, "", "check")
	pins, _ := filepath.Glob(filepath.Join(p.Dir, ".dotpack/ledger/*.pin"))
	p.replace("dotpack.cue", `"v1"`, `"v2"`)
	p.replace(pins[0][len(p.Dir):], `"v1"`, `"v2"`)
	p.commit()
	p.says(0, "tag v2 was last seen at", "check", "--offline")
	p.clone("core.bare=false").says(0, "tag v2 was last seen at", "check")
	p.says(0, "tag v2 was last seen at", "update")
	p.Must(0, "apply")
	p.same("More\n", p.read(".agents/skills/a/more.md"))
	p.says(0, "", "check")
}
