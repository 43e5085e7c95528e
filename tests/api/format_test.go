package api_test

import (
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

func init() { backends.Register(".pairs", pairs{}) }

// pairs is a format of "name = JSON" lines, with comments that start with ";".
type pairs struct{}

func splitPair(line string) (name, content string, isPair bool) {
	name, content, isPair = strings.Cut(line, "=")
	return strings.TrimSpace(name), content, isPair && !strings.HasPrefix(line, ";")
}

func (pairs) Decode(data []byte) (value.Map, error) {
	var document value.Map
	for i, line := range strings.Split(string(data), "\n") {
		if name, content, isPair := splitPair(line); isPair {
			v, err := value.FromJSON([]byte(content))
			if err != nil {
				return nil, diag.Problem{Position: diag.Position{Line: i + 1}, Message: name + " is not JSON", Mend: "quote it"}
			}
			document = document.With(name, v)
		}
	}
	return document, nil
}

func (p pairs) Patch(data []byte, want value.Map) ([]byte, error) {
	have, err := p.Decode(data)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, field := range want { // at the top, where the lack of a final newline does no harm
		if have.Get(field.Key) == nil {
			lines = append(lines, field.Key+" = "+string(value.JSON(field.Value))+"\n")
		}
	}
	for line := range strings.Lines(string(data)) {
		switch name, _, isPair := splitPair(line); {
		case !isPair || value.Equal(have.Get(name), want.Get(name)):
			lines = append(lines, line)
		case want.Get(name) != nil:
			lines = append(lines, name+" = "+string(value.JSON(want.Get(name)))+"\n")
		}
	}
	return []byte(strings.Join(lines, "")), nil
}
