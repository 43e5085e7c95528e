// Package openness shows that a host and a format can be added from outside, and that no other code names a host.
package openness
