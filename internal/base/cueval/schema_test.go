package cueval

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

const shopSource = `
#Shop: {
	// The version of the format,
	// which is 1.
	version!: 1
	size?:    *"small" | "large" | false
	path?:    string & =~"^[a-z]"
	staff?:   int & >=1
	tags?:    string | [...string] | #Shelf
	shelf?:   #Shelf
	pay?:     {card!: string} | {cash!: bool}
	hours?: ["monday" | "friday"]: string
	#Address
}
#Shelf: {label!: string, inner?: [...#Shelf]}
#Address: town?: string & !=""
`

var shop = NewSchema(shopSource, "read the manual")

func checkShop(source string) (*Document, error) { return shop.Check("s.cue", []byte(source), "#Shop") }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestCheckReturnsTheDataAsWritten(t *testing.T) {
	const plain = "version: 1\npay: cash: true\nshelf: {label: \"a\", inner: [{label: \"b\"}]}\nhours: friday: \"9\"\n"
	const want = `{"version":1,"pay":{"cash":true},"shelf":{"label":"a","inner":[{"label":"b"}]},"hours":{"friday":"9"}}`
	for _, source := range []string{plain, plain + "_one: 1\nversion: _one"} {
		d, err := checkShop(source)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(value.JSON(d.Value())); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for path, want := range map[string]string{"shelf inner 0 label": "3:30", "pay card": "2:1", "town": "1:1"} {
			if got := d.Locate(strings.Fields(path)...).String(); got != "s.cue:"+want {
				t.Errorf("%s is at %s, want %s", path, got, want)
			}
		}
	}
}

func TestCheckExplainsEachMistakeOnce(t *testing.T) {
	const v1 = "version: 1\n"
	for source, want := range map[string][]string{
		"": {
			"s.cue:1:1: the file has no version", "add version: the version of the format, which is 1",
		},
		"version: 2":                           {"s.cue:1:10: version must be 1, not 2", "fix: write 1"},
		"verson: 1":                            {`s.cue:1:1: unknown field "verson"`, `did you mean "version"?`},
		v1 + `size: "smal"`:                    {`s.cue:2:7: size must be "small" or "large"`, `did you mean "small"?`},
		v1 + `size: true`:                      {"size must be false, not true"},
		v1 + `tags: 1`:                         {"tags must be a string or a list or a set of fields, not a whole number"},
		v1 + `tags: lable: "x"`:                {`unknown field "lable" in tags`, `"label"?`},
		v1 + `town: ""`:                        {"town is empty"},
		v1 + `hours: mondy: "9"`:               {`did you mean "monday"?`},
		v1 + `path: "/etc"`:                    {`s.cue:2:7: path must be a match for "^[a-z]"`, "fix: read the manual"},
		v1 + `staff: 0`:                        {"s.cue:2:8: staff must be at least 1"},
		v1 + `pay: cheque: true`:               {"s.cue:2:", "the schema does not accept pay"},
		v1 + `tags: {label: "a", inner: [{}]}`: {"tags.inner[0] has no label"},
	} {
		_, err := checkShop(source)
		wantError(t, err, want...)
		if len(diag.All(err)) != 1 {
			t.Errorf("%s: want one problem, got %v", source, err)
		}
	}
}

func TestEnvironmentCannotOpenTheSchema(t *testing.T) {
	t.Setenv("CUE_DEBUG", "opendef")
	if unify(newContext().CompileString("version: 1, typo: 1"), shopSource, "#Shop") == nil {
		t.Error("an unknown field was accepted")
	}
}
