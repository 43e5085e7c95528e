package audit

import (
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const secret = "q7Rv2mXk9LpW4zTb8NcY3hJd"

// leaks hold § where a secret stands.
var leaks = []string{
	`  "API_KEY": "§",`, `+  "apiKey":"§"`, `-token = '§'`, `password: § # old`, `export GITHUB_TOKEN=§; run`,
	`"Authorization": "Bearer §"`, `curl -H 'Authorization: Bearer §' x`, `curl -H "X-Api-Key: §" x`,
	`send Bearer § to it`, `["--api-key", "§", "-v"]`, `run --token=§ -v`, `run --token § now`,
	`"command": "run --token \"§\""`, `"{\"token\": \"§\"}"`, `postgres://app:§@db/x`, `https://§@host/x`,
	`https://h/mcp?a=1&key=§&b=2`, `curl -u me:§ x`, `"TOKEN": "${TOKEN:-§}"`, `echo ${MY_TOKEN:-§}`,
	`env: {PGPASSWORD: §}`, `API_KEY_PROD=§`, `Use token=§ here.`, `https://hooks.slack.com/services/§`,
	"[\n  \"--api-key\",\r\n  \"§\"\n]", "args:\n  - --token\n  - §\n  - x", "run --token \\\n  §",
	"\"token\":\n  \"§\"", "a:\n  secret: |\n    §\n    §\n  b: c", "token = \"\"\"\n§\n\"\"\"\nb = 1",
	"-----BEGIN RSA PRIVATE KEY-----\n§\n  §\n-----END RSA PRIVATE KEY-----\nafter",
}

var harmlessLines = []string{
	`"API_KEY": "${API_KEY}"`, `"token": "{env:TOKEN}"`, `TOKEN=$TOKEN run`, `TOKEN=$(cat file)`,
	`"key": "${input:api-key}"`, `"Authorization": "Bearer ${TOKEN}"`, `Authorization: Bearer $TOKEN`,
	`"TOKEN": "${TOKEN:-}"`, `${TOKEN:?missing}`, `"API_KEY": "your-token-here"`, `"API_KEY": "<key>"`,
	`"API_KEY": ""`, `"KEY": "ghp_xxxxxxxxxxxxxxxxxxxxxxxx"`, `bearer_token_env_var = "WIKI_TOKEN"`,
	`max_tokens: 4096`, `"useToken": true`, `"SECRET": "/run/secrets/db"`, `TOKEN= run`,
	`Token: what the lexer emits.`, `Pass --token to sign in.`, `token = next(lexer)`, `apiKey: process.env.KEY,`,
	`"key": "ctrl+shift+p"`, `run --token --verbose`, `git@github.com:a/b`, `ssh://git@host:22/x`,
	`https://${USER}:${PASS}@h`, `docker run -u 1000:1000 x`, `sk-learn-for-beginners-part-2`,
	"token:\n  \"name\": x", `"Bash(gh auth token:*)"`, `"auth": {"type": "oauth"}`,
}

func TestMask(t *testing.T) {
	for _, leak := range leaks {
		text, want := strings.ReplaceAll(leak, "§", secret), strings.ReplaceAll(leak, "§", masked)
		if got := MaskText(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for text, want := range map[string]string{
		"see ghp_" + secret + ".":     "see " + masked + ".",
		`"password": "two \" words"`:  `"password": "` + masked + `"`,
		"password: swordfish":         "password: " + masked,
		`"WIKI_TOKEN": "canary-123",`: `"WIKI_TOKEN": "` + masked + `",`,
	} {
		if got := MaskText(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, line := range harmlessLines {
		if got := MaskText(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestSecrets(t *testing.T) {
	server := func(s schema.Server) schema.Resource { return schema.Resource{Kind: schema.KindServer, Server: &s} }
	withHostField := server(schema.Server{})
	withHostField.HostFields = map[string]value.Map{"one": {{Key: "clientSecret", Value: value.String(secret)}}}
	hook := schema.Resource{Kind: schema.KindHook, Hooks: []schema.Hook{{Command: "CI_TOKEN=" + secret + " ./notify"}}}
	type pairs = map[string]string
	for _, test := range []struct {
		resource        schema.Resource
		field, variable string
	}{
		{server(schema.Server{Env: pairs{"DB_PASSWORD": secret}}), "env.DB_PASSWORD", "${DB_PASSWORD}"},
		{server(schema.Server{Env: pairs{"GH": "ghp_" + secret}}), "env.GH", "${WIKI_GH}"},
		{
			server(schema.Server{Headers: pairs{"Authorization": "Bearer " + secret}}),
			"headers.Authorization", "${WIKI_TOKEN}",
		},
		{server(schema.Server{Args: []string{"--api-key", secret}}), "args[1]", "${WIKI_API_KEY}"},
		{server(schema.Server{Args: []string{"--token=" + secret}}), "args[0]", "${WIKI_TOKEN}"},
		{server(schema.Server{URL: "https://me:" + secret + "@h/mcp"}), "the url", "${WIKI_PASSWORD}"},
		{server(schema.Server{URL: "https://h/mcp?apiKey=" + secret}), "the url", "${WIKI_API_KEY}"},
		{withHostField, "one.clientSecret", "${WIKI_CLIENT_SECRET}"},
		{hook, "the command", "${CI_TOKEN}"},
	} {
		test.resource.Name = "wiki"
		problems := Secrets(&test.resource)
		if len(problems) != 1 || !strings.HasPrefix(problems[0].Message, test.field+" ") ||
			!strings.Contains(problems[0].Mend, test.variable) || strings.Contains(problems[0].Error(), secret) {
			t.Errorf("%s: %v", test.field, problems)
		}
	}
	clean := server(schema.Server{
		Args: []string{"--token", "${T}", "--api-key", "--verbose", "--key-file", "id.pem"},
		Env: pairs{
			"A_TOKEN": "your-token-here", "B_TOKEN": "true", "C_TOKEN": "12345",
			"D_SECRET": "~/.secret", "E_TOKEN": "${E:-}", "PWD": "work",
		},
	})
	if problems := Secrets(&clean); problems != nil {
		t.Error(problems)
	}
}

func TestOnlyListsAndMapsOfFrontmatterHoldSecrets(t *testing.T) {
	fields := value.Map{
		{Key: "description", Value: value.String("Pass --token=" + secret)},
		{Key: "mcpServers", Value: value.Map{{Key: "apiKey", Value: value.String(secret)}}},
	}
	agent := &schema.Resource{Kind: schema.KindAgent, Name: "helper", Fields: fields}
	problems := SecretsInFields(agent)
	if len(problems) != 1 || !strings.HasPrefix(problems[0].Message, "mcpServers.apiKey ") {
		t.Error(problems)
	}
	if field := SecretField(fields); field != "mcpServers" {
		t.Errorf("got the field %q", field)
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range slices.Concat(leaks, harmlessLines) {
		f.Add(strings.ReplaceAll(text, "§", secret))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := MaskText(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("the lines changed: %q", got)
		}
		token := "ghp_" + secret
		if got := MaskText(text + "\n " + token); strings.HasSuffix(got, token) {
			t.Fatalf("the token shows: %q", got)
		}
		server := &schema.Server{Args: strings.Fields(text), Env: map[string]string{text: text}}
		Secrets(&schema.Resource{Kind: schema.KindServer, Name: text, Server: server})
	})
}

func BenchmarkMask(b *testing.B) {
	const line = `    "wiki": {"command": "npx", "args": ["-y", "wiki-mcp"], "env": {"WIKI_TOKEN": "${WIKI_TOKEN}"}},`
	text := strings.Repeat(line+"\n", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		MaskText(text)
	}
}
