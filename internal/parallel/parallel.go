// Package parallel spreads independent work over the cores.
package parallel

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, and joins the errors in index order,
// so that the result does not depend on scheduling.
func Each(count int, work func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				errs[i] = work(i)
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}
