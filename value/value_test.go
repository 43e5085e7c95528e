package value_test

import (
	"bytes"
	"testing"

	"github.com/dotpack/dotpack/value"
)

func parse(t *testing.T, text string) value.Value {
	t.Helper()
	v, err := value.FromJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEqualAndCanonicalAgree(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`{"a":1,"b":[true,null]}`, `{"b":[true,null],"a":1.0}`, true},
		{`1500`, `1.5e3`, true},
		{`-0.0`, `0`, true},
		{`-1`, `1`, false},
		{`12345678901234567891`, `12345678901234567000`, false},
		{`[1,2]`, `[2,1]`, false},
		{`"1"`, `1`, false},
		{`["a","b"]`, `["as1:b"]`, false},
		{`{}`, `[]`, false},
		{`{"a":1}`, `{"b":1}`, false},
	} {
		a, b := parse(t, c.a), parse(t, c.b)
		if value.Equal(a, b) != c.same || bytes.Equal(value.Canonical(a), value.Canonical(b)) != c.same {
			t.Errorf("%s and %s: want same=%v", c.a, c.b, c.same)
		}
	}
}

// Ledgers hold hashes of this encoding.
func TestTheCanonicalFormNeverChanges(t *testing.T) {
	got := string(value.Canonical(parse(t, `{"b":[true,null,1.50],"a":"x"}`)))
	if want := "{k1:as1:xk1:b[truez#5:15e-1]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestJSONKeepsOrderAndSpelling(t *testing.T) {
	const text = `{"z":1.0,"a":["<&>",12345678901234567891,null,{}]}`
	if got := string(value.JSON(parse(t, text))); got != text {
		t.Errorf("got %s", got)
	}
}

func TestWithLeavesTheOriginal(t *testing.T) {
	original := value.Map{{Key: "a", Value: value.Bool(true)}}
	changed := original.With("a", value.Null{}).With("b", value.Strings("x")).Without("c")
	if got := string(value.JSON(original)) + string(value.JSON(changed)); got != `{"a":true}{"a":null,"b":["x"]}` {
		t.Errorf("got %s", got)
	}
}
