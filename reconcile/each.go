package reconcile

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/dotpack/dotpack/internal/base/parallel"
)

// each works in parallel, and stops at the first error or when ctx ends.
// Work that waits on the disk gets more workers than there are cores.
func each(ctx context.Context, count int, waits bool, work func(i int) error) error {
	const waitingWorkers, batch = 16, 64
	var first atomic.Pointer[error]
	do := func(i int) {
		if first.Load() != nil {
			return
		}
		err := ctx.Err()
		if err == nil {
			err = work(i)
		}
		if err != nil {
			first.CompareAndSwap(nil, &err)
		}
	}
	if waits {
		var workers sync.WaitGroup
		for worker := range min(count, waitingWorkers) {
			workers.Go(func() {
				for i := worker; i < count; i += waitingWorkers {
					do(i)
				}
			})
		}
		workers.Wait()
	} else {
		// Neighbours share folders, so a worker takes a run of them and seldom waits for another.
		fault := parallel.Each((count+batch-1)/batch, func(b int) error {
			for i := b * batch; i < min(count, (b+1)*batch); i++ {
				do(i)
			}
			return nil
		})
		if fault != nil { // a panic has skipped the rest of its batch
			return fault
		}
	}
	if err := first.Load(); err != nil {
		return *err
	}
	return nil
}
