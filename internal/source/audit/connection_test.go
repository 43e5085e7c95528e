package audit

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/schema"
)

func TestPasswordsInConnectionStringsAndURLsAreMasked(t *testing.T) {
	plain := []string{"CANARY3x9", "918273", "abc", "p%40ss!w"}
	for form, more := range map[string][]string{
		`"DSN": "Server=x;Uid=me;Pwd=§;"`:              {"two words", "a,b(c)", "ab/cd+ef==", "a&b"},
		`"DSN": "Server=x;Uid=me;PWD=§"}`:              {"a,b(c)", "a&b"},
		`DSN='Pwd=§;Server=x'`:                         nil,
		`Server=x; User ID=me; Password = §; Pool=1`:   {"two words"},
		`Server=x;Password='§';`:                       {"a;b c"},
		`"Server=x;Password=\"§\";Pool=1"`:             {"a;b c"},
		`AccountName=a;AccountKey=§;EndpointSuffix=x`:  {"/q7Rv2mXk9LpW4zTb8NcY3hJdq7Rv2mXk9LpW4zTb8+cY3h=="},
		`Endpoint=sb://x/;SharedAccessKey=§`:           nil,
		`jdbc:sqlserver://h;user=me;password=§`:        nil,
		`jdbc:oracle:thin:scott/§@//h:1521/x`:          nil,
		`postgres://app:§@db:5432/x`:                   {"ab/cd", "a@b", "a#b?c"},
		`"redis://:§@cache"`:                           nil,
		`"https:\/\/me:§@h\/x"`:                        nil,
		`"root:§@tcp(db:3306)/x"`:                      nil,
		`--dsn app:§@db.internal:5432/x`:               nil,
		`https://h/x?user=me&pwd=§&a=1`:                nil,
		`"https://h/x?a=1\u0026password=§"`:            nil,
		`[x](https://h/x?a=1&amp;access_token=§), so.`: nil,
	} {
		for _, password := range append(more, plain...) {
			text, want := strings.ReplaceAll(form, "§", password), strings.ReplaceAll(form, "§", masked)
			if got := MaskConnections(text); got != want {
				t.Errorf("%s became %s", text, got)
			}
			if got := MaskText("a\n" + text + "\nb"); strings.Contains(got, password) {
				t.Errorf("in a document, %s became %s", text, got)
			}
		}
	}
	for _, form := range []string{
		`Driver={x};Pwd={§;}}x};`, `host=db user=me password=§ dbname=x`, `run pwd=§`, `https://h/api?code=§`,
		`https://h/?sv=1&sig=§`, `https://h/x?X-Amz-Signature=§`, `https://h/#access_token=§`, `"PWD": "§"`,
		`db.createUser({pwd: "§"})`,
	} {
		if got := MaskText(strings.ReplaceAll(form, "§", secret)); strings.Contains(got, secret) {
			t.Errorf("%s became %s", form, got)
		}
	}
}

func TestFoldersAndReferencesAreNoPasswords(t *testing.T) {
	for _, line := range []string{
		`"PWD": "/home/me/work2"`, `"PWD": "work"`, `"PWD": "packages/api2"`, `PWD=/srv/app2 make`, `cd x;PWD=/tmp;ls`,
		`PWD=$(pwd);ls`, `PWD=.;ls`, `PWD=src make`, `OLDPWD=/a;PWD=~/b`, `PWD=C:\work`, `PWD=packages/api2 make`,
		`-v $PWD:/src`, `Server=x;Pwd=${DB_PASSWORD};`, `Server=x;Pwd=%DB_PASSWORD%;`, `Server=x;Password={password};`,
		`Server=x;Password=<password>;`, `Server=x;Pwd=;Uid=me`, `Pwd={env:DB1};`, `Server=x;Password=$1;`,
		`https://{env:USER}:{env:PASS}@h`, `https://${USER:-me}:${PASS}@h`, `http://localhost:3000/@vite/client`,
		`http://[::1]:80/a@b`, `mailto:me@example.com`, `npm:left-pad@1.3.0`, `node:22@sha256:0123`,
		`github:owner/repo@v1.2`, `https://h/x?key=name&code=us&page=2`, `const key = names[i];`,
		`connect(password=getpass())`, `token=next();`, `f(password=None, proxy_pass=None)`,
		`https://h/x?token=${TOKEN}`, `postgres://%s:%s@%s/x`,
	} {
		if got := MaskText(line); got != line {
			t.Errorf("%s became %s", line, got)
		}
	}
	const sentence = "mcp-server/api-token: missing; to create: .mcp.json"
	if got := MaskConnections(sentence); got != sentence {
		t.Error(got)
	}
}

func TestAConnectionStringIsALiteralSecret(t *testing.T) {
	for dsn, want := range map[string]int{"Server=x;Uid=me;Pwd=hunter;": 1, "Server=x;Uid=me;Pwd=${DB};": 0} {
		server := &schema.Server{Env: map[string]string{"DSN": dsn}}
		if got := Secrets(&schema.Resource{Kind: schema.KindServer, Name: "db", Server: server}); len(got) != want {
			t.Errorf("%s: %v", dsn, got)
		}
	}
}
