package reconcile

import "testing"

func TestAPanicInOneStepFailsTheRun(t *testing.T) {
	for _, panicsAt := range []int{-1, 3} {
		err := each(t.Context(), 10, false, func(i int) error {
			if i == panicsAt {
				panic("fault")
			}
			return nil
		})
		if (err != nil) != (panicsAt >= 0) {
			t.Errorf("with a panic at step %d: got %v", panicsAt, err)
		}
	}
}
