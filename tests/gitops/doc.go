// Package gitops tests the built binary against the real git program: hooks, merges, saved plans, history and crashes.
package gitops
