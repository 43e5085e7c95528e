//go:build !windows

package fetch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// importHistory makes a commit a minute for each step, "BRANCH SUBJECT [PARENT [MERGED]]", and returns their ids by
// subject. A parent is named by its subject, and is the branch's tip by default.
func (o *origin) importHistory(steps ...string) map[string]string {
	var stream strings.Builder
	marks := map[string]int{}
	for i, step := range steps {
		words := strings.Fields(step)
		marks[words[1]] = i + 1
		fmt.Fprintf(&stream, "commit refs/heads/%s\nmark :%d\ncommitter Acme Docs <a@example.test> %d +0000\n",
			words[0], i+1, 1_700_000_000+60*i)
		fmt.Fprintf(&stream, "data <<END\n%s\n\nbody\nEND\n", words[1])
		for j, parent := range words[2:] {
			fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[j], marks[parent])
		}
		fmt.Fprintf(&stream, "M 644 inline n\ndata <<END\n%s\nEND\n", words[1])
	}
	cmd := exec.Command("git", "fast-import", "--quiet")
	cmd.Dir, cmd.Env, cmd.Stdin = o.dir, testenv.Env(o.TempDir()), strings.NewReader(stream.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		o.Fatalf("%v: %s", err, out)
	}
	ids := map[string]string{}
	for line := range strings.SplitSeq(o.git("log", "--all", "--format=%s %H"), "\n") {
		subject, id, _ := strings.Cut(line, " ")
		ids[subject] = id
	}
	return ids
}

func between(t *testing.T, c Cache, source, from, to string) History {
	t.Helper()
	h, err := c.History(t.Context(), Request{Name: "pack", Source: source, Commit: from}, to)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func outline(h History) string {
	var words []string
	for _, commit := range h.Added {
		words = append(words, "+"+commit.Subject)
	}
	for _, commit := range h.Dropped {
		words = append(words, "-"+commit.Subject)
	}
	if h.IsPartial {
		words = append(words, "partial")
	}
	if h.IsUnrelated {
		words = append(words, "unrelated")
	}
	return strings.Join(words, " ")
}

func TestHistoryHasWhatOnlyOneSideHas(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, c := newOrigin(t), newCache()
		id := o.importHistory("main a", "side s a", "main b", "main c", "main merge c s", "other x b")
		for _, url := range []string{o.url, o.server.URL + "/old/pack", "file://" + o.dir} {
			same(t, outline(between(t, c, url, id["b"], id["merge"])), "+merge +c +s")
			same(t, outline(between(t, c, url, id["merge"], id["s"])), "-merge -c -b")
			same(t, outline(between(t, c, url, id["x"], id["merge"])), "+merge +c +s -x")
			same(t, outline(between(t, c, url, strings.Repeat("a", 40), id["merge"])), "unrelated")
		}
		got := between(t, c, o.url, id["b"], id["x"]).Added[0]
		same(t, fmt.Sprintln(got.ID, got.Author, got.Time.Unix()), fmt.Sprintln(id["x"], "Acme Docs", 1_700_000_300))

		o.server.Close()
		h, err := c.History(t.Context(), Request{Source: o.url, Commit: id["b"]}, id["x"])
		says(t, err, "the network")
		same(t, h.To.Commit, id["x"])
	})
}

func TestHistoryIsBounded(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, c := newOrigin(t), newCache()
		var steps []string
		for i := range 3 * historyDepth {
			steps = append(steps, fmt.Sprint("main ", i))
		}
		id := o.importHistory(append(steps, "side s 5", "main merge 299 s")...)
		for name, commit := range map[string]string{"early": id["10"], "late": id["297"], "last": id["299"]} {
			o.git("tag", name, commit) // go-git asks only for what a ref names
		}
		for _, url := range []string{o.url, "file://" + o.dir} {
			same(t, outline(between(t, c, url, id["297"], id["299"])), "+299 +298")
			// The commits behind the side branch are not new, though the pin's history is cut off before them.
			same(t, outline(between(t, c, url, id["299"], id["merge"])), "+merge +s partial")
			far, back := between(t, c, url, id["10"], id["299"]), between(t, c, url, id["299"], id["10"])
			same(t, fmt.Sprint(len(far.Added), len(far.Dropped), far.IsPartial), fmt.Sprint(historyDepth, 0, true))
			same(t, fmt.Sprint(len(back.Added), len(back.Dropped), back.IsPartial), fmt.Sprint(0, historyDepth, true))
		}
	})
}

func TestHistoryTakesNoTreesWhereAServerAllows(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, "--object-format=sha256")
	first := o.commit(testenv.Tree{"a": "1"})
	blob := o.git("rev-parse", "HEAD:a")
	second := o.commit(testenv.Tree{"a": "2"})
	c := Cache{Dir: testenv.Dir(t), Env: testenv.Env(t.TempDir())}
	o.git("config", "uploadpack.allowFilter", "true")
	o.git("config", "uploadpackfilter.tree.allow", "false")
	same(t, outline(between(t, c, o.url, first, second)), "+change")

	os.Remove(filepath.Join(o.dir, ".git", "objects", blob[:2], blob[2:])) // files can no longer be served
	_, err := c.History(t.Context(), Request{Source: o.url, Commit: first}, second)
	says(t, err, "cannot be fetched")
	o.git("config", "uploadpackfilter.tree.allow", "true")
	same(t, outline(between(t, c, o.url, first, second)), "+change")
}

func TestAnOddCommitStaysPrintable(t *testing.T) {
	const headers = "tree 1\ncommitter A <a> 99999999999999 +0000\ngpgsig x\n parent y\n\n"
	commit := parseCommit(headers + strings.Repeat("é", 500))
	same(t, commit.Time.Equal(time.Unix(0, 0)), true)
	same(t, commit.Subject, strings.Repeat("é", subjectRunes)+"...")
	same(t, len(commit.parents), 0)
}
