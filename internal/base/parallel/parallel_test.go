package parallel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/parallel"
)

func TestErrorsAndPanicsComeInIndexOrder(t *testing.T) {
	err := parallel.Each(100, func(i int) error {
		if i == 99 {
			panic("last")
		} else if i%40 == 0 {
			return fmt.Errorf("%d", i)
		}
		return nil
	})
	if err == nil || !strings.HasPrefix(err.Error(), "0\n40\n80\ninternal fault: last") {
		t.Errorf("got %v", err)
	}
}
