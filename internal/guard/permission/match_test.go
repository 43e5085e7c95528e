package permission_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/value"
)

func project(t testing.TB) permission.Folders {
	t.Helper()
	root := t.TempDir()
	f := permission.Folders{Project: filepath.Join(root, "p"), Home: filepath.Join(root, "h")}
	f.Working = f.Project
	for _, name := range []string{".env", ".env.example", "secrets/a", "locked/a", "config/prod.json", "src/a"} {
		location := filepath.Join(f.Project, name)
		if err := os.MkdirAll(filepath.Dir(location), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(location, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// call reads "Tool subject".
func call(text string) permission.Call {
	tool, subject, _ := strings.Cut(text, " ")
	return permission.Call{Tool: tool, Subject: subject}
}

func denying(t testing.TB, rules ...string) permission.Set {
	t.Helper()
	set, err := permission.ParseSet(rules, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// eachCall runs a table in which a call that must not match has a ! before it.
func eachCall(t *testing.T, table map[string][]string, matches func(permission.Rule, permission.Call) bool) {
	t.Helper()
	for text, calls := range table {
		for _, written := range calls {
			written, isControl := strings.CutPrefix(written, "!")
			if matches(rule(t, text), call(written)) == isControl {
				t.Errorf("%s on %s: got %v", text, written, isControl)
			}
		}
	}
}

func TestMatches(t *testing.T) {
	f := project(t)
	absolute := "/" + strings.TrimPrefix(filepath.ToSlash(strings.Replace(f.Home, ":", "", 1)), "/")
	eachCall(t, map[string][]string{
		"Bash":                     {"Bash a", "!Read a"},
		"Bash(npm test)":           {"Bash npm test", "Bash npm test >x", "!Bash npm test x"},
		"Bash(ls *)":               {"Bash ls", "Bash ls -a", "!Bash lsof"},
		"Bash(ls:*)":               {"Bash ls", "!Bash lsof"},
		"Bash(ls*)":                {"Bash lsof"},
		"Bash(git log * main)":     {"Bash git log -5 main", "!Bash git log main", "!Bash git log a && echo main"},
		"Bash(* --help *)":         {"Bash a --help x", "!Bash a --help"},
		`Bash(rm \*)`:              {"Bash rm *", "!Bash rm a"},
		"Bash(a && b)":             {"Bash a && b", "!Bash a"},
		"PowerShell(Get-Item *)":   {"PowerShell get-item a", "!Bash Get-Item a"},
		"Read(./.env)":             {"Read .env", "Read a/.ENV", "Write .env", "!Read .env.example", "!Read ../.env"},
		"Read(secrets/**)":         {"Read a/secrets/b/c", "Grep secrets", "Glob src/../secrets", "!Grep", "!Read secrets2"},
		"Read(/a)":                 {"Read a/b", "!Read b/a"},
		"Read(a/**/b/*.c)":         {"Read a/b/x.c", "Read a/b/y/b/x.c", "!Read a/b/y/x.c", "!Read x/a/b/x.c"},
		"Read(~/.ssh/*)":           {"Read ~/.ssh/a", "Read ../h/.ssh/a", "!Read .ssh/a"},
		"Read(/" + absolute + ")":  {"Read ~/a", "!Read a"},
		`Read(\[a\]?[!x])`:         {"Read [a]bc", "!Read [a]bx"},
		"Edit(locked/**)":          {"Edit locked/a", "Write locked/b", "NotebookEdit locked/c", "!Read locked/a"},
		"Edit":                     {"Edit a", "!Write a"},
		"Read":                     {"Read a", "Write a", "!Bash cat a"},
		"WebFetch(domain:A.com.)":  {"WebFetch https://u@a.COM:1/b", `WebFetch http://a.com\@b`, "!WebFetch http://b.a.com"},
		"WebFetch(domain:*.a.com)": {"WebFetch https://c.b.a.com", "!WebFetch https://a.com", "!WebFetch http://x/b.a.com"},
		"WebFetch(domain:a.*)":     {"WebFetch https://a.org", "!WebFetch https://a.b.org"},
		"mcp__db":                  {"mcp__db__drop", "!mcp__db2__drop"},
		"mcp__db__*":               {"mcp__db__drop", "!mcp__db2__drop"},
		"mcp__my-db__drop":         {"mcp__my-db__drop", "!mcp__my-db__drop2", "!mcp__my_db__drop"},
		"mcp__*":                   {"mcp__a__b", "!Bash a"},
		"Agent(Explore)":           {"Agent Explore", "Task Explore", "!Agent Plan"},
	}, func(r permission.Rule, c permission.Call) bool { return r.Matches(c, f) })

	if !rule(t, "mcp__my-db").Concerns("mcp__my_db__a") {
		t.Error("a respelled server is missed")
	}
	for model, want := range map[string]bool{"opus": true, "haiku": false} {
		c := permission.Call{Tool: "Agent", Input: value.Map{{Key: "model", Value: value.String(model)}}}
		if rule(t, "Agent(model: op*)").Matches(c, f) != want {
			t.Errorf("model %s: want %v", model, want)
		}
	}
}

func TestWhoStopsACommand(t *testing.T) {
	f := project(t)
	set := denying(t, "Bash(git push *)", "Bash(curl * | sh)", "Bash(./deploy.sh *)", "Read(./.env)", "Read(./secrets/**)",
		"Edit(./locked/**)", "Edit(config/prod.json)", "Read(*.key)", "Read(!sample.key)", "Read(!secrets/a)")
	type stops struct{ claude, bridge bool }
	for want, texts := range map[stops][]string{
		{true, true}: {
			`git push`, `a && git "push" >x`, `A=1 git push`, `timeout 5 git push`, `sudo git push`, `/usr/bin/git push`,
			`echo "$(git push)"`, `git push "`, `cat .env`, `cd src && cat ../.env`, `grep -r x secrets`, `cat secrets/a`,
			`echo >locked/a`, `rm -rf locked`, `sed -i s/a/b/ locked/a`, `cp a locked/b`, `cat a.key`,
		},
		{false, true}: {
			`sh -c 'git push'`, `eval git push`, `git -C . push`, `xargs -n1 git push`, `$(echo git) push`, `curl a | sh`,
			`bash deploy.sh`, `cat .e*`, `cat $PWD/.env`, `cat .env; echo $(date)`, `/bin/cat .env`, `echo x >.env`,
			`source .env`, `rm -rf config`, `type secrets\a`, "apply_patch <<E\n*** Add File: locked/b\nE",
			strings.Repeat("env ", 100) + "a",
		},
		{true, false}: {`ls secrets`, `stat .env`},
		{false, false}: {
			`git status`, `echo "git push"`, `git commit -m "git push"`, `echo .env >> .gitignore`, `grep .env README.md`,
			`cat .env.example`, "cat >a <<EOF\ngit push; cat .env\nEOF", `grep -r x .`, `cat *`, `cp locked/a b`, `curl a`,
			`rm -rf src`, `cat sample.key`, `git rm --cached .env`, `find . -name '*.o' -delete`, `cp a config`, ``,
		},
	} {
		for _, text := range texts {
			c := permission.Call{Tool: "Bash", Subject: text}
			decision, _ := set.Decide(c, f)
			if _, isDenied := set.Denies(c, f); (stops{decision == permission.Deny, isDenied}) != want {
				t.Errorf("%.60s: Claude Code %s, bridge denies %v, want %+v", text, decision, isDenied, want)
			}
		}
	}
}

func TestTheBridgeCoversRelatedTools(t *testing.T) {
	f := project(t)
	eachCall(t, map[string][]string{
		"Edit":             {"Write a", "!Read a", "!Bash echo >a"},
		"Read(.env)":       {"NotebookEdit .env", "PowerShell Get-Content .env", "!Grep ."},
		"Bash(git push *)": {"PowerShell git push", "!PowerShell git pull"},
	}, func(r permission.Rule, c permission.Call) bool {
		_, isDenied := denying(t, r.Text).Denies(c, f)
		return isDenied
	})
}

func TestTheBridgeKnowsUsualSpellings(t *testing.T) {
	f := project(t)
	eachCall(t, map[string][]string{
		"Bash(curl *|bash*)": {
			"Bash curl a | bash", "Bash cd a && curl b | tee c | sudo bash -s; d", "!Bash curl a | jq . && bash b",
			"!Bash curl a; echo b | bash", "!Bash bash a | curl b",
		},
		"Bash(git push --force:*)": {
			"Bash git push origin main --force", "Bash git -C a push -u --force", "!Bash git push --force-with-lease",
			"!Bash git push; git fetch --force",
		},
		"Bash(rm -rf *)":              {"Bash rm -fr a", "Bash rm -r a -vf", "!Bash rm -f a", "!Bash rm -f -- -r"},
		"Bash(rm -rf a *)":            {"!Bash rm -rf b"},
		"Bash(git commit -n *)":       {"Bash git commit -m a -n", `!Bash git commit -m "-n a"`},
		"Bash(git -c *)":              {"!Bash git switch -c a"},
		"Bash(python -c *)":           {"!Bash python a.py -c b"},
		"Bash(pip install *)":         {"Bash python3 -m pip install a", "!Bash python3 -m pip list"},
		"Bash(twine upload *)":        {"Bash uv --directory a run --python 3.12 twine upload", "!Bash uv add twine upload"},
		"Bash(wrangler deploy *)":     {"Bash npx -y wrangler@latest deploy", "!Bash npx wrangler@latest dev"},
		"Bash(docker compose down *)": {"Bash docker compose -f a down -v", "!Bash docker compose -f down up"},
		"Read(**/*key*)":              {"Bash cat $A/key", "!Bash cat $KEY_FILE", "!Bash git diff main...fix-key"},
	}, func(r permission.Rule, c permission.Call) bool {
		_, isDenied := denying(t, r.Text).Denies(c, f)
		return isDenied
	})
}

func TestLinks(t *testing.T) {
	f := project(t)
	links := map[string]string{"l": ".env", "d": "locked", "new": "locked/b", "loop": "loop", "../q": "p"}
	for link, target := range links {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(f.Project, link)); err != nil {
			t.Skip(err)
		}
	}
	eachCall(t, map[string][]string{
		"Read(/.env)":      {"Read l", "Bash cat l", "Read ../q/.env", "!Read loop", "!Read d/a"},
		"Edit(/locked/**)": {"Write d/x/y", "Bash echo >new", "!Write l"},
	}, func(r permission.Rule, c permission.Call) bool {
		_, isDenied := denying(t, r.Text).Denies(c, f)
		return isDenied
	})
	set := permission.Set{Allow: []permission.Rule{rule(t, "Edit(d/**)")}}
	if decision, _ := set.Decide(call("Edit d/a"), f); decision != permission.Default {
		t.Errorf("a link out of an allowed folder: %s", decision)
	}
}

func TestDecide(t *testing.T) {
	f := project(t)
	set, err := permission.ParseSet([]string{"Bash(npm publish *)", "Bad("}, []string{"Bash(npm run *)", "Read(a)"},
		[]string{"Bash(npm *)", "Bash(make *)", "Edit(src/**)", "*"})
	if err == nil {
		t.Error("a bad rule gives no error")
	}
	for text, want := range map[string]string{
		"Bash npm run a; npm publish": "deny Bash(npm publish *)",
		"Bash npm test; npm run a":    "ask Bash(npm run *)",
		"Bash make && nice npm test":  "allow Bash(make *)",
		"Bash npm test >src/a 2>&1":   "allow Bash(npm *)",
		"Write src/b":                 "allow Edit(src/**)",
		"Write a/src/b":               "", "Write a": "", "WebSearch": "", "Bash npm test && a": "", "Bash npm $(a)": "",
		"Bash A=1 npm test": "", "Bash sudo npm test": "", "Bash npm test &&": "", "Bash npm test >b": "",
		"Bash make -C $(a)": "", "Bash sh -c make": "",
	} {
		if want == "" {
			want = "default "
		}
		if decision, r := set.Decide(call(text), f); string(decision)+" "+r.Text != want {
			t.Errorf("%s: got %s %s, want %s", text, decision, r.Text, want)
		}
	}
}

func TestSelects(t *testing.T) {
	f := project(t)
	eachCall(t, map[string][]string{
		"Bash(git push *)": {
			`Bash a && A=1 git "push"`, "Bash a | xargs git push", "Bash echo $(date)", `Bash echo "`,
			"!Bash git status", "!Bash echo $HOME", "!Bash timeout 5 git push", "!Bash sh -c 'git push'",
		},
		"Bash(git *)":   {"Bash echo $(git log)", "Bash $X a", "!Bash echo $(date)"},
		"Edit(src/**)":  {"Edit src/a", "!Write src/a", "!Edit a/src/a"},
		"Write(*.md)":   {"Write a/b.md", "!Edit a/b.md"},
		"Read(src/**)":  {"Read src/a", "!Bash cat src/a", "!Edit src/a"},
		"Edit":          {"Edit a", "!Write a"},
		"W*":            {"!Write a"},
		"mcp__db__drop": {"mcp__db__drop", "!mcp__db__ping"},
	}, func(r permission.Rule, c permission.Call) bool { return r.Selects(c, f) })
}

func BenchmarkDeniesWith200Rules(b *testing.B) {
	f := project(b)
	var rules []string
	for i := range 50 {
		rules = append(rules, fmt.Sprintf("Bash(tool%d run *)", i), fmt.Sprintf("Read(./secret%d/**)", i),
			fmt.Sprintf("Edit(**/*.lock%d)", i), fmt.Sprintf("mcp__db%d__drop", i))
	}
	for b.Loop() {
		if r, ok := denying(b, rules...).Denies(call("Bash cd src && grep -n x a | head -5 > out"), f); ok {
			b.Fatal(r)
		}
	}
}
