package schema

import (
	"bytes"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/text"
)

var update = flag.Bool("update", false, "rewrite the golden JSON Schema")

func readText(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return text.LF(string(data))
}

func TestJSONSchemaIsGolden(t *testing.T) {
	const golden = "testdata/declaration.schema.json"
	got, err := JSONSchema(testHosts)
	if err == nil && *update {
		err = os.WriteFile(golden, got, 0o644)
	}
	if diff := cmp.Diff(readText(t, golden), string(got)); err != nil || diff != "" {
		t.Errorf("%v; if the change is meant, run go test -update\n%s", err, diff)
	}
}

func TestPublishedSchemasAgreeWithLoad(t *testing.T) {
	must := func(v any, err error) any {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	decode := func(data []byte, err error) any {
		return must(jsonschema.UnmarshalJSON(bytes.NewReader(must(data, err).([]byte))))
	}
	compiler := jsonschema.NewCompiler()
	must(nil, compiler.AddResource("schema.json", decode(JSONSchema(testHosts))))
	exported := must(compiler.Compile("schema.json")).(*jsonschema.Schema)

	published := cuecontext.New().CompileString(Source()).LookupPath(cue.ParsePath(declarationDefinition))
	for source, want := range map[string]struct{ load, cue bool }{
		everyField: {true, true},
		header:     {true, true},

		``:                             {},
		`hosts: []`:                    {},
		header + `typo: 1`:             {},
		header + `lossy: "x"`:          {},
		header + `base: ""`:            {},
		header + `disable: []`:         {},
		header + `overlays: a: {}`:     {},
		header + `prompts: rows: []`:   {},
		header + `mcp: a: comand: "c"`: {},
		header + `overlays: a: {source: "s", paths: skills: []}`:       {},
		header + `hooks: a: {event: "Stop", command: "c", timeout: 0}`: {},

		// The CUE schema leaves hosts and transports to Load.
		`hosts: ["other"]`:                                   {cue: true},
		header + `mcp: a: {}`:                                {cue: true},
		header + `mcp: a: {url: "u", other: {}}`:             {cue: true},
		header + `mcp: a: {url: "u", command: "c"}`:          {cue: true},
		header + `mcp: a: {command: "c", transport: "http"}`: {cue: true},
	} {
		v := cuecontext.New().CompileString(source)
		if _, err := load(source); (err == nil) != want.load {
			t.Errorf("%s: Load gives %v", source, err)
		}
		if err := exported.Validate(decode(v.MarshalJSON())); (err == nil) != want.load {
			t.Errorf("%s: the JSON Schema gives %v", source, err)
		}
		if err := published.Unify(v).Validate(cue.Concrete(true)); (err == nil) != want.cue {
			t.Errorf("%s: the CUE schema gives %v", source, err)
		}
	}
}

const referencePage = "../docs/reference/declaration.md"

func TestReferenceListsEveryField(t *testing.T) {
	top := declarationSchema.Shape(personalDefinition)
	tables := map[string]*cueval.Shape{"Top level": top, "prompts.rows": top.Field("prompts").Field("rows").Each}
	for _, field := range top.Fields {
		if field.Type == cueval.Struct && field.Each != nil {
			tables[field.Name] = field.Each
		} else if field.Type == cueval.Struct {
			tables[field.Name] = field.Shape
		}
	}
	page, row := readText(t, referencePage), regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (.*?) \\|(.*?)\\|")
	for heading, s := range tables {
		_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		rows := row.FindAllStringSubmatch(section, -1)
		if len(rows) != len(s.Fields) {
			t.Errorf("%s has %d rows for %v", heading, len(rows), s.Names())
		}
		for _, field := range s.Fields {
			i := slices.IndexFunc(rows, func(row []string) bool { return row[1] == field.Name })
			switch {
			case i < 0:
				t.Errorf("%s lacks %s", heading, field.Name)
			case field.Required && rows[i][3] != " required ":
				t.Errorf("%s does not say that %s is required", heading, field.Name)
			case field.Enum != nil && rows[i][2] != "`\""+strings.Join(field.Enum, "\"`, `\"")+"\"`":
				t.Errorf("%s gives %s for %s, want %q", heading, rows[i][2], field.Name, field.Enum)
			}
		}
	}
}

func TestReferenceExamplesLoad(t *testing.T) {
	examples := regexp.MustCompile("(?s)```cue\n(.*?)```").FindAllStringSubmatch(readText(t, referencePage), -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		scope := ScopeProject
		if strings.HasPrefix(example[1], "// dotpack.local.cue") {
			scope = ScopeLocal
		}
		if _, err := Load("example.cue", []byte(example[1]), scope, []string{"claude-code", "codex"}); err != nil {
			t.Error(err)
		}
	}
}
