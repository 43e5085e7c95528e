package command_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/internal/guard/patch"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties("500")
	os.Exit(m.Run())
}

func routeTo(text string, words ...string) (command.Route, bool) {
	for _, run := range command.Parse(text, command.Folders{}).Runs {
		if slices.Equal(run.Words, words) {
			return run.Route, true
		}
	}
	return 0, false
}

func TestRoutes(t *testing.T) {
	const indirect = command.Launched | command.Indirect
	for want, texts := range map[command.Route][]string{
		0:                                   {`git push`, `"git" p\ush`, `git $'\x70ush' # x`, "git \\\n push", `! git push`},
		command.Chained:                     {`a && git push`, `git push || a`, `a | git push`, "a\ngit push"},
		command.Assigned:                    {`A=1 B="x y" git push`},
		command.Redirected:                  {`git push >x 2>&1`, `<x git push`},
		command.Expanded:                    {`$(echo git) push`, `{git,push}`, `${GIT:-git} push`},
		command.Expanded | command.Chained:  {`c=git; "$c" push`, `export c="git push"; $c`},
		command.Expanded | command.Nested:   {`for c in pull push; do git $c; done`},
		command.Launched | command.Assigned: {`env -i -u X A=1 git push`, `sudo A=1 git push`},
		command.Launched:                    {`sudo -Eu root -- git push`, `exec git push`, `flock x git push`},
		indirect:                            {`xargs -n 1 git push`, `find . -exec git push \;`, `uv run git push`},
		command.Respelled:                   {`/usr/bin/git push`, `git.exe push`, `C:\bin\git.exe push`},
		command.Unparsed:                    {`git push "`, `if x; then A=1 git push`, `& git push`},
		command.InShell | command.Chained:   {`echo git push | sh`, `bash -c 'a; git push'`},
		command.InShell | command.Unparsed:  {`sh -c 'git push`},
		command.InShell | command.Redirected: {
			"sh <<'EOF'\ngit push\nEOF", `bash -s <<<"git push"`,
		},
		command.InShell | command.Launched:   {`env -S 'git push'`},
		command.Respelled | command.Optioned: {`git -C x -c k=v --no-pager push`, `git --git-dir=x push`},
		command.Wrapped: {
			`timeout -k 1 5 git push`, `time git push`, `nohup nice -n 5 git push`, `command git push`, `xargs git push`,
		},
		command.InShell: {
			`sh -c 'git push'`, `bash -o pipefail -lc "git push"`, `eval git push`, `cmd /c git push`,
			`pwsh -NoProfile -Command "git push"`, `trap 'git push' EXIT`, `su me -c 'git push'`,
		},
		command.Nested: {
			`(git push)`, `{ git push; }`, `a "$(git push)"`, "a `git push`", `a <(git push)`, `x=$(git push)`,
			`while git push; do a; done`, `f() { git push; }`, `case a in a) git push;; esac`, `[[ -n $(git push) ]]`,
			`a ${x:+$(git push)}`, `a $((1 + $(git push)))`, `x=(a $(git push))`,
		},
	} {
		for _, text := range texts {
			if got, ok := routeTo(text, "git", "push"); !ok || got != want {
				t.Errorf("%s: found %v by route %b, want route %b", text, ok, got, want)
			}
		}
	}
}

func TestTextThatOnlyMentionsACommand(t *testing.T) {
	for _, text := range []string{
		`echo git push`, `git commit -m "git push"`, "cat <<EOF\ngit push\nEOF", "cat <<'EOF'\n$(git push)\nEOF",
		`# git push`, `command -v git push`, `echo '$(git push)'`, `sh -n -c 'git push'`, `git -C push status`,
		"git commit -m \"$(cat <<'EOF'\ngit push\nEOF\n)\"", `echo git push | cat`, `git stash push`,
	} {
		if _, ok := routeTo(text, "git", "push"); ok {
			t.Errorf("%s: found git push", text)
		}
	}
}

func TestEachLayerIsARun(t *testing.T) {
	const outer = command.Chained | command.Assigned | command.Redirected
	want := []command.Simple{
		{Words: []string{"a"}, Text: "a", Written: "a", Route: command.Chained, Part: 1},
		{Words: []string{"sudo", "b", "c d"}, Text: `sudo b "c d"`, Written: `A=1 sudo  b "c d" > x`, Route: outer, Part: 2},
		{Words: []string{"b", "c d"}, Text: `b "c d"`, Written: `b "c d"`, Route: outer | command.Launched, Part: 2},
	}
	if diff := cmp.Diff(want, command.Parse(`a; A=1 sudo  b "c d" > x`, command.Folders{}).Runs); diff != "" {
		t.Error(diff)
	}
}

func TestFiles(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{".env", "a.txt", "d/b.txt"} {
		location := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(location), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(location, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	folders := command.Folders{Project: filepath.Join(root, "p"), Working: root, Home: filepath.Join(root, "h")}
	// < reads, > writes and - removes.
	for text, want := range map[string]string{
		`a <x >y 2>>z &>w 2>&1 >&- >/dev/null`:           "<x >y >z >w",
		`cat -n - x "y" -- -z`:                           "<x <y <-z",
		`head -n 5 x; tail -5 y`:                         "<x <y",
		`grep -A 3 .env x; grep -re p y; grep .env`:      "<x <y",
		`cd d && rg -g '!x' p; rg --files y`:             "<d",
		`sed -n 1p x; sed -i '' -e s/a/b/ y`:             "<x <y >y",
		`sed -i.bak s/a/b/ x; sed -i.save s/a/b/ y`:      "<x >x <y >y",
		`perl -pi -e s/a/b/ x; awk -F: p y`:              "<x >x <y",
		`jq --arg k .env .env x`:                         "<x",
		`cp x y; cp x d; cp -t d y; mv x e/`:             "<x >y <x >d/x <y >d/y <x -x >e/x",
		`cp *.txt d`:                                     "<a.txt >d/a.txt",
		`rm -rf x; touch -r y z; a | tee -a w`:           "-x >z >w",
		`dd if=x of=y; sort -o z w; . v`:                 "<x >y <w >z <v",
		`chmod -R 600 x; chmod -x y; chown me z`:         ">x >y >z",
		`tar czf x --exclude .env y; zip z w -x .env`:    ">x <y >z <w",
		`curl -o x -d @y -F f=@z -d a@b u`:               ">x <y <z",
		`find d -name x -exec cat {} +; find e -delete`:  "<d/x >e",
		`find . ! -name x -exec cat {} +`:                "<.",
		`git -C d show HEAD:x; git rm y; git add z`:      "<d/x -y",
		`git rm --cached x; git checkout y; git log z`:   "",
		`git diff x...y a.txt -- z; git log -p -- w`:     "<a.txt <z <w",
		`git grep x -- y; git diff --quiet a.txt`:        "<y",
		`cat $KEY "$(ls a/b)/x" '$y'; f=$(a b); cat $f`:  "<$ <$/x <$y <$",
		`cd "$KEYS"; cat x`:                              "<$/x",
		`rg --color never p x; yq e .env y; ruby a b`:    "<x <y",
		`patch -p 1 x <y; unzip z -d w`:                  "<y >x <z >w",
		`ls x; stat y; echo z; test -f w`:                "",
		`cd d; cat ../x; cd -; cat y; (cd e); cat z`:     "<x <y <z",
		`sh -c 'cd d; cat x'; env -C e cat y; cat z`:     "<d/x <e/y <z",
		`cat ~/x "$HOME"/y ${CLAUDE_PROJECT_DIR}/z`:      "<h/x <h/y <p/z",
		`cat "~/x" $PWD/y "$(pwd)/z" $U/w; cd; cat v`:    "<~/x <y <z <$/w <h/v",
		`cat .e* *.txt */[!a].txt '.e*' n*`:              "<.env <a.txt <d/b.txt <.e* <n*",
		`cat *v; cp .env{,.bak}`:                         "<*v <.env >.env.bak",
		`for f in x .e*; do cat "$f"; done`:              "<x <.env",
		`f=.env; cat $f; echo x | xargs cat`:             "<.env <x",
		`cat *; grep -r p [d]; cp -r d/. .`:              "<a.txt <d <d >.",
		`sh -c 'cat "$1"' sh x`:                          "<x",
		`cat x > y "`:                                    ">y <x",
		`Get-Content -Tail 3 -Path x; type y; del /f z`:  "<x <y -z",
		`Set-Content x y; Out-File -FilePath z w`:        ">x >z",
		`Copy-Item -Destination y x; sls -Pattern .e z`:  "<x >y <z",
		`gc $env:USERPROFILE/x`:                          "<$:USERPROFILE/x <h/x",
		`type d\b.txt`:                                   "<db.txt <d/b.txt",
		"cd d; apply_patch <<E\n*** Delete File: x\nE\n": ">d/x",
	} {
		var got []string
		for _, f := range command.Parse(text, folders).Files() {
			path, _ := filepath.Rel(root, f.Location)
			got = append(got, " <>-"[f.Access:f.Access+1]+filepath.ToSlash(path))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", text, strings.Join(got, " "), want)
		}
	}
}

func TestAPatchInACommand(t *testing.T) {
	const body = "*** Update File: x\n*** Move to: y\n+$a"
	root := t.TempDir()
	want := []patch.Change{
		{Action: patch.Update, Path: filepath.Join(root, "d", "x"), MoveTo: filepath.Join(root, "d", "y"), New: "$a\n"},
	}
	for _, text := range []string{
		"cd d && apply_patch <<'EOF'\n" + body + "\nEOF", "cd d; cat <<'EOF' | applypatch\n" + body + "\nEOF",
		"cd d; apply_patch '" + body + "'", "cd d; apply_patch <<-EOF\n\t" + body + "\n\tEOF",
		"cd d && apply_patch <<'EOF'\n" + body, "cd d && apply_patch <<'EOF'\n" + body + "\nEOF\n)",
	} {
		if diff := cmp.Diff(want, command.Parse(text, command.Folders{Working: root}).Changes); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestBounds(t *testing.T) {
	for name, text := range map[string]string{
		"long":      strings.Repeat("a", 2<<20),
		"deep":      strings.Repeat("$(", 100_000),
		"wrapped":   strings.Repeat("env ", 100) + "a",
		"braces":    "a " + strings.Repeat("{a,b}", 100),
		"loops":     strings.Repeat("for a in 1 2 3; do ", 30) + "a" + strings.Repeat("; done", 30),
		"doubling":  "a=x" + strings.Repeat("; a=$a$a", 100),
		"recursion": `a='eval $a'; eval $a`,
	} {
		if !command.Parse(text, command.Folders{}).Cut {
			t.Errorf("%s: not cut", name)
		}
	}
	long := "cat > x <<'EOF'\n" + strings.Repeat("a line\n", 50_000) + "EOF\n" + strings.Repeat("a b && ", 1000) + "c"
	if script := command.Parse(long, command.Folders{}); script.Cut || len(script.Runs) != 1002 {
		t.Errorf("a long but ordinary script: cut %v, %d runs", script.Cut, len(script.Runs))
	}
}

func TestOnlyReads(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			`cat a | head -5 && ls $HOME 2>/dev/null`, `rg -n 'a|b' src/*.go 2>&1`, `sed -n '1,20p' a`, `git ls-files`,
			`find . -name '*.go' | sort -r | uniq -c`, `bash -lc "cd a; wc b"`, `echo "$(pwd)"`, `printf '%s\n' a`,
		},
		false: {
			`cat a > b`, `cat a >&b`, `rm a`, `./cat a`, `A=1 cat a`, `cat $(rm a)`, `cat <(rm a)`, `f() { ls; }`, `cat "`,
			`sed -i s/a/b/ a`, `sed -n 1wb a`, `sed -n 1p -i a`, `sort -ro b a`, `sort --out=b a`, `uniq a b`, `uniq a*`,
			`find . -delete`, `find . -dele"te"`, `find . {-delete,}`, `find *`, `find $X`, `rg --pre x a`, `rg -nz a`,
			`git push`, `sh`, `sh -c 'rm a'`, `less a`, `echo ${a:=b}`, `printf -v a b`, "cat <<E\n$(rm a)\nE",
			`printf %n PATH; cat a`, `printf -- %n PATH`, `printf %d 'path[$(rm a)]'`,
		},
	} {
		for _, text := range texts {
			if command.OnlyReads(text) != want {
				t.Errorf("%s: want %v", text, want)
			}
		}
	}
}
