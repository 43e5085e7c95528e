// Package api tests the shape of the code: that a host and a format can be added from outside, and that the layers,
// the list of writers and the kind tables of docs/develop/architecture.md hold.
package api
