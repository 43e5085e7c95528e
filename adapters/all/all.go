// Package all registers every host and umbrella that dotpack ships with.
package all
