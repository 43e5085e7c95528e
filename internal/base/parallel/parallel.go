// Package parallel spreads independent work over the cores.
package parallel

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, and joins the errors in index order,
// so that the result does not depend on scheduling. A panic becomes one of them, so the error must not be dropped.
func Each(count int, work func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				errs[i] = attempt(work, i)
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}

// Do is [Each] for work that cannot fail. A panic in it reaches the caller.
func Do(count int, work func(i int)) {
	if fault := Each(count, func(i int) error {
		work(i)
		return nil
	}); fault != nil {
		panic(fault)
	}
}

// Map returns what work gives for each item, in order. A panic in it reaches the caller.
func Map[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	Do(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// attempt turns a panic into an error.
// Otherwise it would end the process with exit code 2, which means "not in step".
func attempt(work func(i int) error, i int) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal fault: %v\n%s", fault, debug.Stack())
		}
	}()
	return work(i)
}
