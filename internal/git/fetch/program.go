package fetch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// programRemote reaches a remote through git, with the user's credentials, proxies and URL rewrites.
type programRemote struct {
	url     string
	env     gitprog.Env
	scratch string
}

var fetchCommand = []string{
	"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow", "--update-head-ok",
}

// terminal lets one git at a time ask for a password.
var terminal sync.Mutex

func (p programRemote) list(ctx context.Context, ref string) (map[string]string, error) {
	args := []string{"ls-remote", "--", p.url}
	if ref != "" && !strings.HasPrefix(ref, "refs/") {
		args = slices.Insert(args, 1, "--heads", "--tags")
	}
	// A git folder that does not exist keeps git from finding a repository around the cache.
	out, err := p.runRemote(ctx, filepath.Join(p.scratch, "none"), args)
	refs := map[string]string{}
	for line := range strings.Lines(string(out)) { // a tag's commit follows the tag
		if id, name, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			refs[strings.TrimSuffix(name, "^{}")] = id
		}
	}
	return refs, err
}

func (p programRemote) fetch(ctx context.Context, specs []string, shallow bool, sampleID string) (objects, error) {
	var flags []string
	if shallow {
		flags = []string{"--depth=1"}
	}
	return p.fetchWith(ctx, sampleID, slices.Concat(fetchCommand, flags, []string{"--", p.url}, specs))
}

// fetchHistory asks for commits alone. Git takes a filter only for a named remote, which is given on the command
// line so that no file holds its URL. A server without filters sends the trees too, and one may refuse this filter.
func (p programRemote) fetchHistory(ctx context.Context, specs []string, whole bool, sampleID string) (objects, error) {
	command := append(slices.Clone(fetchCommand), "--depth="+strconv.Itoa(historyDepth), "--")
	named := []string{
		"-c", "remote.dotpack.url=" + p.url, "-c", "remote.dotpack.promisor=true",
		"-c", "remote.dotpack.partialCloneFilter=tree:0",
	}
	if !whole {
		store, err := p.fetchWith(ctx, sampleID, slices.Concat(named, command, []string{"dotpack"}, specs))
		if err == nil || classify(err) != refusedFilter {
			return store, err
		}
	}
	return p.fetchWith(ctx, sampleID, slices.Concat(command, []string{p.url}, specs))
}

func (p programRemote) fetchWith(ctx context.Context, sampleID string, args []string) (objects, error) {
	dir, err := os.MkdirTemp(p.scratch, "git")
	if err != nil {
		return nil, err
	}
	create := p.command(ctx, dir, "init", "--quiet", "--bare", "--template=")
	hash := "sha1"
	if len(sampleID) == 64 {
		hash = "sha256"
	}
	create.Env = append(create.Env, "GIT_DEFAULT_HASH="+hash)
	if _, err := gitprog.Output(create); err != nil {
		return nil, err
	}
	if _, err := p.runRemote(ctx, dir, args); err != nil {
		return nil, err
	}
	return &gitprog.Objects{Command: func(args ...string) *exec.Cmd { return p.command(ctx, dir, args...) }}, nil
}

// runRemote runs git where it cannot prompt. Only if access is denied and someone is there to answer
// does it run again on the terminal.
func (p programRemote) runRemote(ctx context.Context, gitDir string, args []string) ([]byte, error) {
	cmd := p.command(ctx, gitDir, args...)
	cmd.Env = gitprog.Env(cmd.Env).Without("SSH_ASKPASS").
		With("GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never")
	detach(cmd)
	out, err := gitprog.Output(cmd)
	if err == nil || classify(err) != denied || !isInteractive() {
		return out, err
	}
	terminal.Lock()
	defer terminal.Unlock()
	return gitprog.Output(p.command(ctx, gitDir, args...))
}

func isInteractive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

func (p programRemote) command(ctx context.Context, gitDir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.env.Program(), append([]string{
		"--git-dir=" + gitDir, "-c", "protocol.ext.allow=never", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "fetch.unpackLimit=1",
	}, args...)...)
	stallTimeout := gitprog.Env{"GIT_HTTP_LOW_SPEED_LIMIT=1", "GIT_HTTP_LOW_SPEED_TIME=120"}
	cmd.Env = stallTimeout.With(p.env.WithoutRepository()...).With("LC_ALL=C")
	cmd.Dir, cmd.WaitDelay = p.scratch, 2*time.Second
	return cmd
}
