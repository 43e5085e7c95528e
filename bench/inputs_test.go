package main

import (
	"strings"
	"testing"
	"time"
)

func TestInputsAreJudgedByTheirRatios(t *testing.T) {
	took := func(ms time.Duration) []figure { return []figure{{time: ms * time.Millisecond}} }
	var out strings.Builder
	reportInputs(&out, &hostCase{cached: took(10), bare: took(50)}, &hostCase{cached: took(16), bare: took(140)})
	for _, want := range []string{"| 1.60 | 1.5 | " + notMet + " |", "| 2.80 | 3 | " + met + " |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}
