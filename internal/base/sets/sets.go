// Package sets treats short lists of names, such as hosts, as sets. Each result is a new list, and never nil.
package sets

import "slices"

// Union returns the names of all the lists, sorted and once each.
func Union(lists ...[]string) []string {
	all := append([]string{}, slices.Concat(lists...)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Without returns those of all that some lacks, in their order.
func Without(all, some []string) []string {
	return slices.DeleteFunc(append([]string{}, all...), func(name string) bool { return slices.Contains(some, name) })
}

// Among returns those of all that some has too, in their order.
func Among(all, some []string) []string {
	return slices.DeleteFunc(append([]string{}, all...), func(name string) bool { return !slices.Contains(some, name) })
}
