package cueval

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/value"
)

var formSchema = NewSchema("#Form: {inputs?: {...}, out?: _}", "")

const formSource = `import "strings"

#Zone: "eu" | "us"
inputs: {
	// Who owns
	// the repository.
	team!: string & =~"^[a-z]+$"
	tracker: *"jira" | "linear" // Where tickets are.
	zone: #Zone
	queue: *"\(team)-q" | string
	loud: strings.ToUpper(team)
	note?: string
	ports: [...int]
	labels: [string]: string
	db: {host!: string, port: *5432 | int & >0}
	if tracker == "linear" {
		board!: int
	}
}
out: team: inputs.team
if inputs.zone == "eu" {
	out: private: true
}
`

func evaluateForm(t *testing.T, source, with string, isDraft bool) *Form {
	t.Helper()
	d, err := NewDocument("form.cue", []byte(source))
	f := &Form{Document: d, IsDraft: isDraft}
	if err == nil {
		err = json.Unmarshal([]byte(with), &f.With)
	}
	if err != nil {
		t.Fatal(err)
	}
	formSchema.EvaluateForms([]*Form{f}, "#Form", Options{})
	return f
}

func wantData(t *testing.T, n *Node, want string) {
	t.Helper()
	expected, _ := value.FromJSON([]byte(want))
	if n == nil {
		t.Fatalf("there is no value, want %s", want)
	}
	if got := value.Canonical(n.Value()); string(got) != string(value.Canonical(expected)) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFormGetsItsValuesAndDefaults(t *testing.T) {
	const with = `{"team":"pay","zone":"eu","db":{"host":"h"},"labels":{"_a":"b"},"ports":[-1]}`
	f := evaluateForm(t, formSource, with, false)
	if f.Err() != nil || f.Faults != nil || f.Warnings() != nil {
		t.Fatal(f.Err(), f.Faults, f.Warnings())
	}
	wantData(t, f.Root.Get("inputs"), `{"team":"pay","tracker":"jira","zone":"eu","queue":"pay-q","loud":"PAY",
		"ports":[-1],"labels":{"_a":"b"},"db":{"host":"h","port":5432}}`)
	wantData(t, f.Root.Get("out"), `{"team":"pay","private":true}`)
}

func TestValuesOfAFormStayData(t *testing.T) {
	with := `{"any":{"#x":"\\(secret)\"}\nout: 2","n":1.50,"e":1e3,"z":null,"t":"\u0000\ufeff"}}`
	f := evaluateForm(t, "let secret = 1\ninputs: any: _\nout: secret", with, false)
	wantData(t, f.Root.Get("inputs"), with)
	wantData(t, f.Root.Get("out"), "1")
}

func TestAllFaultsOfAFormComeAtOnce(t *testing.T) {
	const right = `"team":"pay","zone":"eu","db":{"host":"h"}`
	for with, want := range map[string]string{
		`{}`: "missing team, missing zone, missing db.host",
		`{"teem":"x","zone":"asia","db":{"hots":"h","port":0}}`: "rejected zone, rejected db.port, unknown db.hots, " +
			"unknown teem, missing team, missing db.host",
		`{"team":"Pay","zone":"eu","db":"h"}`:            "rejected team, rejected db",
		`{` + right + `,"tracker":"linear"}`:             "missing board",
		`{` + right + `,"board":1}`:                      "unknown board",
		`{` + right + `,"ports":[1,"a"]}`:                "rejected ports",
		`{` + right + `,"labels":{"a":1}}`:               "rejected labels",
		`{` + right + `,"note":1,"loud":"no"}`:           "rejected note, rejected loud",
		`{` + right + `,"tracker":"linear","board":"x"}`: "rejected board",
		`{` + right + `,"tracker":"linear","board":1}`:   "",
	} {
		f := evaluateForm(t, formSource, with, false)
		got := map[string]bool{}
		for _, fault := range f.Faults {
			got[[]string{"missing", "unknown", "rejected"}[fault.Cause]+" "+fault.Input.Name()] = true
			if fault.Cause != Unknown && (fault.Input.At.Line == 0 || fault.Input.Constraint == "") {
				t.Errorf("%s: %+v does not say what is wanted where", with, fault)
			}
		}
		wanted := map[string]bool{}
		for fault := range strings.SplitSeq(want, ", ") {
			wanted[fault] = true
		}
		if delete(wanted, ""); fmt.Sprint(got) != fmt.Sprint(wanted) || f.Err() != nil {
			t.Errorf("%s: got %v and %v, want %s", with, got, f.Err(), want)
		}
	}
}

func TestDraftDescribesItsInputsAndUsesSamples(t *testing.T) {
	f := evaluateForm(t, formSource, `{}`, true)
	var got strings.Builder
	for _, in := range f.Inputs {
		fmt.Fprintf(&got, "%d %s: %s; %t %s; %s\n", in.At.Line, in.Name(), in.Constraint, in.IsRequired, in.Default, in.Doc)
	}
	const want = `7 team: string & =~"^[a-z]+$"; true ; Who owns the repository.
8 tracker: *"jira" | "linear"; false "jira"; Where tickets are.
9 zone: "eu" | "us"; true ; 
10 queue: *"\(team)-q" | string; false ; 
11 loud: strings.ToUpper(team); false ; 
12 note: string; false ; 
13 ports: [...int]; false []; 
14 labels: {[string]: string}; false {}; 
15 db.host: string; true ; 
15 db.port: *5432 | int & >0; false 5432; 
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
	wantData(t, f.Root.Get("out"), `{"team":"TEAM","private":true}`)
}

func TestAFormsOwnErrorIsNoFaultOfItsValues(t *testing.T) {
	for source, want := range map[string]string{
		"inputs: team!: strng":                                  "form.cue:1:16: this word names no field",
		"inputs: {team!: string, n: 1 & 2}":                     "inputs.n is given values that disagree",
		"inputs: team!: string\nout: 1 & 2":                     "form.cue:2:",
		"inputs: team!: string\nout: inputs.teem":               "teem",
		"inputs: team!: string\nout: {":                         "the file ends too early",
		"inputs: 3":                                             "form.cue:1:",
		"if true {inputs: team: *\"a\" | string}":               "inputs is computed",
		"inputs: team!: string\nout: _ @tag(host,var=hostname)": "takes no tags or variables",
		"import \"tool/file\"\ninputs: team!: string\nout: file.Read & {filename: \"other.txt\"}": "form.cue:",
		"import \"example.test/x\"\ninputs: team!: string\nout: x.y":                              "cannot be imported",
	} {
		f := evaluateForm(t, source, `{"team":"pay"}`, false)
		if err := f.Err(); f.Faults != nil || err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), inputsDefinition) {
			t.Errorf("%s: got %v and %v, want %q", source, f.Faults, err, want)
		}
	}
}

func TestFormsShareTheLimits(t *testing.T) {
	good := formJob{Text: "out: 1 + 1"}
	hog := formJob{Text: `import "list"
out: [for a in list.Range(0, 3000, 1) for b in list.Range(0, 3000, 1) {[a, b]}]`}
	results := batch{Jobs: []formJob{good, hog, good, hog, good}, Time: time.Hour, Bytes: 40 << 20}.run()
	if len(results) != 4 {
		t.Fatalf("%d files were evaluated, want all up to the second that passes a limit", len(results))
	}
	for i := 0; i < len(results); i += 2 {
		wantData(t, results[i].Data.Root.Get("out"), "2")
		if got := fmt.Sprint(results[i+1].Data.Problems); !strings.Contains(got, "too much memory") {
			t.Errorf("file %d: %s", i+1, got)
		}
	}
}

func TestAFormIsEvaluatedOnceForItsValues(t *testing.T) {
	of := func(n value.Number) *formOutcome {
		j := formJob{Text: "inputs: once: int", With: value.Map{{Key: "once", Value: n}}}
		return evaluateOnce(newBatch("", []formJob{j}))[0]
	}
	if first := of("1"); of("1") != first || of("2") == first {
		t.Error("an outcome must be kept for the same values, and only for those")
	}
}
