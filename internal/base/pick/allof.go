package pick

import "github.com/dotpack/dotpack/value"

// Container is a map or a list.
type Container interface {
	value.Map | value.List
	value.Value
}

// AllOf reports whether each of the three versions of a value is a T or absent.
func AllOf[T Container](before, after, now value.Value) (b, a, n T, ok bool) {
	b, okBefore := before.(T)
	a, okAfter := after.(T)
	n, okNow := now.(T)
	return b, a, n, (okBefore || before == nil) && (okAfter || after == nil) && (okNow || now == nil)
}
